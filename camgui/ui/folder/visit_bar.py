"""The buttons under the folder's list that put pictures together as one visit."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from camgui.io.read.catalogue import Listing
from camgui.text import counted
from camgui.ui.export.asking import Asker
from camgui.ui.folder.chooser import choose_images
from camgui.ui.folder.model import FolderModel
from camgui.ui.services import Services
from camgui.ui.widgets import action
from camgui.workspace.workspace import Workspace

_MOST_OFFERED = 100  # a folder of more pictures is a data set
_TIP = "Pictures do not say whose they are. Those in one visit share their findings and report"


class VisitBar(QWidget):
    """DICOM files need none of this: those of one study are a visit."""

    def __init__(
        self,
        workspace: Workspace,
        services: Services,
        model: FolderModel,
        when_listed: Callable[[Callable[[Listing], object]], None],
    ) -> None:
        super().__init__()
        self._workspace, self._visit, self._stage = workspace, services.visit, services.stage
        self._beside: list[Path] = []
        self._model = model
        tip = "Choose the pictures that are of this patient's examination"
        self._entry = action(
            services.menus.file, "Pictures of this visit…", tip, lambda: when_listed(self._choose)
        )
        self.together = QPushButton("These pictures are one visit")
        self.together.setToolTip(_TIP)
        self.together.clicked.connect(lambda: self._visit.put_together(self._beside))
        self.choose = QPushButton()
        self.choose.setToolTip(tip)
        self.choose.clicked.connect(self._entry.trigger)
        self.missing = QPushButton(flat=True)
        self.missing.clicked.connect(self._explain_missing)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for button in (self.missing, self.together, self.choose):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            column.addWidget(button)
        model.modelReset.connect(self._follow_folder)
        workspace.scan_changed.connect(self._follow_folder)
        workspace.visit_changed.connect(self._follow_visit)
        self._follow_folder()

    def _follow_folder(self) -> None:
        """A sub-folder is likely to be another patient's, so only the open picture's own counts."""
        scan, pictures = self._workspace.scan, self._model.listing.pictures
        self._beside = pictures.get(scan.path.parent, []) if scan and scan.path else []
        self._follow_visit()

    def _follow_visit(self) -> None:
        scan, count = self._workspace.scan, len(self._workspace.saved_visit.files)
        is_picture = bool(scan and scan.source and not scan.visit_key)
        offered = is_picture and count == 1 and 1 < len(self._beside) <= _MOST_OFFERED
        self._entry.setVisible(is_picture)
        self.together.setVisible(offered)
        self.choose.setVisible(offered or (is_picture and count > 1))
        self.choose.setText(
            f"One visit of {count} pictures…" if count > 1 else "Only some of them…"
        )
        self.missing.setVisible(self._visit.missing > 0)
        self.missing.setText(f"⚠ {counted(self._visit.missing, 'image')} of the visit missing")

    def _choose(self, _: Listing) -> None:
        own, scan = self._visit.paths, self._workspace.scan
        assert scan is not None

        def done(paths: list[Path]) -> None:
            left_out = [path for path in own if path not in paths]
            self._visit.put_together(paths if scan.path in paths else [], left_out)

        groups = [("This visit", own), ("The rest of this folder", self._beside)]
        title = "Pictures of this visit"
        choose_images(self._stage, self._workspace, title, groups, done, many=True, chosen=own)

    def _explain_missing(self) -> None:
        question = (
            f"camgui cannot read {counted(self._visit.missing, 'image')} of this visit on which "
            "there is work, so the results that need that work are left out. To get them back, "
            "put the files in this folder and open it again.\n\n"
            "Or go on without them. The report will then no longer mention them."
        )
        if Asker(self._workspace, self._stage).confirm(question, "Go on without them"):
            self._visit.forget_missing()
