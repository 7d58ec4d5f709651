"""Where the millimetres come from, and the user's own calibration."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QMenu,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from camgui.errors import CamguiError
from camgui.outline.model import Point
from camgui.study.calibration import (
    Calibration,
    Spacing,
    two_point_calibration,
    typed_calibration,
)
from camgui.ui import widgets
from camgui.ui.contour.editor import Editor


class ScalePanel(QWidget):
    def __init__(self, editor: Editor, menu: QMenu, pick_points: Callable[..., None]) -> None:
        super().__init__()
        self._editor, self._document = editor, editor.document
        self.menu = menu.addMenu("Set the scale")
        self.by_points = widgets.action(
            self.menu,
            "From two points…",
            "Click both ends of a known distance",
            lambda: pick_points(self._ask_distance),
        )
        self.by_typing = widgets.action(
            self.menu, "From the pixel size…", "Type the size of a pixel", self._ask_pixel_size
        )
        self.confirm = widgets.action(
            self.menu,
            "Confirm the file's scale",
            "Use it only if a caliper along the image's own depth marks then reads true",
            lambda: editor.calibrate(Calibration()),
        )
        self.remove = widgets.action(
            self.menu, "Remove my scale", "Go back to the file's", lambda: editor.calibrate(None)
        )
        self.note = widgets.note()
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._confirm_button = widgets.button(self.confirm)
        opener = widgets.button(self.menu.menuAction())
        opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.menu.menuAction().setToolTip("Give this image a scale in millimetres")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        for widget in (self.note, self._confirm_button, opener):
            column.addWidget(widget)

    def show_spacing(self, spacing: Spacing | None) -> None:
        """Explain the selected item's spacing or, with None, the image's."""
        scan, calibration = self._document.scan, self._document.study.calibration
        doubtful = bool(scan and scan.scale.doubtful and not calibration)
        self.confirm.setEnabled(doubtful)
        self._confirm_button.setVisible(doubtful)
        self.remove.setEnabled(calibration is not None)
        for entry in (self.by_points, self.by_typing):
            entry.setEnabled(scan is not None)
        if scan is None:
            self.note.clear()
            return
        scale = scan.scale
        if doubtful:
            self.confirm.setIconText(f"Confirm the file's {_sizes(scale.sizes)}")
        if spacing:
            sizes, why = [spacing.mm_per_pixel] if spacing.mm_per_pixel else [], spacing.note
        else:
            sizes = [p.mm_per_pixel for p in scale.panes(scan.shape, calibration) if p.mm_per_pixel]
            source = calibration.source if calibration else scale.source
            why = source if sizes else scale.at(0, 0).note
        self.note.setText(f"{_sizes(sizes)}: {why}." if sizes else f"In pixels, because {why}.")

    def _ask_distance(self, start: Point, end: Point) -> None:
        assert self._document.scan is not None
        aspect = self._document.scan.scale.aspect
        self._ask(
            {"Distance between the points": 0.0},
            2,
            lambda mm: two_point_calibration(start, end, mm, aspect),
        )

    def _ask_pixel_size(self) -> None:
        scan = self._document.scan
        assert scan is not None
        panes = scan.scale.panes(scan.shape, self._document.study.calibration)
        known = panes[0].mm_per_pixel if panes else None
        dx, dy = known or (0.0, 0.0)  # no guess that Enter could accept
        aspect = dy / dx if known else scan.scale.aspect
        fields = self._ask({"Pixel width": dx, "Pixel height": dy}, 6, typed_calibration)
        fields[0].valueChanged.connect(lambda width: fields[1].setValue(width * aspect))

    def _ask(
        self, questions: dict[str, float], decimals: int, make: Callable[..., Calibration]
    ) -> list[QDoubleSpinBox]:
        dialog = QDialog(self.window())
        dialog.setWindowTitle("Set the scale")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        form, fields = QFormLayout(dialog), []
        for question, value in questions.items():
            field = QDoubleSpinBox(decimals=decimals, minimum=0, maximum=1e6, value=value)
            field.setSuffix(" mm")
            form.addRow(question, field)
            fields.append(field)
        note = widgets.note("The scale applies to this image alone.")
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        form.addRow(note)
        form.addRow(buttons)

        def accept() -> None:
            try:
                self._editor.calibrate(make(*(field.value() for field in fields)))
                dialog.accept()
            except CamguiError as error:
                note.setText(str(error))

        buttons.accepted.connect(accept)
        buttons.rejected.connect(dialog.reject)
        self._document.scan_closing.connect(dialog.reject)
        dialog.open()
        fields[0].setFocus()
        fields[0].selectAll()
        return fields


def _sizes(sizes: list[tuple[float, float]]) -> str:
    sides = (dict.fromkeys(f"{side:.4g}" for side in size) for size in sizes)
    return " and ".join(" × ".join(pair) for pair in sides) + " mm a pixel"
