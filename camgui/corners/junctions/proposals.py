"""The borders propose corners, and the junctions that were fitted near them are taken."""

import numpy as np

from camgui.corners.borders import REACH, Borders
from camgui.corners.junctions.meetings import SAME_CORNER
from camgui.corners.records import CORNER
from camgui.corners.stretches.clarity import PLAIN

_ON_A_RIM = 2.0  # times the evidence, since a bend lends strength to any speck beside it


def proposed_junctions(
    borders: Borders, runs: np.ndarray, stretches: np.ndarray, met: np.ndarray, t_c: float
) -> np.ndarray:
    """Corners, with no arms yet, at the junctions that stand and lie near a cut or a loose end.

    `met` are the corners that long lines have already given, more precisely.
    """
    junctions = borders.junctions[borders.junctions["strength"] > -t_c]
    shape = borders.bands.shape[1:]
    ends = np.append(runs["start"], borders.chains["stop"][~borders.chains["closed"]] - 1)
    ends = borders.points[ends[~_explained(ends, stretches)]]
    ends = ends[~_near(ends, met["x"], met["y"], SAME_CORNER, shape)]
    junctions = junctions[_near(junctions, ends["x"], ends["y"], REACH, shape)]
    rims = borders.points[_along_curves(stretches[borders.chains["closed"][stretches["chain"]]])]
    on_rim = _near(junctions, rims["x"], rims["y"], SAME_CORNER, shape)
    junctions = junctions[~on_rim | (junctions["strength"] > -_ON_A_RIM * t_c)]
    # A sharp tip fades before its arms meet, and the junction fits further in.
    inwards = np.array([[0], [2]])
    x, y = (met[c] + inwards * (met[f"d{c}1"] + met[f"d{c}2"]) for c in "xy")
    junctions = junctions[~_near(junctions, x, y, SAME_CORNER, shape)]
    corners = np.zeros(len(junctions), CORNER)
    for name in ("x", "y", "strength"):
        corners[name] = junctions[name]
    return corners


def _explained(indices: np.ndarray, stretches: np.ndarray) -> np.ndarray:
    """Which points lie inside a plain line, arc or spline, where a cut was no corner after all."""
    plain = stretches[stretches["clarity"] > PLAIN]
    begun = np.searchsorted(plain["start"] + ~plain["flows"], indices, side="right")
    return begun > np.searchsorted(plain["stop"] - 1, indices, side="right")


def _along_curves(stretches: np.ndarray) -> np.ndarray:
    """The points of the plain arcs and splines."""
    curves = stretches[(stretches["clarity"] > PLAIN) & (stretches["arc"] | stretches["in_spline"])]
    sizes = curves["stop"] - curves["start"]
    return np.arange(sizes.sum()) + np.repeat(curves["stop"] - sizes.cumsum(), sizes)


def _near(
    places: np.ndarray, x: np.ndarray, y: np.ndarray, radius: float, shape: tuple[int, ...]
) -> np.ndarray:
    """Which places have one of these points within `radius`, to the nearest pixel."""
    pad = int(radius)
    width = shape[1] + 2 * pad

    def index(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        row, column = np.rint(y).clip(0, shape[0] - 1), np.rint(x).clip(0, shape[1] - 1)
        return ((row + pad) * width + column + pad).astype(np.int64)

    marked = np.zeros((shape[0] + 2 * pad) * width, bool)
    marked[index(x, y)] = True
    dy, dx = np.mgrid[-pad : pad + 1, -pad : pad + 1]
    disc = (dy * width + dx)[np.hypot(dx, dy) <= radius]
    return marked[index(places["x"], places["y"])[:, None] + disc].any(axis=1)
