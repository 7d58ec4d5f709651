"""In a drawing or a test card, one piece on a plain ground is already the whole object."""

from collections.abc import Sequence

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.model import Point, pixel_at
from camgui.outline.shapes.patch import EMPTY, Patch

# A plain picture has few pieces or large ones. Those of a scan hold a few hundred pixels.
FEW_PIECES, LARGE_PIECE = 64, 2500
GROUND = 0.25  # the least share of the picture that a ground covers
CRISP = 8  # a step of this many deviations parts two pieces beyond doubt
SHORE = 0.8  # the least share of an island's border that is crisp or with a ground


def clicked_islands(
    jigsaw: Jigsaw, include: Sequence[Point], exclude: Sequence[Point]
) -> Patch | None:
    """The included pieces, if the picture is plain and each is an island with no exclude in it."""
    labels = jigsaw.labels
    if jigsaw.count > max(FEW_PIECES, labels.size / LARGE_PIECE):
        return None
    wanted, unwanted = (
        {int(labels[pixel_at(p)[::-1]]) for p in points} for points in (include, exclude)
    )
    if wanted & unwanted or not all(_is_island(jigsaw, piece) for piece in wanted):
        return None
    region, pieces = EMPTY, jigsaw.pieces
    for piece in wanted:
        reach = int(_border_lengths(jigsaw, piece).sum()) // 2
        box = EMPTY.around([(pieces.x[piece], pieces.y[piece])], reach, labels.shape)
        island = Patch(labels[box.window] == piece, box.left, box.top).trimmed()
        region = region.plus(island)
    return region


def _is_island(jigsaw: Jigsaw, piece: int) -> bool:
    pieces, lengths = jigsaw.pieces, _border_lengths(jigsaw, piece)
    share = pieces.size / jigsaw.labels.size
    ground = share > max(GROUND, share[piece])
    noise = np.maximum(pieces.deviation, pieces.deviation[piece])
    crisp = np.abs(pieces.mean - pieces.mean[piece]) > CRISP * noise
    return bool(share[piece] < 0.5 and lengths[ground | crisp].sum() > SHORE * lengths.sum())


def _border_lengths(jigsaw: Jigsaw, piece: int) -> np.ndarray:
    """The length of a piece's border with each of the others."""
    borders = jigsaw.borders
    own = (borders.first == piece) | (borders.second == piece)
    return np.bincount(
        (borders.first + borders.second - piece)[own], borders.length[own], jigsaw.count
    )
