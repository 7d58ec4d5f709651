"""Vertices, the paper's corners: where fitted edges cross, on one chain or at a loose end."""

import math
from typing import NamedTuple

import numpy as np

from camgui.corners.creep_merge import Moments, discriminability, moments
from camgui.corners.grey import grey_at
from camgui.corners.records import CORNER
from camgui.corners.segments.geometry import meet, reach
from camgui.corners.segments.saliency import PLAIN, closure
from camgui.jit import bare_helper, kernel

SAME_CORNER = 4.0  # px

_NEAR = 8  # px from a loose end to the border that it may run into
_SHORTEST_ARM = 5.0  # px
_FRAME = 2.0  # px
_OF_A_FIGURE = 1.5  # times the saliency, for the sides of a closed figure
# An edge lends strength to any speck beside it, so a junction there needs this many times the
# evidence. On the rim of a closed figure, whose corners are vertices anyway, it needs more still.
_ON_AN_EDGE, _ON_A_RIM = 1.4, 3.6


class PointGrid(NamedTuple):
    """Points sorted into square cells of side `_NEAR`, with a margin of one cell."""

    columns: int
    firsts: np.ndarray  # where each cell's points begin in `members`
    members: np.ndarray


def grid_of(points: np.ndarray, shape: tuple[int, ...]) -> PointGrid:
    """A grid of every other point."""
    members = np.arange(0, len(points), 2)
    rows, columns = shape[0] // _NEAR + 3, shape[1] // _NEAR + 3
    row, column = (
        points[axis][members].clip(0, size - 1).astype(int) // _NEAR + 1
        for axis, size in zip("yx", shape, strict=True)
    )
    cells = row * columns + column
    firsts = np.bincount(cells + 1, minlength=rows * columns + 1).cumsum()
    return PointGrid(columns, firsts, members[np.argsort(cells)])


def find_vertices(
    bands: np.ndarray,
    points: np.ndarray,
    sums: np.ndarray,
    chains: np.ndarray,
    grid: PointGrid,
    segments: np.ndarray,
    t_c: float,
    bayesian: bool,
) -> np.ndarray:
    """The corners at which the segments meet with a delta below t_c, sorted by y."""
    found = np.zeros(2 * len(segments) + 1, CORNER)
    holder = _holders(segments)
    count = _cross_segments(
        bands, points, sums, chains, grid, segments, holder, t_c, bayesian, found
    )
    found["vertex"] = True
    found = found[np.argsort(found["y"][:count])]
    found = found[_thin_out(found, bands.shape[2], bands.shape[1])]
    return found[np.argsort(found["y"])]  # thinning out moves some


def junctions_apart(
    junctions: np.ndarray,
    points: np.ndarray,
    chains: np.ndarray,
    grid: PointGrid,
    segments: np.ndarray,
    vertices: np.ndarray,
    t_c: float,
) -> np.ndarray:
    """Corners, with no arms yet, at the junctions below t_c that no vertex or edge accounts for."""
    junctions = junctions[: np.searchsorted(-junctions["strength"], t_c)]
    firsts = np.searchsorted(vertices["y"], junctions["y"] - 2 * SAME_CORNER)
    prices = _prices(
        junctions, points, grid, segments, _holders(segments), chains, vertices, firsts
    )
    junctions = junctions[junctions["strength"] > -t_c * prices]
    corners = np.zeros(len(junctions), CORNER)
    for name in ("x", "y", "strength"):
        corners[name] = junctions[name]
    return corners


def _holders(segments: np.ndarray) -> np.ndarray:
    """For each point, the index of its segment."""
    return np.arange(len(segments)).repeat(segments["stop"] - segments["start"])


@kernel
def _prices(
    junctions: np.ndarray,
    points: np.ndarray,
    grid: PointGrid,
    segments: np.ndarray,
    holder: np.ndarray,
    chains: np.ndarray,
    vertices: np.ndarray,
    firsts: np.ndarray,
) -> np.ndarray:
    """How many times the usual evidence each junction needs. It is infinite at a vertex."""
    prices = np.ones(len(junctions))
    for k in range(len(junctions)):
        x, y = junctions[k].x, junctions[k].y
        for row in range(-1, 2):
            first, last = _row_of_cells(grid, x, y, row)
            for i in grid.members[first:last]:
                s = segments[holder[i]]
                distance = (points[i].x - x) ** 2 + (points[i].y - y) ** 2
                if distance < SAME_CORNER**2 and s.saliency > PLAIN:
                    if chains[s.chain].closed:
                        prices[k] = _ON_A_RIM
                    elif min(i - s.start, s.stop - i) > _SHORTEST_ARM:
                        prices[k] = max(prices[k], _ON_AN_EDGE)
        for vertex in vertices[firsts[k] :]:
            if vertex.y > y + 2 * SAME_CORNER:
                break
            # A sharp tip fades before its arms meet, and its junction fits further in.
            for inwards in (0.0, 2.0):
                dx = vertex.x + inwards * (vertex.dx1 + vertex.dx2) - x
                dy = vertex.y + inwards * (vertex.dy1 + vertex.dy2) - y
                if dx * dx + dy * dy <= SAME_CORNER**2:
                    prices[k] = np.inf
    return prices


