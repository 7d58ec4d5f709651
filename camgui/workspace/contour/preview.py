"""The outline that a gesture would give, worked out while the pointer moves."""

from functools import partial

from camgui.errors import CamguiError
from camgui.outline.edits import Edit
from camgui.outline.model import Outline
from camgui.study.exams.views import View
from camgui.workspace.contour.editor import Action, Editor, Sketch
from camgui.workspace.contour.tracer import Tracer
from camgui.workspace.events import Event

_JOB = "preview"


class Preview:
    """A `firm` preview, as during a drag, is drawn as if it were made. Others are dashed."""

    def __init__(self, editor: Editor) -> None:
        self.changed: Event[[]] = Event()
        self.view: View | None = None  # of the study as the gesture would leave it
        self.firm = False
        self._editor, self._jobs = editor, editor.workspace.jobs

    @property
    def outline(self) -> Outline | None:
        return self.view.outline if self.view and not self.view.is_caliper else None

    @property
    def replaces(self) -> int | None:
        """The annotation that it stands in for."""
        return self.view.annotation.id if self.view and self.firm else None

    @property
    def sketch(self) -> Sketch:
        return Sketch((), self.outline.curves, self.replaces) if self.outline else Sketch()

    def of_edit(self, edit: Edit, *, extend: bool = False, firm: bool = False) -> None:
        """Show what `Editor.apply` would make."""
        self.show(partial(Tracer.apply, edit=edit, extend=extend), self._editor.needs(edit), firm)

    def show(self, action: Action, needs: str | None, firm: bool = False) -> None:
        work = partial(_tried, action, self._editor.tracer(), firm)
        self._jobs.latest(_JOB, work, partial(self._take, firm), needs=needs, keep_up=True)

    def clear(self) -> None:
        self._jobs.cancel(_JOB)
        if self.view:
            self._take(False, None)

    def _take(self, firm: bool, view: View | None) -> None:
        self.view, self.firm = view, firm
        self.changed.emit()


def _tried(action: Action, tracer: Tracer, measure: bool) -> View | None:
    try:
        study, id = action(tracer)
    except CamguiError:
        return None  # the gesture itself will say why
    annotation = study.annotation(id)
    if study is tracer.study or annotation is None or tracer.frame not in annotation.frames:
        return None
    view = View(study, tracer.scan, annotation, tracer.frame)
    if measure:
        _ = view.distance  # here, so that painting its caption need not
    return view
