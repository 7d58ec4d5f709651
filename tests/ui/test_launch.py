"""The real program on a real X server: offscreen tests pass even without Qt's xcb libraries."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

from camgui import read_scan
from camgui.io.store.saved_work import saved_study
from camgui.samples.catalogue import speckle_sample
from tests.ui.screen import virtual_screen

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@contextmanager
def launched(folder, **variables):
    """The program with a scan open, and a function that runs xdotool on its screen."""
    Image.fromarray(speckle_sample().frame(0)).save(folder / "scan.png")
    with virtual_screen() as screen:
        environment = os.environ | screen | variables

        def xdotool(*words):
            subprocess.run(["xdotool", *words], env=environment, check=True, timeout=120)

        command = [sys.executable, "-m", "camgui", folder / "scan.png"]
        with subprocess.Popen(command, env=environment, cwd=Path(__file__).parents[2]) as program:
            try:
                xdotool("search", "--sync", "--onlyvisible", "--name", "scan.png", "windowfocus")
                yield program, xdotool
            finally:
                program.kill()


def test_a_real_click_is_outlined_and_saved_and_ctrl_q_quits(tmp_path, user_data):
    with launched(tmp_path) as (program, xdotool):
        xdotool("mousemove", "455", "310", "click", "1")
        deadline = time.monotonic() + 300
        while not saved_study(read_scan(tmp_path / "scan.png")).structures:
            assert time.monotonic() < deadline
            assert program.poll() is None
            time.sleep(0.1)
        xdotool("key", "ctrl+2", "r", "F1", "ctrl+q")
        assert program.wait(60) == 0
    assert not (user_data / "errors.log").exists()


def test_the_first_outline_and_ctrl_q_wait_for_no_compiler(tmp_path, user_data):
    with launched(tmp_path, CAMGUI_CACHE=str(tmp_path / "cache")) as (program, xdotool):
        xdotool("mousemove", "455", "310", "click", "1", "key", "ctrl+q")
        assert program.wait(60) == 0
    assert saved_study(read_scan(tmp_path / "scan.png")).structures
    assert not list((tmp_path / "cache").rglob("ready-*/engine"))
    assert not (user_data / "errors.log").exists()


def test_the_window_appears_before_the_heavy_libraries_load():
    script = """
import sys
from PySide6.QtWidgets import QApplication
from camgui.ui.window import Window
application, window = QApplication([]), Window()
print(*{"numba", "pydicom", "highdicom", "nibabel", "cv2", "camgui.lab"} & set(sys.modules))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == []
