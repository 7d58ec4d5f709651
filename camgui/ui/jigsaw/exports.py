"""What the Export menu offers in Jigsaw mode."""

from collections.abc import Callable
from functools import partial

import camgui
from camgui.engine.jigsaw import Jigsaw
from camgui.io.export import tables
from camgui.ui.mode import Export, Write
from camgui.workspace.workspace import Workspace


def jigsaw_exports(workspace: Workspace) -> list[Export]:
    def labels() -> Write:
        jigsaw = workspace.jigsaw_getter()
        return lambda path, overwrite: camgui.write_labels(path, jigsaw().labels, overwrite)

    def table(columns: Callable[[Jigsaw], tables.Columns]) -> Write:
        jigsaw = workspace.jigsaw_getter()
        return lambda path, overwrite: tables.write_csv(path, columns(jigsaw()), overwrite)

    kinds = ["TIFF (*.tif)", "16-bit PNG (*.png)", "NumPy (*.npy)"]
    tip = "Each pixel's piece number, without loss"
    exports = [Export("Jigsaw labels", tip, "labels#", kinds, labels, "engine")]
    for name, columns in (("piece", tables.piece_columns), ("border", tables.border_columns)):
        tip, write = f"A CSV row for each {name} of the jigsaw", partial(table, columns)
        exports.append(
            Export(f"Table of {name}s", tip, f"{name}s#", ["CSV (*.csv)"], write, "engine")
        )
    return exports
