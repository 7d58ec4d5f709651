"""Opening a visit and making its report, at two sizes: `python -m tests.benchmarks.reports`.

It also times the first outline on a long clip, with and without the hashing of all its pixels.
"""

import os
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtWidgets import QApplication

from camgui import read_scan
from camgui.io.store import identity
from camgui.io.store.saved_work import change_saved
from camgui.samples.speckle import sample_scan
from camgui.study.model import Study
from camgui.ui.report.preview import ReportPreview
from camgui.ui.window import Window
from tests.benchmarks.timing import HEADING, row
from tests.io.made import box, dicom, region
from tests.ui.steps import name_file, push, shown
from tests.ui.user import User, wait_until

ROUNDS = 3


def make_visit(folder, images, pixels):
    """Lesions in two views each, already outlined."""
    folder.mkdir()
    regions = [region(0, 0, pixels.shape[1] - 1, pixels.shape[0] - 1)]
    uid = f"1.2.{time.time_ns()}"
    for number in range(images):
        path = dicom(
            folder / f"{number}.dcm", np.roll(pixels, number), regions, StudyInstanceUID=uid
        )
        outline = box(100, 100, 200 + number % 2 * 30, 160, pixels.shape)
        study = Study(exam="lesion").with_outlines(1, {0: outline}, f"Lesion {number // 2 + 1}")
        study = study.with_role(1, ("transverse", "sagittal")[number % 2])
        change_saved(read_scan(path), "Outline", lambda _, study=study: study)


def report_seconds(user, folder, images):
    """From opening the folder until the visit is whole, and from then until its PDF is written."""
    start = time.perf_counter()
    user.open(folder, "Contour")
    assert len(user.workspace.visit.pairs) == images
    opened = time.perf_counter()
    user.press("Ctrl+P")
    push(user, shown(user, ReportPreview), "Save PDF…")
    name_file(user, folder / "report.pdf")
    assert (folder / "report.pdf").exists()
    return opened - start, time.perf_counter() - opened


def first_outline_seconds(user, path, pixels):
    """From opening a new clip of 1,000 frames until a drag has its outline."""
    frames = np.repeat(pixels[None], 1000, axis=0)
    frames[0, 0, :8] = np.random.default_rng().integers(0, 255, 8)  # so that it has no saved work
    dicom(path, frames)
    start = time.perf_counter()
    user.window.opener.open(path)
    wait_until(lambda: user.workspace.scan.path == path)
    y, x = np.divide(pixels.shape, 2)
    user.drag([(x - 50, y), (x, y), (x + 50, y)], settle=False)
    wait_until(lambda: user.workspace.study.structures)
    taken = time.perf_counter() - start
    user.settle()
    path.unlink()
    return taken


def main(folder):
    os.environ["CAMGUI_DATA"] = str(folder / "data")
    application = QApplication([])
    user, pixels = User(Window()), sample_scan().pixels
    times = {10: [], 100: []}
    for turn, images in enumerate([10, *[10, 100] * ROUNDS]):
        make_visit(folder / str(turn), images, pixels)
        times[images].append(report_seconds(user, folder / str(turn), images))
    few, many = (np.median(times[images][-ROUNDS:], axis=0) for images in times)
    print(HEADING)
    for name, take in {"Open": lambda it: it[0], "Report": lambda it: it[1], "Both": sum}.items():
        ratio = take(many) / take(few)
        row(f"{name}: 10 images; 100", f"{take(few):.2f} s; {take(many):.2f} s ({ratio:.1f} x)")
    hashed, unhashed = [], []
    for turn in range(ROUNDS + 1):
        outline = partial(first_outline_seconds, user, pixels=pixels)
        hashed.append(outline(folder / f"hashed {turn}.dcm"))
        with mock.patch.object(identity, "complete_index", lambda _: iter(())):
            unhashed.append(outline(folder / f"unhashed {turn}.dcm"))
    medians = (f"{statistics.median(each[1:]):.2f} s" for each in (hashed, unhashed))
    row("First outline on 1,000 frames; with the hashing off", "; ".join(medians))
    user.window.close()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
