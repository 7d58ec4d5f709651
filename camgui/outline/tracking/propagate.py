"""Carrying an outline through a loop."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from camgui.engine.pixels import brightness_of
from camgui.errors import CamguiError
from camgui.outline.edits import Landmarks
from camgui.outline.model import Outline
from camgui.outline.shapes import annulus
from camgui.outline.shapes.contour import untangled
from camgui.outline.tracking.figures import Figure, Follower, blended


@runtime_checkable
class Loop(Protocol):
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


def propagate(
    scan: Loop | Sequence[np.ndarray] | np.ndarray,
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
            ended = may_end and follower.lost
            if index in forward:
                figure = blended(figure, forward.pop(index), (start - index) / (len(frames) + 1))
            elif index < order[-1]:
                forward[index] = figure
            outline = _placed(outline, figure)
            yield Carried(index, None if ended else outline, done, total)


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
