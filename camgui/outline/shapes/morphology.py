"""Parts, holes and depths of masks, by OpenCV."""

from collections.abc import Iterable

import cv2
import numpy as np

from camgui.outline.shapes.geometry import Pixel, Point, pixel_at
from camgui.outline.shapes.patch import Patch


def parts(region: Patch) -> list[Patch]:
    """The 4-connected parts of a region, the largest first."""
    if not region.mask.size:
        return []
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(_bytes(region.mask), connectivity=4)
    found = []
    for label in 1 + np.argsort(-boxes[1:, cv2.CC_STAT_AREA]):
        x, y, width, height, _ = boxes[label].tolist()
        mask = labels[y : y + height, x : x + width] == label
        found.append(Patch(mask, region.left + x, region.top + y))
    return found


def part_at(region: Patch, point: Point) -> Patch:
    """The 4-connected part that holds a point, which may be empty."""
    flooded = region.mask.astype(np.uint8)
    if region.holds(point):
        x, y = pixel_at(point)
        cv2.floodFill(flooded, None, (x - region.left, y - region.top), (2,))
    return region._replace(mask=flooded == 2).trimmed()


def filled(mask: np.ndarray) -> np.ndarray:
    """A mask without its holes."""
    flooded = np.pad(mask, 1).astype(np.uint8)
    cv2.floodFill(flooded, None, (0, 0), (2,))
    return flooded[1:-1, 1:-1] != 2


def dilated(mask: np.ndarray, reach: int = 1) -> np.ndarray:
    """A mask grown by `reach` pixels, diagonally too."""
    return cv2.dilate(_bytes(mask), np.ones((2 * reach + 1,) * 2, np.uint8)).view(bool)


def deepest(region: Patch) -> Pixel:
    """The pixel of a region that lies farthest from its edge."""
    depths = _depth(np.pad(region.mask, 1))[1:-1, 1:-1]
    rows, columns = np.nonzero(depths == depths.max())
    return region.left + int(columns[len(rows) // 2]), region.top + int(rows[len(rows) // 2])


def signed_depth(mask: np.ndarray) -> np.ndarray:
    """How far each pixel lies inside a mask, negative outside it."""
    padded = np.pad(mask, 1)
    return (_depth(padded) - _depth(~padded))[1:-1, 1:-1]


def enlarged(cells: np.ndarray, stride: int, shape: Iterable[int]) -> np.ndarray:
    """Values that were sampled at every `stride`th pixel, interpolated to every pixel."""
    height, width = shape
    zoom = np.array([[stride, 0, 0], [0, stride, 0]], float)
    return cv2.warpAffine(cells, zoom, (width, height), borderMode=cv2.BORDER_REPLICATE)


def _depth(mask: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(_bytes(mask), cv2.DIST_L2, 5)


def _bytes(mask: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(mask).view(np.uint8)
