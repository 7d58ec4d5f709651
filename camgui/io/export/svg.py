"""A jigsaw's borders, with its lines, arcs, splines and corners, as an SVG drawing."""

from pathlib import Path

import numpy as np

from camgui.corners.result import Corners
from camgui.engine.jigsaw import Jigsaw
from camgui.io.writing import FilePath, write_file

_STYLES = {
    "borders": 'stroke="#999999" stroke-width="0.3"',
    "lines": 'stroke="#0072B2"',
    "arcs": 'stroke="#CC79A7"',
    "splines": 'stroke="#009E73"',
    "corners": 'fill="#E69F00" stroke="#000000" stroke-width="0.4"',
}
_VERTEX, _JUNCTION = 'class="vertex"', 'class="junction" fill="#FFFFFF"'


def write_svg(
    target: FilePath,
    jigsaw: Jigsaw,
    corners: Corners,
    overwrite: bool = False,
    source: Path | None = None,
) -> None:
    """`source` is the scan, which is never replaced."""
    write_file(target, svg_text(jigsaw, corners).encode(), overwrite, source)


def svg_text(jigsaw: Jigsaw, corners: Corners) -> str:
    """One group for each kind, in the image's coordinates. The image itself is left out."""
    paths = {
        "borders": [_borders(jigsaw.labels)],
        "lines": [f"M{_points(line)}" for line in corners.lines],
        "arcs": list(map(_arc, corners.arcs, corners.arc_points(4))),
        "splines": [f"M{_points(s[0, 0])}C{_points(s[:, 1:])}" for s in corners.splines],
    }
    groups = {name: [f'<path d="{d}"/>' for d in each if d] for name, each in paths.items()}
    groups["corners"] = [
        f'<circle cx="{x:.2f}" cy="{y:.2f}" r="2" {_VERTEX if vertex else _JUNCTION}/>'
        for (x, y), vertex in zip(corners.xy, corners.vertex, strict=True)
    ]
    height, width = jigsaw.labels.shape
    rows = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="-0.5 -0.5 {width} {height}" fill="none" stroke-linecap="round">'
    ]
    for name, shapes in groups.items():
        rows += [f'<g id="{name}" {_STYLES[name]}>', *shapes, "</g>"]
    return "\n".join([*rows, "</svg>", ""])


def _points(xy: np.ndarray) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in xy.reshape(-1, 2).tolist())


def _arc(arc: np.ndarray, thirds: np.ndarray) -> str:
    """In three parts, since one SVG arc cannot be a whole ellipse."""
    _, _, major, minor, tilt, _, sweep = arc
    shape = f"A{major:.2f},{minor:.2f} {tilt:.2f} 0 {int(sweep > 0)} "
    return "M" + shape.join(map(_points, thirds))


def _borders(labels: np.ndarray) -> str:
    across = (f"M{x - 0.5} {y + 0.5}h{n}" for y, x, n in _straight_borders(labels))
    down = (f"M{x + 0.5} {y - 0.5}v{n}" for x, y, n in _straight_borders(labels.T))
    return "".join([*across, *down])


def _straight_borders(labels: np.ndarray) -> list[list[int]]:
    """The row above, the first column and the length of each border between two rows."""
    rows, columns = np.nonzero(np.diff(labels[1:] != labels[:-1], prepend=False, append=False))
    return np.column_stack([rows[::2], columns[::2], columns[1::2] - columns[::2]]).tolist()
