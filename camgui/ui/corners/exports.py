"""What the Export menu offers in Corners mode. Each follows the sliders."""

from collections.abc import Callable
from pathlib import Path

from camgui.io.export.svg import write_svg
from camgui.io.export.tables import write_csv
from camgui.ui.corners.scoreboard import Score
from camgui.ui.corners.trial import Trial
from camgui.ui.mode import Export, Write

Scored = Callable[[], tuple[Trial, dict[str, Score]]]


def corner_exports(as_shown: Callable[..., Scored]) -> list[Export]:
    """`as_shown(peers)` notes the settings on screen, and gives a function for another thread."""

    def table() -> Write:
        run = as_shown(peers=False)
        return lambda path, overwrite: write_csv(path, run()[0].corners.table(), overwrite)

    def drawing() -> Write:
        run = as_shown(peers=False, anonymous=True)

        def write(path: Path, overwrite: bool) -> None:
            trial, _ = run()
            write_svg(path, trial.jigsaw, trial.corners, overwrite)

        return write

    def comparison() -> Write:
        run = as_shown(peers=True, anonymous=True)

        def write(path: Path, overwrite: bool) -> None:
            from camgui.ui.corners.panels import write_panels

            trial, scores = run()
            write_panels(path, trial.picture.eight_bit, trial.picture.aspect, scores, overwrite)

        return write

    offered = (
        ("Table of corners", "A CSV row for each corner", "corners#", "CSV (*.csv)", table),
        (
            "Drawing",
            "The borders, lines, arcs, splines and corners",
            "corners#",
            "SVG (*.svg)",
            drawing,
        ),
        (
            "Comparison",
            "CAM, Harris and SUSAN side by side",
            "comparison#",
            "PNG (*.png)",
            comparison,
        ),
    )
    return [
        Export(title, tip, tag, [kind], write, "corners")
        for title, tip, tag, kind, write in offered
    ]
