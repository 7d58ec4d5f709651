"""The top of the panel: the exam, its answer, its next step, and the way to the report."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication
from PySide6.QtWidgets import QComboBox, QMenu, QStyledItemDelegate, QVBoxLayout, QWidget

from camgui.engine.pixels import is_colour_photograph
from camgui.study.exams.catalogue import EXAMS
from camgui.study.exams.results import NextStep
from camgui.study.visit import Visit
from camgui.ui import theme, widgets
from camgui.ui.contour import style
from camgui.ui.contour.panel.answer import AnswerCard, answer_of
from camgui.ui.contour.panel.questions import SiteRow, ViewQuestion
from camgui.workspace.contour.examining import Examining

_JOB = "photograph"


class ExamPanel(QWidget):
    """`steps` gives the menu entry that carries out each kind of step, as things stand."""

    def __init__(
        self,
        examining: Examining,
        menu: QMenu,
        steps: dict[str, Callable[[], QAction]],
        make_report: Callable[[], None],
    ) -> None:
        super().__init__()
        self._examining, self._steps = examining, steps
        workspace = self._workspace = examining.editor.workspace
        self._photograph = False
        self._add_picker(menu)
        tip = "Copy the visit's results, as lines for the patient's notes"
        self.copy = widgets.action(menu, "Copy as text", tip, self._copy, "Ctrl+Shift+T")
        self.copy.setIconText("Copy")
        tip = "This is a scan and no photograph, so offer the exams"
        self.offer = widgets.action(menu, "Offer the exams", tip, partial(self._take_kind, False))
        self.report = QAction(theme.icon("report"), "Report…", self)
        self.report.setIconText("Report")
        self.report.setToolTip(widgets.keys("Preview the PDF report, and save it (Ctrl+P)"))
        self.report.triggered.connect(lambda: workspace.pending.when_empty(make_report))
        self.next = QAction(self)
        self.next.triggered.connect(self._take_step)
        self.card, self.prompt = AnswerCard(), widgets.label(wrap=True)
        self.question, self.site = ViewQuestion(examining), SiteRow(examining)
        self._report, self._next = (
            style.button(self.report, "plain"),
            style.button(self.next, "lead"),
        )
        self._top, self._step = QWidget(), QWidget()
        self.prompt.setMinimumWidth(1)  # or a long name would widen the panel
        style.line(self._top, self.picker, self._report).setStretch(0, 1)
        step = style.line(self._step, self.prompt, self._next, spacing=8)
        step.setStretch(0, 1)
        step.setContentsMargins(2, 0, 0, 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(6)
        for part in (self._top, self.card, self.site, self.question, self._step):
            column.addWidget(part)
        workspace.scan_changed.connect(self._follow_scan)

    def refresh(self, prompt: str, compact: bool) -> None:
        """`prompt` is a tool's, which comes before the exam's. `compact` leaves room below."""
        examining, visit = self._examining, self._workspace.visit
        exam, step = examining.editor.exam, None if prompt else examining.step
        with QSignalBlocker(self.picker):
            self.picker.setCurrentIndex(self.picker.findData(exam.key))
        self._exams[exam.key].setChecked(True)
        self._show_exams()
        self.card.show_answer(answer_of(examining), compact)
        self.question.refresh()
        self.site.refresh(hidden=compact or self.question.insists)
        action = step.action if step else ""
        asked = self.question.insists and action in ("role", "outline", "report")
        said = step and not (asked or (self.offer.isVisible() and action in ("report", "scale")))
        self.prompt.setText(step.text if step and said else prompt)
        self.next.setText(self._caption_for(step) if step and said else "")
        self._next.setVisible(bool(self.next.text()))
        self._step.setVisible(bool(self.prompt.text()))
        has_work = bool(visit and any(study.annotations for study, _ in visit.pairs))
        for entry in (self.report, self.copy):
            entry.setEnabled(has_work)
        style.set_role(self._report, "lead" if action == "report" and not asked else "plain")

    def _caption_for(self, step: NextStep) -> str:
        if not self._examining.is_at(step):
            return "Show"
        entry = self._steps[step.action]() if step.action in self._steps else None
        return entry.iconText() if entry and entry.isEnabled() else ""

    def _take_step(self) -> None:
        if (step := self._examining.step) is None:
            return
        if step.view and not self._examining.is_at(step):
            self._examining.show(step.view, step.frame)
        elif step.action in self._steps:
            self._steps[step.action]().trigger()

    def _copy(self) -> None:
        workspace = self._workspace

        def take(text: str) -> None:
            if text:
                QGuiApplication.clipboard().setText(text)
            workspace.say("The results are copied." if text else "There is no result to copy yet.")

        def examine() -> None:
            if visit := workspace.visit:
                workspace.jobs.latest("copy", partial(_text_of, visit), take, scope="window")

        workspace.pending.when_empty(examine)

    def _follow_scan(self) -> None:
        scan, frame = self._workspace.scan, self._workspace.current
        self._photograph = False
        if scan and frame and frame.shown.ndim == 3 and not scan.is_dicom:
            work = partial(is_colour_photograph, frame.shown)
            self._workspace.jobs.latest(_JOB, work, self._take_kind, scope="scan")

    def _take_kind(self, photograph: bool) -> None:
        self._photograph = photograph
        self._examining.changed.emit()

    def _show_exams(self) -> None:
        """A photograph is offered no exam, unless it has one already."""
        plain = self._photograph and self._examining.editor.exam.grouping == "none"
        self.offer.setVisible(plain)
        for part in (self._top, self._menu.menuAction()):
            part.setVisible(not plain)

    def _add_picker(self, menu: QMenu) -> None:
        self.picker = QComboBox(maxVisibleItems=20)
        self.picker.setProperty("role", "exam")
        self.picker.setItemDelegate(QStyledItemDelegate(self.picker))  # which heeds the style sheet
        self.picker.setAccessibleName("Exam")
        self.picker.setToolTip("The exam: what is measured, and how it is reported")
        self.picker.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._menu = QMenu("Exam", menu)
        menu.insertMenu(menu.actions()[0], self._menu)
        group, self._exams, choose = QActionGroup(menu), {}, self._examining.choose_exam
        for index, (key, exam) in enumerate(EXAMS.items()):
            self.picker.addItem(exam.title, key)
            self.picker.setItemData(index, exam.purpose, Qt.ItemDataRole.ToolTipRole)
            entry = self._exams[key] = widgets.action(
                self._menu, exam.title, exam.purpose, group=group
            )
            entry.triggered.connect(lambda _=False, key=key: choose(key))
        self.picker.currentIndexChanged.connect(lambda at: choose(self.picker.itemData(at)))


def _text_of(visit: Visit) -> str:
    return visit.examine().text
