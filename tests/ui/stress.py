"""A seeded random user, who never waits for the window.

    python -m tests.ui.stress [EVENTS] [SEED]

It fails on an exception, a hang, an overlay from another frame, or an edit that was lost.
"""

import faulthandler
import os
import random
import sys
import tempfile
from collections import Counter, deque
from pathlib import Path

import nibabel
import numpy as np
import tifffile
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QSlider,
    QTableView,
)

from camgui.io.store.study_file import same_work
from camgui.samples.catalogue import SAMPLES
from camgui.samples.polygons import polygon_scene
from camgui.samples.speckle import beating_cavity
from camgui.study.exams.catalogue import EXAMS
from camgui.ui import theme
from camgui.ui.shell.help import entries
from camgui.ui.window import Window
from tests.io.made import dark_disc, dicom
from tests.ui.user import LEFT, NO_KEYS, RIGHT, User, pause, wait_until
from tests.workspace.contour import scenes

BUTTONS = [LEFT] * 5 + [RIGHT, Qt.MouseButton.MiddleButton]
MODIFIERS = [NO_KEYS] * 4 + [Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier]
KEYS = "Ctrl+Z Ctrl+Z Ctrl+Y Left Right Right Space A D Escape Return Ctrl+1 Ctrl+1 Ctrl+2 Ctrl+3"
KEYS = [
    *KEYS.split(),
    *"CCVBPMNTKL[]012JOQ{}`R.",
    "Alt+1",
    "Shift+D",
    "Ctrl+Return",
    "Ctrl+Shift+L",
]
FOLLOW_UP_JOBS = ["open", "saved work", "visit", "other side", "other visit", "follow-up"]


def write_scans(folder):
    """Stills, a loop, awkward files, a visit of several images, an earlier one and a stranger."""
    rng = np.random.default_rng(0)
    frames = np.array([phantom.pixels[::2, ::2] for phantom in beating_cavity(frames=8)])
    tifffile.imwrite(folder / "loop.tif", frames, photometric="minisblack")
    for name, pixels in {
        "polygons.png": polygon_scene(1, snr=2).pixels,
        "deep.png": frames[0].astype(np.uint16) * 200,
        "colour.png": np.dstack(frames[:3]),
        "flat.png": np.zeros((30, 50), np.uint8),
        "dot.png": np.ones((1, 1), np.uint8),
        "strip.png": rng.integers(0, 255, (2, 300), np.uint8),
    }.items():
        Image.fromarray(pixels).save(folder / name)
    dicom(folder / "heart.dcm", np.array(scenes.beat()), PixelSpacing=[0.3, 0.4], FrameTime=70)
    dicom(folder / "ovary.dcm", scenes.ovary(), PixelSpacing=[0.2, 0.2])
    last_year = {"StudyInstanceUID": "1.2.9", "StudyDate": "20230301"}
    stranger = {"StudyInstanceUID": "1.2.8", "PatientName": "Roe^Ann", "PatientID": "P-1"}
    for seed, (name, tags) in enumerate({"cyst": {}, "old": last_year, "roe": stranger}.items()):
        dicom(folder / f"{name}.dcm", dark_disc(seed=seed), PixelSpacing=[0.2, 0.2], **tags)
    slices = np.array([scenes.ball().frame(index) for index in range(4, 17, 2)])
    nibabel.save(nibabel.Nifti1Image(slices.T, np.diag([0.25, 0.25, 2, 1])), folder / "ball.nii")
    (folder / "broken.png").write_bytes(b"\x89PNG")
    return [folder, *sorted(folder.iterdir()), *[folder / "loop.tif"] * 3]


