"""What the Export menu offers in Jigsaw mode. Each export follows the mode's sliders."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import camgui
from camgui.engine.jigsaw import Jigsaw
from camgui.engine.regions.shapes import region_table
from camgui.io.export import tables
from camgui.ui.jigsaw.regions import Regions
from camgui.ui.mode import Export, Write
from camgui.workspace.picture import without_banner
from camgui.workspace.workspace import Workspace

_TABLES: dict[str, tuple[str, Callable[[Jigsaw], tables.Columns]]] = {
    "pieces": ("A CSV row for each piece or region on show", tables.piece_columns),
    "borders": ("A CSV row for each border on show", tables.border_columns),
    "shapes": ("A CSV row of shape measures for each piece or region on show", region_table),
}


def jigsaw_exports(workspace: Workspace, regions: Regions) -> list[Export]:
    def labels() -> Write:
        get = regions.getter()
        return lambda path, overwrite: camgui.write_labels(path, get()[1].labels + 1, overwrite)

    def table(columns: Callable[[Jigsaw], tables.Columns]) -> Write:
        get = regions.getter()
        return lambda path, overwrite: tables.write_csv(path, columns(get()[1]), overwrite)

    kinds = ["TIFF (*.tif)", "16-bit PNG (*.png)", "NumPy (*.npy)"]
    tip = "The number of each pixel's piece or region, without loss"
    exports = [Export("Jigsaw labels", tip, "labels#", kinds, labels, "engine")]
    for name, (tip, columns) in _TABLES.items():
        write = partial(table, columns)
        exports.append(
            Export(f"Table of {name}", tip, f"{name}#", ["CSV (*.csv)"], write, "engine")
        )
    tip = "The jigsaw forming over the picture, step by step"
    write = partial(_animation, workspace, regions)
    return [*exports, Export("Animation", tip, "forming#", ["GIF (*.gif)"], write, "engine")]


def _animation(workspace: Workspace, regions: Regions) -> Write:
    scan, frame, model, t_c = workspace.scan, workspace.current, workspace.model, regions.t_c
    assert scan and frame

    def write(path: Path, overwrite: bool) -> None:
        from camgui.io.export.animation import write_animation

        # The borders would trace the letters of a name, so it goes before they are found.
        steps = camgui.segment_steps(without_banner(scan, frame.shown), model, t_c)
        picture = without_banner(scan, frame.picture.eight_bit)
        write_animation(path, picture, scan.pixel_aspect, steps, overwrite)

    return write
