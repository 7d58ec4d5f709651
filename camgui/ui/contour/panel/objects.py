"""The commands for many objects: Find the others and its proposals, and splitting and merging."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from camgui.outline.edits import Point
from camgui.text import counted
from camgui.ui import widgets
from camgui.ui.contour import style
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.objects import Objects

PickTwoPoints = Callable[[Callable[[Point, Point], None], str], None]


class ObjectsPanel(QWidget):
    def __init__(self, editor: Editor, objects: Objects, menu: QMenu, pick: PickTwoPoints) -> None:
        super().__init__()
        self._editor, self._objects = editor, objects
        self.prompt = ""
        act = partial(widgets.action, menu)
        tip = "Propose an outline for every other object that is like the selected one"
        self.search = act("Find the others", tip, objects.find_others, "F")
        self.accept = act("Accept proposals", "Sign off those that are left", objects.accept)
        tip = "Remove every proposal from this frame"
        self.discard = act("Discard proposals", tip, lambda: objects.remove(objects.proposals))
        self.discard.setIconText("Discard")
        menu.addSeparator()
        tip = "Make an outline of each separate part, or of each part between its necks"
        self.split = act("Split into parts", tip, objects.split)
        cut = partial(pick, lambda *line: objects.split(line), "Drag across an outline to cut it.")
        self.cut = act("Split along a line", "Cut an outline in two", cut)
        join = partial(pick, objects.merge, "Drag from inside one outline to inside the other.")
        self.merge = act("Merge two outlines", "Make one outline of two", join)
        self._buttons = [style.button(entry) for entry in (self.search, self.accept, self.discard)]
        style.line(self, self._buttons[0], None, *self._buttons[1:], spacing=0)

    def refresh(self) -> None:
        workspace, exam = self._editor.workspace, self._editor.exam
        proposals = len(self._objects.proposals)
        outlines = len(workspace.study.outlines_on(workspace.frame))
        counts = exam.grouping in ("none", "by role")  # other exams name each finding
        self.setVisible(counts or proposals > 0)
        self.search.setEnabled(counts and workspace.outline is not None)
        self.accept.setIconText(f"Accept {proposals}")
        for entry, button in zip((self.accept, self.discard), self._buttons[1:], strict=True):
            entry.setEnabled(proposals > 0)
            button.setVisible(proposals > 0)
        self.split.setEnabled(workspace.outline is not None)
        self.cut.setEnabled(outlines > 0)
        self.merge.setEnabled(outlines > 1)
        found = counted(proposals, "proposal")
        self.prompt = f"{found}. Click any that is wrong, then accept the rest." * (proposals > 0)
