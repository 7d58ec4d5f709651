"""The strip above the image: whose scan it is, and whether the work is saved."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from camgui.ui.services import Services
from camgui.ui.widgets import ElidedLabel, action, label
from camgui.workspace.autosave import Autosave
from camgui.workspace.workspace import Workspace


class PatientStrip(QWidget):
    def __init__(self, workspace: Workspace, services: Services, autosave: Autosave) -> None:
        super().__init__()
        self._workspace = workspace
        self.switch = action(
            services.menus.view,
            "Hide patient details",
            "Hide the patient, the date and all file names, for a demonstration",
            workspace.hide_details,
            "Ctrl+Shift+H",
            checked=workspace.details_hidden,
        )
        self.switch.setIconText("Hide details")
        self.patient, self.state = ElidedLabel(), label(role="note")
        button = QToolButton()
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setDefaultAction(self.switch)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 1, 4, 1)
        layout.addWidget(self.patient, 1)
        layout.addWidget(self.state)
        layout.addWidget(button)
        services.stage.add_header(self)
        workspace.visit_changed.connect(self._show_patient)
        workspace.hiding_changed.connect(self._show_patient)
        autosave.changed.connect(lambda: self.state.setText(autosave.state))

    def _show_patient(self) -> None:
        scan, visit = self._workspace.scan, self._workspace.visit
        self.switch.setChecked(self._workspace.details_hidden)
        if not (scan and visit) or self._workspace.details_hidden:
            self.patient.setText("Details hidden. Text in the image itself may still show.")
        elif scan.is_dicom:
            date = scan.date or visit.date or "no date"
            self.patient.setText(f"{visit.patient.label or 'No patient named'} · {date}")
        else:
            parts = visit.patient.label, visit.date, scan.name
            self.patient.setText(" · ".join(filter(None, parts)))
