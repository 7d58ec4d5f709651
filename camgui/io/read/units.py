"""Lengths, times and brightness in the units that files give them."""

import math
from collections.abc import Sequence

import numpy as np

from camgui.study.calibration import Region, Scale

_MILLIMETRES = {
    **dict.fromkeys(["m", "meter", "metre"], 1000),
    **dict.fromkeys(["in", "inch", "inche"], 25.4),
    **dict.fromkeys(["cm", "centimeter", "centimetre"], 10),
    **dict.fromkeys(["mm", "millimeter", "millimetre"], 1),
    **dict.fromkeys(["μm", r"\u00b5m", "um", "micron", "micrometer", "micrometre"], 1e-3),
    **dict.fromkeys(["nm", "nanometer", "nanometre"], 1e-6),
}
_SECONDS = {
    **dict.fromkeys(["h", "hr", "hour"], 3600),
    **dict.fromkeys(["min", "minute"], 60),
    **dict.fromkeys(["s", "sec", "second"], 1),
    **dict.fromkeys(["ms", "msec", "millisecond"], 1e-3),
    **dict.fromkeys(["μs", r"\u00b5s", "us", "μsec", r"\u00b5sec", "usec", "microsecond"], 1e-6),
}
_DOTS_AN_INCH = (72, 96, 120, 144, 150, 200, 300, 600, 1200)


def millimetres(unit: object) -> float:
    """The millimetres in one of this unit, or 0 if it is no length."""
    return _size_of(unit, _MILLIMETRES)


def seconds(unit: object) -> float:
    """The seconds in one of this unit, or 0 if it is no time."""
    return _size_of(unit, _SECONDS)


def is_print_resolution(mm: float) -> bool:
    """Whether a pixel's size is one that screens and printers have."""
    return any(math.isclose(mm, 25.4 / dots, rel_tol=3e-4) for dots in _DOTS_AN_INCH)


def whole_scale(shape: tuple[int, int], dx: float, dy: float, source: str) -> Scale:
    """One scale for the whole image, or none unless both sides are positive."""
    if not (0 < dx < math.inf and 0 < dy < math.inf):
        return Scale(reason="the file gives no scale")
    return Scale((Region(0, 0, shape[1] - 1, shape[0] - 1, (dx, dy)),), source, aspect=dy / dx)


def times_from(moments: Sequence[float] | np.ndarray, count: int) -> tuple[float, ...] | None:
    """Seconds since the first frame, if there is a moment for each and they move forward."""
    times = np.array(moments[:count], float)
    if len(times) < max(count, 2) or not np.isfinite(times).all():
        return None
    forward = (np.diff(times) >= 0).all() and times[-1] > times[0]
    return tuple((times - times[0]).tolist()) if forward else None


def rescaled(pixels: np.ndarray, slope: float, intercept: float) -> np.ndarray:
    """Pixels times a slope plus an intercept, still as whole numbers if both are."""
    if (slope, intercept) == (1, 0):
        return pixels
    small = pixels.dtype.kind in "iu" and pixels.itemsize <= 2
    if small and slope % 1 == intercept % 1 == 0 and abs(slope) * 2**16 + abs(intercept) < 2**31:
        return pixels.astype(np.int32) * int(slope) + int(intercept)
    return (pixels * np.float64(slope) + intercept).astype(np.float32 if small else np.float64)


def _size_of(unit: object, sizes: dict[str, float]) -> float:
    name = str(unit).strip().casefold()
    return sizes.get(name) or (sizes.get(name.removesuffix("s"), 0) if len(name) > 2 else 0)
