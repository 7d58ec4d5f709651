"""Following the edges of a mask."""

import numpy as np

from camgui.jit import kernel
from camgui.outline.shapes.patch import Patch


def boundaries(patch: Patch) -> list[np.ndarray]:
    """The outer edge of each 4-connected part of a patch, the largest part first.

    An edge is the midpoints of the pixel sides along it, clockwise. Filling one gives its part
    back, without holes.
    """
    if not patch.mask.size:
        return []
    height, width = patch.mask.shape
    padded = np.zeros((height + 2, width + 2), np.uint8)
    padded[1:-1, 1:-1] = patch.mask
    flat = padded.ravel()
    starts = np.flatnonzero(flat[1:] > flat[:-1]) + 1
    # Sides come in opposite pairs, so these two counts give the length of all edges together.
    points = np.empty((2 * (len(starts) + np.count_nonzero(padded[1:] > padded[:-1])), 2))
    loops = np.empty((len(starts), 3), np.int64)
    loops = loops[: _follow(flat, width + 2, starts, points, loops)]
    points[:, 0] += patch.left - 1
    points[:, 1] += patch.top - 1
    return [points[start:end] for start, end, size in loops[np.argsort(-loops[:, 2])] if size > 0]


@kernel
def _follow(
    flat: np.ndarray, width: int, starts: np.ndarray, points: np.ndarray, loops: np.ndarray
) -> int:
    """Write every edge to `points`, and its start, end and signed area to a row of `loops`."""
    used = found = 0
    for start in starts:
        if flat[start] == 2:  # its left side is already on an edge
            continue
        loops[found, 0] = used
        x, y, dx, dy = start % width, start // width, 0, -1
        size = 0
        while True:
            # Heading (dx, dy) along the side of pixel (x, y) that faces (dy, -dx).
            points[used, 0] = x + 0.5 * dy
            points[used, 1] = y - 0.5 * dx
            used += 1
            size += dy * x + (dy > 0)
            if dy < 0:
                flat[y * width + x] = 2
            if flat[(y + dy) * width + x + dx] == 0:
                dx, dy = -dy, dx
            elif flat[(y + dy - dx) * width + x + dx + dy] == 0:
                x, y = x + dx, y + dy
            else:
                x, y, dx, dy = x + dx + dy, y + dy - dx, dy, -dx
            if dy < 0 and y * width + x == start:
                break
        loops[found, 1] = used
        loops[found, 2] = size
        found += 1
    return found
