"""The Help menu: every shortcut, read from the menus themselves, and what the program is."""

from collections.abc import Iterator
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu, QTextBrowser, QVBoxLayout, QWidget

from camgui.release import version
from camgui.ui import theme
from camgui.ui.widgets import keys

_POINTER = [
    ("Wheel", "Zoom at the pointer"),
    ("Drag", "Outline from edge to edge in Contour mode; pan in the others"),
    ("Shift+drag", "Add a part to the selected outline"),
    ("Ctrl+drag", "Pan (so does the middle button, with any tool)"),
    ("Right-drag", "Brightness (up and down) and contrast (left and right)"),
]
_ABOUT = """<h2>camgui {version}</h2>
<p>Outlines, measurements and corners by Creep-and-Merge segmentation, after Basman, Lasenby and
Cipolla, <i>Applications of the Creep-and-Merge System: Corner Detection</i>.</p>
<p><b>This is not a certified medical device.</b> It makes no network connection.</p>
<p>MIT licence. It uses Qt and PySide6 under the GNU LGPL, version 3.</p>"""


def entries(menu: QMenu) -> Iterator[QAction]:
    """A menu's actions, and those of its sub-menus."""
    inner = {child.menuAction(): child for child in menu.findChildren(QMenu)}
    for entry in menu.actions():
        if entry in inner:
            yield from entries(inner[entry])
        elif not entry.isSeparator():
            yield entry


def show_shortcuts(parent: QWidget, menus: list[QMenu]) -> None:
    sections = {"Pointer": _POINTER}
    for menu in menus:
        sections[menu.title().replace("&", "")] = [
            (entry.shortcut().toString(), entry.text())
            for entry in entries(menu)
            if not entry.shortcut().isEmpty()
        ]
    rows = []
    for title, lines in sections.items():
        if lines:
            rows.append(f"<tr><td colspan=2 style='padding-top: 12px'><b>{title}</b></td></tr>")
        for key, text in lines:
            key, text = escape(keys(key)), escape(text.replace("&", "").rstrip("…"))
            rows.append(f"<tr><td width=130 style='color: {theme.SKY}'>{key}<td>{text}</tr>")
    _show(parent, "Shortcuts", f"<table cellpadding=2>{''.join(rows)}</table>", 600)


def show_about(parent: QWidget) -> None:
    _show(parent, "About camgui", _ABOUT.format(version=version()), 280)


def _show(parent: QWidget, title: str, html: str, height: int) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(580, height)
    text = QTextBrowser()
    text.document().setDocumentMargin(12)
    text.setHtml(html)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(text)
    layout.addWidget(buttons)
    dialog.show()
