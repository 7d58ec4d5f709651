"""In a drawing or a test card, a shape of one level needs no estimate of where its edge is."""

import cv2
import numpy as np

from camgui.outline.edits import Point, pixel_at
from camgui.outline.shapes.morphology import filled, part_at
from camgui.outline.shapes.patch import Patch

AGREED = 0.5  # the least Dice of such a shape with the estimate
CRISP = 0.08  # of the range: the least step along nine tenths of its edge


def snapped(region: Patch, brightness: np.ndarray, point: Point) -> Patch:
    """The flat, crisply edged shape at a point if a region is much like it, or else the region."""
    x, y = pixel_at(point)
    if np.ptp(brightness[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3].astype(float)):
        return region
    box = part_at(Patch(brightness == brightness[y, x]), point).around([], 3, brightness.shape)
    apart = np.abs(brightness[box.window].astype(np.float32) - np.float32(brightness[y, x]))
    flat = filled(box.mask)
    if box._replace(mask=flat).dice(region) < AGREED:
        return region
    # Past the pixels that the edge itself crosses. Fluid may be flat too, but fades into its wall.
    near, far = (cv2.dilate(flat.astype(np.uint8), np.ones((n, n), np.uint8)) for n in (3, 5))
    steps = apart[far > near]
    step = np.quantile(steps, 0.1) if len(steps) else 0
    if step <= CRISP * (float(brightness.max()) - float(brightness.min())):
        return region
    return part_at(box._replace(mask=(apart < step / 2) & (far > 0)), point)
