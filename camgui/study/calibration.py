"""The size of a scan's pixels, as the file gives it and as the user sets it.

A measurement is in millimetres only where one of them justifies it. Otherwise it is in pixels,
with the reason.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from camgui.errors import CamguiError
from camgui.outline.model import Point, pixel_at
from camgui.outline.shapes.patch import Patch

# Left, top, right and bottom, all included, as DICOM gives a region and a user gives a pane.
InclusiveBox = tuple[int, int, int, int]


@dataclass(frozen=True)
class Region:
    """A part of an image that has one scale. Its `right` and `bottom` pixels are included.

    A region with no `mm_per_pixel` is a strip that is no picture of tissue, such as a Doppler
    spectrum. Nothing that enters it has a scale, even where another region lies under it.
    """

    left: int
    top: int
    right: int
    bottom: int
    mm_per_pixel: tuple[float, float] | None
    name: str = "a strip that is not a picture of tissue"

    @property
    def box(self) -> InclusiveBox:
        return self.left, self.top, self.right, self.bottom

    @property
    def area(self) -> int:
        return (self.right + 1 - self.left) * (self.bottom + 1 - self.top)

    def holds(self, box: InclusiveBox) -> bool:
        left, top, right, bottom = box
        return self.left <= left <= right <= self.right and self.top <= top <= bottom <= self.bottom

    def window_in(self, patch: Patch) -> tuple[slice, slice]:
        """The rows and columns of a patch's mask that lie in this region."""
        return (
            slice(max(self.top - patch.top, 0), max(self.bottom + 1 - patch.top, 0)),
            slice(max(self.left - patch.left, 0), max(self.right + 1 - patch.left, 0)),
        )


@dataclass(frozen=True)
class Calibration:
    """A scale that the user has set, or their confirmation of a file's doubtful scale.

    Parameters
    ----------
    mm_per_pixel : (dx, dy) or None
        The width and height of a pixel. None confirms the file's own.
    source : str
        How it was found, for the `scale` column of a table.
    pane : (left, top, right, bottom) or None
        The pixels, all included, where it holds. The other panes keep the file's scale.

    Examples
    --------
    >>> Scale().at(10, 10, Calibration((0.2, 0.2), "from the phantom")).mm_per_pixel
    (0.2, 0.2)
    """

    mm_per_pixel: tuple[float, float] | None = None
    source: str = ""
    pane: InclusiveBox | None = None

    def __post_init__(self) -> None:
        if self.mm_per_pixel and not all(1e-9 < side < 1e9 for side in self.mm_per_pixel):
            raise CamguiError("A scale needs a positive number of millimetres.")
        usual = (
            "given by the user" if self.mm_per_pixel else "the file's scale, confirmed by the user"
        )
        object.__setattr__(self, "source", self.source or usual)


class Spacing(NamedTuple):
    """The size of a pixel for one measurement.

    `note` says where `mm_per_pixel` came from, or why it is None. In that case the unit is a
    pixel's width, and `aspect` keeps shapes as they are shown.
    """

    mm_per_pixel: tuple[float, float] | None
    note: str
    aspect: float = 1.0

    @property
    def unit(self) -> str:
        return "mm" if self.mm_per_pixel else "px"

    @property
    def factors(self) -> np.ndarray:
        """What to multiply (x, y) by to have it in `unit`."""
        return np.array(self.mm_per_pixel or (1.0, self.aspect))


