"""What a click costs among 5 and among 500 outlines, and the window's share of a step of a drag.

python -m tests.benchmarks.gestures

The times are of the processor, over all threads, and include drawing and saving.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from camgui.outline.model import Outline
from camgui.outline.shapes.geometry import Ellipse
from camgui.study.model import LabelClass, Study
from camgui.ui import theme
from camgui.ui.window import Window
from tests.benchmarks.timing import HEADING, row
from tests.ui.user import LEFT, NO_BUTTON, User

SHAPE, RADIUS = (720, 1020), 11
CENTRES = [(30 + 32 * column, 30 + 32 * line) for line in range(21) for column in range(31)]
CLICKS = 15


def write_cells(path, seed):
    rows, columns = np.indices(SHAPE)
    inside = np.hypot((rows - 14) % 32 - 16, (columns - 14) % 32 - 16) < RADIUS
    pixels = np.random.default_rng(seed).normal(np.where(inside, 60, 150), 8)
    Image.fromarray(pixels.astype(np.uint8)).save(path)
    return path


def cost(call):
    start = time.process_time()
    call()
    return 1000 * (time.process_time() - start)


def with_cells(count, exam):
    study = Study(exam=exam)
    for id, centre in enumerate(CENTRES[:count], 1):
        outline = Outline(Ellipse(*centre, 2 * RADIUS, 2 * RADIUS, 0).curve(70), SHAPE)
        study = study.with_outlines(id, {0: outline}, f"R{id}")
        study = study.with_role(id, "right") if exam else study.classed(id, LabelClass(1, "cell"))
    return study


def click_ms(user, path, count, exam):
    """Each click adds an outline. Undoing it, which is not timed, keeps the count."""
    user.open(path, "Contour")
    user.workspace.edit("Cells", lambda _: with_cells(count, exam))
    user.workspace.select(1)
    user.settle()
    times = []
    for centre in CENTRES[-CLICKS:]:
        times.append(cost(lambda centre=centre: user.click(centre)))
        assert len(user.workspace.study.structures) == count + 1
        user.press("Ctrl+Z")
        user.workspace.select(1)
        user.settle()
    return float(np.median(times))


def drag_ms(user):
    """The cost of a step, and the part of that which is on the window's own thread."""
    (x, y), whole, own = CENTRES[-100], [], []
    user.hold([(x - RADIUS, y), (x, y)])
    for step in range(40):
        start, start_own = time.process_time(), time.thread_time()
        user.mouse(QEvent.Type.MouseMove, (x + 5 + step / 4, y), NO_BUTTON, LEFT)
        user.workspace.jobs.finish()
        QApplication.processEvents()
        whole.append(time.process_time() - start)
        own.append(time.thread_time() - start_own)
    user.press("Escape")
    user.release((x, y))
    return 1000 * float(np.median(whole)), 1000 * float(np.median(own))


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CAMGUI_DATA"] = folder
        theme.apply(application := QApplication([]))
        user = User(Window())
        user.window.resize(1366, 708)
        print(HEADING)
        for seed, (exam, title) in enumerate((("", "objects of a class"), ("follicles",) * 2)):
            costs, drags = [], []
            for count in (5, 500):
                path = write_cells(Path(folder, f"{seed}-{count}.png"), seed + count)
                costs.append(click_ms(user, path, count, exam))
                drags.append("{:.1f} ms, of which the window {:.1f}".format(*drag_ms(user)))
            few, many = costs
            row(
                f"A click among 500 {title}, over 5",
                f"{many / few:.2f} x ({many:.0f}, {few:.0f} ms)",
            )
            row(f"A step of a drag among 5 and 500 {title}", "; ".join(drags))
        user.window.close()
        application.quit()


if __name__ == "__main__":
    main()
