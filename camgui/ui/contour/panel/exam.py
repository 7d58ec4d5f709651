"""The top of the panel: the exam, its answer, its next step, and the way to the report."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QMenu,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from camgui.study.exams.catalogue import EXAMS
from camgui.study.exams.model import Step, caution
from camgui.study.model import SECOND_VIEW, Caliper
from camgui.ui import theme, widgets
from camgui.ui.contour import style
from camgui.ui.contour.drawing import length_of, shortened
from camgui.ui.contour.panel.answer import Answer, AnswerCard, Number, making_of, numbers_of
from camgui.ui.dialogs import open_for_scan
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.examining import Examining


class ExamPanel(QWidget):
    """`steps` has the entry that carries out each kind of step, as things stand."""

    def __init__(
        self,
        editor: Editor,
        examining: Examining,
        menu: QMenu,
        steps: dict[str, Callable[[], QAction]],
        start_second_view: Callable[[int], None],
        make_report: Callable[[], None],
    ) -> None:
        super().__init__()
        self._editor, self._examining, self._workspace = editor, examining, editor.workspace
        self._steps, self._start_second_view = steps, start_second_view
        first = menu.actions()[0]
        menu.insertMenu(first, self._add_picker(menu))
        menu.insertMenu(first, self._add_second_view(menu))
        menu.insertSeparator(first)
        self.report = QAction(theme.icon("report"), "Report…", self)
        self.report.setIconText("Report")
        self.report.setToolTip("Preview the PDF report, and save it (Ctrl+P)")
        self.report.triggered.connect(lambda: self._workspace.pending.when_empty(make_report))
        self.next = QAction(self)
        self.next.triggered.connect(self._take_step)
        self._do: Callable[[], object] = lambda: None
        self.card, self.prompt = AnswerCard(), widgets.label(wrap=True)
        self._report, self._next = (
            style.button(self.report, "plain"),
            style.button(self.next, "lead"),
        )
        self._second = style.button(self.second, "plain")

        self.prompt.setMinimumWidth(1)  # or a long name would widen the panel
        top = style.line(None, self.picker, self._report)
        top.setStretch(0, 1)
        step = style.line(None, self.prompt, self._next, self._second, spacing=8)
        step.setStretch(0, 1)
        step.setContentsMargins(2, 0, 0, 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(7)
        column.addLayout(top)
        column.addWidget(self.card)
        column.addLayout(step)

    def refresh(self, prompt: str, compact: bool) -> None:
        """`prompt` is a tool's, which comes before the exam's. `compact` leaves room below."""
        exam, study, step = self._editor.exam, self._workspace.study, self._examining.step
        with QSignalBlocker(self.picker):
            self.picker.setCurrentIndex(list(EXAMS).index(exam.key))
        self._exams[exam.key].setChecked(True)
        self.card.show_answer(self._answer()._replace(compact=compact))
        self.prompt.setText(prompt or (step.text if step else ""))
        caption, self._do = self._button_for(step) if step and not prompt else ("", self._do)
        self.next.setText(caption)
        self._next.setVisible(bool(caption))
        action = step.action if step and not prompt else ""
        self._second.setVisible(action == "second view" and not caption)
        self.report.setEnabled(bool(study.structures or study.calipers))
        style.set_role(self._report, "lead" if action in ("report", "second view") else "plain")
        linked = SECOND_VIEW in study.choices
        for entry in (self._here, self._elsewhere):
            entry.setEnabled(exam.two_views and bool(study.structures))
        self._open_other.setEnabled(self._examining.other is not None)
        for entry in (self._open_other, self._part):
            entry.setVisible(linked)

    def _answer(self) -> Answer:
        workspace, examining, scan = self._workspace, self._examining, self._workspace.scan
        if isinstance(it := workspace.selected, Caliper) and scan:
            length = length_of(it.start, it.end, scan.scale, workspace.study.calibration)
            return Answer(shortened(it.name), [Number("Distance", length, main=True)])
        results, outline = examining.results, workspace.outline
        notes = [*examining.reading.findings.notes] if examining.reading else []
        notes += [examining.problem] if examining.problem else []
        making = making_of(outline) if outline else ""
        status = caution(*(view.outline for result in results for view in result.views))
        if not results:
            structure = workspace.structure
            if structure is None:
                return Answer(making=self._editor.exam.purpose)
            return Answer(
                shortened(structure.name), (), caution(outline) if outline else "", notes, making
            )
        view = results[-1].views[0]
        title = shortened(view.structure.name)
        frames = {each.frame for it in results if not it.overall for each in it.views}
        if frames == {view.frame} != {workspace.frame} and not view.file:
            title += f", frame {view.frame + 1}"
        numbers = numbers_of(results)
        if results[0].overall:  # the card is about them all, so a row names its own
            own = [it._replace(label=title, note="") for it in numbers[1:]]
            title, numbers = numbers[0].label, [numbers[0]._replace(label=""), *own]
        return Answer(title, numbers, status, notes, making)

    def _button_for(self, step: Step) -> tuple[str, Callable[[], object]]:
        examining = self._examining
        go = partial(examining.go_to, step.structure, step.frame)
        if step.action in ("outline", "review") and not examining.at_step:
            return "Show", go
        if step.action == "second view" and examining.other and step.structure is None:
            return "Open", examining.open_other
        if step.action not in self._steps:
            return "", go
        entry = self._steps[step.action]()

        def act() -> None:
            go()
            entry.trigger()

        return entry.iconText(), act

    def _take_step(self) -> None:
        self._do()

    def _add_picker(self, menu: QMenu) -> QMenu:
        self.picker = QComboBox()
        self.picker.setProperty("role", "exam")
        self.picker.setItemDelegate(QStyledItemDelegate(self.picker))  # which heeds the style sheet
        self.picker.setAccessibleName("Exam")
        self.picker.setToolTip("The exam: what is measured, and how it is reported")
        self.picker.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        inner = menu.addMenu("Exam")
        group, self._exams = QActionGroup(inner), {}
        for index, (key, exam) in enumerate(EXAMS.items()):
            self.picker.addItem(exam.title)
            self.picker.setItemData(index, exam.purpose, Qt.ItemDataRole.ToolTipRole)
            entry = self._exams[key] = widgets.action(inner, exam.title, exam.purpose, group=group)
            entry.triggered.connect(lambda _=False, key=key: self._editor.choose_exam(key))
        self.picker.currentIndexChanged.connect(
            lambda at: self._editor.choose_exam(list(EXAMS)[at])
        )
        return inner

    def _add_second_view(self, menu: QMenu) -> QMenu:
        self.second = menu.addMenu("Second view")
        self.second.menuAction().setToolTip("Add a view at right angles to this one")
        act, examining = partial(widgets.action, self.second), self._examining
        self._here = act("On this scan", "Outline it in another pane or frame", self._second_here)
        self._elsewhere = act("In another file…", "Choose the other view's file", self._ask_file)
        self._open_other = act("Open the second view", "Go to its file", examining.open_other)
        self._part = act("Remove the second view", "Leave the other file out", examining.part)
        return self.second

    def _second_here(self) -> None:
        selected = self._workspace.structure
        if firsts := [it for it in self._workspace.study.structures if not it.role]:
            self._start_second_view((selected if selected and not selected.role else firsts[-1]).id)

    def _ask_file(self) -> None:
        scan = self._workspace.scan
        folder = scan.path.parent if scan and scan.path else Path.home()
        dialog = QFileDialog(self.window(), "Second view", str(folder))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda chosen: self._examining.join(Path(chosen)))
        open_for_scan(dialog, self._workspace)
