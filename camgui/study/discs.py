"""Volumes by the method of discs, from closed curves whose x and y are in one unit."""

import numpy as np

from camgui.outline.shapes import geometry

_DISCS = 200


def widths(curve: np.ndarray, axis: np.ndarray | None = None) -> tuple[np.ndarray, float]:
    """The diameters of equally thick discs stacked along `axis`, and the stack's length.

    The axis is by default the long one of the curve's ellipse, pointing to its narrower end.
    """
    along = _long_axis(curve) if axis is None else axis / np.linalg.norm(axis)
    depth, side = curve @ along, curve @ np.array([along[1], -along[0]])
    length = float(np.ptp(depth))
    levels = (depth - depth.min()) * (_DISCS / length) - 0.5  # whole at the middle of each disc
    discs, sides, directions = geometry.row_crossings(np.column_stack([side, levels]))
    return np.abs(np.bincount(discs, sides * directions, _DISCS)), length


def volume(
    first: tuple[np.ndarray, float], second: tuple[np.ndarray, float] | None = None
) -> float:
    """The sum of round discs from one view's `widths`, or of elliptical ones from two views'.

    Two views take the longer of their lengths (Lang et al. 2015, doi:10.1016/j.echo.2014.10.003).
    """
    (one, length), (other, other_length) = first, second or first
    return float(np.pi / 4 * np.mean(one * other) * max(length, other_length))


def _long_axis(curve: np.ndarray) -> np.ndarray:
    ellipse = geometry.fit_ellipse(curve)
    turn = np.radians(ellipse.angle)
    axis = np.array([np.cos(turn), np.sin(turn)])
    reach = (curve - (ellipse.x, ellipse.y)) @ axis
    return axis if reach.max() >= -reach.min() else -axis
