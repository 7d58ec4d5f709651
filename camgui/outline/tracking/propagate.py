"""Carrying an outline through a loop."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from camgui.errors import CamguiError
from camgui.outline.model import Outline
from camgui.outline.shapes import geometry
from camgui.outline.shapes.contour import fit_contour
from camgui.outline.shapes.patch import fill
from camgui.outline.tracking.registration import Tracker


@runtime_checkable
class Loop(Protocol):
    def __len__(self) -> int: ...

    def frame(self, index: int, /) -> np.ndarray: ...


class Carried(NamedTuple):
    """Step `done` of `total`. A frame between two sources comes twice, the second time final."""

    frame: int
    outline: Outline
    done: int
    total: int


def propagate(
    scan: Loop | Sequence[np.ndarray] | np.ndarray,
    outline: Outline,
    frame: int = 0,
    existing: Mapping[int, Outline] | None = None,
) -> dict[int, Outline]:
    """An outline for every frame of a scan, or of a list of 2-D arrays, from the one on `frame`.

    Outlines in `existing` that the user made or accepted are kept, and carried from as well.
    The new ones have the origin "propagated", which marks them as unreviewed.
    """
    sources = {index: kept for index, kept in (existing or {}).items() if kept.reviewed}
    sources[frame] = outline
    carried = {step.frame: step.outline for step in carry(scan, sources)}
    return dict(sorted((carried | sources).items()))


def carry(
    scan: Loop | Sequence[np.ndarray] | np.ndarray, sources: Mapping[int, Outline]
) -> Iterator[Carried]:
    """Fill the other frames from the sources on either side. Stop iterating to cancel."""
    read = scan.frame if isinstance(scan, Loop) else scan.__getitem__
    order = sorted(sources)
    for index in order:
        if not 0 <= index < len(scan):
            raise CamguiError(f"Frame index {index} is outside a loop of {len(scan)} frames.")
    runs = [(start, range(start + 1, stop)) for start, stop in pairwise([*order, len(scan)])]
    runs += [(start, range(start - 1, stop, -1)) for stop, start in pairwise([-1, *order])]
    total, done = sum(len(frames) for _, frames in runs), 0
    forward: dict[int, np.ndarray] = {}
    for start, frames in runs:
        source = outline = sources[start]
        tracker = Tracker(source.contour, _checked(read(start), source)) if frames else None
        for index in frames:
            assert tracker is not None
            curve = tracker.follow(_checked(read(index), source))
            if index in forward:
                curve = _blend(curve, forward.pop(index), (start - index) / (len(frames) + 1))
            elif index < order[-1]:
                forward[index] = curve
            region = fill(curve, source.shape)
            # A target that has left the picture keeps its last outline, for the user to judge.
            contour = fit_contour(region, source.shape) if region.mask.any() else outline.contour
            outline = Outline(contour, source.shape, source.method, carried=True, reviewed=False)
            done += 1
            yield Carried(index, outline, done, total)


def _checked(pixels: np.ndarray, outline: Outline) -> np.ndarray:
    if pixels.shape != tuple(outline.shape):
        raise CamguiError("Every frame must be a 2-D array of the outline's shape.")
    if pixels.dtype.kind == "f" and not np.isfinite(pixels).all():
        raise CamguiError("A frame holds NaN or infinity.")
    return pixels


def _blend(curve: np.ndarray, other: np.ndarray, share: float) -> np.ndarray:
    """A curve `share` of the way to another, their points paired by the best rotation."""
    count = max(len(curve), len(other))
    curve, other = geometry.resample(curve, count), geometry.resample(other, count)
    spectra = np.fft.rfft(curve, axis=0) * np.fft.rfft(other, axis=0).conj()
    turn = int(np.fft.irfft(spectra.sum(axis=1), count).argmax())
    return curve + share * (np.roll(other, turn, axis=0) - curve)
