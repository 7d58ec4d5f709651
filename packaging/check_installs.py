"""Install the wheel, the sdist and the git URL into clean environments, and run the main job.

    python3 packaging/check_installs.py [wheel] [sdist] [git]

The git URL installs the last commit. Each install takes a minute or two.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from bootstrap import CONSTRAINTS, ROOT, TOOLS

# Run by the installed Python, in an empty folder: the samples, the icons and the weights at work.
WINDOW_JOB = """
import sys
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
import camgui
from camgui.samples.catalogue import SAMPLES, speckle_sample
from camgui.ui import app, theme

assert camgui.__file__.startswith(sys.prefix), camgui.__file__
assert all(sample.make().frame(0).any() for sample in SAMPLES)
Image.fromarray(speckle_sample().frame(0)).save("scan.png")
application = QApplication([])
window = app.start(application)
assert not theme.icon("camgui").pixmap(32).isNull()
click = (385, 215), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
window.opener.open_scan(speckle_sample, lambda: window.modes["Contour"].click(*click))
window.workspace.edited.connect(window.close, Qt.ConnectionType.QueuedConnection)
application.exec()
assert window.workspace.study.outlines_on(0)[0][1].mask.sum() > 5000
"""
COMMANDS = (
    "segment scan.png --labels labels.tif",
    "trace scan.png --click 385,215 --mask mask.png",
    "corners scan.png --csv corners.csv",
)


def environment(folder):
    venv.create(folder, with_pip=True)
    return folder / TOOLS.name


def check(source, scratch):
    tools = environment(scratch / "environment")
    install = [tools / "python", "-m", "pip", "install", "--quiet", "--constraint", CONSTRAINTS]
    subprocess.run([*install, source], check=True)
    fresh = {"CAMGUI_DATA": str(scratch / "data"), "CAMGUI_CACHE": str(scratch / "cache")}
    variables = os.environ | fresh | {"QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": ""}
    jobs = [[tools / "python", "-c", WINDOW_JOB]]
    jobs += [[tools / "camgui", *command.split()] for command in COMMANDS]
    for job in jobs:
        subprocess.run(job, cwd=scratch, env=variables, check=True, timeout=600)
    for command in COMMANDS:
        assert (scratch / command.split()[-1]).stat().st_size


def main(kinds):
    with tempfile.TemporaryDirectory() as built:
        python = environment(Path(built, "environment")) / "python"
        subprocess.run([python, "-m", "pip", "install", "--quiet", "build"], check=True)
        build = [python, "-m", "build", "--outdir", built, ROOT]
        subprocess.run(build, cwd=built, check=True, stdout=subprocess.DEVNULL)
        sources = {
            "wheel": next(Path(built).glob("*.whl")),
            "sdist": next(Path(built).glob("*.tar.gz")),
            "git": f"git+{ROOT.as_uri()}",
        }
        for kind in kinds or sources:
            with tempfile.TemporaryDirectory() as scratch:
                check(sources[kind], Path(scratch))
            print(f"{kind}: installs and runs", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
