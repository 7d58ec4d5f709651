"""The exam's findings for what is on screen, reviewing, and a second view in another file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.io.store.saved_work import note_place, saved_study, second_view
from camgui.outline.model import Outline
from camgui.study.exams.catalogue import exam_of, examine
from camgui.study.exams.model import Exam, Findings, KeyFrame, Result, Step
from camgui.study.exams.views import check_same_visit
from camgui.study.measure import Measurements, measure_shape
from camgui.study.model import SECOND_VIEW, Study
from camgui.workspace.contour import naming
from camgui.workspace.contour.editor import Editor
from camgui.workspace.events import Event
from camgui.workspace.opener import Opener

Other = tuple[Study, Scan]


@dataclass(frozen=True, eq=False)
class Reading:
    """What an exam found in a study, and each outline of one frame with its measures, by id."""

    exam: Exam
    study: Study
    other: Other | None
    findings: Findings
    measured: Mapping[int, tuple[Outline, Measurements]] = field(default_factory=dict)

    @property
    def phases(self) -> list[KeyFrame]:
        """The frames of this file that the user may choose, such as end-diastole."""
        return [item for item in self.findings.key_frames if item.choice and not item.view.file]


class Examining:
    """`reading` is worked out on another thread, so it follows an edit by a moment."""

    def __init__(self, editor: Editor, opener: Opener) -> None:
        self.changed: Event[[]] = Event()
        self.reading: Reading | None = None
        self.other: Other | None = None
        self.problem = ""  # why the second view's file cannot be used
        self._editor, self._workspace, self._opener = editor, editor.workspace, opener
        self._asked: tuple[object, ...] = ()
        self._other_key: object = None
        self._leading = False
        editor.workspace.scan_changed.connect(self._forget)
        editor.changed.connect(self._follow)

    @property
    def step(self) -> Step | None:
        if first := self._workspace.study.structure(self._editor.second_of):
            return Step(f"Outline {first.name} in its second view.", "outline")
        step, scan = self.reading.findings.step if self.reading else None, self._workspace.scan
        unchecked = scan and scan.scale.doubtful and not self._workspace.study.calibration
        if step and step.action == "scale" and unchecked:
            return Step("The file's scale may be wrong. Check it by the depth marks.", "scale")
        return step

    @property
    def at_step(self) -> bool:
        """Whether the frame and the structure that the next step is about are on show."""
        step, workspace = self.step, self._workspace
        frame, structure = (step.frame, step.structure) if step else (None, None)
        return frame in (None, workspace.frame) and structure in (None, workspace.structure_id)

    @property
    def results(self) -> list[Result]:
        """Those of the whole exam, and of the selected structure or else the latest."""
        if self.reading is None:
            return []
        found, id = self.reading.findings.results, self._workspace.structure_id
        owners = [{view.structure.id for view in it.views if not view.file} for it in found]
        if not any(id in ids for ids in owners):
            id = max(set().union(*owners), default=None)
        return [it for it, ids in zip(found, owners, strict=True) if it.overall or id in ids]

    def go_to(self, structure: int | None, frame: int | None) -> None:
        if structure is not None:
            self._workspace.select(structure)
        if frame is not None:
            self._workspace.set_frame(frame)

    def accept(self) -> None:
        """Sign off the outline on screen, and go to the next that wants review."""
        workspace, frame = self._workspace, self._workspace.frame
        if (structure := workspace.structure) is None:
            return
        later = (at for at, it in structure.outlines.items() if at > frame and not it.settled)
        self._editor.accept("Accept outline", [frame])
        if self.reading and self.reading.phases:
            self.lead_to_review()
        else:
            self.go_to(None, next(later, None))

    def accept_all(self) -> None:
        if structure := self._workspace.structure:
            self._editor.accept("Accept all frames", list(structure.outlines))

    def lead_to_review(self) -> None:
        """Once the findings are up to date, show the first phase that wants review."""

        def lead() -> None:
            self._leading = True
            self._lead()

        self._workspace.pending.when_empty(lead)

    def choose_frame(self, phase: KeyFrame, frame: int) -> None:
        """A phase that had that frame is proposed afresh."""
        phases = self.reading.phases if self.reading else []
        same = (it for it in phases if it.view.structure.id == phase.view.structure.id)
        rivals = [it.choice for it in same if it.view.frame == frame and it.choice != phase.choice]

        def change(study: Study) -> Study:
            for rival in rivals:
                study = study.with_choice(rival, None)
            return study.with_choice(phase.choice, frame)

        self._workspace.edit(f"Choose {phase.label.lower()}", change)

    def propose_again(self) -> None:
        phases = self.reading.phases if self.reading else []

        def change(study: Study) -> Study:
            for phase in phases:
                study = study.with_choice(phase.choice, None)
            return study

        self._workspace.edit("Propose the frames again", change)

    def join(self, path: Path) -> None:
        """Take a file as the second view. If it has no outline yet, open it to be outlined."""
        scan = self._workspace.scan
        assert scan is not None

        def work() -> tuple[Other, str]:
            other = read_scan(path)
            if other.fingerprint == scan.fingerprint:
                raise CamguiError("That is this same scan. Choose the file of the other view.")
            check_same_visit(scan, other)
            note_place(other)
            return (saved_study(other), other), other.fingerprint

        def done(found: tuple[Other, str]) -> None:
            self.other, self._other_key, self.problem = *found, ""
            self._link(found[1])
            if not found[0][0].frames():
                self.open_other()

        self._workspace.jobs.latest("second view", work, done, scope="scan")

    def open_other(self) -> None:
        """Go to the second view's file, which takes this one as its own second view."""
        scan, other, exam = self._workspace.scan, self.other, self._editor.exam
        if scan and other:
            # Each fingerprint was worked out on another thread, when the two were joined.
            link = partial(self._link, scan.fingerprint, exam) if scan.source else None
            self._opener.open_scan(lambda: other[1], link)

    def part(self) -> None:
        change = partial(Study.with_choice, name=SECOND_VIEW, value=None)
        self._workspace.edit("Remove second view", change)

    def _link(self, fingerprint: str, exam: Exam | None = None) -> None:
        def change(study: Study) -> Study:
            study = naming.with_exam(study, exam) if exam and study.exam != exam.key else study
            return study.with_choice(SECOND_VIEW, fingerprint)

        self._workspace.edit("Add second view", change)

    def _forget(self) -> None:
        self.reading = self.other = self._other_key = None
        self.problem, self._asked, self._leading = "", (), False
        self.changed.emit()

    def _follow(self) -> None:
        workspace, scan, exam = self._workspace, self._workspace.scan, self._editor.exam
        if scan is None:
            return
        study, frame = workspace.study, workspace.frame
        if _second_of(study) != self._other_key and not workspace.pending:
            self._load_other(study)
        asked = id(study), exam.key, id(self.other), frame
        if asked != self._asked[:4]:
            self._asked = *asked, study, self.other  # kept, so that their ids are not used again
            work = partial(_read, scan, study, exam, self.other, frame, self.reading)
            workspace.jobs.latest("findings", work, self._take, scope="scan", keep_up=True)

    def _load_other(self, study: Study) -> None:
        scan = self._workspace.scan
        assert scan is not None

        def work() -> Other | None:
            if other := second_view(study):
                check_same_visit(scan, other[1])
            return other

        def done(other: Other | None, problem: str = "") -> None:
            self.other, self.problem = other, problem
            self._follow()
            self.changed.emit()

        self.other, self._other_key, self.problem = None, _second_of(study), ""
        self._workspace.jobs.latest(
            "second view",
            work,
            done,
            failed=lambda error: done(None, self._workspace.wording(error)),
            scope="scan",
        )

    def _take(self, reading: Reading) -> None:
        self.reading = reading
        self._lead()
        self.changed.emit()

    def _lead(self) -> None:
        if self._leading and self.reading and self.reading.study is self._workspace.study:
            self._leading, step = False, self.reading.findings.step
            if self.reading.phases and step.action == "review":
                self.go_to(step.structure, step.frame)


def _second_of(study: Study) -> object:
    """The fingerprint of the second view's file, if the exam takes one."""
    return study.choices.get(SECOND_VIEW) if exam_of(study).two_views else None


def _read(
    scan: Scan, study: Study, exam: Exam, other: Other | None, frame: int, last: Reading | None
) -> Reading:
    same = last and last.study is study and last.exam is exam and last.other is other
    if last and same and last.phases:  # they do not follow the frame on show, and take long to find
        findings = last.findings
    else:
        findings = examine(study, scan, exam.key, other=other, frame=frame)
    known = {item.view.outline: item.view.measured for item in findings.key_frames}
    measured = {
        structure.id: (it, known.get(it) or measure_shape(it, scan.scale, study.calibration))
        for structure, it in study.outlines_on(frame)
    }
    return Reading(exam, study, other, findings, measured)
