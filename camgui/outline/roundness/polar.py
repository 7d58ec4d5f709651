"""Log-polar grids about a point, and a jigsaw's pieces as they appear on one."""

from typing import NamedTuple

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.shapes import geometry
from camgui.outline.shapes.rings import Rings

ANGLES, RINGS = 64, 48
DIRECTIONS = np.exp(2j * np.pi * np.arange(ANGLES) / ANGLES)
INSET = 0.92  # of the way to the side of the scan, which is no edge of anything in it


class Pane(NamedTuple):
    """A jigsaw, and the convex curve round the part of it that shows tissue."""

    jigsaw: Jigsaw
    border: np.ndarray


class Polar(NamedTuple):
    """A grid of (angle, ring). The rings' radii are multiples of a shape about the centre.

    `rays` lead from the centre to that shape, clockwise. Points are complex numbers, x + iy.
    """

    centre: complex
    rays: np.ndarray
    rings: Rings

    def place(self, point: complex) -> tuple[int, float]:
        """The ray nearest to a point, and how many times that ray's length away the point lies."""
        seen = (point - self.centre) / self.rays
        angle = int(np.abs(np.angle(seen)).argmin())
        return angle, abs(seen[angle]) + 1e-4

    def look(self, pane: Pane) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's brightness, from the pieces at four points, and whether it is in the pane."""
        jigsaw = pane.jigsaw
        tangents = (np.roll(self.rays, -1) - np.roll(self.rays, 1)) / 2
        rays = self.rays + np.array([[-0.25], [0.25]]) * tangents
        scales = self.rings.radii * np.exp(np.array([[-0.25], [0.25]]) * self.rings.growth)
        points = (self.centre + rays[:, None, :, None] * scales[:, None]).reshape(4, ANGLES, RINGS)
        brightness = jigsaw.derived(_levels)[pieces_at(jigsaw, points)].mean(0)
        room = _scales_to(pane.border, self.centre, self.rays)
        return blurred(brightness.T).T, (self.rings.radii < INSET * room[:, None]).astype(
            np.float32
        )


def around(curve: np.ndarray, inner: float, outer: float) -> Polar:
    """A grid whose rings have the shape of a curve, as seen from its centroid."""
    ellipse = geometry.fit_ellipse(curve)
    centre = complex(ellipse.x, ellipse.y)
    rays = ellipse._replace(minor=max(ellipse.minor, 1)).curve(ANGLES) @ (1, 1j) - centre
    scales = np.maximum(blurred(_scales_to(curve, centre, rays)), 1 / np.abs(rays))
    return Polar(centre, rays * scales, Rings(inner, outer, RINGS))


def pieces_at(jigsaw: Jigsaw, points: np.ndarray) -> np.ndarray:
    """The piece at each complex point, or the nearest at the image's side."""
    height, width = jigsaw.labels.shape
    column = (points.real + 0.5).clip(0, width - 1).astype(np.intp)
    row = (points.imag + 0.5).clip(0, height - 1).astype(np.intp)
    return jigsaw.labels.ravel()[row * width + column]


def blurred(rows: np.ndarray) -> np.ndarray:
    """Each row smoothed round the angles."""
    wrapped = np.concatenate([rows[..., -1:], rows, rows[..., :1]], -1)
    return (wrapped[..., :-2] + 2 * rows + wrapped[..., 2:]) / 4


def _scales_to(curve: np.ndarray, centre: complex, rays: np.ndarray) -> np.ndarray:
    """How many times its own length each ray runs before it meets a curve round the centre."""
    reach = geometry.radii(geometry.resample(curve, 4 * ANGLES), centre, np.angle(rays))
    return reach / np.abs(rays)


def _levels(jigsaw: Jigsaw) -> np.ndarray:
    """The pieces' means from 0 to about 1, whatever the bit depth and a few bright marks."""
    means = jigsaw.pieces.mean
    low, high = np.quantile(
        means, (0.002, 0.998), weights=jigsaw.pieces.size, method="inverted_cdf"
    )
    if low == high:  # a small mark on a flat ground
        low, high = means.min(), means.max()
    return np.clip((means - low) / ((high - low) or 1), -0.25, 1.25).astype(np.float32)
