"""`find_corners`: the corner detector's steps, in order."""

from __future__ import annotations  # or help() spells ArrayLike out

import math

import numpy as np
from numpy.typing import ArrayLike

from camgui.corners.borders import StrongBorders, strong_borders
from camgui.corners.creep_merge import cut_chains
from camgui.corners.junctions import describe_arms
from camgui.corners.outlines import outline_corners
from camgui.corners.records import columns
from camgui.corners.result import DEFAULT_T_C, TESTS, Corners
from camgui.corners.segments.splines import beziers
from camgui.corners.vertices import find_vertices, junctions_apart
from camgui.engine.jigsaw import Jigsaw, as_jigsaw
from camgui.errors import CamguiError
from camgui.outline.model import Outline


def find_corners(
    jigsaw: Jigsaw | Outline | ArrayLike, t_c: float = DEFAULT_T_C, test: str = "frequentist"
) -> Corners:
    """Find the corners of an image or an outline, with its lines, arcs and splines.

    The jigsaw's strong borders are cut into straight runs, edges are fitted to the grey levels
    along them, and a vertex lies where two edges meet. Detail that is too small for that gets
    Förstner junctions. `Corners.vertex` tells the two kinds apart. An outline is cut along its own
    curves, and has only vertices.

    The first call on a jigsaw traces its borders, and later calls reuse them. Any thread may call.

    Parameters
    ----------
    jigsaw : Jigsaw, Outline or array
        From `segment`, `trace` or `outline_of`, or plain pixels. Edges of colour alone count
        under every model.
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
    if isinstance(jigsaw, Outline):
        return outline_corners(jigsaw, t_c, bayesian)
    jigsaw = as_jigsaw(jigsaw)
    borders = jigsaw.derived(strong_borders)
    bands, _, junctions, points, chains, sums, grid, fitter, _ = borders

    runs = cut_chains(sums, chains, t_c, bayesian)
    segments = fitter.fit(runs)
    vertices = find_vertices(bands, points, sums, chains, grid, segments, t_c, bayesian)
    junctions = junctions_apart(junctions, points, chains, grid, segments, vertices, t_c)
    describe_arms(bands, junctions)
    found = np.append(vertices, junctions)
    found = found[np.argsort(-found["strength"])]
    return _described(found, segments, runs, borders, t_c, jigsaw.brightness)


def _described(
    found: np.ndarray,
    segments: np.ndarray,
    runs: np.ndarray,
    borders: StrongBorders,
    t_c: float,
    brightness: np.ndarray,
) -> Corners:
    points, chains = borders.points, borders.chains
    arm1, arm2 = found["dx1"] + 1j * found["dy1"], found["dx2"] + 1j * found["dy2"]
    angle = np.angle(arm2 / arm1, deg=True)
    lengths = columns(found, "length1", "length2")
    plain = segments[segments["strong"] & ~segments["in_spline"]]
    cut = (runs["start"] > chains["start"][runs["chain"]]) | chains["closed"][runs["chain"]]
    ends = columns(runs, "start", "stop") - (0, 1)
    ends = np.stack([points["x"][ends], points["y"][ends]], axis=-1)
    return Corners(
        xy=columns(found, "x", "y"),
        angle=np.abs(angle),
        direction=np.angle(arm1 + arm2, deg=True) % 360,
        contrast=found["contrast"] * borders.unit,
        arm_lengths=np.where(angle[:, None] > 0, lengths, lengths[:, ::-1]),
        strength=found["strength"].copy(),
        junction=found["junction"].copy(),
        lines=columns(plain, "x0", "y0", "x1", "y1")[~plain["arc"]].reshape(-1, 2, 2),
        arcs=_arc_rows(plain[plain["arc"]], points),
        splines=beziers(points, segments),
        runs=ends,
        cuts=ends[cut, 0],
        t_c=t_c,
        vertex=found["vertex"].copy(),
        brightness=brightness,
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
    return np.column_stack([columns(arcs, "x", "y", "major", "minor"), *angles])
