"""Joins this folder's parts to the window and to each other."""

from typing import TYPE_CHECKING

from camgui.ui.files.exports import Exporter
from camgui.ui.files.figure import Figure
from camgui.ui.files.folder import FolderList
from camgui.ui.files.header import Header
from camgui.ui.files.keeper import Keeper
from camgui.ui.files.studies import Studies

if TYPE_CHECKING:
    from camgui.ui.window import Window


class Files:
    def __init__(self, window: "Window") -> None:
        self.keeper = Keeper(window.document)
        self.header = Header(window, self.keeper)
        self.folder = FolderList(window)
        exporter = Exporter(window, self.keeper, self.header, self.folder)
        self.figure = Figure(window, exporter)
        self.studies = Studies(window, self.keeper, exporter)
        self.keeper.noticed.connect(window.show_error)
        self.header.hidden_changed.connect(self.folder.model.hide_names)
        self.header.restore_switch()
        window.closing.connect(self.keeper.close)
