"""The layers that any mode can show over the image: pieces, outlines and corners."""

from collections.abc import Set

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QMenu, QSizePolicy, QWidget

from camgui.ui.shell.stage import Stage
from camgui.ui.widgets import action, label, row


class LayerSwitch(QObject):
    """One layer, with its menu entry and its tick box.

    Whatever is added to `layer`, and to `controls` under the image, is on show while it is on.
    """

    changed = Signal()

    def __init__(self, stage: Stage, menu: QMenu, name: str, tip: str, key: str, z: int) -> None:
        super().__init__(stage)
        self.layer = stage.canvas.add_layer(z)
        self.layer.hide()
        self._strip = _Strip()
        self.controls = self._strip.line
        stage.add_below(self._strip)
        self.action = action(menu, f"Show the {name}", tip, self._show, key, checked=False)
        self.box = QCheckBox(name.capitalize())
        self.box.setAccessibleName(self.action.text())
        self.box.setToolTip(self.action.toolTip())
        self.box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box.toggled.connect(self.action.setChecked)

    @property
    def shown(self) -> bool:
        return self.action.isChecked()

    def _show(self, shown: bool) -> None:
        self.box.setChecked(shown)
        self.layer.setVisible(shown)
        self._strip.setVisible(shown and not self.controls.isEmpty())
        self.changed.emit()


class _Strip(QWidget):
    """Controls in a line, or one under another where that would be too wide."""

    def __init__(self) -> None:
        super().__init__(visible=False)
        self.line = QHBoxLayout(self)
        self.line.setContentsMargins(10, 4, 10, 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        parts = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        fits = sum(part.sizeHint().width() for part in parts) < self.width()
        ways = QHBoxLayout.Direction
        self.line.setDirection(ways.LeftToRight if fits else ways.TopToBottom)


class Layers:
    def __init__(self, stage: Stage, menu: QMenu) -> None:
        tip = "The borders of the pieces that the image is cut into"
        self.pieces = LayerSwitch(stage, menu, "pieces", tip, "J", -1)
        tip = "The outlines and calipers, with their sizes"
        self.outlines = LayerSwitch(stage, menu, "outlines", tip, "O", 1)
        tip = "The corners, with their t_c slider"
        self.corners = LayerSwitch(stage, menu, "corners", tip, "Q", 2)
        self._all = {"pieces": self.pieces, "outlines": self.outlines, "corners": self.corners}
        self.boxes = row(label("Show", "note"), *(it.box for it in self._all.values()), spacing=10)
        self.boxes.setContentsMargins(6, 0, 6, 0)
        self.boxes.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.pieces.changed.connect(lambda: stage.show_jigsaw(self.pieces.shown))

    @property
    def shown(self) -> set[str]:
        return {name for name, switch in self._all.items() if switch.shown}

    def show_only(self, names: Set[str]) -> None:
        for name, switch in self._all.items():
            switch.action.setChecked(name in names)