@dataclass(frozen=True)
class Scale:
    """What a file says about the size of its pixels.

    `source` names where the regions come from. `reason` says why there is no scale to trust; if
    there are regions too, they are doubtful, and count only once the user has checked them.
    `aspect` is a pixel's height over its width, which gives shape but no size. `varies` says
    that the frames differ in scale, so that no calibration can suit them all.
    """

    regions: tuple[Region, ...] = ()
    source: str = ""
    reason: str = ""
    aspect: float = 1.0
    varies: bool = False

    @property
    def doubtful(self) -> bool:
        """Whether the file gives a scale that cannot be trusted until the user checks it."""
        return bool(self.reason and self.sizes)

    @property
    def trusted(self) -> bool:
        """Whether the file has a good scale of its own."""
        return bool(self.sizes) and not self.reason

    @property
    def sizes(self) -> list[tuple[float, float]]:
        """The different (dx, dy) among the regions."""
        return list(dict.fromkeys(r.mm_per_pixel for r in self.regions if r.mm_per_pixel))

    @property
    def mixed(self) -> bool:
        """Whether one size for the whole image would be wrong somewhere."""
        strips = any(region.mm_per_pixel is None for region in self.regions)
        return len(self.sizes) > 1 or (self.doubtful and strips)

    def panes(self, shape: tuple[int, int], calibration: Calibration | None = None) -> list[Region]:
        """A region for each different scale that holds, once the user's calibration is applied."""
        own = [next(r for r in self.regions if r.mm_per_pixel == size) for size in self.sizes]
        if not (calibration and calibration.mm_per_pixel):
            return own if calibration or not self.reason else []
        own = [] if self.reason else own
        if calibration.pane:
            marked = Region(*calibration.pane, calibration.mm_per_pixel)
            return [marked, *(pane for pane in own if not marked.holds(pane.box))]
        whole = own[0] if own else Region(0, 0, shape[1] - 1, shape[0] - 1, None)
        return [replace(whole, mm_per_pixel=calibration.mm_per_pixel)]

    def pane_at(self, x: float, y: float) -> InclusiveBox | None:
        """The picture of tissue that holds a point, less any strip that lies across it."""
        column, row = pixel_at((x, y))
        under = [r for r in self.regions if r.holds((column, row, column, row))]
        if self.reason or not under or not all(region.mm_per_pixel for region in under):
            return None
        # A colour-flow box has the scale of its pane, and an inset has one of its own.
        size = min(under, key=lambda region: region.area).mm_per_pixel
        alike = [region for region in under if _alike(region.mm_per_pixel, size)]
        left, top, right, bottom = max(alike, key=lambda region: region.area).box
        for strip in self.regions:
            if not strip.mm_per_pixel and strip.left <= column <= strip.right:
                top = max(top, strip.bottom + 1) if strip.bottom < row else top
                bottom = min(bottom, strip.top - 1) if strip.top > row else bottom
        return left, top, right, bottom

    def at(self, x: float, y: float, calibration: Calibration | None = None) -> Spacing:
        """The spacing at a point."""
        return self.over(Patch(np.ones((1, 1), bool), *pixel_at((x, y))), calibration)

    def along(self, start: Point, end: Point, calibration: Calibration | None = None) -> Spacing:
        """The spacing for a caliper, which must lie wholly where the regions agree."""
        points = np.linspace(start, end, 2 + int(2 * math.dist(start, end)))
        xs, ys = np.floor(points + 0.5).astype(int).T
        line = np.zeros((np.ptp(ys) + 1, np.ptp(xs) + 1), bool)
        line[ys - ys.min(), xs - xs.min()] = True
        return self.over(Patch(line, int(xs.min()), int(ys.min())), calibration)

    def over(self, patch: Patch, calibration: Calibration | None = None) -> Spacing:
        """The spacing for a set of pixels: all must lie where the regions agree."""
        spacing = self._over(patch, calibration)
        if spacing.mm_per_pixel or self.aspect == 1:
            return spacing
        return Spacing(None, f"{spacing.note}; lengths are in pixel widths", self.aspect)

    def _over(self, patch: Patch, calibration: Calibration | None) -> Spacing:
        manual = calibration.mm_per_pixel if calibration else None
        confirmed = calibration if not manual else None
        uncovered = patch.mask.copy()
        sizes = []
        for region in self.regions if confirmed or not self.doubtful else ():
            if patch.mask[window := region.window_in(patch)].any():
                if region.mm_per_pixel is None:
                    return Spacing(None, f"it enters {region.name}")
                sizes.append(region.mm_per_pixel)
                uncovered[window] = False
        if sizes and not all(_alike(size, sizes[0]) for size in sizes):
            return Spacing(None, "it spans panes with different scales")
        if calibration and manual and (spacing := self._by_hand(patch, calibration)):
            return spacing
        if not self.sizes or (self.reason and not confirmed):
            return Spacing(None, self.reason or "the file gives no scale")
        if uncovered.any() or not sizes:
            return Spacing(None, "it leaves the part of the image that the file's scale covers")
        return Spacing(sizes[0], confirmed.source if confirmed else self.source)

    def _by_hand(self, patch: Patch, calibration: Calibration) -> Spacing | None:
        """The spacing by the user's own scale, or None in a pane that keeps the file's."""
        if calibration.pane:
            inside = patch.mask[Region(*calibration.pane, None).window_in(patch)]
            if not inside.any() and not self.reason:
                return None
            if np.count_nonzero(inside) < np.count_nonzero(patch.mask):
                return Spacing(None, "it is not wholly in the pane that the user's scale is for")
        elif self.mixed:
            return Spacing(None, "the user's scale does not say which pane it is for")
        return Spacing(calibration.mm_per_pixel, calibration.source)


def _alike(first: tuple[float, float] | None, second: tuple[float, float] | None) -> bool:
    pairs = zip(first or (0, 0), second or (0, 0), strict=True)
    return all(math.isclose(one, other, rel_tol=1e-4) for one, other in pairs)
