"""Outlines of many images as one COCO file. Run lengths keep holes and parts to the pixel."""

import json
from typing import Any

import numpy as np

from camgui.io.masks.classes import Legend
from camgui.io.masks.painting import pixel_size
from camgui.io.scan import Scan
from camgui.study.model import Study


class Coco:
    def __init__(self, legend: Legend) -> None:
        self._legend = legend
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
                counts = _run_lengths(patch.in_frame(scan.shape))
                self._annotations.append(
                    {
                        "id": len(self._annotations) + 1,
                        "image_id": image["id"],
                        "category_id": self._legend.value(item),
                        "segmentation": {"size": [height, width], "counts": counts},
                        "area": int(patch.mask.sum()),
                        "bbox": [patch.left, patch.top, *patch.mask.shape[::-1]],
                        "iscrowd": 0,
                        "attributes": {"method": outline.method, "status": outline.status},
                    }
                )

    def to_bytes(self) -> bytes:
        categories = [{"id": label.value, "name": label.name} for label in self._legend.classes]
        head = {"info": {"description": "Outlines from camgui"}, "licenses": []}
        body = {"images": self._images, "annotations": self._annotations, "categories": categories}
        return json.dumps(head | body).encode()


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
