"""What the corner detector returns. Importing this file loads no compiler."""

from dataclasses import dataclass, field

import numpy as np

DEFAULT_T_C = -50.0

TESTS = {
    "frequentist": "Likelihood ratio of the best-fitting lines",
    "bayesian": "Evidence integrated over each line's angle",
}


@dataclass(frozen=True, eq=False)
class Corners:
    """The corners of an image or an outline, strongest first, with its lines and curves.

    `find_corners` makes it. Angles are in degrees. Directions run from +x towards +y, which is
    clockwise on screen. At a junction, the descriptors are those of its two boldest arms.

    Attributes
    ----------
    xy : (n, 2)
    angle : (n,)
        Between the two arms, 0 to 180.
    direction : (n,)
        Of the bisector, from the corner into that angle, 0 to 360.
    contrast : (n,)
        The grey level inside the angle minus that outside. At an edge of colour, it is half the
        step in red or blue less brightness. On an outline it is 1 at a tip and -1 in a notch.
    arm_lengths : (n, 2)
        In px, along the arm at `direction` minus, then plus, half the angle.
    strength : (n,)
        Minus delta, in nats: the evidence that the two arms are not one.
    vertex : (n,)
        True for the paper's corners, where two edges that were fitted to the jigsaw's borders
        meet. False for a Förstner junction, which is fitted to the grey levels alone.
    junction : (n,)
        True where three or more edges meet, for a corner of either kind.
    lines : (m, 2, 2)
        The two ends of each line segment.
    arcs : (k, 7)
        x, y, semi-major axis, semi-minor axis, tilt, start and sweep.
    splines : tuple of (s, 4, 2)
        The cubic Bézier segments of each curve that is no ellipse.
    runs : (r, 2, 2)
        The straight runs into which `t_c` cuts the strong borders, before any are pruned.
    cuts : (c, 2)
        Where one of those runs gives way to the next.
    t_c : float
    brightness : (rows, columns) or None
        The image's grey levels, which `match` reads. An outline's corners have none.

    Examples
    --------
    >>> import camgui
    >>> pixels = np.zeros((60, 70))
    >>> pixels[15:45, 15:55] = 100
    >>> corners = camgui.find_corners(pixels)
    >>> corners
    <Corners: 4 at t_c -50; lines 4, arcs 0, splines 0>
    >>> corners.angle.round().tolist()
    [90.0, 90.0, 90.0, 90.0]
    """

    xy: np.ndarray
    angle: np.ndarray
    direction: np.ndarray
    contrast: np.ndarray
    arm_lengths: np.ndarray
    strength: np.ndarray
    junction: np.ndarray
    lines: np.ndarray
    arcs: np.ndarray
    splines: tuple[np.ndarray, ...]
    runs: np.ndarray
    cuts: np.ndarray
    t_c: float = DEFAULT_T_C
    vertex: np.ndarray = field(kw_only=True)
    brightness: np.ndarray | None = field(default=None, kw_only=True)

    def __repr__(self) -> str:
        return (
            f"<Corners: {len(self)} at t_c {self.t_c:g}; lines {len(self.lines)}, "
            f"arcs {len(self.arcs)}, splines {len(self.splines)}>"
        )

    def __len__(self) -> int:
        return len(self.xy)

    def table(self) -> dict[str, np.ndarray]:
        """One column for each descriptor, under the name that it has in a CSV file."""
        return {
            "x": self.xy[:, 0],
            "y": self.xy[:, 1],
            "angle_deg": self.angle,
            "direction_deg": self.direction,
            "contrast": self.contrast,
            "arm1_px": self.arm_lengths[:, 0],
            "arm2_px": self.arm_lengths[:, 1],
            "strength": self.strength,
            "junction": self.junction.astype(int),
            "vertex": self.vertex.astype(int),
        }

    def arc_points(self, count: int = 64) -> np.ndarray:
        """(k, count, 2) points along the arcs. Start and sweep are the ellipse's own parameter."""
        x, y, major, minor, tilt, start, sweep = self.arcs.T[..., None]
        turn = np.radians(start + sweep * np.linspace(0, 1, count))
        points = (major * np.cos(turn) + 1j * minor * np.sin(turn)) * np.exp(1j * np.radians(tilt))
        return np.stack([x + points.real, y + points.imag], axis=-1)

    def polylines(self) -> dict[str, list[np.ndarray]]:
        """The "lines", "arcs" and "splines", each as (n, 2) points to be joined up."""
        t = np.linspace(0, 1, 4, endpoint=False)[:, None]
        weights = np.array([1, 3, 3, 1]) * t ** np.arange(4) * (1 - t) ** np.arange(3, -1, -1)
        splines = [np.vstack([(weights @ s).reshape(-1, 2), s[-1, -1]]) for s in self.splines]
        return {"lines": list(self.lines), "arcs": list(self.arc_points()), "splines": splines}
