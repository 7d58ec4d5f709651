"""From a mask to a smooth, sub-pixel contour that encloses exactly its pixels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from camgui.errors import CamguiError
from camgui.jit import helper, kernel
from camgui.outline.editing.clicks import obedient_edge
from camgui.outline.model import Outline, Point
from camgui.outline.shapes.boundary import boundaries
from camgui.outline.shapes.geometry import perimeter, resample
from camgui.outline.shapes.patch import Patch, fill


def fit_contour(
    region: Patch,
    shape: tuple[int, ...],
    include: Sequence[Point] = (),
    exclude: Sequence[Point] = (),
    smoothing: float = 0.0,
) -> np.ndarray:
    """The contour of any region of a frame: one closed curve that obeys the clicks.

    For a whole-frame mask pass `Patch(mask)`, and for a level field `Patch(field > level)`.
    Bumps shorter than about four times `smoothing` (in pixels) are ironed out; with 0, a region
    that already obeys the clicks keeps every pixel.
    """
    edge = obedient_edge(region, shape, include, exclude)
    if smoothing > 0:
        ironed = fill(smooth(edge, smoothing), shape)
        if ironed.mask.any():
            edge = obedient_edge(ironed, shape, include, exclude)
    contour = _relaxed(edge)
    for axis in (0, 1):
        np.clip(contour[:, axis], -0.5, shape[1 - axis] - 0.5, out=contour[:, axis])
    return contour


def outline_of(mask: ArrayLike) -> Outline:
    """The outline of a 2-D mask's largest part, to measure, carry or export like a traced one."""
    inside = np.asarray(mask).astype(bool)
    if inside.ndim != 2 or not inside.any():
        raise CamguiError("A mask must be a 2-D array that is not all zero.")
    height, width = inside.shape
    return Outline(_relaxed(boundaries(Patch(inside).trimmed())[0]), (height, width))


def smooth(curve: np.ndarray, smoothing: float) -> np.ndarray:
    """A closed curve, evenly sampled and low-pass filtered so that it does not shrink."""
    length = perimeter(curve)
    count = 1 << int(np.ceil(np.log2(max(length / max(smoothing / 3, 1), 16))))
    points = resample(curve, count).view(complex)[:, 0]
    cycles = np.fft.fftfreq(count, 1 / count)
    lost = 1 - np.exp(-2 * (np.pi * cycles * min(smoothing / length, 1 / 30)) ** 2)
    return np.fft.ifft(np.fft.fft(points) * (1 - lost**2)).view(float).reshape(-1, 2)


def _relaxed(edge: np.ndarray) -> np.ndarray:
    contour = edge.copy()
    _relax(edge, contour, np.empty((8, len(edge))))
    return contour.round(3)


@kernel
def _relax(edge: np.ndarray, contour: np.ndarray, work: np.ndarray) -> None:
    """Slide each point between the two pixel centres that it separates, onto a smooth curve.

    No point passes a centre, so the mask stays the same and the curve cannot cross itself. Each
    stretch takes the widest filter that its pixels allow: arcs lose their steps, corners stay.
    """
    count = len(edge)
    once, twice, slide, misfit, near, spare = work[2], work[3], work[4], work[5], work[6], work[7]
    reach = 1
    while reach <= 8 and (reach == 1 or reach * 24 < count):
        for axis in range(2):
            for i in range(count):
                slide[i] = edge[i, axis]
            _blur(slide, once, spare, reach)
            _blur(once, twice, spare, reach)
            for i in range(count):
                work[axis, i] = 2 * once[i] - twice[i]  # gives back what blurring shrinks
        for i in range(count):
            after = i + 1 if i + 1 < count else 0
            nx, ny = work[1, after] - work[1, i - 1], work[0, i - 1] - work[0, after]
            length = np.sqrt(nx * nx + ny * ny) + 1e-9
            gap = (nx * (work[0, i] - edge[i, 0]) + ny * (work[1, i] - edge[i, 1])) / length
            slope = (nx if edge[i, 0] != np.floor(edge[i, 0]) else ny) / length
            slide[i] = min(max(gap * slope / (slope * slope + 1e-3), -0.48), 0.48)
            misfit[i] = abs(gap - slide[i] * slope)
        _blur(misfit, near, spare, reach)
        for i in range(count):
            # Even the narrowest filter would shrink a mask of a few pixels to nothing.
            trust = (count / 24) ** 3 if reach == 1 else 1.5 - 60 * near[i]
            trust = min(max(trust, 0.0), 1.0)
            axis = 0 if edge[i, 0] != np.floor(edge[i, 0]) else 1
            contour[i, axis] += trust * (edge[i, axis] + slide[i] - contour[i, axis])
        reach *= 2


@helper
def _blur(values: np.ndarray, blurred: np.ndarray, spare: np.ndarray, reach: int) -> None:
    _average(values, blurred, reach)
    _average(blurred, spare, reach)
    _average(spare, blurred, reach)


@helper
def _average(values: np.ndarray, averages: np.ndarray, reach: int) -> None:
    count = len(values)
    total = 0.0
    for i in range(-reach - 1, reach):
        total += values[i]
    for i in range(count):
        total += values[i + reach - count] - values[i - reach - 1]
        averages[i] = total / (2 * reach + 1)
