"""What the Export menu offers in Jigsaw mode. Labels and tables follow the Regions slider."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import camgui
from camgui.engine.jigsaw import Jigsaw
from camgui.io.export import tables
from camgui.ui.jigsaw.regions import Regions, joined
from camgui.ui.mode import Export, Write
from camgui.workspace.picture import without_banner
from camgui.workspace.workspace import Workspace


def jigsaw_exports(workspace: Workspace, regions: Regions) -> list[Export]:
    def shown() -> Callable[[], Jigsaw]:
        pieces, count = workspace.jigsaw_getter(), regions.wanted
        return lambda: joined(pieces(), count)

    def labels() -> Write:
        jigsaw = shown()
        return lambda path, overwrite: camgui.write_labels(path, jigsaw().labels, overwrite)

    def table(columns: Callable[[Jigsaw], tables.Columns]) -> Write:
        jigsaw = shown()
        return lambda path, overwrite: tables.write_csv(path, columns(jigsaw()), overwrite)

    kinds = ["TIFF (*.tif)", "16-bit PNG (*.png)", "NumPy (*.npy)"]
    tip = "The number of each pixel's piece or region, without loss"
    exports = [Export("Jigsaw labels", tip, "labels#", kinds, labels, "engine")]
    for name, columns in (("piece", tables.piece_columns), ("border", tables.border_columns)):
        tip, write = f"A CSV row for each {name} on show", partial(table, columns)
        exports.append(
            Export(f"Table of {name}s", tip, f"{name}s#", ["CSV (*.csv)"], write, "engine")
        )
    tip, write = "The jigsaw forming over the picture, step by step", partial(_animation, workspace)
    return [*exports, Export("Animation", tip, "forming#", ["GIF (*.gif)"], write, "engine")]


def _animation(workspace: Workspace) -> Write:
    scan, frame, model = workspace.scan, workspace.current, workspace.model
    assert scan and frame

    def write(path: Path, overwrite: bool) -> None:
        from camgui.io.export.animation import write_animation

        # The borders would trace the letters of a name, so it goes before they are found.
        steps = camgui.segment_steps(without_banner(scan, frame.shown), model)
        picture = without_banner(scan, frame.picture.eight_bit)
        write_animation(path, picture, scan.pixel_aspect, steps, overwrite)

    return write
