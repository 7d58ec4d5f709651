"""The status bar: what a click will do, passing messages, first-run progress and the pixel."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from camgui.outline.edits import Point
from camgui.outline.model import pixel_at
from camgui.ui.kernels import STAGES, Kernels
from camgui.ui.widgets import ElidedLabel, label
from camgui.workspace.workspace import Workspace

_MESSAGE_MS = 6000


class Status(QStatusBar):
    def __init__(self, workspace: Workspace, kernels: Kernels) -> None:
        super().__init__()
        self._workspace, self._kernels = workspace, kernels
        self.setSizeGripEnabled(False)
        self.setContentsMargins(6, 0, 6, 0)
        self.hint, self.message = ElidedLabel(), ElidedLabel(role="message")
        self.activity, self.pixel = label(role="note"), label(role="note")
        self.message.hide()
        self.pixel.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.pixel.setFixedWidth(self.fontMetrics().horizontalAdvance("0000, 0000:  00000 HU"))
        self._progress = QProgressBar(maximum=0, textVisible=False)
        self._progress.setFixedSize(70, 10)
        self._progress.hide()
        self.addWidget(self.hint, 1)
        self.addWidget(self.message, 1)
        for widget in (self.activity, self._progress, self.pixel):
            self.addPermanentWidget(widget)
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._expiry.timeout.connect(lambda: self.say(""))
        self._pointer: Point | None = None
        workspace.scan_changed.connect(lambda: self.show_pixel(None))
        workspace.frame_changed.connect(lambda: self.show_pixel(self._pointer))
        workspace.said.connect(self.say)
        kernels.changed.connect(self._show_activity)
        workspace.jigsaw_changed.connect(self._show_activity)

    def say(self, message: str) -> None:
        """Show a message for a few seconds, beside the hint."""
        self.message.setText(message)
        self.message.setVisible(bool(message))
        if message:
            self.message.setMinimumWidth(min(self.message.sizeHint().width(), self.width() // 2))
            self._expiry.start()

    def show_pixel(self, point: Point | None) -> None:
        self._pointer = point
        if point is None or (frame := self._workspace.current) is None:
            self.pixel.clear()
            return
        column, row = pixel_at(point)
        unit = self._workspace.scan.brightness_unit if self._workspace.scan else ""
        self.pixel.setText(f"{column}, {row}:  {frame.pixels[row, column]:.5g} {unit}".rstrip())

    def _show_activity(self) -> None:
        pending, model = self._kernels.pending, self._workspace.chosen_model
        if pending:
            self.activity.setText(f"First run only: preparing {STAGES[pending[0]]}…")
        else:
            self.activity.setText(f"Jigsaw model: {model}" if model else "")
        self._progress.setVisible(bool(pending))