class Stress:
    def __init__(self, new_user, folder, seed):
        self.new_user, self.paths, self.random = new_user, write_scans(folder), random.Random(seed)
        self.history = deque(maxlen=12)
        self.kept = {}  # the last work seen on each file
        self.edits = self.reopened = 0
        self.kinds = Counter()  # of edit, by their first word: it shows what a run reached
        self.weights = {
            self.click: 22,
            self.drag: 12,
            self.drag_across: 8,
            self.three_points: 2,
            self.exam: 2,
            self.hover: 10,
            self.key: 18,
            self.menu: 12,
            self.button: 6,
            self.slide: 6,
            self.table: 3,
            self.wheel: 3,
            self.open_file: 4,
            self.open_sample: 0.7,
            self.split: 3,
            self.other_side: 5,
            self.follow_up: 1,
            self.objects: 1,
            self.leave_drag_open: 1,
            self.resize: 0.3,
            self.restart: 0.4,
        }
        self._start()

    def run(self, events, errors=()):
        dismisser = QTimer(interval=10, timeout=self._dismiss_dialogs)
        dismisser.start()
        try:
            for _ in range(events):
                event = self.random.choices(list(self.weights), list(self.weights.values()))[0]
                if self.workspace.scan is None:
                    event = self.open_file
                self.history.append((event.__name__, self.window.modes.current.title, event()))
                pause(self.random.choice([0, 0, 0, 2, 15]))
                self._dismiss_dialogs()
                self._check_overlays()
                assert not errors, list(self.history)
            self.restart()
        finally:
            dismisser.stop()

    def click(self):
        self.user.click(point := self._point(), *self._grip(), settle=False)
        return point

    def drag(self):
        self.user.drag(path := self._path(), *self._grip(), settle=False)
        return path

    def drag_across(self):
        """Through the middle, where the structures are."""
        ends = np.array([self._point(), self._point()])
        ends += np.array(self.workspace.scan.shape[::-1]) / 2 - ends.mean(axis=0)
        self.user.drag(np.linspace(*ends, 4).tolist(), settle=False)
        return ends

    def three_points(self):
        for point in (scenes.APEX, *scenes.HINGES):
            self.user.click(point, settle=False)

    def exam(self):
        self.window.modes.all["Contour"].examining.choose_exam(key := self.random.choice([*EXAMS]))
        return key

    def leave_drag_open(self):
        """Something else happens while the button is down."""
        self.user.hold(path := self._path())
        done = self.random.choice([self.key, self.menu, self.open_file])()
        pause(5)
        self.user.release(path[-1])
        return done

    def hover(self):
        self.user.hover(self._point())

    def wheel(self):
        self.user.wheel(self._point(), self.random.uniform(-4, 4))

    def key(self):
        self.user.press(keys := self.random.choice(KEYS), settle=False)
        return keys

    def menu(self):
        menus = [menu for menu in self.window.menus.all if menu.menuAction().isVisible()]
        menu = self.random.choice([*menus, *[self.window.modes.current.menu] * 6])
        live = [e for e in entries(menu) if e.isEnabled() and e is not self.window.menus.quit]
        if not live:
            return None
        text = (entry := self.random.choice(live)).text()
        entry.trigger()
        return text

    def button(self):
        button = self._widget(QAbstractButton)
        if button is None or (hasattr(button, "menu") and button.menu()):
            return None
        text = button.text()
        QTest.mouseClick(button, LEFT)
        return text

    def slide(self):
        if slider := self._widget(QSlider):
            slider.setSliderDown(True)
            for _ in range(4):
                slider.setSliderPosition(self.random.randint(slider.minimum(), slider.maximum()))
                pause(1)
            slider.setSliderDown(False)

    def table(self):
        if table := self._widget(QTableView):
            part = self.random.choice([table, table, table.horizontalHeader()]).viewport()
            QTest.mouseClick(
                part, LEFT, pos=part.rect().bottomRight() * self.random.uniform(0, 0.6)
            )

    def open_file(self):
        self.window.opener.open(path := self.random.choice(self.paths))
        return path.name

    def split(self):
        self.window.split.show(path := self.random.choice(self.paths[1:]))
        return path.name

    def other_side(self):
        if other := self.window.split.other:
            corner = np.array(other.scan.shape[::-1])
            path = [corner * self.random.random() for _ in range(self.random.choice([1, 3]))]
            self.user.drag_on_other_side(path, settle=False)

    def follow_up(self):
        """Random events alone would hardly ever measure two visits and pair them."""
        folder, user, jobs = self.paths[0], self.user, self.workspace.jobs
        across = [(34, 30), (50, 30), (66, 30)]
        for step in (
            lambda: self.window.opener.open(folder / "cyst.dcm"),
            lambda: self.window.split.show(folder / "old.dcm"),
            lambda: self.window.modes.choose("Contour"),
            lambda: user.press("C", settle=False),
            lambda: self.window.modes.current.examining.choose_exam("lesion"),
            lambda: user.drag(across, settle=False),
            lambda: self.window.split.other and user.drag_on_other_side(across, settle=False),
            self.window.follow_up.button.click,
        ):
            step()
            # Not `settle`, which would wait for any experiment that an earlier event began.
            wait_until(lambda: not (self.workspace.pending or any(map(jobs.busy, FOLLOW_UP_JOBS))))

    def objects(self):
        """A piece becomes an outline, and then the example of others."""
        self.user.press("Ctrl+2", settle=False)
        self.user.click(self._point(), settle=False)
        for key in ("N", "Ctrl+1", "F"):
            self.user.press(key, settle=False)
            wait_until(lambda: not self.workspace.pending)
            pause(2)  # the panel enables its commands one turn of the loop later

    def open_sample(self):
        self.window.open_sample(sample := self.random.choice(SAMPLES))
        return sample.name

    def resize(self):
        self.window.resize(self.random.randint(700, 1400), self.random.randint(400, 900))

    def restart(self):
        self.window.menus.quit.trigger()
        wait_until(self.window.isHidden)
        self._start()

    def _start(self):
        self.user = self.new_user()
        self.window, self.workspace = self.user.window, self.user.workspace
        self.window.stage.formation.usual_seconds = 0.2
        self.workspace.edited.connect(self._note_edit)
        self.workspace.scan_changed.connect(
            lambda: self.workspace.pending.when_empty(self._check_work)
        )

    def _note_edit(self, *_):
        self.edits += 1
        self.kinds[self.workspace.history.undo_text.partition(" ")[0]] += 1
        if self._file():
            self.kept[self._file()] = self.workspace.study

    def _check_work(self):
        if self._file() in self.kept:
            self.reopened += 1
            found, left = self.workspace.study, self.kept[self._file()]
            assert same_work(found, left), f"an edit was lost: left {left}, found {found}"

    def _file(self):
        scan = self.workspace.scan
        return scan.path if scan else None

    def _check_overlays(self):
        workspace, stage = self.workspace, self.window.stage
        if (frame := workspace.current) is None:
            return
        other, split, rival = self.window.split.other, self.window.split, self.window.rival
        assert split.canvas.viewpoint.picture is (other.frame.picture if other else None)
        assert not (other and rival.name)
        for borders, its in ((split.borders, other and other.frame), (rival.borders, frame)):
            own = [jigsaw.labels for jigsaw in list(its.jigsaws.values())] if its else []
            assert any(borders.grid is labels for labels in (None, *own))
        modes = self.window.modes.all
        found, regions = modes["Corners"].corner_layer.detection, modes["Jigsaw"].regions.jigsaw
        assert found is None or found.request.frame is frame
        assert stage.viewpoint.picture is (found.frame.picture if found else frame.picture)
        assert workspace.jigsaw is None or workspace.jigsaw is frame.jigsaws[workspace.model]
        assert regions is None or np.array_equal(regions.pixels, workspace.jigsaw.pixels)
        step = stage.formation.shown
        assert step is None or step.shape == workspace.scan.shape
        jigsaws = filter(
            None, [workspace.jigsaw, regions, found and found.request.disturbed and found.jigsaw]
        )
        allowed = [None, step.grid] if step else [None, *(jigsaw.labels for jigsaw in jigsaws)]
        for shown in (stage.borders.grid, modes["Jigsaw"].display.means.labels):
            assert any(shown is labels for labels in allowed)
        assert modes["Jigsaw"].display.strength.jigsaw in (None, regions)

    def _dismiss_dialogs(self):
        for widget in QApplication.topLevelWidgets():
            if isinstance(widget, QDialog) and widget.isVisible():
                # A file dialog would write into the folder under test.
                agree = not isinstance(widget, QFileDialog) and self.random.random() < 0.4
                widget.accept() if agree else widget.close()
        if popup := QApplication.activePopupWidget():
            popup.close()
        if self.window.isVisible() and not self.window.isActiveWindow():
            self.window.activateWindow()

    def _widget(self, kind):
        live = [w for w in self.window.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.choice(live) if live else None

    def _grip(self):
        return self.random.choice(BUTTONS), self.random.choice(MODIFIERS)

    def _point(self):
        """Anywhere on or just off the image, and often on an outline."""
        outlines = self.workspace.study.outlines_on(self.workspace.frame)
        if outlines and self.random.random() < 0.3:
            return tuple(self.random.choice(self.random.choice(outlines)[1].contour.tolist()))
        height, width = self.workspace.scan.shape if self.workspace.scan else (1, 1)
        return tuple(self.random.uniform(-0.05, 1.05) * size - 0.5 for size in (width, height))

    def _path(self):
        return [self._point() for _ in range(self.random.randint(2, 5))]


def main(events=5000, seed=0):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    faulthandler.enable()
    application, errors, windows = QApplication([]), [], []
    application.setQuitOnLastWindowClosed(False)
    theme.apply(application)

    def note(*error):
        errors.append(error)
        sys.__excepthook__(*error)

    def new_user():
        if len(windows) > 1:
            windows.pop(0).deleteLater()
        windows.append(Window())
        return User(windows[-1])

    sys.excepthook = note
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as scans:
        os.environ["CAMGUI_DATA"] = data
        stress = Stress(new_user, Path(scans), seed)
        try:
            stress.run(events, errors)
        finally:
            windows[-1].workspace.jobs.close()
    print(f"{events} events, {stress.edits} edits, {stress.reopened} reopenings checked: no fault")
    print(", ".join(f"{kind} {count}" for kind, count in stress.kinds.most_common() if kind))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
