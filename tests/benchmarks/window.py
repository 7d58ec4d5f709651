"""The window on a real X server: launch, first-ever start, stalls and memory. Needs Xvfb.

python -m tests.benchmarks.window DATA_FOLDER [launch] [first] [stalls] [memory]
"""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

import camgui
from tests.benchmarks.timing import HEADING, SIZES, hc18_frames, mosaic, row
from tests.ui.screen import virtual_screen

# Both programs print the time of their first paint, and of their first wait for input after it.
STOPWATCH = """
import os, time
from PySide6 import QtCore, QtWidgets
class QApplication(QtWidgets.QApplication):
    painted = False
    def __init__(self, words):
        super().__init__(words)
        self.installEventFilter(self)
    def eventFilter(self, _, event):
        if event.type() == QtCore.QEvent.Type.Paint:
            self.removeEventFilter(self)
            self.painted = time.time()
        return False
    def exec(self):
        while not self.painted:
            self.processEvents()
        print(self.painted, time.time(), flush=True)
        os._exit(0)
QtWidgets.QApplication = QApplication
"""
LAUNCHES = {
    "camgui": "from camgui.__main__ import main; main([])",
    "bare": "import pyqtgraph as pg; app = QApplication([]); view = pg.GraphicsLayoutWidget();"
    "view.addViewBox(); view.resize(1280, 720); view.show(); app.exec()",
}


def scenario(name, *arguments, **variables):
    """Run one of `window_scenarios` in a new process, and return its figures."""
    command = [sys.executable, "-m", "tests.benchmarks.window_scenarios", name, *arguments]
    done = subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def write_loop(path, frames, shape, count):
    with tifffile.TiffWriter(path) as loop:
        for index in range(count):
            loop.write(mosaic(frames, shape, index), contiguous=True)
    return path


def launch(frames, folder):
    scenario("compiled")
    seconds = {name: [] for name in LAUNCHES}
    for _ in range(7):
        for name, script in LAUNCHES.items():
            start = time.time()
            printed = subprocess.check_output([sys.executable, "-c", STOPWATCH + script])
            seconds[name].append(np.array(printed.split(), float) - start)
    (visible, ready), (bare, _) = (np.median(taken, axis=0) for taken in seconds.values())
    measured = f"{visible / bare:.2f} x ({visible:.2f} s against {bare:.2f} s)"
    row("Launch to a visible window, against a bare one", measured)
    row("Launch until it takes input", f"{ready / bare:.2f} x ({ready:.2f} s)")


def first(frames, folder):
    Image.fromarray(frames[0]).save(folder / "first.png")
    cache = str(folder / "cache")
    cold, warm = (
        scenario(
            "first",
            folder / "first.png",
            str(time.time()),
            CAMGUI_CACHE=cache,
            CAMGUI_DATA=str(folder / name),
        )
        for name in ("cold", "warm")
    )
    for what in ("outline", "jigsaw"):
        measured = f"{cold[what] / warm[what]:.2f} x ({cold[what]:.1f} s, {warm[what]:.1f} s)"
        row(f"First-ever start to a first {what}, against a later start", measured)
    row("Longest stall while it compiles", f"{cold['stall']:.0f} ms")


def stalls(frames, folder):
    found, rates, shares = {}, [], []
    for size, shape in SIZES.items():
        loop = write_loop(folder / "loop.tif", frames, shape, 3 if size == "16 MP" else 120)
        result = scenario("stalls", loop)
        rates.append(f"{result['rate']:.1f}")
        shares.append(f"{result['rate'] / min(result['possible'], 30):.2f}")
        for activity, longest in result["stalls"].items():
            found.setdefault(activity, []).append(f"{longest:.0f}")
    for activity, longest in found.items():
        figure = f"Longest stall, {activity} ({' / '.join(SIZES)})"
        row(figure, f"{' / '.join(longest)} ms")
    row("Frames a second played with their jigsaw, first time through", " / ".join(rates))
    row("The same, over what `segment` alone allows (30 at most)", " / ".join(shares))


def memory(frames, folder):
    (stills := folder / "stills").mkdir()
    for index in range(200):
        still = np.roll(frames[index % len(frames)], index, axis=1)
        Image.fromarray(still).save(stills / f"{index:03}.png", compress_level=1)
    loop = write_loop(folder / "long.tif", frames, (540, 800), 500)
    for what, sizes in scenario("memory", stills, loop).items():
        row(f"Memory after {what}", " / ".join(f"{mb:.0f}" for mb in sizes) + " MB")


def main(data, *names):
    frames = hc18_frames(Path(data))
    compileall.compile_dir(Path(camgui.__file__).parent, quiet=1)  # as an install does
    parts = {part.__name__: part for part in (launch, first, stalls, memory)}
    print(HEADING)
    with virtual_screen() as screen, tempfile.TemporaryDirectory() as folder:
        os.environ.update(screen, CAMGUI_DATA=str(Path(folder, "data")), OPENBLAS_NUM_THREADS="1")
        for name in names or parts:
            parts[name](frames, Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
