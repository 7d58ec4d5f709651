"""The corner detector."""

import math

import numpy as np
from numpy.typing import ArrayLike

from camgui.corners.borders import Borders, borders_of
from camgui.corners.chains.creep_merge import SHORTEST_RUN, cut_chains
from camgui.corners.junctions.arms import describe_arms
from camgui.corners.junctions.meetings import find_meetings, thin_out
from camgui.corners.junctions.proposals import proposed_junctions
from camgui.corners.records import CORNER, RUN
from camgui.corners.result import DEFAULT_T_C, TESTS, Corners
from camgui.corners.stretches.fit import find_stretches
from camgui.corners.stretches.splines import beziers
from camgui.engine.jigsaw import Jigsaw, as_jigsaw
from camgui.errors import CamguiError


def find_corners(
    jigsaw: Jigsaw | ArrayLike, t_c: float = DEFAULT_T_C, test: str = "frequentist"
) -> Corners:
    """Find the corners of an image, with the lines, arcs and splines of its strong borders.

    The jigsaw's borders are cut into straight runs, and each cut proposes a corner. The grey
    levels then decide where it is and whether it stands. The first call on a jigsaw traces its
    borders, and later calls reuse them. Any thread may call.

    Parameters
    ----------
    jigsaw : Jigsaw or array
        From `segment`, or plain pixels. Edges of colour alone count under every model.
    t_c : float
        A cut or a corner stays if its delta is below this, so a more negative value gives fewer.
    test : {"frequentist", "bayesian"}
        How two runs are told apart.

    Returns
    -------
    Corners

    References
    ----------
    Basman, Lasenby and Cipolla on corner detection by Creep-and-Merge, section 6.

    Examples
    --------
    >>> pixels = np.zeros((60, 60))
    >>> pixels[20:40, 10:50] = 1
    >>> sorted(find_corners(pixels).xy.round(1).tolist())
    [[9.5, 19.5], [9.5, 39.5], [49.5, 19.5], [49.5, 39.5]]
    """
    if test not in TESTS:
        raise CamguiError(f"Unknown line test {test!r}: choose {' or '.join(TESTS)}.")
    if not -math.inf < t_c < 0:
        raise CamguiError(f"t_c must be a negative number, such as {DEFAULT_T_C:g}, not {t_c:g}.")
    t_c, bayesian = float(t_c), test == "bayesian"
    borders = as_jigsaw(jigsaw).derived(borders_of)
    bands, _, _, points, chains, sums, grid = borders

    runs = np.empty(len(points) // SHORTEST_RUN + len(chains), RUN)
    runs = runs[: cut_chains(sums, chains, t_c, bayesian, runs)]
    stretches = find_stretches(bands, points, sums, chains, runs)
    found = np.empty(2 * len(stretches) + 1, CORNER)
    found = found[
        : find_meetings(bands, points, sums, chains, grid, stretches, t_c, bayesian, found)
    ]
    found = found[np.argsort(found["y"])]
    found = found[thin_out(found, bands.shape[2], bands.shape[1])]

    junctions = proposed_junctions(borders, runs, stretches, found, t_c)
    describe_arms(bands, junctions)
    found = np.append(found, junctions)
    return _described(found[np.argsort(-found["strength"])], stretches, runs, borders, t_c)


def _described(
    found: np.ndarray, stretches: np.ndarray, runs: np.ndarray, borders: Borders, t_c: float
) -> Corners:
    points, chains = borders.points, borders.chains
    arm1, arm2 = found["dx1"] + 1j * found["dy1"], found["dx2"] + 1j * found["dy2"]
    angle = np.angle(arm2 / arm1, deg=True)
    lengths = _columns(found, "length1", "length2")
    plain = stretches[stretches["strong"] & ~stretches["in_spline"]]
    cut = (runs["start"] > chains["start"][runs["chain"]]) | chains["closed"][runs["chain"]]
    ends = _columns(runs, "start", "stop") - (0, 1)
    ends = np.stack([points["x"][ends], points["y"][ends]], axis=-1)
    return Corners(
        xy=_columns(found, "x", "y"),
        angle=np.abs(angle),
        direction=np.angle(arm1 + arm2, deg=True) % 360,
        contrast=found["contrast"] * borders.unit,
        arm_lengths=np.where(angle[:, None] > 0, lengths, lengths[:, ::-1]),
        strength=found["strength"].copy(),
        junction=found["junction"].copy(),
        lines=_columns(plain, "x0", "y0", "x1", "y1")[~plain["arc"]].reshape(-1, 2, 2),
        arcs=_arc_rows(plain[plain["arc"]], points),
        splines=beziers(points, stretches),
        runs=ends,
        cuts=ends[cut, 0],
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
