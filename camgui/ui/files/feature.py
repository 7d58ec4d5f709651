"""Joins this folder's parts to each other."""

from camgui.ui.files.exports import Exporter
from camgui.ui.files.figure import Figure
from camgui.ui.files.folder import FolderList
from camgui.ui.files.header import Header
from camgui.ui.files.keeper import Keeper
from camgui.ui.files.studies import Studies
from camgui.ui.modes import Modes
from camgui.ui.services import Services
from camgui.workspace.workspace import Workspace


class Files:
    def __init__(self, workspace: Workspace, services: Services, modes: Modes) -> None:
        self.keeper = Keeper(workspace, services.stage)
        self.header = Header(workspace, services, self.keeper)
        self.folder = FolderList(workspace, services)
        exporter = Exporter(workspace, services, modes, self.keeper, self.folder)
        self.figure = Figure(workspace, services, modes, exporter)
        self.studies = Studies(workspace, services, self.keeper, exporter)
        self.keeper.noticed.connect(workspace.fail)
        self.header.hidden_changed.connect(self.folder.model.hide_names)
        self.header.restore_switch()
        workspace.closing.connect(self.keeper.close)
