"""The look of Contour mode's own controls: one leading button, and quiet ones for the rest."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QSizePolicy, QToolButton, QWidget

from camgui.folders import RESOURCES
from camgui.ui import theme, widgets

_LEAD, _LEAD_LIT = "#2678b2", "#3189c7"
_ARROW = (RESOURCES / "icons" / "unfolded.svg").as_posix()
BADGES = {"check": (theme.ORANGE, "black"), "unreviewed": (theme.RULE, theme.TEXT)}  # fill, ink
SHEET = f"""
QLabel[role="card"] {{ background: {theme.FIELD}; border-radius: 8px; padding: 7px 8px; }}
QFrame[role="switch"] {{ background: {theme.FIELD}; border-radius: 6px; }}
QFrame[role="rule"] {{ background: {theme.BUTTON}; min-height: 1px; max-height: 1px; }}
QToolButton[role="choice"], QToolButton[role="quiet"] {{
    background: transparent; border: none; border-radius: 5px; padding: 3px 5px; }}
QToolButton[role="choice"]:hover, QToolButton[role="quiet"]:hover,
QToolButton[role="choice"]:focus, QToolButton[role="quiet"]:focus {{ background: {theme.BUTTON}; }}
QToolButton[role="choice"]:checked {{ background: {theme.RULE}; }}
QFrame[tools="true"] QToolButton:checked {{ background: {theme.SELECTED}; }}
QToolButton[role="choice"]:checked:disabled {{ background: {theme.BUTTON}; }}
QToolButton[role="quiet"] {{ color: {theme.SKY}; }}
QToolButton[role="quiet"]:disabled {{ color: {theme.DISABLED}; }}
QToolButton[role="lead"], QToolButton[role="plain"] {{
    background: {theme.BUTTON}; border: none; border-radius: 6px; padding: 6px 8px; }}
QToolButton[role="plain"]:hover, QToolButton[role="plain"]:focus {{ background: {theme.RULE}; }}
QToolButton[role="lead"] {{ background: {_LEAD}; color: white; }}
QToolButton[role="lead"]:hover, QToolButton[role="lead"]:focus {{ background: {_LEAD_LIT}; }}
QToolButton[role="lead"]:disabled, QToolButton[role="plain"]:disabled {{
    background: {theme.FIELD}; color: {theme.DISABLED}; }}
QToolButton::menu-indicator {{ image: none; width: 0; }}
QLabel[role="section"] {{ color: {theme.MUTED}; font-weight: 600; padding-left: 2px; }}
QLabel[role="small"] {{ color: {theme.MUTED}; font-size: 11px; }}
QComboBox[role="exam"] {{
    background: {theme.BUTTON}; border: none; border-radius: 6px; padding: 5px 12px;
    font-size: 15px; font-weight: 600; combobox-popup: 0; }}
QComboBox[role="exam"]:hover, QComboBox[role="exam"]:focus {{ background: {theme.RULE}; }}
QComboBox[role="exam"]::drop-down {{ border: none; width: 28px; }}
QComboBox[role="exam"]::down-arrow {{ image: url("{_ARROW}"); width: 16px; height: 16px; }}
QComboBox[role="exam"] QAbstractItemView {{
    background: {theme.BUTTON}; border: 1px solid {theme.RULE}; font-weight: normal;
    selection-background-color: {theme.SELECTED}; }}
QComboBox[role="exam"] QAbstractItemView::item {{ padding: 5px 8px; }}
QTableView {{ background: transparent; border: none; outline: 0; }}
QTableView::item:selected {{ background: {theme.BUTTON}; }}
"""


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(entry: QAction | QMenu, role: str = "quiet") -> QToolButton:
    """Roles: "lead" for the next step, "plain", "quiet", and "choice" within a `switch`."""
    widget = widgets.button(entry.menuAction() if isinstance(entry, QMenu) else entry)
    if isinstance(entry, QMenu):
        widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    widget.setProperty("role", role)
    widget.setIconSize(QSize(16, 16))
    across = QSizePolicy.Policy.Expanding if role == "choice" else QSizePolicy.Policy.Fixed
    widget.setSizePolicy(across, QSizePolicy.Policy.Fixed)
    return widget


def switch(*entries: QAction, icons: bool = False) -> QFrame:
    """A few choices in one trough. With `icons`, each stands above its caption."""
    trough = frame("switch")
    trough.setProperty("tools", icons)
    layout = line(trough, spacing=2)
    layout.setContentsMargins(2, 2, 2, 2)
    for entry in entries:
        layout.addWidget(choice := button(entry, "choice"), icons)
        if icons:
            choice.setIconSize(QSize(20, 20))
            choice.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return trough


def frame(role: str) -> QFrame:
    widget = QFrame()
    widget.setProperty("role", role)
    return widget


def line(parent: QWidget | None, *items: QWidget | None, spacing: int = 6) -> QHBoxLayout:
    """Widgets side by side. None stands for the spare room."""
    layout = QHBoxLayout(parent) if parent else QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        layout.addWidget(item) if item else layout.addStretch(1)
    return layout
