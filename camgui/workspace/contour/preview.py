"""The outline that a gesture would give, worked out while the pointer moves."""

from collections.abc import Callable

from camgui.errors import CamguiError
from camgui.outline.edits import Edit
from camgui.outline.model import Outline
from camgui.study.measure import Measurements, measure_shape
from camgui.workspace.contour.editor import Editor, Sketch
from camgui.workspace.events import Event

_JOB = "preview"


class Preview:
    """`replaces` is the structure whose outline it stands in for, as during a drag."""

    def __init__(self, editor: Editor) -> None:
        self.changed: Event[[]] = Event()
        self.outline: Outline | None = None
        self.measured: Measurements | None = None
        self.replaces: int | None = None
        self.dragged = False  # whether a drag is under way, and not a hover
        self.new = False  # whether it would be a new structure
        self._editor, self._workspace = editor, editor.workspace

    @property
    def sketch(self) -> Sketch:
        return Sketch(curves=self.outline.curves if self.outline else ())

    def of_edit(self, edit: Edit, *, new: bool = False, dragged: bool = False) -> None:
        """Show what `Editor.apply` would make."""
        tracer, old = self._editor.tracer(new), None if new else self._workspace.outline
        self.show(lambda: tracer.applied(old, edit), tracer.needs(edit), new, dragged)

    def show(
        self, make: Callable[[], Outline | None], needs: str | None, new: bool, dragged: bool
    ) -> None:
        workspace, scan = self._workspace, self._workspace.scan
        assert scan is not None
        calibration = workspace.study.calibration
        replaces = workspace.structure_id if dragged and not new else None

        def work() -> tuple[Outline | None, Measurements | None]:
            try:
                outline = make()
            except CamguiError:
                return None, None  # the gesture itself will say why
            return outline, measure_shape(outline, scan.scale, calibration) if outline else None

        def done(found: tuple[Outline | None, Measurements | None]) -> None:
            self.outline, self.measured = found
            self.new, self.dragged = new, dragged
            self.replaces = replaces if self.outline else None
            self.changed.emit()

        workspace.jobs.latest(_JOB, work, done, needs=needs, keep_up=True)

    def clear(self) -> None:
        self._workspace.jobs.cancel(_JOB)
        if self.outline:
            self.outline = self.measured = self.replaces = None
            self.changed.emit()
