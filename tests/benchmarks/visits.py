"""How the time to examine a visit, and to write its DICOM report, grows with its size.

Run `python -m tests.benchmarks.visits`.
"""

import tempfile
import time
from pathlib import Path

import camgui
from camgui.outline.shapes.geometry import Ellipse
from tests.io.made import SHAPE, dicom, noise, region


def oval(size):
    return camgui.Outline(Ellipse(50, 30, size, size / 2, 10).curve(300), SHAPE)


def visit_of(scans):
    """A lesion in two views for every two scans. Its outlines have never been measured."""
    pairs = []
    for index, scan in enumerate(scans):
        study = camgui.Study(exam="lesion")
        study = study.with_outlines(1, {0: oval(30 + index % 20)}, f"Lesion {index // 2 + 1}")
        pairs.append((study.with_role(1, ("transverse", "sagittal")[index % 2]), scan))
    return camgui.Visit(pairs, gathered=True)


def seconds(work, given):
    """The least of three, each on a fresh input."""
    times = []
    for _ in range(3):
        fresh, start = given(), time.process_time()
        work(fresh)
        times.append(time.process_time() - start)
    return min(times)


def main(folder):
    def report(visit):
        camgui.write_visit_report(folder / "report.dcm", visit, overwrite=True)

    scale = [region(0, 0, 99, 59, cm=0.05)]
    scans = [camgui.read_scan(dicom(folder / f"{n}", noise(seed=n), scale)) for n in range(100)]
    for name, work in {"Examine": camgui.Visit.examine, "DICOM report": report}.items():
        few, many = (seconds(work, lambda n=n: visit_of(scans[:n])) for n in (10, 100))
        print(f"{name}: 10 images {few:.3f} s, 100 images {many:.3f} s, {many / few:.1f} times")
    loop = camgui.read_scan(dicom(folder / "loop", noise((200, *SHAPE)), scale, FrameTime=40))
    study = camgui.Study().with_outlines(1, {frame: oval(40) for frame in range(200)})
    print(f"Report of 200 frames: {seconds(report, lambda: camgui.Visit([(study, loop)])):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
