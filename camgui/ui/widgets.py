"""Small builders, so that every panel looks the same and users' text stays text."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from camgui.ui import theme

Shortcut = str | list[str] | QKeySequence.StandardKey


def keys(shortcut: str) -> str:
    """A shortcut, or a modifier alone, as this system's keyboards name it: Ctrl is Cmd on macOS."""
    if sys.platform == "darwin":
        return shortcut.replace("Ctrl", "Cmd").replace("Alt", "Option")
    return shortcut


def action(
    menu: QMenu,
    text: str,
    tip: str,
    run: Callable[..., Any] | None = None,
    shortcut: Shortcut | None = None,
    *,
    checked: bool | None = None,
    group: QActionGroup | None = None,
    icon: str | None = None,
) -> QAction:
    """A menu entry with a tooltip and, optionally, a shortcut that Help will list.

    A plain action calls `run()`. With `checked` it is a switch, and calls `run(on)` whenever it
    changes. In a `group` it is one choice of several, and calls `run()` when it is chosen.
    """
    entry = QAction(text, menu)
    if isinstance(shortcut, QKeySequence.StandardKey):
        entry.setShortcuts(shortcut)
    elif shortcut:
        given = [shortcut] if isinstance(shortcut, str) else shortcut
        # The key that a Mac calls "delete" is Backspace.
        also = [key.replace("Delete", "Backspace") for key in given]
        entry.setShortcuts([QKeySequence(key) for key in dict.fromkeys(given + also)])
    key = keys(entry.shortcut().toString())
    entry.setToolTip(f"{tip} ({key})" if key else tip)
    if icon:
        entry.setIcon(theme.icon(icon))
        entry.setIconVisibleInMenu(False)
    entry.setCheckable(checked is not None or group is not None)
    entry.setChecked(bool(checked))
    if group is not None:
        group.addAction(entry)
    if run and group is not None:
        entry.toggled.connect(lambda on: on and run())
    elif run and checked is not None:
        entry.toggled.connect(lambda on: run(on))
    elif run:
        entry.triggered.connect(lambda: run())
    menu.addAction(entry)
    menu.setToolTipsVisible(True)
    return entry


def choice(
    menu: QMenu,
    title: str,
    tip: str,
    options: Mapping[Any, str],
    run: Callable[[Any], object],
    first: object = None,
) -> QComboBox:
    """A drop-down list of `options` (value: caption), and a sub-menu that mirrors it."""
    box = QComboBox()
    box.setToolTip(tip)
    box.setAccessibleName(title)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.addItems(list(options.values()))
    values, inner = list(options), menu.addMenu(title)
    group = QActionGroup(inner)
    entries = [
        action(inner, caption, tip, partial(box.setCurrentIndex, index), group=group)
        for index, caption in enumerate(options.values())
    ]
    entries[values.index(first) if first in values else 0].setChecked(True)
    box.currentIndexChanged.connect(lambda index: entries[index].setChecked(True))
    box.currentIndexChanged.connect(lambda index: run(values[index]))
    return box


def button(entry: QAction) -> QToolButton:
    """A panel button that mirrors an action. `entry.setIconText` gives it a shorter caption."""
    widget = QToolButton()
    widget.setDefaultAction(entry)
    if not entry.icon().isNull():
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    widget.setProperty("role", "button")
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return widget


def add_icons(toolbar: QToolBar, *entries: QAction) -> None:
    """Toolbar buttons with no caption."""
    for entry in entries:
        entry.setIcon(theme.dimmable(entry.icon()))
        toolbar.addAction(entry)
        if isinstance(widget := toolbar.widgetForAction(entry), QToolButton):
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)


def row(*items: QWidget | QAction, spacing: int = 4) -> QWidget:
    """Widgets side by side. Actions become buttons."""
    widget = QWidget()
    layout = QHBoxLayout(widget)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        layout.addWidget(button(item) if isinstance(item, QAction) else item)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    """So that the window can be smaller than the widget, as on a laptop at 150%."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setWidget(widget)
    return area


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup. Roles: "heading", "note" and "banner"."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    widget.setIndent(0)
    return widget


class ElidedLabel(QLabel):
    """One line that takes the room it is given. If that is too little, its middle gives way to an
    ellipsis and the tooltip has the whole."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        room, text = self.contentsRect(), self.text()
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
        self.setToolTip("" if shown == text else f"<p>{escape(text)}</p>")
        with QPainter(self) as painter:
            self.drawFrame(painter)
            painter.drawText(room, self.alignment(), shown)


def heading(text: str) -> QLabel:
    return label(text, "heading")


def note(text: str = "") -> QLabel:
    return label(text, "note", wrap=True)
