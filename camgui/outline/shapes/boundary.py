"""Following the edges of a mask.

OpenCV's contours run through pixel centres, which loses half a pixel all round and leaves a thin
part no area. These run between the pixels.
"""

import numpy as np

from camgui.outline.shapes.geometry import signed_area
from camgui.outline.shapes.patch import Patch

_OUTWARD = np.array([(-0.5, 0), (0, -0.5), (0.5, 0), (0, 0.5)])  # left, top, right, bottom


def edges(patch: Patch) -> list[np.ndarray]:
    """Every edge of a patch's 4-connected parts: outer ones, largest first, then those of holes.

    An edge is the midpoints of the pixel sides along it, with the inside on its right.
    """
    width = patch.mask.shape[1] + 2
    flat = np.pad(patch.mask, 1).ravel()
    beyond = np.array([-1, -width, 1, width])
    rim = np.flatnonzero(
        flat[width:-width]
        > flat[width - 1 : -width - 1]
        & flat[width + 1 : 1 - width]
        & flat[: -2 * width]
        & flat[2 * width :]
    )
    rows, sides = np.nonzero(~flat[rim[:, None] + width + beyond])
    pixels = rim[rows] + width
    # A side leads round its own pixel's corner, straight on, or round the corner of the outside.
    ahead = pixels + beyond[(sides + 1) % 4]
    diagonal = ahead + beyond[sides]
    following = np.where(
        flat[ahead],
        np.where(flat[diagonal], 4 * diagonal + (sides - 1) % 4, 4 * ahead + sides),
        4 * pixels + (sides + 1) % 4,
    )
    places = np.column_stack([pixels % width + patch.left - 1, pixels // width + patch.top - 1])
    points = places + _OUTWARD[sides]
    loops = _cycles(np.searchsorted(4 * pixels + sides, following).tolist())
    return sorted((points[loop] for loop in loops), key=signed_area, reverse=True)


def _cycles(following: list[int]) -> list[list[int]]:
    cycles = []
    for index in range(len(following)):
        cycle = []
        while following[index] >= 0:
            cycle.append(index)
            following[index], index = -1, following[index]
        if cycle:
            cycles.append(cycle)
    return cycles
