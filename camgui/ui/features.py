"""Builds what every mode shares: saving, the folder list, exports, the report and labelling."""

from functools import partial
from typing import cast

from camgui.io.read.catalogue import Listing
from camgui.ui.contour.mode import ContourMode
from camgui.ui.export.asking import Asker
from camgui.ui.export.exporter import Exporter
from camgui.ui.export.figure import FigureExport
from camgui.ui.export.menu import ExportMenu
from camgui.ui.folder.dock import FolderList
from camgui.ui.folder.scale import FolderScale
from camgui.ui.jigsaw.mode import JigsawMode
from camgui.ui.labelling.menu import LabelMenu
from camgui.ui.modes import Modes
from camgui.ui.report.preview import preview_report
from camgui.ui.saving.banner import Banner
from camgui.ui.saving.recover import offer_recovery
from camgui.ui.saving.studies import Studies
from camgui.ui.services import Services
from camgui.ui.shell.header import PatientStrip
from camgui.ui.shell.paste import Paste
from camgui.ui.widgets import action
from camgui.workspace.workspace import Workspace


class Features:
    """Kept by the window, so that its parts stay alive."""

    def __init__(self, workspace: Workspace, services: Services, modes: Modes) -> None:
        menus, stage = services.menus, services.stage
        autosave = self.autosave = services.visit.autosave
        self.header = PatientStrip(workspace, services, autosave)
        self.banner = Banner(workspace, autosave)
        stage.add_header(self.banner)
        folder = self.folder = FolderList(workspace, services)
        ask = Asker(workspace, stage)
        exporter = Exporter(workspace, ask, services.playback.pause)

        def export_folder(listing: Listing) -> None:
            from camgui.ui.export.whole_folder import FolderExport  # loads every writer

            FolderExport(workspace, autosave, ask, listing.folder).open()

        self.exports = ExportMenu(
            workspace,
            services,
            modes,
            exporter,
            partial(preview_report, workspace, exporter, services.visit),
            partial(folder.when_listed, export_folder),
        )
        self.figure = FigureExport(workspace, services, modes, exporter)
        self.studies = Studies(workspace, services, autosave, exporter)
        self.paste = Paste(workspace, services, exporter)
        tip = "Bring back outlines that were deleted or replaced, on any day"
        recover = partial(offer_recovery, workspace, autosave, stage)
        entry = action(menus.file, "Recover earlier work…", tip, recover, "Ctrl+Shift+R")
        exporter.enable_when(entry, lambda: workspace.scan and workspace.scan.source)
        self.scale = FolderScale(workspace, menus.file, autosave, exporter, folder)
        editor = cast(ContourMode, modes.all["Contour"]).editor
        cast(JigsawMode, modes.all["Jigsaw"]).outline_wanted.connect(
            lambda make: editor.submit("Make an outline", lambda tracer: tracer.place(make()))
        )
        self.labels = LabelMenu(workspace, services, modes, editor, autosave, folder, ask)
