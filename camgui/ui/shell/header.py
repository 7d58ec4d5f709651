"""The strip above the image: whose scan it is, and whether the work is saved."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsRectItem, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from camgui.ui import theme
from camgui.ui.canvas.canvas import Canvas
from camgui.ui.services import Services
from camgui.ui.widgets import action, label
from camgui.workspace.keeper import Keeper
from camgui.workspace.workspace import Workspace


class Header(QWidget):
    def __init__(self, workspace: Workspace, services: Services, keeper: Keeper) -> None:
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
        self.patient, self.state = label(), label(role="note")
        self.patient.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        button = QToolButton()
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setDefaultAction(self.switch)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 1, 4, 1)
        layout.addWidget(self.patient, 1)
        layout.addWidget(self.state)
        layout.addWidget(button)
        services.stage.add_header(self)
        self._covers = [_cover(canvas) for canvas in services.stage.findChildren(Canvas)]
        workspace.scan_changed.connect(self._show_patient)
        workspace.hiding_changed.connect(self._show_patient)
        keeper.changed.connect(lambda: self.state.setText(keeper.state))

    def _show_patient(self) -> None:
        scan, hidden = self._workspace.scan, self._workspace.details_hidden
        self.switch.setChecked(hidden)
        # The rows above the tissue are where scanners print the patient's banner.
        rows = scan.tissue_box[1] if scan and scan.tissue_box and hidden else 0
        for cover in self._covers:
            cover.setRect(-0.5, -0.5, scan.shape[1] if scan else 0, rows)
        if scan is None or hidden:
            self.patient.setText("Details hidden. Text in the image itself may still show.")
        elif scan.is_dicom:
            self.patient.setText(f"{scan.patient or 'No patient named'} · {scan.date or 'no date'}")
        else:
            self.patient.setText(scan.name)


def _cover(canvas: Canvas) -> QGraphicsRectItem:
    cover = QGraphicsRectItem()
    cover.setBrush(QColor(theme.SURROUND))
    cover.setPen(Qt.PenStyle.NoPen)
    cover.setZValue(1000)
    canvas.box.addItem(cover, ignoreBounds=True)  # not an overlay, which a key would hide
    return cover
