"""From a study's outlines to label images."""

import numpy as np

from camgui.io.masks.classes import Legend
from camgui.io.scan import Scan
from camgui.study.model import Study


def painted(study: Study, frame: int, shape: tuple[int, int], legend: Legend) -> np.ndarray:
    """Each pixel's class. Where outlines overlap the smaller is on top, so a nested one shows."""
    top = max(map(legend.value, study.structures), default=0)
    labels = np.zeros(shape, np.min_scalar_type(top))
    for item, outline in sorted(study.outlines_on(frame), key=lambda pair: -pair[1].area()):
        patch = outline.patch
        labels[patch.window][patch.mask] = legend.value(item)
    return labels


def pixel_size(study: Study, scan: Scan) -> tuple[float, float] | None:
    """The (dx, dy) in millimetres, if one holds for everything that is outlined."""
    scale, calibration = scan.scale, study.calibration
    panes = scale.panes(scan.shape, calibration)
    outlines = [outline for item in study.structures for outline in item.outlines.values()]
    sizes = {scale.over(it.patch, calibration).mm_per_pixel for it in outlines} if panes else set()
    sizes = sizes or {pane.mm_per_pixel for pane in panes}
    return sizes.pop() if len(sizes) == 1 else None
