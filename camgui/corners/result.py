"""What the corner detector returns. Importing this file loads no compiler."""

from dataclasses import dataclass

import numpy as np

DEFAULT_T_C = -50.0

TESTS = {
    "frequentist": "Likelihood ratio of the best-fitting lines",
    "bayesian": "Evidence integrated over each line's angle",
}


@dataclass(frozen=True, eq=False)
class Corners:
    """The corners of an image, strongest first, with the lines and arcs of its strong borders.

    Angles are in degrees. Directions run from +x towards +y, which is clockwise on screen.
    At a junction, the descriptors are those of the two arms that make the strongest corner.
    """

    xy: np.ndarray  # (n, 2)
    angle: np.ndarray  # between the two arms, 0 to 180
    direction: np.ndarray  # of the bisector, from the corner into that angle, 0 to 360
    contrast: np.ndarray  # grey level inside the angle minus that outside
    arm_lengths: np.ndarray  # (n, 2) in px, along the arm at direction -, then +, angle / 2
    strength: np.ndarray  # -delta, in nats: the evidence that the two arms are not one
    junction: np.ndarray  # True where three or more strong borders meet
    lines: np.ndarray  # (m, 2, 2): the two ends of each straight stretch
    arcs: np.ndarray  # (k, 7): x, y, semi-major, semi-minor, tilt, start, sweep
    splines: tuple[np.ndarray, ...]  # for each, (s, 4, 2): its cubic Bézier segments
    runs: np.ndarray  # (r, 2, 2): the straight runs that t_c cuts, before any grey level is read
    cuts: np.ndarray  # (c, 2): where one of those runs gives way to the next
    t_c: float = DEFAULT_T_C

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
