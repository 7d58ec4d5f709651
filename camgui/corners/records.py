"""The records that the kernels pass to each other.

Directions follow the chain. Its left, the brighter side, is the direction (dy, -dx).
"""

import numpy as np


def _record(floats: str = "", integers: str = "", flags: str = "") -> np.dtype:
    kinds = ((floats, np.float64), (integers, np.int64), (flags, np.bool_))
    return np.dtype([(name, kind) for names, kind in kinds for name in names.split()], align=True)


# One pixel edge of a border, and the grey levels on its two sides.
POINT = _record("x y bright dark", flags="strong")

# A span of points. `noise` is the deviation of the pixel noise over the contrast. `blur` is
# roughly the deviation of the edge's blur, in px, beyond that of a sharp photograph.
CHAIN = _record("noise blur", "start stop", "closed")

# A span of points that is one line or one arc, from (x0, y0) to (x1, y1). A line passes through
# (x, y) along (dx, dy). An arc's ellipse has its centre at (x, y) and its major axis along
# (dx, dy). Only `strong` ones are reported.
STRETCH = _record("x y dx dy major minor x0 y0 x1 y1", "chain start stop", "arc fitted strong")

# Two stretches that meet at (x, y), with the unit vector and the length of each arm.
CORNER = _record("x y dx1 dy1 length1 dx2 dy2 length2 contrast strength", flags="junction")
