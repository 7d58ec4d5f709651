"""The channels that the network is shown: the picture and the prompt, on a log-polar grid."""

import math

import cv2
import numpy as np

from camgui.outline.guided.grid import ANGLES, RINGS, SIN, Grid, in_cells, pooled
from camgui.outline.guided.picture import Picture
from camgui.outline.guided.prompt import Prompt
from camgui.outline.model import Point

CHANNELS = 24


def channels(picture: Picture, prompt: Prompt, grid: Grid) -> np.ndarray:
    """The network's input, as (angle, ring, channel)."""
    shown = np.zeros((CHANNELS, ANGLES // 2, RINGS // 2), np.float32)
    places = pooled(grid.points[0]) + np.complex64(1j) * pooled(grid.points[1])
    _show_picture(shown[:10], picture, grid)
    shown[10] = SIN[::2] / 2 + SIN[1::2] / 2  # shadows fall downwards
    shown[11] = np.log(grid.radii[::2] / picture.side) / 1.5 + 1.3
    _show_clicks(shown[12:14], prompt, grid, places)
    if prompt.mask is not None:
        inside = pooled(grid.coverage(prompt.mask, prompt.origin))
        _show_outline(shown[14:17], prompt, inside, places)
    if prompt.axis:
        _show_axis(shown[17:21], *prompt.axis, places)
    if len(prompt.points) == 3:
        _show_ventricle(shown[21:], *prompt.points, places)
    return np.ascontiguousarray(shown.transpose(1, 2, 0))


def _show_picture(shown: np.ndarray, picture: Picture, grid: Grid) -> None:
    samples = picture.sample(grid)
    brightness, roughness, visible = map(pooled, samples)
    count = visible.sum() + 1e-3
    mean = (brightness * visible).sum() / count
    spread = np.sqrt(((brightness - mean) ** 2 * visible).sum() / count) + 0.03
    shown[:4] = np.moveaxis(in_cells((samples[0] - mean) / spread), 2, 0)
    shown[4] = np.tanh((brightness - brightness[:, :8].mean()) * (2 / spread))
    shown[5] = 3 * brightness - 1
    shown[6] = np.exp(-40 * brightness)  # the black outside a sector
    shown[7] = np.log(roughness + 0.004) + 3.7
    # A faint target shows only against the little that its own inside varies.
    smooth = cv2.blur(np.vstack([brightness[-1:], brightness, brightness[:1]]), (3, 3))[1:-1]
    middle = smooth[:, :20]
    shown[8] = 1.5 * np.tanh((smooth - middle.mean()) / (3 * middle.std() + 0.02))
    shown[:9] *= visible
    shown[9] = 2 * (1 - visible)


def _show_clicks(shown: np.ndarray, prompt: Prompt, grid: Grid, places: np.ndarray) -> None:
    for x, y, include in prompt.all_clicks:
        width = 0.2 * max(math.hypot(x - grid.x, y - grid.y), 3 * grid.inner)
        marks = shown[0 if include else 1]
        np.maximum(marks, _mark(places, (x, y), width), out=marks)


def _show_outline(
    shown: np.ndarray, prompt: Prompt, inside: np.ndarray, places: np.ndarray
) -> None:
    x, y, include = prompt.clicks[-1]
    shown[0], shown[1] = 1, 2 * inside - 1
    # The newest click disputes at least the disc that reaches to the outline.
    agreed, squared = (inside > 0.5) == include, np.abs(places - complex(x, y)) ** 2
    if agreed.any():
        reach = squared[agreed].min() + 1e-3
        shown[2] = (3 if include else -3) * ~agreed / (1 + (squared / (2 * reach)) ** 2)


def _show_axis(shown: np.ndarray, start: Point, end: Point, places: np.ndarray) -> None:
    half = (complex(*end) - complex(*start)) / 2 or 1
    turned = (places - (complex(*start) + half)) / half  # the ends are at -1 and 1
    along, aside, distance = np.abs(turned.real), np.abs(turned.imag), np.abs(turned) + 1e-6
    shown[0] = 1.5 * np.tanh(4 * (1 - distance))
    shown[1] = 1 - 2 * aside / distance
    shown[2] = 3 / (1 + ((along - 1) ** 2 + aside**2) / 0.05) ** 2
    shown[3] = 2 / (1 + (np.maximum(along - 1, 0) ** 2 + aside**2) / 0.03)


def _show_ventricle(
    shown: np.ndarray, apex: Point, hinge: Point, other: Point, places: np.ndarray
) -> None:
    half = (complex(*other) - complex(*hinge)) / 2 or 1
    middle = complex(*hinge) + half
    turned, tip = (places - middle) / half, (complex(*apex) - middle) / half
    up = turned.imag / math.copysign(max(abs(tip.imag), 0.1), tip.imag)  # 1 at the apex
    aside = turned.real - up * tip.real  # -1 and 1 at the hinges
    shown[0] = _mark(places, hinge, 0.4 * abs(half)) + _mark(places, other, 0.4 * abs(half))
    shown[1] = np.tanh(15 * up)
    shown[2] = np.tanh(2 * (1 - aside**2 / 1.2 - np.maximum(up, 0) ** 3)) * (up > 0)  # a bullet


def _mark(places: np.ndarray, point: Point, width: float) -> np.ndarray:
    return 3 / (1 + np.abs(places - complex(*point)) ** 2 / float(width) ** 2) ** 2
