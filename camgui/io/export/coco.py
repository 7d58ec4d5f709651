"""Outlines of many images as one COCO file. Both forms keep holes and parts to the pixel."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from camgui.io.export.images import pixel_size
from camgui.io.masks.classes import Legend
from camgui.io.masks.model import regions_of
from camgui.io.scan import Scan
from camgui.io.stamp import STAMP
from camgui.outline.shapes.boundary import edges
from camgui.outline.shapes.geometry import nearest_index
from camgui.outline.shapes.patch import Patch
from camgui.study.model import Study


class Coco:
    """A COCO file that scans are added to one by one."""

    def __init__(self, legend: Legend, polygons: bool = False) -> None:
        self._legend, self._polygons = legend, polygons
        self._images: list[dict[str, Any]] = []
        self._annotations: list[dict[str, Any]] = []

    def add(self, name: str, study: Study, scan: Scan) -> None:
        """An image for each frame that is outlined or marked "nothing here"."""
        (height, width), size = scan.shape, pixel_size(study, scan)
        for frame in sorted(study.empty_frames.union(*(s.outlines for s in study.structures))):
            image = {"id": len(self._images) + 1, "file_name": name}
            image |= {"width": width, "height": height, "mm_per_pixel": size}
            self._images.append(image | ({"frame": frame + 1} if len(scan) > 1 else {}))
            for item, outline in study.outlines_on(frame):
                patch = outline.patch.trimmed()
                drawn: object = _polygons(patch) if self._polygons else None
                drawn = drawn or {
                    "size": [height, width],
                    "counts": _run_lengths(patch.in_frame(scan.shape)),
                }
                self._annotations.append(
                    {
                        "id": len(self._annotations) + 1,
                        "image_id": image["id"],
                        "category_id": self._legend.class_of(item).value,
                        "segmentation": drawn,
                        "area": int(patch.mask.sum()),
                        "bbox": [patch.left, patch.top, *patch.mask.shape[::-1]],
                        "iscrowd": 0,
                        "attributes": {"method": outline.method, "status": outline.status},
                    }
                    | ({"track_id": item.id} if len(scan) > 1 else {})
                )

    def to_bytes(self) -> bytes:
        categories = [{"id": label.value, "name": label.name} for label in self._legend.classes]
        head = {
            "info": {"description": "Outlines from camgui", "contributor": STAMP},
            "licenses": [],
        }
        body = {"images": self._images, "annotations": self._annotations, "categories": categories}
        return json.dumps(head | body).encode()


def one_line(main: np.ndarray, others: Iterable[np.ndarray]) -> np.ndarray:
    """Several closed curves as one, which goes out to each of the others and back the same way."""
    detours = []
    for curve in others:
        start = nearest_index(curve, main[nearest_index(main, curve[0])])
        leaving = nearest_index(main, curve[start])
        detours.append((leaving, np.vstack([curve[start:], curve[: start + 1]])))
    pieces, reached = [], 0
    for leaving, loop in sorted(detours, key=lambda detour: detour[0]):
        pieces += [main[reached : leaving + 1], loop]
        reached = leaving
    return np.vstack([*pieces, main[reached:]])


def _polygons(patch: Patch) -> list[list[float]]:
    """A polygon for each part, along the edges of its pixels. COCO has no holes."""
    import cv2

    polygons = []
    parts = cv2.connectedComponents(np.ascontiguousarray(patch.mask, np.uint8), connectivity=4)[1]
    for mask, left, top in regions_of(parts).values() if patch.mask.size else ():
        outer, *holes = edges(Patch(mask, patch.left + left, patch.top + top))
        line = one_line(outer, holes)
        steps = line - np.roll(line, 1, axis=0)
        bends = (steps != np.roll(steps, -1, axis=0)).any(axis=1)
        polygons.append((line[bends] + 0.5).ravel().tolist())  # 0 is the first pixel's corner
    return polygons


def _run_lengths(mask: np.ndarray) -> str:
    """COCO's compressed text for the runs of 0 and 1 down a mask's columns.

    From the fourth on, each run is written as its difference from the one two before it. A letter
    holds five bits of a number, and a sixth bit says that more follow.
    """
    line = mask.ravel("F")
    runs = np.diff(np.flatnonzero(np.diff(line, prepend=False)), prepend=0, append=line.size)
    runs[3:] -= runs[1:-2].copy()
    letters = []
    for run in runs.tolist():
        more = True
        while more:
            run, bits = divmod(run, 32)
            more = run != (-1 if bits & 16 else 0)
            letters.append(chr(48 + bits + 32 * more))
    return "".join(letters)