@bare_helper
def _row_of_cells(grid: PointGrid, x: float, y: float, row: int) -> tuple[int, int]:
    """The span of `members` in three cells about (x, y): those above it, beside it or below it."""
    cell = (int(max(y, 0.0)) // _NEAR + 1 + row) * grid.columns + int(max(x, 0.0)) // _NEAR + 1
    if cell + 2 >= len(grid.firsts):
        return 0, 0
    return grid.firsts[cell - 1], grid.firsts[cell + 2]


@kernel
def _cross_segments(
    bands: np.ndarray,
    points: np.ndarray,
    sums: np.ndarray,
    chains: np.ndarray,
    grid: PointGrid,
    segments: np.ndarray,
    holder: np.ndarray,
    t_c: float,
    bayesian: bool,
    corners: np.ndarray,
) -> int:
    """Fill `corners`, at most two for each segment, and return how many there are."""
    joined = np.zeros((len(segments), 2), np.bool_)  # whether its head and tail have a corner
    count = 0
    for loose in (False, True):
        for k in range(len(segments)):
            a = segments[k]
            chain = chains[a.chain]
            for end in range(2):
                if not a.strong or joined[k, end]:
                    continue
                near_a = a.stop - 1 if end else a.start
                if loose:
                    near_b = _run_into(points, chain, grid, segments, holder, k, near_a)
                elif end and (a.stop < chain.stop or chain.closed):
                    near_b = a.stop if a.stop < chain.stop else chain.start
                else:
                    continue
                if near_b < 0 or holder[near_b] == k:
                    continue
                b, corner = segments[holder[near_b]], corners[count]
                if not loose and b.flows:
                    joined[k, 1] = joined[holder[near_b], 0] = True
                    continue
                if not (
                    _salient_enough(a, b, chain, loose)
                    and _describe(points, chain, a, near_a, b, near_b, corner)
                    and _arrives(bands, points[near_a], chain, corner, corner.dx1, corner.dy1)
                    and _arrives(
                        bands, points[near_b], chains[b.chain], corner, corner.dx2, corner.dy2
                    )
                ):
                    continue
                own = _placed(points, sums, chain, a)
                other = _placed(points, sums, chains[b.chain], b)
                corner.strength = -discriminability(own, other, bayesian)
                if corner.strength > -t_c:
                    # It is a junction if the other segment runs on, or has a corner here already.
                    beyond = min(near_b - b.start, b.stop - near_b) > _SHORTEST_ARM
                    corner.junction = loose and (
                        beyond or joined[holder[near_b], int(2 * near_b > b.start + b.stop)]
                    )
                    if not loose:
                        joined[k, 1] = joined[holder[near_b], 0] = True
                    count += 1
    return count


@bare_helper
def _salient_enough(a: np.record, b: np.record, chain: np.record, loose: bool) -> bool:
    """Whether two segments stand out from the texture clearly enough to make a vertex."""
    weaker, together = min(a.saliency, b.saliency), math.sqrt(max(a.saliency * b.saliency, 0.0))
    if closure(chain) > 1:  # a blob in texture has the bonus for closure too
        return weaker > PLAIN and together > _OF_A_FIGURE * PLAIN
    # Along one chain, a bold edge vouches for a fainter neighbour.
    return weaker > PLAIN or (b.strong and together > PLAIN and not loose)


@bare_helper
def _arrives(
    bands: np.ndarray, point: np.record, chain: np.record, corner: np.record, dx: float, dy: float
) -> bool:
    """Whether an arm's edge reaches the corner, with half its step. Lines may cross elsewhere."""
    pixels, side = bands[chain.band], 1.5 + chain.blur
    # A sharp tip is read from where it is wide enough.
    cosine = corner.dx1 * corner.dx2 + corner.dy1 * corner.dy2
    start = 2 + chain.blur + side * max(cosine, 0.0) / math.sqrt(1 - cosine * cosine)
    step = 0.0
    for along in range(4):
        x, y = corner.x + (start + along) * dx, corner.y + (start + along) * dy
        step += grey_at(pixels, x + side * dy, y - side * dx) / 4
        step -= grey_at(pixels, x - side * dy, y + side * dx) / 4
    return abs(step) > (0.5 - chain.noise) * (point.bright - point.dark)


@bare_helper
def _run_into(
    points: np.ndarray,
    chain: np.record,
    grid: PointGrid,
    segments: np.ndarray,
    holder: np.ndarray,
    own: int,
    end: int,
) -> int:
    """The point nearest a loose end among those of the strong segments that cross it, or -1."""
    x, y = points[end].x, points[end].y
    best, nearest = -1, float(_NEAR * _NEAR)
    for row in range(-1, 2):
        first, last = _row_of_cells(grid, x, y, row)
        for i in grid.members[first:last]:
            other = segments[holder[i]]
            distance = (points[i].x - x) ** 2 + (points[i].y - y) ** 2
            if distance >= nearest or holder[i] == own or not other.strong:
                continue
            crossing, _, apart = meet(points, segments[own], end, other, i)
            overshoot = math.hypot(crossing[0] - x, crossing[1] - y) - reach(chain)
            if (
                apart < reach(chain)
                and overshoot < _NEAR
                and other.stop - other.start > _SHORTEST_ARM
            ):
                best, nearest = i, distance
    return best


@bare_helper
def _placed(points: np.ndarray, sums: np.ndarray, chain: np.record, s: np.record) -> Moments:
    count, x, y, xx, xy, yy = moments(sums, s.start, s.stop)
    return count, x + points[chain.start].x, y + points[chain.start].y, xx, xy, yy


@bare_helper
def _describe(
    points: np.ndarray,
    chain: np.record,
    a: np.record,
    near_a: int,
    b: np.record,
    near_b: int,
    corner: np.record,
) -> bool:
    """Fill in the corner's place, arms and contrast, or return False if these make no corner."""
    first, second, distance = meet(points, a, near_a, b, near_b)
    if not distance < reach(chain):
        return False
    corner.x, corner.y = first[0], first[1]
    way1, corner.length1 = _arm(points, a, near_a, corner)
    way2, corner.length2 = _arm(points, b, near_b, corner)
    corner.dx1, corner.dy1 = way1 * first[2], way1 * first[3]
    corner.dx2, corner.dy2 = way2 * second[2], way2 * second[3]
    point = points[near_a + int(way1) * min(16, (a.stop - a.start - 1) // 2)]
    bright_inside = corner.dx2 * first[3] - corner.dy2 * first[2] > 0
    corner.contrast = (point.bright - point.dark) * (1 if bright_inside else -1)
    return min(corner.length1, corner.length2) >= _SHORTEST_ARM


@bare_helper
def _arm(points: np.ndarray, s: np.record, near: int, corner: np.record) -> tuple[float, float]:
    """Which way the segment's longer part runs from the corner (1 is forwards), and how far."""
    forwards = s.stop - 1 - near >= near - s.start
    if not s.arc:
        x, y = (s.x1, s.y1) if forwards else (s.x0, s.y0)
        way = 1.0 if forwards else -1.0
        return way, way * ((x - corner.x) * s.dx + (y - corner.y) * s.dy)
    length, x, y = 0.0, corner.x, corner.y
    first, last = (near, s.stop - 1) if forwards else (near, s.start)
    steps = 1 + abs(last - first) // 6
    for step in range(1, steps + 1):
        point = points[first + (last - first) * step // steps]
        length += math.hypot(point.x - x, point.y - y)
        x, y = point.x, point.y
    return (1.0 if forwards else -1.0), length


@kernel
def _thin_out(corners: np.ndarray, width: int, height: int) -> np.ndarray:
    """Which corners to keep: the best of those that coincide, and none on the frame.

    They must be sorted by y. A corner becomes a junction if one that it replaces was.
    """
    keep = np.ones(len(corners), np.bool_)
    for i in range(len(corners)):
        a = corners[i]
        if min(a.x, a.y, width - 1 - a.x, height - 1 - a.y) < _FRAME:
            keep[i] = False
        for j in range(i + 1, len(corners)):
            b = corners[j]
            if b.y - a.y > SAME_CORNER:
                break
            if math.hypot(a.x - b.x, a.y - b.y) < SAME_CORNER:
                first_wins = a.strength * abs(a.contrast) >= b.strength * abs(b.contrast)
                keep[j if first_wins else i] = False
                crossed = a.dx1 * b.dx1 + a.dy1 * b.dy1 < -0.5  # as on a chequerboard
                if crossed:  # blur pulls the two apart by the same amount
                    a.x = b.x = (a.x + b.x) / 2
                    a.y = b.y = (a.y + b.y) / 2
                a.junction = b.junction = a.junction or b.junction or crossed
    return keep
