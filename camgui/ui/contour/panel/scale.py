"""Where the millimetres come from, and the user's own calibration."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QMenu,
    QWidget,
)

from camgui.errors import CamguiError
from camgui.outline.model import Point
from camgui.study.calibration import Calibration, Scale, Spacing
from camgui.study.exams.views import View
from camgui.study.manual_scale import (
    NeedsPane,
    PaneCorners,
    checked_calibration,
    doubtful_length,
    two_point_calibration,
    typed_calibration,
)
from camgui.text import counted
from camgui.ui import widgets
from camgui.ui.contour import style
from camgui.ui.dialogs import open_for_scan
from camgui.workspace.contour.editor import Editor
from camgui.workspace.visit import OpenVisit

_WHICH_LINE = "Click both ends of a known distance, such as two marks of the depth scale."
_WHICH_MARKS = "Click two marks of the image's depth scale, as far apart as you can."
_WHICH_PANE = "This image has parts at different scales. Click two opposite corners of your pane."


class ScalePanel(QWidget):
    changed = Signal()

    def __init__(
        self, editor: Editor, visit: OpenVisit, menu: QMenu, pick_points: Callable[..., None]
    ) -> None:
        super().__init__()
        self._editor, self._workspace = editor, editor.workspace
        self._visit, self._pick_points = visit, pick_points
        self.line: tuple[Point, Point] | None = None  # on show while its length is asked for
        self.menu = menu.addMenu("Set the scale")
        self.check = widgets.action(
            self.menu,
            "Check the file's scale…",
            "Compare it with two of the image's own depth marks",
            lambda: pick_points(self._take_marks, _WHICH_MARKS),
        )
        self.by_points = widgets.action(
            self.menu,
            "From two points…",
            "Click both ends of a known distance",
            lambda: pick_points(self._take_line, _WHICH_LINE),
        )
        self.by_typing = widgets.action(
            self.menu,
            "From the pixel size…",
            "Type the size of a pixel",
            lambda: self._with_pane(self._ask_pixel_size),
        )
        self.remove = widgets.action(
            self.menu, "Remove my scale", "Go back to the file's", lambda: editor.calibrate(None)
        )
        self.check.setIconText("Check scale")
        self.by_points.setIconText("Set scale")
        self.menu.menuAction().setIconText("Scale…")
        self.menu.menuAction().setToolTip("Give this image a scale in millimetres")
        self.note = widgets.label(role="small", wrap=True)
        row = style.line(self, self.note, style.button(self.menu))
        row.setStretch(0, 1)
        row.setContentsMargins(2, 0, 0, 0)

    def next_step(self) -> QAction:
        return self.check if self.check.isEnabled() else self.by_points

    def refresh(self) -> None:
        """Explain the selected item's spacing or, with none, the image's."""
        scan, calibration = self._workspace.scan, self._workspace.study.calibration
        self.check.setEnabled(bool(scan and scan.scale.doubtful))
        self.remove.setEnabled(calibration is not None)
        if scan is None:
            return
        scale = scan.scale
        if spacing := self._spacing():
            sizes, why = [spacing.mm_per_pixel] if spacing.mm_per_pixel else [], spacing.note
        else:
            sizes = [p.mm_per_pixel for p in scale.panes(scan.shape, calibration) if p.mm_per_pixel]
            source = calibration.source if calibration else scale.source
            if calibration and calibration.pane and len(sizes) > 1:
                source += f", and {scale.source}"
            why = source if sizes else scale.at(0, 0).note
        self.note.setText(f"{_sizes(sizes)}: {why}." if sizes else f"In pixels, because {why}.")

    def _spacing(self) -> Spacing | None:
        workspace, item = self._workspace, self._workspace.selected
        if item and workspace.scan and workspace.frame in item.frames:
            return View(workspace.study, workspace.scan, item, workspace.frame).spacing
        return None

    @property
    def _scale(self) -> Scale:
        assert self._workspace.scan is not None
        return self._workspace.scan.scale

    def _take_marks(self, start: Point, end: Point) -> None:
        """What the file's scale reads is told only afterwards, so that it cannot be copied."""
        scale = self._scale

        def settle(mm: float, corners: PaneCorners | None = None) -> Calibration:
            calibration = checked_calibration(start, end, mm, scale, corners)
            read = f"The file's scale reads {doubtful_length(start, end, scale):.1f} mm there"
            verdict = "so your marks set the scale" if calibration.mm_per_pixel else "and stands"
            self._workspace.say(f"{read}, {verdict}.")
            return calibration

        def in_pane(mm: float, corners: PaneCorners | None) -> None:
            self._workspace.edit("Change scale", lambda it: it.calibrated(settle(mm, corners)))

        def make(mm: float) -> Calibration | None:
            try:
                return settle(mm)
            except NeedsPane:
                self._with_pane(lambda corners: in_pane(mm, corners))
                return None

        self.line = start, end
        self._ask({"Between the marks": 0.0}, 2, make)

    def _take_line(self, start: Point, end: Point) -> None:
        scale = self._scale

        def ask(corners: PaneCorners | None) -> None:
            self.line = start, end
            self._ask(
                {"Between the points": 0.0},
                2,
                lambda mm: two_point_calibration(start, end, mm, scale, corners),
            )

        if scale.along(start, end).mm_per_pixel:  # the line itself says which pane
            ask(None)
        else:
            self._with_pane(ask)

    def _with_pane(self, then: Callable[[PaneCorners | None], None]) -> None:
        if self._scale.mixed:
            self._pick_points(lambda first, second: then((first, second)), _WHICH_PANE)
        else:
            then(None)

    def _ask_pixel_size(self, corners: PaneCorners | None) -> None:
        scan, scale = self._workspace.scan, self._scale
        assert scan is not None
        panes = scale.panes(scan.shape, self._workspace.study.calibration)
        known = panes[0].mm_per_pixel if panes and not corners else None
        dx, dy = known or (0.0, 0.0)  # no guess that Enter could accept
        aspect = dy / dx if known else scale.aspect
        fields = self._ask(
            {"Pixel width": dx, "Pixel height": dy},
            6,
            lambda dx, dy: typed_calibration(dx, dy, scale, corners),
        )
        fields[0].valueChanged.connect(lambda width: fields[1].setValue(width * aspect))

    def _ask(
        self, questions: dict[str, float], decimals: int, make: Callable[..., Calibration | None]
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
        where = "one pane of this image" if self._scale.mixed else "this image"
        others = len(self._visit.scale_takers)
        note = widgets.note(
            "Tick that only if all were taken at the same depth and zoom."
            if others
            else f"The scale applies to {where} alone."
        )
        share = QCheckBox(f"Also for the visit's {counted(others, 'other picture')}")
        form.addRow(share)
        form.setRowVisible(share, bool(others))
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        form.addRow(note)
        form.addRow(buttons)

        def accept() -> None:
            try:
                if calibration := make(*(field.value() for field in fields)):
                    self._editor.calibrate(calibration)
                    if share.isChecked():
                        self._visit.share_scale()
                dialog.accept()
            except CamguiError as error:
                note.setText(str(error))

        buttons.accepted.connect(accept)
        buttons.rejected.connect(dialog.reject)
        dialog.finished.connect(self._hide_line)
        # Over the panel, so that the depth marks can still be counted.
        dialog.setFixedWidth(self.width())
        dialog.move(self.mapToGlobal(QPoint(0, -self.y() // 2)))
        open_for_scan(dialog, self._workspace)
        self.changed.emit()
        fields[0].setFocus()
        fields[0].selectAll()
        if not fields[0].value():
            fields[0].clear()
        return fields

    def _hide_line(self) -> None:
        self.line = None
        self.changed.emit()


def _sizes(sizes: list[tuple[float, float]]) -> str:
    sides = (dict.fromkeys(f"{side:.4g}" for side in size) for size in sizes)
    return " and ".join(" × ".join(pair) for pair in sides) + " mm a pixel"
