"""The dark theme, and overlay colours that stay distinct for colour-blind users."""

import functools

from PySide6.QtGui import QColor, QIcon, QPainter, QPalette
from PySide6.QtWidgets import QApplication

from camgui.folders import RESOURCES

# Okabe and Ito's palette.
YELLOW = "#f0e442"
SKY = "#56b4e9"
ORANGE = "#e69f00"
GREEN = "#009e73"
PINK = "#cc79a7"
CYAN = "#2de2ff"  # brighter than SKY, for the pieces' borders

SURROUND = "#101214"
PANEL = "#1e2125"
FIELD = "#16181b"
BUTTON = "#2d3238"
RULE = "#3a4048"
TEXT = "#e6e8eb"
MUTED = "#9ba3ad"
DISABLED = "#626a74"
SELECTED = "#1f5f8b"

_TICK = (RESOURCES / "icons" / "tick.svg").as_posix()
_ARROW = (RESOURCES / "icons" / "unfolded.svg").as_posix()
_STYLE = f"""
QToolBar {{ border: none; border-bottom: 1px solid {RULE}; padding: 3px; spacing: 1px; }}
QToolBar::separator {{ background: {RULE}; width: 1px; margin: 5px 4px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 4px; }}
#qt_toolbar_ext_button {{ qproperty-icon: url("{_ARROW}"); padding: 0; }}
QToolButton[role="menu"] {{ padding-right: 20px; }}
QToolButton[role="menu"]::menu-button {{ border: none; width: 20px; }}
QToolButton[role="menu"]::menu-arrow {{ image: url("{_ARROW}"); width: 14px; height: 14px; }}
QPushButton, QToolButton[role="button"] {{
    background: {BUTTON}; border: 1px solid {RULE}; border-radius: 4px; padding: 4px 8px; }}
QToolButton[role="button"] {{ padding: 4px 2px; }}
QPushButton:hover, QToolButton:hover, QToolButton[role="button"]:hover {{ background: {RULE}; }}
QPushButton:checked, QToolButton:checked, QToolButton[role="button"]:checked {{
    background: {SELECTED}; border-color: {SKY}; }}
QDialogButtonBox QPushButton {{ min-width: 60px; }}
QPushButton:default, QPushButton:focus {{ border-color: {SKY}; }}
QPushButton:disabled, QToolButton[role="button"]:disabled {{
    background: {PANEL}; border-color: {RULE}; }}
QLabel[role="heading"] {{ color: {MUTED}; font-weight: bold; padding-top: 6px; }}
QLabel[role="note"] {{ color: {MUTED}; }}
QLabel[role="figure"] {{ font-size: 17px; font-weight: 600; }}
QLabel[role="message"] {{ color: {YELLOW}; }}
QLabel[role="banner"] {{ background: #4a3a10; padding: 6px 10px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QFileDialog QToolButton {{ background: {MUTED}; }}
QCheckBox::indicator {{
    width: 14px; height: 14px;
    background: {FIELD}; border: 1px solid {MUTED}; border-radius: 3px; }}
QCheckBox::indicator:checked {{
    background: {SELECTED}; border-color: {SKY}; image: url("{_TICK}"); }}
QCheckBox::indicator:disabled {{ background: {PANEL}; border-color: {RULE}; }}
QStatusBar {{ border-top: 1px solid {RULE}; }}
QStatusBar::item {{ border: none; }}
QMenu {{ border: 1px solid {RULE}; }}
QToolTip {{ background: {BUTTON}; color: {TEXT}; border: 1px solid {RULE}; padding: 3px; }}
"""


def apply(application: QApplication) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(BUTTON), QColor(PANEL))
    for colour, roles in {
        TEXT: (role.WindowText, role.Text, role.ButtonText, role.HighlightedText),
        FIELD: (role.Base,),
        PANEL: (role.AlternateBase,),
        SELECTED: (role.Highlight,),
        SKY: (role.Link, role.Accent),
        MUTED: (role.PlaceholderText,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(DISABLED))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(_STYLE)
    application.setWindowIcon(icon("camgui"))


def dimmable(icon: QIcon) -> QIcon:
    """The icon, plainly dimmer when disabled. Qt only greys it, and ours are grey already."""
    dim = icon.pixmap(72)
    with QPainter(dim) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(dim.rect(), QColor(DISABLED))
    both = QIcon(icon.pixmap(72))
    both.addPixmap(dim, QIcon.Mode.Disabled)
    return both


@functools.cache
def icon(name: str) -> QIcon:
    """The icon `resources/icons/<name>.svg`."""
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))
