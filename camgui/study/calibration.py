"""Millimetres only where the file or the user justifies them; otherwise pixels and the reason."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from camgui.errors import CamguiError
from camgui.outline.model import Point, pixel_at
from camgui.outline.patch import Patch


@dataclass(frozen=True)
class Region:
    """A box of pixels, `right` and `bottom` included, and its (dx, dy) in millimetres.

    A region with no `mm_per_pixel` is a strip that is no picture of tissue, such as a Doppler
    spectrum. Nothing that enters it has a scale, even where another region lies under it.
    """

    left: int
    top: int
    right: int
    bottom: int
    mm_per_pixel: tuple[float, float] | None
    name: str = "a strip that is not a picture of tissue"


@dataclass(frozen=True)
class Calibration:
    """The user's own (dx, dy), or with None the user's word that the file's scale is right."""

    mm_per_pixel: tuple[float, float] | None = None
    source: str = "the file's scale, confirmed by the user"

    def __post_init__(self) -> None:
        if self.mm_per_pixel and not all(1e-9 < side < 1e9 for side in self.mm_per_pixel):
            raise CamguiError("A scale needs a positive number of millimetres.")


class Spacing(NamedTuple):
    """The (dx, dy) that holds for one measurement and its source, or None and the reason."""

    mm_per_pixel: tuple[float, float] | None
    note: str

    @property
    def unit(self) -> str:
        return "mm" if self.mm_per_pixel else "px"

    @property
    def factors(self) -> np.ndarray:
        """What to multiply (x, y) by to have it in `unit`."""
        return np.array(self.mm_per_pixel or (1.0, 1.0))


@dataclass(frozen=True)
class Scale:
    """What a file says about the size of its pixels.

    `source` names where the regions come from. `reason` says why there is no scale to trust; if
    there are regions too, they are doubtful, and count only once the user confirms them.
    `aspect` is a pixel's height over its width, which gives shape but no size.
    """

    regions: tuple[Region, ...] = ()
    source: str = ""
    reason: str = ""
    aspect: float = 1.0

    @property
    def doubtful(self) -> bool:
        return bool(self.reason and self.sizes)

    @property
    def sizes(self) -> list[tuple[float, float]]:
        """The different (dx, dy) among the regions."""
        return list(dict.fromkeys(r.mm_per_pixel for r in self.regions if r.mm_per_pixel))

    def panes(self, shape: tuple[int, int], calibration: Calibration | None = None) -> list[Region]:
        """One box for each scale that is in force."""
        if calibration and calibration.mm_per_pixel:
            tissue = [r for r in self.regions if r.mm_per_pixel and not self.reason]
            whole = Region(0, 0, shape[1] - 1, shape[0] - 1, None)
            return [replace(tissue[0] if tissue else whole, mm_per_pixel=calibration.mm_per_pixel)]
        if self.reason and not calibration:
            return []
        return [next(r for r in self.regions if r.mm_per_pixel == size) for size in self.sizes]

    def at(self, x: float, y: float, calibration: Calibration | None = None) -> Spacing:
        return self.over(Patch(np.ones((1, 1), bool), *pixel_at((x, y))), calibration)

    def along(self, start: Point, end: Point, calibration: Calibration | None = None) -> Spacing:
        points = np.linspace(start, end, 2 + int(2 * math.dist(start, end)))
        xs, ys = np.floor(points + 0.5).astype(int).T
        line = np.zeros((np.ptp(ys) + 1, np.ptp(xs) + 1), bool)
        line[ys - ys.min(), xs - xs.min()] = True
        return self.over(Patch(line, int(xs.min()), int(ys.min())), calibration)

    def over(self, patch: Patch, calibration: Calibration | None = None) -> Spacing:
        """The spacing for a set of pixels: all must lie where the regions agree."""
        manual = calibration.mm_per_pixel if calibration else None
        trusted = not self.reason or (calibration is not None and not manual)
        uncovered = patch.mask.copy()
        sizes = []
        for region in self.regions if trusted else ():
            window = (
                slice(max(region.top - patch.top, 0), max(region.bottom + 1 - patch.top, 0)),
                slice(max(region.left - patch.left, 0), max(region.right + 1 - patch.left, 0)),
            )
            if patch.mask[window].any():
                if region.mm_per_pixel is None:
                    return Spacing(None, f"it enters {region.name}")
                sizes.append(region.mm_per_pixel)
                uncovered[window] = False
        if sizes and not np.allclose(sizes, sizes[0], rtol=1e-4, atol=0):
            return Spacing(None, "it spans panes with different scales")
        if calibration and manual:
            return Spacing(manual, calibration.source)
        if not (trusted and self.sizes):
            return Spacing(None, self.reason or "the file gives no scale")
        if uncovered.any() or not sizes:
            return Spacing(None, "it leaves the part of the image that the file's scale covers")
        return Spacing(sizes[0], calibration.source if calibration else self.source)


def typed_calibration(dx: float, dy: float | None = None) -> Calibration:
    return Calibration((dx, dx if dy is None else dy), "typed in by the user")


def two_point_calibration(start: Point, end: Point, mm: float, aspect: float = 1.0) -> Calibration:
    """The calibration that puts two points `mm` apart, given the pixels' `Scale.aspect`."""
    widths = math.hypot(end[0] - start[0], (end[1] - start[1]) * aspect)
    if widths < 1:
        raise CamguiError("The two points of a calibration must be apart.")
    return Calibration((mm / widths, aspect * mm / widths), f"two points set {mm:g} mm apart")
