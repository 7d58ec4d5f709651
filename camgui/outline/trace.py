"""From clicks on a jigsaw to an outline: evidence, then pieces, then a smooth contour."""

from collections.abc import Iterable, Sequence

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.errors import CamguiError
from camgui.outline.edits import Click
from camgui.outline.guided.evidence import learned_belief
from camgui.outline.guided.polar import Belief
from camgui.outline.guided.zoom import best_pyramid
from camgui.outline.model import METHODS, Outline, Point, checked_points, pixel_at
from camgui.outline.roundness.aggregation import aggregate
from camgui.outline.roundness.board import Board, board_over
from camgui.outline.roundness.islands import clicked_islands
from camgui.outline.roundness.search import roundest_belief
from camgui.outline.shapes.contour import fit_contour
from camgui.outline.shapes.patch import Patch

_BELIEFS = {"guided": learned_belief, "roundness": roundest_belief}

# In log odds. A piece as large as the target has a true edge; one of speckle only a likely one.
SMALL_PULL, LARGE_PULL = 0.3, 3.0
SMOOTHING = 4.0  # cells of the board


def trace(
    jigsaw: Jigsaw,
    include: Iterable[Point],
    exclude: Iterable[Point] = (),
    method: str = "guided",
) -> Outline:
    """Outline the thing at the `include` points, leaving out the `exclude` points.

    Points are (x, y), oldest first. `method` is "guided", which uses learned evidence, or the
    paper's "roundness". Any thread may call.
    """
    shape = (jigsaw.labels.shape[0], jigsaw.labels.shape[1])
    inside, outside = checked_points(include, shape), checked_points(exclude, shape)
    if not inside:
        raise CamguiError("An outline needs at least one click to include.")
    if method not in METHODS:
        raise CamguiError(f"There is no method {method!r}: choose {' or '.join(METHODS)}.")
    region = clicked_islands(jigsaw, inside, outside)
    if region is None:
        # Only a click's pixel counts, so the coordinates on show repeat the window's outline.
        wanted, unwanted = _centred(inside), _centred(outside)
        region = _region(jigsaw, believe(jigsaw, wanted, unwanted, method), wanted, unwanted)
    edits = (*map(Click, inside), *(Click(point, False) for point in outside))
    return Outline(fit_contour(region, shape, inside, outside), shape, method, edits)


def joining_order(jigsaw: Jigsaw, outline: Outline) -> np.ndarray:
    """The labels of the pieces that make up an outline, in the order in which they join."""
    board = board_over(outline.contour, outline.shape)
    labels, inside = board.of(jigsaw.labels), board.of(outline.mask)
    seeds = board.cells(outline.include[:1]) or board.cells([outline.contour.mean(0)])
    turns = aggregate(labels, 2.0 * inside - 1, seeds).turn
    in_order = labels[turns >= 0][np.argsort(turns[turns >= 0], kind="stable")]
    return in_order[np.sort(np.unique(in_order, return_index=True)[1])]


def believe(
    jigsaw: Jigsaw,
    include: Sequence[Point],
    exclude: Sequence[Point] = (),
    method: str = "guided",
) -> Belief:
    """A method's evidence, before any piece is chosen."""
    find = _BELIEFS[method]
    return find(best_pyramid(jigsaw, find, include), include, exclude)


def board_for(
    belief: Belief, include: Sequence[Point], shape: tuple[int, ...]
) -> tuple[Board, np.ndarray]:
    """A board over the believed target, and the log odds of its cells."""
    inside, (xs, ys) = belief.inside(), belief.view.points()
    board = board_over(np.vstack([np.column_stack([xs[inside], ys[inside]]), include]), shape)
    return board, belief.at(board.xs[None], board.ys[:, None])


def _centred(points: Sequence[Point]) -> list[Point]:
    return [(float(x), float(y)) for x, y in map(pixel_at, points)]


def _region(
    jigsaw: Jigsaw, belief: Belief, include: Sequence[Point], exclude: Sequence[Point]
) -> Patch:
    """The aggregate, its edge moved to the evidence's as far as that outweighs the pieces."""
    shape = jigsaw.labels.shape
    board, odds = board_for(belief, include, shape)
    pieces = aggregate(
        board.of(jigsaw.labels), np.tanh(odds / 2), board.cells(include), board.cells(exclude)
    )
    joined = pieces.turn >= 0
    share = np.minimum(pieces.piece_size / joined.sum(), 1)
    pull = SMALL_PULL + LARGE_PULL * share**3
    return board.region(odds + np.where(joined, pull, -pull) > 0, SMOOTHING, shape)
