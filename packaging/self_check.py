"""Use an installed or built camgui as a user would: every sample, file, mode and export.

It runs inside that installation, in an empty folder. `check_installs.py` starts it.
"""

import sys
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QApplication

import camgui
from camgui.outline.guided.learning.teaching import teaching_steps
from camgui.samples.catalogue import SAMPLES
from camgui.ui import app, theme
from camgui.ui.report.document import Report, pdf_of
from camgui.ui.report.images import key_images


def main(paths):
    application, faults = QApplication([]), []
    window = app.start(application)
    workspace = window.workspace
    workspace.failed.connect(faults.append)
    sys.excepthook = lambda *error: (faults.append(error[1]), sys.__excepthook__(*error))

    def settle():
        loop = QEventLoop()
        while True:
            QTimer.singleShot(10, loop.quit)
            loop.exec()
            assert not faults, faults
            if not workspace.jobs.busy():
                return

    assert not theme.icon("camgui").pixmap(32).isNull()
    for path in paths:
        window.opener.open(Path(path))
        settle()
        assert workspace.scan.path == Path(path) and workspace.jigsaw, path
        assert all(workspace.scan.frame(index).any() for index in range(len(workspace.scan)))
    samples = {sample.name: sample for sample in SAMPLES}
    for name in [*samples, "Simulated scan"]:
        window.open_sample(samples[name])
        settle()
        assert workspace.scan.name == name and workspace.jigsaw
    for mode in window.modes.all.values():
        window.modes.choose(mode.title)
        for number, export in enumerate(mode.exports):
            suffix = export.kinds[0].split("*")[1].strip(")")
            export.prepare()(Path(f"{mode.title}-{number}{suffix}"), False)
    window.modes.choose("Contour")
    window.modes.current.click((385, 215), Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    settle()
    mask, visit = workspace.outline.mask, workspace.visit
    assert mask.sum() > 5000 and camgui.similar(workspace.jigsaw, workspace.outline)
    corners = camgui.find_corners(workspace.jigsaw)
    assert len(camgui.match(corners, corners))
    assert pdf_of(Report(visit, False, key_images(visit.examine(), False))).startswith(b"%PDF")
    assert QPrinter().pageLayout().isValid()
    assert len(list(islice(teaching_steps([(workspace.scan.frame(0), mask)] * 10), 30))) == 30
    window.close()
    print(f"{len(SAMPLES)} samples and {len(paths)} files open")


if __name__ == "__main__":
    main(sys.argv[1:])
