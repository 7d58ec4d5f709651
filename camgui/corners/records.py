"""The records that the kernels pass to each other.

Directions follow the chain. Its left, the brighter side, is the direction (dy, -dx).
"""

import numpy as np


def _record(floats: str = "", integers: str = "", flags: str = "") -> np.dtype:
    kinds = ((floats, np.float64), (integers, np.int64), (flags, np.bool_))
    fields = [(name, kind) for names, kind in kinds for name in names.split()]
    # As an `np.record`, a row has its fields as attributes with the JIT off too.
    return np.dtype((np.record, np.dtype(fields, align=True)))


# One pixel edge of a border, and the grey levels on its two sides.
POINT = _record("x y bright dark", flags="strong")

# A span of points, read in one `band`. `noise` is the deviation of the pixel noise over the
# contrast, and `white` is the deviation of its part that has no grain. `blur` is roughly the
# deviation of the edge's blur, in px, beyond that of a sharp photograph. Lines are fitted only to
# `strong` chains. No junction that the chain could propose is stronger than `best_junction`.
CHAIN = _record("noise white blur best_junction", "start stop band", "closed strong")

# A span of points that the line test finds straight.
RUN = _record(integers="chain start stop")

# A span of points that is one line or one arc, from (x0, y0) to (x1, y1). A line passes through
# (x, y) along (dx, dy). An arc's ellipse has its centre at (x, y) and its major axis along
# (dx, dy), and `squares` sums its points' squared distances. Those of enough `clarity` are
# `strong`, and only they are reported.
# One that `flows` goes on from the one before with no corner between them.
STRETCH = _record(
    "x y dx dy major minor squares clarity x0 y0 x1 y1",
    "chain start stop",
    "arc fitted strong flows in_spline",
)

# A point on a spline, and the unit tangent there.
KNOT = _record("x y dx dy", flags="first")

# A place where a junction fits the grey levels, and the energy of the gradients around it.
JUNCTION = _record("x y energy strength")

# Two arms that meet at (x, y), with the unit vector and the length of each.
CORNER = _record("x y dx1 dy1 length1 dx2 dy2 length2 contrast strength", flags="junction")
