"""Outlines of many images as one COCO file. Both forms keep holes and parts to the pixel."""

import json
from typing import Any

import numpy as np

from camgui.io.export.images import pixel_size
from camgui.io.masks.classes import Legend
from camgui.io.masks.model import regions_of
from camgui.io.scan import Scan
from camgui.io.stamp import STAMP
from camgui.outline.shapes.boundary import edges
from camgui.outline.shapes.patch import Patch
from camgui.study.model import Study


class Coco:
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


def _polygons(patch: Patch) -> list[list[float]]:
    """One for each part. COCO has no holes, so its line goes out to each hole and comes back."""
    import cv2

    polygons = []
    parts = cv2.connectedComponents(np.ascontiguousarray(patch.mask, np.uint8), connectivity=4)[1]
    for mask, left, top in regions_of(parts).values() if patch.mask.size else ():
        line, *holes = edges(Patch(mask, patch.left + left, patch.top + top))
        for hole in holes:
            at = np.abs(line - hole[0]).sum(axis=1).argmin()
            line = np.vstack([line[: at + 1], hole, hole[:1], line[at:]])
        steps = line - np.roll(line, 1, axis=0)
        bends = (steps != np.roll(steps, -1, axis=0)).any(axis=1)
        polygons.append((line[bends] + 0.5).ravel().tolist())  # 0 is the first pixel's corner
    return polygons


def _run_lengths(mask: np.ndarray) -> str:
    """Down the columns, each run less the last of its kind, five bits to a letter."""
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
