from pathlib import Path

import pytest

from camgui.io.scan import Scan
from camgui.workspace.autosave import Autosave
from camgui.workspace.contour.carrying import Carrying
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.examining import Examining
from camgui.workspace.contour.outlining import Outlining
from camgui.workspace.contour.preview import Preview
from camgui.workspace.contour.shaping import Shaping
from camgui.workspace.opener import Opener
from camgui.workspace.visit import OpenVisit
from tests.workspace.contour.scenes import two_discs


class Clinic:
    """Contour mode's controllers, with no window."""

    def __init__(self, workspace):
        self.workspace, self.opener, self.editor = workspace, Opener(workspace), Editor(workspace)
        self.preview = Preview(self.editor)
        self.outlining = Outlining(self.editor, self.preview)
        self.shaping = Shaping(self.editor, self.preview)
        self.carrying = Carrying(workspace)
        self.visit = OpenVisit(workspace, self.opener, Autosave(workspace))
        self.examining = Examining(self.editor, self.carrying, self.visit)
        self.said = []
        workspace.said.connect(self.said.append)

    @property
    def outline(self):
        self.finish()
        return self.workspace.outline

    @property
    def study(self):
        self.finish()
        return self.workspace.study

    @property
    def names(self):
        return [structure.name for structure in self.study.structures]

    @property
    def findings(self):
        self.finish()
        return self.examining.sheet.findings

    def finish(self):
        self.workspace.jobs.finish()

    def open(self, what, exam=None):
        if isinstance(what, Path):
            self.opener.open(what)
        else:
            scan = what if isinstance(what, Scan) else Scan.from_arrays([what])
            self.opener.open_scan(lambda: scan)
        self.finish()
        if exam:
            self.examining.choose_exam(exam)
            self.finish()

    def click(self, *points, **how):
        for point in points:
            self.outlining.click(point, **how)
        self.finish()

    def drag(self, ends, **how):
        self.outlining.drag(*ends, **how)
        self.outlining.end_drag(*ends, **how)
        self.finish()

    def go(self, frame):
        self.workspace.set_frame(frame)
        self.finish()


@pytest.fixture
def clinic(workspace):
    clinic = Clinic(workspace)
    clinic.open(two_discs())
    return clinic
