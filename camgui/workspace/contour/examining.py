"""Working through an exam: its findings and next step, describing a finding, and reviewing."""

from functools import partial
from typing import cast

from camgui.io.scan import Scan
from camgui.study.exams.results import Finding, KeyFrame, NextStep, Target
from camgui.study.exams.views import View
from camgui.study.model import SIDES, Study
from camgui.study.visit import Visit
from camgui.workspace.contour.carrying import Carrying
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.tracer import is_waiting, next_target
from camgui.workspace.contour.worksheet import Worksheet, WorksheetRow
from camgui.workspace.events import Event
from camgui.workspace.visit import OpenVisit

_MOST_NAMES = 30


class Examining:
    """`sheet` is worked out on another thread, so it follows an edit by a moment."""

    def __init__(self, editor: Editor, carrying: Carrying, visit: OpenVisit) -> None:
        self.changed: Event[[]] = Event()
        self.sheet: Worksheet | None = None
        self.names: list[str] = []  # those that the user has typed, the latest first
        self.editor, self.visit, self._carrying = editor, visit, carrying
        workspace = self._workspace = editor.workspace
        self._asked: Visit | None = None
        self._visit_id = ""
        self._leading = False
        workspace.scan_changed.connect(self._follow_scan)
        workspace.visit_changed.connect(self._examine)
        carrying.finished.connect(self.lead_to_review)

    @property
    def selected_id(self) -> int | None:
        """Of the selected annotation, once the sheet is this scan's."""
        item, sheet = self._workspace.selected, self.sheet
        return item.id if item and sheet and sheet.scan is self._workspace.scan else None

    @property
    def finding(self) -> Finding | None:
        """The one that the selected annotation belongs to."""
        return self.sheet.finding_of(self.selected_id) if self.sheet else None

    @property
    def aim(self) -> Target | None:
        """The worksheet row that the next new gesture would fill."""
        if (sheet := self.sheet) is None or not sheet.findings.worksheet:
            return None
        frame, chosen = self._workspace.frame, self.editor.target
        return next_target(sheet.visit, sheet.exam, sheet.scan, frame, chosen)

    @property
    def step(self) -> NextStep | None:
        """The exam's next step, in words that suit what is on screen."""
        workspace, exam, scan = self._workspace, self.editor.exam, self._workspace.scan
        if target := self.editor.target:
            own = exam.role(target.role).prompt.format(target.name)
            return NextStep(own if target.role else exam.prompt or own, "outline", target=target)
        if (step := self.sheet.findings.step if self.sheet else None) is None or scan is None:
            return None
        if (
            exam.grouping == "by role"
            and step.action in ("outline", "report")
            and (aim := self.aim)
        ):
            prompt = exam.role(aim.role).prompt.format(aim.name)
            return NextStep(f"{prompt} For the other side, click its row.", step.action, target=aim)
        if not self.is_at(step):
            return step
        if step.action == "scale" and scan.scale.doubtful and not workspace.study.calibration:
            return NextStep("The file's scale may be wrong. Check it by the depth marks.", "scale")
        outline = workspace.outline
        if (
            step.action == "review"
            and outline
            and outline.doubtful
            and outline.across
            and not outline.crossing
        ):
            text = "This outline is doubtful. Drag across its width too, correct it, or accept it."
            return NextStep(text, "review", step.view)
        return step

    def is_at(self, step: NextStep) -> bool:
        """Whether what a step is about is on show. Any annotation will do for setting a scale."""
        workspace, view = self._workspace, step.view
        if view is None or view.scan is not workspace.scan:
            return view is None
        here = step.frame == workspace.frame and view.annotation.id == self.selected_id
        return here or step.action == "scale"

    def show(self, view: View, frame: int | None = None) -> None:
        """Go to an annotation, in whichever image of the visit it is."""
        self.visit.go_to(cast(Scan, view.scan), frame, view.annotation.id)

    def choose_row(self, row: WorksheetRow) -> None:
        """Show what fills a row, or have the next gesture fill it."""
        workspace, view, task = self._workspace, row.view, row.task
        if view:
            self.editor.target = None
            on_show = view.scan is workspace.scan and workspace.frame in view.annotation.frames
            self.show(view, None if on_show else view.frame)
        elif task:
            self.editor.start_new(task.target)

    def choose_exam(self, key: str) -> None:
        self.editor.target = None
        self.visit.set_exam(key)

    def assign(self, target: Target) -> None:
        """Say which view of which finding the selected annotation is."""
        if (id := self.selected_id) and (scan := self._workspace.scan):
            self.visit.update("Name the view", lambda visit: visit.assigned(scan, id, target))

    def unassign(self) -> None:
        """Take the selected annotation out of its finding, so that its view is asked for again."""
        finding, exam, visit = self.finding, self.editor.exam, self._workspace.visit
        if finding and visit:
            names = (it.name for study, _ in visit.pairs for it in study.annotations)
            keeps = exam.grouping == "single" or (
                exam.grouping == "named" and len(finding.views) == 1
            )
            self.assign(Target(finding.name if keeps else exam.new_name(names)))

    def swap_views(self) -> None:
        if finding := self.finding:
            self.visit.update("Swap the views", lambda visit: visit.with_views_swapped(finding))

    def rename(self, view: View, name: str) -> None:
        """Rename an annotation, and with it the other views of its finding."""
        self.names = list(dict.fromkeys([name, *self.names]))[:_MOST_NAMES]
        id = view.annotation.id
        finding = self.sheet.finding_of(id) if self.sheet else None
        if finding and len(finding.views) > 1 and self.editor.exam.grouping != "by role":
            self.visit.update("Rename", lambda visit: visit.described(finding, name=name))
        else:
            self._workspace.edit("Rename", lambda study: study.renamed(id, name))

    def describe(self, finding: Finding, side: str | None = None, site: str | None = None) -> None:
        """Give a finding its side or site. A site such as "left breast" gives both."""
        first, _, rest = (site or "").strip().partition(" ")
        if first.casefold() in SIDES and rest:
            side, site = first.casefold(), rest
        change = partial(Visit.described, finding=finding, side=side, site=site)
        self.visit.update("Change side" if site is None else "Change site", change)

    def accept(self) -> None:
        """Sign off the outline on screen, and go to the next that wants review."""
        workspace, frame = self._workspace, self._workspace.frame
        if (structure := workspace.structure) is None:
            return
        later = (at for at, it in structure.outlines.items() if at > frame and not it.settled)
        self.editor.accept("Accept outline", [frame])
        if self.reviews_key_frames:
            self.lead_to_review()
        else:
            workspace.set_frame(next(later, frame))

    def accept_all(self) -> None:
        if structure := self._workspace.structure:
            self.editor.accept("Accept all frames", list(structure.outlines))

    @property
    def reviews_key_frames(self) -> bool:
        """Whether the exam wants only the frames that it reads reviewed, and not the whole loop."""
        return any(role.needs_review for role in self.editor.exam.roles)

    def lead_to_review(self) -> None:
        """Once the findings are up to date, show the first frame that wants review."""
        self._leading = self.reviews_key_frames
        self._workspace.pending.when_empty(self._lead)

    def choose_frame(self, phase: KeyFrame, frame: int) -> None:
        """A phase that had that frame is proposed afresh."""
        phases = self.sheet.phases if self.sheet else []
        same = (it for it in phases if it.view.key == phase.view.key and it is not phase)
        choices = {it.choice: None for it in same if it.view.frame == frame}
        self._workspace.edit(
            "Choose the frame", partial(_with_choices, choices | {phase.choice: frame})
        )

    def propose_again(self) -> None:
        choices = dict.fromkeys(it.choice for it in (self.sheet.phases if self.sheet else []))
        self._workspace.edit("Propose the frames again", partial(_with_choices, choices))

    def _follow_scan(self) -> None:
        self._asked, self._leading = None, False
        if self._workspace.visit_id != self._visit_id:
            self.sheet = self.editor.target = None
            self.changed.emit()

    def _examine(self) -> None:
        workspace, visit, scan = self._workspace, self._workspace.visit, self._workspace.scan
        self._visit_id = workspace.visit_id
        if visit and scan and visit is not self._asked:
            self._asked = visit
            work = partial(Worksheet, visit, self.editor.exam, scan)
            workspace.jobs.latest("findings", work, self._take, scope="scan", keep_up=True)

    def _take(self, sheet: Worksheet) -> None:
        last, self.sheet, target = self.sheet, sheet, self.editor.target
        if target and not is_waiting(sheet.visit, sheet.exam, target):
            self.editor.target = None
        step = sheet.findings.step
        crossed = last and last.scan is sheet.scan and last.findings.step.action == "crossing"
        if crossed and step.action == "carry" and self.is_at(step):
            self._carrying.start()
        self._lead()
        self.changed.emit()

    def _lead(self) -> None:
        workspace, sheet = self._workspace, self.sheet
        if self._leading and sheet and sheet.visit is workspace.visit and not workspace.pending:
            self._leading, step = False, sheet.findings.step
            if step.action == "review" and step.view and step.view.scan is workspace.scan:
                self.show(step.view, step.frame)


def _with_choices(choices: dict[str, int | None], study: Study) -> Study:
    for name, frame in choices.items():
        study = study.with_choice(name, frame)
    return study
