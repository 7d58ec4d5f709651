"""What Contour mode draws over the frame on screen."""

from camgui.study.measure import Measurements
from camgui.ui import theme
from camgui.ui.contour import drawing
from camgui.ui.contour.drawing import Drawn
from camgui.ui.contour.marks import Pen
from camgui.workspace.contour.editor import Editor, Sketch
from camgui.workspace.contour.examining import Reading
from camgui.workspace.contour.preview import Preview


def draw_work(
    pen: Pen,
    editor: Editor,
    reading: Reading | None,
    preview: Preview,
    hidden: int | None,
    still: bool,
) -> None:
    """The study, and what is about to join it. `hidden` is a caliper that a tool stands in for."""
    workspace, scan, study = editor.workspace, editor.workspace.scan, editor.workspace.study
    assert scan is not None and workspace.current is not None
    drawing.draw_scale_bars(pen, scan, study.calibration, workspace.current.pixels)
    replaced = {preview.replaces}
    for edit in workspace.pending:
        if isinstance(sketch := edit.mark, Sketch) and edit.frame == workspace.frame:
            replaced |= {edit.id} if sketch.curves else set()
            for curve in sketch.curves:
                pen.curve(curve, editor.colour(), 2)
            for point in sketch.points:
                pen.dot(point, editor.colour())
    drawn = _outlines(editor, reading, replaced, still)
    if (outline := preview.outline) and preview.measured:
        if preview.dragged:
            lines = editor.exam.dimensions(outline, preview.measured) if outline.ellipse else ()
            text, colour = editor.exam.label(preview.measured), editor.colour(preview.new)
            drawn.insert(0, Drawn(outline.accepted(), colour, text, lines, bold=True))
        else:
            for curve in outline.curves:
                pen.curve(curve, theme.TEXT, 1.3, dashed=True)
    drawing.draw_outlines(pen, drawn)
    calipers = (it for it in study.calipers_on(workspace.frame) if it.id != hidden)
    drawing.draw_calipers(pen, calipers, scan.scale, study.calibration)


def draw_guides(pen: Pen, result: Measurements, colour: str) -> None:
    """Where the diameters and the ellipse were measured."""
    for ends in result.diameters:
        pen.curve(ends, colour, 1, closed=False, dashed=True)
    pen.curve(result.ellipse.curve() / result.factors, theme.TEXT, 1, dashed=True)


def _outlines(
    editor: Editor, reading: Reading | None, replaced: set[int | None], still: bool
) -> list[Drawn]:
    """The selected one first. Only it shows its dimensions, and only while the loop is `still`."""
    workspace, exam, drawn = editor.workspace, editor.exam, []
    known = reading.measured if reading else {}
    for structure, outline in workspace.study.outlines_on(workspace.frame):
        if structure.id not in replaced:
            # The last measures stand for a moment, so that labels do not flicker in a loop.
            of, measured = known.get(structure.id, (None, None))
            selected = structure.id == workspace.structure_id
            lines = (
                exam.dimensions(outline, measured)
                if measured and selected and still and of is outline
                else ()
            )
            text = drawing.caption(structure, exam, measured)
            drawn.append(Drawn(outline, structure.colour, text, lines, selected))
    return sorted(drawn, key=lambda it: not it.bold)
