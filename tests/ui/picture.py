"""Make the README's picture from the built-in samples: python -m tests.ui.picture"""

import os
import tempfile
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtWidgets import QApplication

import camgui
from camgui.samples.speckle import sample_scan
from camgui.study.calibration import Calibration
from camgui.ui import theme
from camgui.ui.window import Window
from tests.ui.user import User, pause

TARGET = Path(__file__).parents[2] / "docs" / "images" / "window.png"
GAP = 8


def screenshot(user):
    user.workspace.say("")
    pause(100)
    return ImageQt.fromqpixmap(user.window.grab()).convert("RGB")


def contour(user):
    """One lesion outlined, and a drag across another still under way."""
    user.open("Simulated scan")
    user.workspace.edit(
        "Scale", lambda study: study.calibrated(Calibration((0.15, 0.15), "typed in by the user"))
    )
    user.choose("Lesion")
    first, second = (
        camgui.measure(camgui.outline_of(m)).diameters[0] for m in sample_scan().masks[:2]
    )
    user.drag(first)
    user.hold(second)
    user.settle()
    picture = screenshot(user)
    user.release(second[1])
    return picture


def jigsaw(user):
    user.open("Photograph", "Jigsaw")
    return screenshot(user)


def corners(user):
    user.open("Photograph")
    return screenshot(user)


def main():
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(CAMGUI_DATA=data, QT_QPA_PLATFORM="offscreen")
        theme.apply(QApplication([]))
        user = User(Window())
        large, *small = (mode(user) for mode in (contour, jigsaw, corners))
        user.window.close()
    size = (large.width - GAP) // 2, (large.height - GAP) // 2
    picture = Image.new("RGB", (large.width + GAP + size[0], large.height), theme.RULE)
    picture.paste(large)
    for place, image in enumerate(small):
        corner = large.width + GAP, place * (size[1] + GAP)
        picture.paste(image.resize(size, Image.Resampling.LANCZOS), corner)
    picture.save(TARGET, optimize=True)


if __name__ == "__main__":
    main()
