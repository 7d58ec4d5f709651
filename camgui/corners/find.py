"""The corner detector."""

import math

import numpy as np

from camgui.corners.borders import StrongBorders, strong_borders
from camgui.corners.creep_merge import SHORTEST_RUN
from camgui.corners.meetings import find_meetings, thin_out
from camgui.corners.records import CORNER, STRETCH
from camgui.corners.result import DEFAULT_T_C, TESTS, Corners
from camgui.corners.stretches import find_stretches
from camgui.engine.jigsaw import Jigsaw
from camgui.errors import CamguiError


def find_corners(jigsaw: Jigsaw, t_c: float = DEFAULT_T_C, test: str = "frequentist") -> Corners:
    """Cut the jigsaw's strong borders into lines and arcs, and report where they meet.

    This is section 6 of Basman, Lasenby and Cipolla. A corner is kept if its delta is below
    `t_c`, so a more negative value gives fewer. `test` is "frequentist" or "bayesian". The first
    call on a jigsaw traces its borders, and later calls reuse them. Any thread may call.

    >>> import camgui
    >>> pixels = np.zeros((60, 60))
    >>> pixels[20:40, 10:50] = 1
    >>> sorted(camgui.find_corners(camgui.segment(pixels)).xy.round(1).tolist())
    [[9.5, 19.5], [9.5, 39.5], [49.5, 19.5], [49.5, 39.5]]
    """
    if test not in TESTS:
        raise CamguiError(f"Unknown line test {test!r}: choose {' or '.join(TESTS)}.")
    if not -math.inf < t_c < 0:
        raise CamguiError(f"t_c must be a negative number, such as {DEFAULT_T_C:g}, not {t_c:g}.")
    t_c, bayesian = float(t_c), test == "bayesian"
    borders = jigsaw.derived(strong_borders)
    pixels, _, points, chains, sums, grid = borders

    stretches = np.empty(len(points) // SHORTEST_RUN + 1, STRETCH)
    stretches = stretches[: find_stretches(pixels, points, sums, chains, t_c, bayesian, stretches)]
    found = np.empty(2 * len(stretches) + 1, CORNER)
    found = found[: find_meetings(points, sums, chains, grid, stretches, t_c, bayesian, found)]
    stretches = stretches[stretches["strong"]]
    found = found[np.argsort(found["y"])]
    found = found[thin_out(found, pixels.shape[1], pixels.shape[0])]
    return _described(found[np.argsort(-found["strength"])], stretches, borders, t_c)


def _described(
    found: np.ndarray, stretches: np.ndarray, borders: StrongBorders, t_c: float
) -> Corners:
    arm1, arm2 = found["dx1"] + 1j * found["dy1"], found["dx2"] + 1j * found["dy2"]
    angle = np.angle(arm2 / arm1, deg=True)
    lengths = _columns(found, "length1", "length2")
    return Corners(
        xy=_columns(found, "x", "y"),
        angle=np.abs(angle),
        direction=np.angle(arm1 + arm2, deg=True) % 360,
        contrast=found["contrast"] * borders.grey_range,
        arm_lengths=np.where(angle[:, None] > 0, lengths, lengths[:, ::-1]),
        strength=found["strength"].copy(),
        junction=found["junction"].copy(),
        lines=_columns(stretches, "x0", "y0", "x1", "y1")[~stretches["arc"]].reshape(-1, 2, 2),
        arcs=_arc_rows(stretches[stretches["arc"]], borders.points),
        splines=(),
        runs=_columns(stretches, "x0", "y0", "x1", "y1").reshape(-1, 2, 2),
        cuts=_columns(stretches, "x0", "y0"),
        t_c=t_c,
    )


def _arc_rows(arcs: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The rows of `Corners.arcs`. The points on the way tell which way round each arc goes."""
    on_the_way = np.linspace(arcs["start"], arcs["stop"] - 1, 12).astype(int)
    path = points["x"][on_the_way] + 1j * points["y"][on_the_way]
    path[0], path[-1] = arcs["x0"] + 1j * arcs["y0"], arcs["x1"] + 1j * arcs["y1"]
    axis = arcs["dx"] + 1j * arcs["dy"]
    path = (path - (arcs["x"] + 1j * arcs["y"])) / axis
    on_circle = path.real / arcs["major"] + 1j * path.imag / arcs["minor"]
    sweep = np.angle(on_circle[1:] / on_circle[:-1], deg=True).sum(axis=0)
    angles = np.angle(axis, deg=True), np.angle(on_circle[0], deg=True), sweep
    return np.column_stack([_columns(arcs, "x", "y", "major", "minor"), *angles])


def _columns(records: np.ndarray, *names: str) -> np.ndarray:
    return np.column_stack([records[name] for name in names])
