"""The ellipse on the outer edge of a fetal skull or abdomen."""

import cv2
import numpy as np

from camgui.outline.image import Image
from camgui.outline.shapes import geometry
from camgui.outline.shapes.geometry import Ellipse

STATIONS, RAYS = 96, 4  # round the ellipse, and the rays averaged at each
OFFSETS = np.linspace(-0.2, 0.2, 81)  # outward from it, in radii
SEARCHES = (0.05, 0.03, 0.02, 0.02)  # how far from the last fit each looks for the edge, in radii
SPECKLE = 0.15  # of a clear edge
# The pull of the contour's own ellipse on its size, place and shape. A clear edge pulls with 1.
CAUTION = np.array([0.05, 0.02, 0.02, 0.3, 0.3])


def outer_ellipse(image: Image, contour: np.ndarray) -> Ellipse:
    """The ellipse near a contour on which a bright wall ends, going outward.

    Where the wall cannot be seen, as at the front and back of a skull, the contour decides.
    """
    first = geometry.fit_ellipse(contour)
    curve = first.curve(STATIONS * RAYS)
    outward = geometry.normals(curve) * np.sqrt(first.major * first.minor) / 2
    edges = _falls(image, curve[:, None] + outward[:, None] * OFFSETS[:, None])
    # A small change of an ellipse moves it outward by a sum of these waves.
    turn = np.linspace(0, 2 * np.pi, len(curve), endpoint=False)
    waves = np.column_stack(
        [np.ones_like(turn), np.cos(turn), np.sin(turn), np.cos(2 * turn), np.sin(2 * turn)]
    )
    basis, change = waves.reshape(STATIONS, RAYS, -1).mean(axis=1), np.zeros(waves.shape[1])
    caution = np.diag(CAUTION * (basis**2).sum(axis=0))
    for search in SEARCHES:
        near = edges * np.exp(-0.5 * ((OFFSETS - (basis @ change)[:, None]) / search) ** 2)
        found, trust = near @ OFFSETS / (near.sum(axis=1) + 1e-9), np.minimum(near.max(axis=1), 1)
        change = np.linalg.solve((basis.T * trust) @ basis + caution, basis.T @ (trust * found))
    return geometry.fit_ellipse(curve + outward * (waves @ change)[:, None])


def _falls(image: Image, places: np.ndarray) -> np.ndarray:
    """By (station, offset), how steeply something bright ends. A clear edge is about 1."""
    pixels, places = image.brightness.astype(np.float32), places.astype(np.float32)
    rays = cv2.remap(pixels, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    band = cv2.GaussianBlur(rays.reshape(STATIONS, RAYS, -1).mean(axis=1), (0, 1), 2)
    falls = -np.gradient(band, axis=1) * (band - band.min())
    # Rises count in the scale, so that about a dark target with no wall the speckle is no edge.
    clear = np.quantile(np.abs(falls).max(axis=1), 0.75) or 1
    return np.maximum(falls / clear - SPECKLE, 0)
