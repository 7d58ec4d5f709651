"""Make the manual's pictures from the built-in samples: python -m tests.ui.picture"""

import os
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtWidgets import QApplication

import camgui
from camgui.samples.speckle import sample_scan
from camgui.study.patient import Patient
from camgui.ui import theme
from camgui.ui.report.document import Report, pdf_of
from camgui.ui.report.images import key_images
from camgui.ui.window import Window
from tests.ui.user import User, pause, wait_until

FOLDER = Path(__file__).parents[2] / "docs" / "images"
SCALE = camgui.Calibration((0.15, 0.15), "typed in by the user")


def method(user):
    user.open("The paper's method")
    wait_until(lambda: user.workspace.outline)
    pause(21_000)  # until most of the pieces have joined


def contour(user):
    user.open("Simulated scan")
    user.workspace.edit("Scale", lambda study: study.calibrated(SCALE))
    user.choose("Lesion")
    for line in camgui.measure(camgui.outline_of(sample_scan().masks[0])).diameters:
        user.drag(line)
    user.push("Transverse")


def jigsaw(user):
    user.open("Photograph", "Jigsaw")


def corners(user):
    user.open("Polygons")
    user.window.modes.current.picture.snr.set_value(1)
    user.press("C")


def screenshot(user, name):
    user.settle()
    user.workspace.say("")
    pause(300)
    picture = ImageQt.fromqpixmap(user.window.grab()).convert("RGB")
    picture.save(FOLDER / f"{name}.png", optimize=True)


def report(folder):
    pairs, scene = [], sample_scan()
    for step, role in ((1, "transverse"), (-1, "sagittal")):
        pixels, mask = scene.pixels[:, ::step], scene.masks[0][:, ::step]
        ends = camgui.measure(camgui.outline_of(mask)).diameters
        outline = camgui.trace(pixels, across=ends[0], crossing=ends[1]).accepted()
        study = camgui.Study(calibration=SCALE, exam="lesion")
        study = study.with_outlines(1, {0: outline}, "Lesion 1").with_role(1, role)
        study = study.with_site(1, "right", "breast, 10 o'clock")
        pairs.append((study, camgui.Scan.from_arrays([pixels])))
    visit = camgui.Visit(pairs).with_details(patient=Patient("Simulated scan"))
    pdf = folder / "report.pdf"
    pdf.write_bytes(pdf_of(Report(visit, False, key_images(visit.examine(), False))))
    subprocess.run(
        ["pdftoppm", "-png", "-r", "80", "-singlefile", pdf, folder / "page"], check=True
    )
    Image.open(folder / "page.png").save(FOLDER / "report.png", optimize=True)


def main():
    with tempfile.TemporaryDirectory() as data:
        os.environ["CAMGUI_DATA"] = data
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        theme.apply(QApplication([]))
        user = User(Window())
        for scene in (method, contour, jigsaw, corners):
            scene(user)
            screenshot(user, scene.__name__)
        user.window.close()
        report(Path(data))


if __name__ == "__main__":
    main()
