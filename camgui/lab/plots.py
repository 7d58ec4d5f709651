"""Line plots as plain data, which the window draws, and saving them with no display."""

import importlib.util
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from camgui.io.stamp import STAMP
from camgui.io.writing import write_file

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
COLOURS = ("#E69F00", "#56B4E9", "#CC79A7", "#009E73", "#D55E00", "#0072B2")
HOW_TO_PLOT = "Saving the plots needs matplotlib: pip install 'camgui[plots]'"


@dataclass(frozen=True)
class Curve:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    colour: str = COLOURS[0]


@dataclass(frozen=True)
class Panel:
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    log_x: bool = False  # with a tick at each x of the first curve
    log_y: bool = False
    reverse_x: bool = False


@dataclass(frozen=True)
class Plot:
    """Panels in a row share their y axis, and those in a column their x axis."""

    title: str
    rows: Sequence[Sequence[Panel]]


def can_plot() -> bool:
    return importlib.util.find_spec("matplotlib") is not None


def load_plotting() -> None:
    """Import matplotlib on this thread. Under Wine, a worker that does so can hang the window."""
    if can_plot():
        importlib.import_module("matplotlib.backends.backend_agg")


def save_plot(plot: Plot, path: Path, overwrite: bool = True) -> None:
    """The suffix picks the format: .png, .svg or .pdf."""
    from matplotlib.figure import Figure

    rows, columns = len(plot.rows), len(plot.rows[0])
    figure = Figure((4.5 + 2 * columns, 2 + 2.2 * rows), dpi=130, layout="constrained")
    figure.suptitle(plot.title)
    grid = figure.subplots(rows, columns, sharex="col", sharey="row", squeeze=False)
    for axes, panel in zip(grid.flat, (p for row in plot.rows for p in row), strict=True):
        for curve, marker in zip(panel.curves, "os^Dv*", strict=False):
            axes.plot(curve.x, curve.y, marker=marker, ms=4, color=curve.colour, label=curve.name)
        axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
        if panel.log_y:
            axes.set_yscale("log")
        else:
            axes.update_datalim([(panel.curves[0].x[0], 0)], updatex=False)
        if panel.log_x:
            axes.set_xscale("log")
            axes.set_xticks(panel.curves[0].x, [f"{x:g}" for x in panel.curves[0].x])
            axes.set_xticks([], minor=True)
        axes.xaxis.set_inverted(panel.reverse_x)
        axes.grid(alpha=0.3)
        axes.label_outer()
    for axes in grid[0]:
        axes.legend()
    stamp = {"Software" if path.suffix == ".png" else "Creator": STAMP}
    content = io.BytesIO()
    figure.savefig(content, format=path.suffix[1:], metadata=stamp)
    write_file(path, content.getvalue(), overwrite)
