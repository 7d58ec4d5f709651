"""The open frame a second time, as another model cuts it or as another method outlines it."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from camgui.engine.jigsaw import MODELS, Jigsaw
from camgui.errors import CamguiError
from camgui.outline.image import Image
from camgui.study.model import Study
from camgui.text import counted
from camgui.ui.canvas.pieces import BordersOverlay
from camgui.ui.contour.drawing import draw_study
from camgui.ui.contour.marks import Marks, Pen
from camgui.ui.shell.layers import Layers
from camgui.ui.shell.stage import Stage
from camgui.workspace.workspace import Workspace

METHODS = {"guided": "Guided", "roundness": "Roundness"}
_JOB = "rival"


class Rival(QObject):
    """Its canvas zooms and pans with the main one. Nothing that it shows is saved."""

    def __init__(self, workspace: Workspace, stage: Stage, layers: Layers) -> None:
        super().__init__(stage)
        self._workspace, self._stage, self._layers = workspace, stage, layers
        self.name = ""  # of a model or a method, or "" while it is closed
        self.study: Study | None = None  # the frame's outlines, made again by the method
        self.canvas = stage.add_canvas()
        self.canvas.hide()
        self.borders = self.canvas.add_layer(-1).add(BordersOverlay())
        self._marks = self.canvas.add_layer().add(Marks(self._draw))
        stage.jigsaw_shown.connect(self._refresh)
        workspace.study_changed.connect(lambda: self._refresh() if self.name in METHODS else None)
        stage.split_closed.connect(self.close)

    def show(self, name: str) -> None:
        self._stage.split_closed.emit()
        self.name = name
        self.canvas.show()
        (self._layers.pieces if name in MODELS else self._layers.outlines).action.setChecked(True)
        self._refresh()

    def close(self) -> None:
        if self.name:
            self.name = ""
            self._clear()
            self.canvas.hide()
            self._stage.set_captions()

    def _clear(self) -> None:
        self._workspace.jobs.cancel(_JOB)
        self.study = None
        self.borders.set_labels(None)
        self._marks.update()

    def _refresh(self) -> None:
        workspace, frame, name = self._workspace, self._workspace.current, self.name
        # Corners mode may turn the picture, and this side's drawing would not turn with it.
        if (
            not (name and frame and workspace.scan)
            or self.canvas.viewpoint.picture is not frame.picture
        ):
            self.close()
            return
        self._clear()
        if name in MODELS:
            self._caption_models(None)
            workspace.jobs.latest(_JOB, lambda: frame.jigsaw(name), self._take, needs="models")
        else:
            self._caption_methods(workspace.study, None)
            scan = workspace.scan
            image = Image(frame.shown, workspace.jigsaw_getter(), scan.panes, scan.pixel_aspect)
            work = _retracing(workspace.study, image, frame.index, name)
            workspace.jobs.latest(_JOB, work, self._take_study, needs="outline")

    def _take(self, jigsaw: Jigsaw) -> None:
        self.borders.set_labels(jigsaw.labels)
        self._caption_models(jigsaw)

    def _take_study(self, study: Study) -> None:
        self.study = study
        self._marks.update()
        self._caption_methods(self._workspace.study, study)

    def _caption_models(self, jigsaw: Jigsaw | None) -> None:
        own = _described(self._workspace.model, self._stage.jigsaw)
        self._stage.set_captions(own, _described(self.name, jigsaw))

    def _caption_methods(self, own: Study, again: Study | None) -> None:
        frame = self._workspace.frame
        used = {METHODS.get(it.method, "Your outlines") for _, it in own.outlines_on(frame)}
        overlaps = [
            outline.patch.dice(first.patch)
            for item, outline in (again.outlines_on(frame) if again else ())
            if (first := own.outline(item.id, frame))
        ]
        overlap = f"  ·  Dice {sum(overlaps) / len(overlaps):.2f}" if overlaps else ""
        self._stage.set_captions(
            used.pop() if len(used) == 1 else "Your outlines",
            f"{METHODS[self.name]}, from the same gestures{overlap}",
        )

    def _draw(self, pen: Pen) -> None:
        scan, frame = self._workspace.scan, self._workspace.current
        if self.study and scan and frame:
            draw_study(pen, self.study, scan, frame.index, pixels=frame.pixels)


def _described(model: str, jigsaw: Jigsaw | None) -> str:
    if jigsaw is None:
        return f"{MODELS[model]}  ·  segmenting…"
    return f"{MODELS[model]}  ·  t_c −{-jigsaw.t_c:g}  ·  {counted(jigsaw.count, 'piece')}"


def _retracing(study: Study, image: Image, frame: int, method: str) -> Callable[[], Study]:
    """For another thread. Drawn outlines, and those that the method cannot make, are left out."""

    def work() -> Study:
        from camgui.outline.editing.apply import retrace

        again = study
        for item, outline in study.outlines_on(frame):
            try:
                made = retrace(image, outline, method) if outline.traceable else None
            except CamguiError:
                made = None
            again = again.with_outlines(item.id, {frame: made}) if made else again.without(item.id)
        return again

    return work
