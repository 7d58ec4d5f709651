"""Carrying an outline through a loop."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from camgui.engine.pixels import brightness_of
from camgui.errors import CamguiError
from camgui.outline import annulus
from camgui.outline.blas import one_blas_thread
from camgui.outline.edits import Landmarks
from camgui.outline.model import Outline
from camgui.outline.shapes import geometry
from camgui.outline.shapes.contour import untangled
from camgui.outline.tracking.flow import Tracker

TRACKED = 6  # curves; smaller ones go along with the nearest of these
FADED = 0.4  # of the first frame's edge: with less, a structure has ended


@runtime_checkable
class FrameSource(Protocol):
    def __len__(self) -> int: ...

    def frame(self, index: int, /) -> np.ndarray: ...


class Carried(NamedTuple):
    """Step `done` of `total`. A frame between two sources comes twice, the second time final.

    `outline` is None for a frame that cannot be read, and for a slice past the structure's end.
    """

    frame: int
    outline: Outline | None
    done: int
    total: int


class Figure(NamedTuple):
    """An outline's curves on some frame, which may yet cross or leave it."""

    curves: list[np.ndarray]
    landmarks: Landmarks | None


class Follower:
    """Give it an outline and its frame, then `follow` it through the frames in order."""

    def __init__(self, outline: Outline, pixels: np.ndarray) -> None:
        contour, watched, self._marks = geometry.dense(outline.contour), 1.0, []
        if outline.landmarks:
            # The leaflets swing through the annulus, so only the wall is watched.
            wall = annulus.wall_of(contour, outline.landmarks)
            contour = annulus.closed(wall)
            watched = geometry.side_lengths(wall)[:-1].sum() / geometry.perimeter(contour)
            self._marks = [geometry.nearest_index(wall, outline.landmarks.apex), 0, len(wall) - 1]
        others = sorted(outline.others, key=geometry.area, reverse=True)
        tracked, self._riders = others[: TRACKED - 1], others[TRACKED - 1 :]
        self._trackers = [Tracker(contour, pixels, watched)]
        self._trackers += [Tracker(curve, pixels) for curve in tracked]
        self._start = np.concatenate([contour, *tracked])
        self._seats = [geometry.nearest_index(self._start, curve[0]) for curve in self._riders]

    def lost_in(self, pixels: np.ndarray) -> bool:
        """Whether a frame shows little of the edge that the first had along the contour."""
        return self._trackers[0].edge_left(pixels) < FADED

    def follow(self, pixels: np.ndarray) -> Figure:
        curves = [tracker.follow(pixels) for tracker in self._trackers]
        moves = (np.concatenate(curves) - self._start)[self._seats]
        curves += [curve + move for curve, move in zip(self._riders, moves, strict=True)]
        return Figure(curves, Landmarks(*curves[0][self._marks]) if self._marks else None)


@one_blas_thread()
def propagate(
    scan: FrameSource | Sequence[np.ndarray] | np.ndarray,
    outline: Outline,
    frame: int = 0,
    existing: Mapping[int, Outline] | None = None,
) -> dict[int, Outline]:
    """Carry an outline from one frame to all the others, with its holes, parts and landmarks.

    Parameters
    ----------
    scan : Scan, or a sequence of 2-D arrays
        The loop.
    outline : Outline
        The outline on `frame`.
    frame : int
        Counted from 0.
    existing : {frame: Outline}, optional
        Those that the user made or accepted are kept, and carried from as well.

    Returns
    -------
    {frame: Outline}
        For every frame that can be read, or in a stack of slices, as far as the structure goes.
        The new outlines are `carried`, and not `reviewed`.

    Examples
    --------
    >>> from camgui import outline_of
    >>> y, x = np.indices((80, 100))
    >>> discs = [np.hypot(x - 40 - 2 * step, y - 40) < 20 for step in range(4)]
    >>> last = propagate([200 - 150 * disc for disc in discs], outline_of(discs[0]))[3]
    >>> round(last.contour[:, 0].mean()), last.status
    (46, 'unreviewed')
    """
    sources = {index: kept for index, kept in (existing or {}).items() if kept.reviewed}
    sources[frame] = outline
    carried = {step.frame: step.outline for step in carry(scan, sources) if step.outline}
    return dict(sorted((carried | sources).items()))


