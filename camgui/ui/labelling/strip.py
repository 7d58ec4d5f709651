"""The strip below the image while labelling: the classes, what is left, and what was learned."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QToolBar, QToolButton, QVBoxLayout, QWidget

from camgui.ui.widgets import button, label
from camgui.workspace.learning import Learning


class Strip(QWidget):
    def __init__(
        self, learning: Learning, choices: Sequence[QAction], accept: QAction, go_on: QAction
    ) -> None:
        super().__init__()
        self._learning = learning
        bar = QToolBar()
        bar.setStyleSheet("QToolBar { border: none; padding: 0; }")
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setIconSize(QSize(12, 12))
        bar.addActions(choices)
        self.left = label(role="note")
        top = QHBoxLayout()
        top.addWidget(bar, 1)
        top.addWidget(self.left)
        self.accept = _button_for(accept)
        top.addWidget(self.accept)
        top.addWidget(_button_for(go_on))
        self.news, self._stop = label(wrap=True), QPushButton()
        self._stop.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._stop.clicked.connect(lambda: learning.stop())
        self._second_row = QWidget()
        second = QHBoxLayout(self._second_row)
        second.setContentsMargins(4, 0, 0, 0)
        second.addWidget(self.news, 1)
        second.addWidget(self._stop)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 4, 6, 4)
        column.addLayout(top)
        column.addWidget(self._second_row)
        learning.changed.connect(self._show_news)
        self._show_news()

    def _show_news(self) -> None:
        self.news.setText(self._learning.news)
        self._stop.setText("Stop" if self._learning.running else "Dismiss")
        self._second_row.setVisible(bool(self._learning.news))


def _button_for(entry: QAction) -> QToolButton:
    widget = button(entry)
    widget.setStyleSheet("padding: 4px 8px;")
    return widget
