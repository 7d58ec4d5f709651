"""A reference mask: how well the pieces can match it, and where they cannot."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QLabel

from camgui.engine.jigsaw import Jigsaw
from camgui.errors import CamguiError
from camgui.io.read.formats import file_kind, read_scan
from camgui.io.scan import Scan
from camgui.ui import theme
from camgui.ui.canvas.pieces import FillOverlay
from camgui.ui.canvas.raster import rgba
from camgui.ui.jigsaw.regions import Regions
from camgui.ui.mode import Mode
from camgui.ui.widgets import action, row

if TYPE_CHECKING:
    from camgui.lab.scores import Overlap

Masks = Callable[[int], np.ndarray | None]  # the mask of a frame, if it has one
# Indexed by 1 for the reference plus 2 for the pieces.
_KINDS = (
    ("missed", theme.ORANGE, 0.85),
    ("extra", theme.PINK, 0.85),
    ("shared", theme.GREEN, 0.25),
)


def read_masks(path: Path, scan: Scan, frame: int) -> Masks:
    """A still is the mask of `frame`; a file with a page for each frame covers the loop."""
    masks = read_scan(path)
    if masks.shape != scan.shape:
        raise CamguiError(
            f"{path.name}: the mask is {masks.shape[1]}×{masks.shape[0]} pixels, "
            f"but the image is {scan.shape[1]}×{scan.shape[0]}"
        )
    if len(masks) not in (1, len(scan)):
        raise CamguiError(f"{path.name}: it has {len(masks)} frames, but the scan has {len(scan)}")
    lossy = file_kind(path) == "JPEG"

    def mask(index: int) -> np.ndarray | None:
        if len(masks) == 1 and index != frame:
            return None
        levels = masks.frame(index % len(masks))
        return levels > (levels.max() / 2 if lossy else 0)

    return mask


def compare(jigsaw: Jigsaw, mask: np.ndarray | None) -> "tuple[Overlap, np.ndarray] | None":
    from camgui.lab.scores import best_union, overlap

    if mask is None:
        return None
    union = best_union(jigsaw.labels, mask)
    return overlap(union, mask), mask + union * np.uint8(2)


class Reference(QObject):
    def __init__(self, mode: Mode, regions: Regions) -> None:
        super().__init__(mode)
        self._regions = regions
        self._mode, self._workspace = mode, mode.workspace
        self._masks: Masks | None = None
        self.overlay = mode.layer.add(FillOverlay())
        tip = "Score the pieces that lie mostly inside a mask against that mask"
        load = action(mode.menu, "Load a reference mask…", tip, self._choose, "Ctrl+M")
        load.setIconText("Load a reference mask…")
        tip = "Stop comparing with the mask"
        self.clear = action(mode.menu, "Clear the reference mask", tip, lambda: self._set(None))
        self.clear.setIconText("Clear")
        self.scores = QLabel()
        for widget in (row(load, self.clear), self.scores):
            mode.column.addWidget(widget)
        self._workspace.scan_changed.connect(lambda: self._set(None))
        regions.changed.connect(self.refresh)
        self._set(None)

    def load(self, path: Path) -> None:
        scan, frame = self._workspace.scan, self._workspace.frame
        if scan is not None:
            self._mode.jobs.latest(
                "reference", lambda: read_masks(path, scan, frame), self._set, scope="scan"
            )

    def refresh(self) -> None:
        masks, jigsaw, frame = self._masks, self._regions.jigsaw, self._workspace.frame
        self._mode.jobs.cancel("comparison")
        self.overlay.set_fill(None)
        self.scores.setText("\n\n")
        if masks and jigsaw and self._mode.active:
            self._mode.jobs.latest("comparison", lambda: compare(jigsaw, masks(frame)), self._show)

    def _set(self, masks: Masks | None) -> None:
        self._masks = masks
        self.clear.setEnabled(masks is not None)
        self.scores.setVisible(masks is not None)
        self.refresh()

    def _show(self, comparison: "tuple[Overlap, np.ndarray] | None") -> None:
        if comparison is None:
            self.scores.setText("The mask belongs to another frame.\n\n")
            return
        scores, kinds = comparison
        self.overlay.set_fill(kinds, [0, *(rgba(colour, opacity) for _, colour, opacity in _KINDS)])
        key = " &nbsp; ".join(f"<font color={colour}>■</font> {name}" for name, colour, _ in _KINDS)
        self.scores.setText(
            f"Best union: Dice {scores.dice:.3f}, Jaccard {scores.jaccard:.3f}<br>"
            f"Precision {scores.precision:.3f}, recall {scores.recall:.3f}<br>{key}"
        )

    def _choose(self) -> None:
        scan = self._workspace.scan
        folder = str(scan.path.parent) if scan and scan.path else ""
        name, _ = QFileDialog.getOpenFileName(self._mode.panel, "Load a reference mask", folder)
        if name:
            self.load(Path(name))
