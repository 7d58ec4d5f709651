"""The records that the kernels pass to each other.

Directions follow the chain. Its left, the brighter side, is the direction (dy, -dx).
"""

import numpy as np


def columns(records: np.ndarray, *names: str) -> np.ndarray:
    """Some fields of the records, side by side in a plain array."""
    return np.column_stack([records[name] for name in names])


def _record(floats: str = "", integers: str = "", flags: str = "") -> np.dtype:
    kinds = ((floats, np.float64), (integers, np.int64), (flags, np.bool_))
    fields = [(name, kind) for names, kind in kinds for name in names.split()]
    # As an `np.record`, a row has its fields as attributes with the JIT off too.
    return np.dtype((np.record, np.dtype(fields, align=True)))


# One pixel edge of a border, and the grey levels on its two sides. It is `strong` if the step
# between them stands out from the texture there.
POINT = _record("x y bright dark", flags="strong")

# A span of points along an edge, read in one `band`. `noise` is the deviation of the pixel noise
# over the contrast, and `white` is the deviation of its part that has no grain. `blur` is roughly
# the deviation of the edge's blur, in px, beyond that of a sharp photograph.
CHAIN = _record("noise white blur", "start stop band", "closed")

# A span of points that the line test finds straight.
RUN = _record(integers="chain start stop")

# A span of points that is one line or one arc, from (x0, y0) to (x1, y1). A line passes through
# (x, y) along (dx, dy). An arc's ellipse has its centre at (x, y) and its major axis along
# (dx, dy), and `squares` sums its points' squared distances. Those of enough `saliency` are
# `strong`, and only they are reported.
# One that `flows` goes on from the one before with no corner between them.
SEGMENT = _record(
    "x y dx dy major minor squares saliency x0 y0 x1 y1",
    "chain start stop",
    "arc fitted strong flows in_spline",
)

# A point on a spline, and the unit tangent there.
KNOT = _record("x y dx dy", flags="first")

# A place where a junction fits the grey levels, and the energy of the gradients around it.
JUNCTION = _record("x y energy strength")

# Two arms that meet at (x, y), with the unit vector and the length of each. The flags are those
# of `Corners`.
CORNER = _record("x y dx1 dy1 length1 dx2 dy2 length2 contrast strength", flags="junction vertex")