def carry(
    scan: FrameSource | Sequence[np.ndarray] | np.ndarray, sources: Mapping[int, Outline]
) -> Iterator[Carried]:
    """Fill the other frames from the sources on either side. Stop iterating to cancel."""
    read = scan.frame if isinstance(scan, FrameSource) else scan.__getitem__
    order = sorted(sources)
    for index in order:
        if not 0 <= index < len(scan):
            raise CamguiError(f"Frame index {index} is outside a loop of {len(scan)} frames.")
    runs = [(start, range(start + 1, stop)) for start, stop in pairwise([*order, len(scan)])]
    runs += [(start, range(start - 1, stop, -1)) for stop, start in pairwise([-1, *order])]
    total, done = sum(len(frames) for _, frames in runs), 0
    forward: dict[int, Figure] = {}
    for start, frames in runs:
        if not frames:
            continue
        source = sources[start]
        follower = Follower(source, _checked(brightness_of(read(start)), source))
        outline = replace(source, edits=(), carried=True, reviewed=False, doubtful=False)
        # A loop's structure is always there, but one in a stack of slices ends somewhere.
        may_end = getattr(scan, "axis", "") == "slice" and frames.stop not in sources
        ended = False
        for index in frames:
            done += 1
            if ended:
                yield Carried(index, None, done, total)
                continue
            try:
                pixels = brightness_of(read(index))
            except CamguiError:
                yield Carried(index, None, done, total)
                continue
            figure = follower.follow(_checked(pixels, source))
            ended = may_end and follower.lost_in(pixels)
            if index in forward:
                figure = _blended(figure, forward.pop(index), (start - index) / (len(frames) + 1))
            elif index < order[-1]:
                forward[index] = figure
            outline = _placed(outline, figure)
            yield Carried(index, None if ended else outline, done, total)


def _blended(figure: Figure, other: Figure, share: float) -> Figure:
    """A figure `share` of the way to another. What only one of them has comes from the nearer."""
    nearer = figure if share < 0.5 else other
    if figure.landmarks and other.landmarks:
        walls = [
            annulus.wall_of(it.curves[0], it.landmarks) for it in (figure, other) if it.landmarks
        ]
        first, second = (geometry.spaced(wall, len(walls[0])) for wall in walls)
        wall = first + share * (second - first)
        apex = np.average([figure.landmarks.apex, other.landmarks.apex], 0, (1 - share, share))
        return Figure(
            [annulus.closed(wall), *nearer.curves[1:]], Landmarks(tuple(apex), wall[0], wall[-1])
        )
    if len(figure.curves) != len(other.curves) or not all(
        map(_paired, figure.curves, other.curves)
    ):
        return nearer
    pairs = zip(figure.curves, other.curves, strict=True)
    return Figure([_between(a, b, share) for a, b in pairs], figure.landmarks or other.landmarks)


def _paired(curve: np.ndarray, other: np.ndarray) -> bool:
    """Whether two curves are both parts or both holes, and in about the same place."""
    apart = np.linalg.norm(curve.mean(axis=0) - other.mean(axis=0))
    same_kind = geometry.signed_area(curve) * geometry.signed_area(other) > 0
    return bool(same_kind and apart < np.ptp(curve, axis=0).max())


def _between(curve: np.ndarray, other: np.ndarray, share: float) -> np.ndarray:
    """A curve `share` of the way to another, their points paired by the best rotation."""
    count = max(len(curve), len(other))
    curve, other = geometry.resample(curve, count), geometry.resample(other, count)
    spectra = np.fft.rfft(curve, axis=0) * np.fft.rfft(other, axis=0).conj()
    turn = int(np.fft.irfft(spectra.sum(axis=1), count).argmax())
    return curve + share * (np.roll(other, turn, axis=0) - curve)


def _placed(last: Outline, figure: Figure) -> Outline:
    contour, *others = figure.curves
    landmarks = figure.landmarks
    if landmarks:
        wall = annulus.wall_of(contour, landmarks)
        contour = annulus.closed(wall)
        landmarks = Landmarks(landmarks.apex, wall[0], wall[-1])
    curves = untangled([contour, *others], last.shape)
    if not curves:  # a target that has left the picture keeps its outline, for the user to judge
        return last
    landmarks = landmarks and annulus.seated(landmarks, curves[0])
    return replace(last, contour=curves[0], others=tuple(curves[1:]), landmarks=landmarks)


def _checked(pixels: np.ndarray, outline: Outline) -> np.ndarray:
    if pixels.shape != tuple(outline.shape):
        raise CamguiError("Every frame must be a 2-D array of the outline's shape.")
    return pixels
