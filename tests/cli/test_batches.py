"""Batches that meet trouble: unreadable folders, mixed scales, Ctrl+C and closed output."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from camgui.cli import segment
from tests.cli.running import here, read, run  # noqa: F401
from tests.io.made import dark_disc, dicom, region

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, signals and a shell")


def fill(count):
    Path("scans").mkdir()
    for number in range(count):
        Image.fromarray(dark_disc(seed=number)).save(f"scans/{number}.png")


@posix
def test_what_cannot_be_listed_or_opened_is_reported_and_counted(monkeypatch, capsys):
    fill(1)
    Path("scans/locked").mkdir()
    Path("scans/round").symlink_to(".")
    Path("scans/self").symlink_to("self")
    Path("scans/clip.wmv").write_bytes(b"0&\xb2u" * 20)
    listing = os.scandir

    def guarded(path):  # root may read any folder
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied")
        return listing(path)

    monkeypatch.setattr(os, "scandir", guarded)
    assert run("segment scans --csv t --labels out --jobs 1") == 1
    errors = capsys.readouterr().err
    for words in (
        "locked: Permission denied",
        "round: ",
        "self: ",
        "clip.wmv: ",
        "1 done, 4 failed",
    ):
        assert words in errors
    assert [row["file"] for row in read("t")] == ["0.png"]


def interrupt_at(monkeypatch, name):
    work, seen = segment._segment, []

    def interrupted(scan, job, arguments):
        seen.append(job.name)
        output = work(scan, job, arguments)  # its labels are written, and its row is not
        if seen.count(name) == 1 and job.name == name:
            raise KeyboardInterrupt
        return output

    monkeypatch.setattr(segment, "_segment", interrupted)
    return seen


def test_after_ctrl_c_the_same_command_finishes_the_job(monkeypatch, user_data):
    fill(4)
    seen, line = interrupt_at(monkeypatch, "2.png"), "segment scans --csv t --labels out --jobs 1"
    assert run(line) == 130
    assert len(read("t")) == 2
    assert run(line) == 0
    assert seen == ["0.png", "1.png", "2.png", "2.png", "3.png"]
    assert run("segment scans --csv whole --jobs 1") == 0
    assert read("t") == read("whole")
    assert not any((user_data / "batches").iterdir())
    assert run(line) == 1


def test_a_rerun_leaves_a_table_that_the_user_has_changed(monkeypatch):
    fill(3)
    interrupt_at(monkeypatch, "1.png")
    assert run("segment scans --csv t --jobs 1") == 130
    Path("t").write_text("my notes")
    assert run("segment scans --csv t --jobs 1") == 1
    assert Path("t").read_text() == "my notes"


@posix
def test_a_real_ctrl_c_stops_the_workers_and_keeps_the_rows():
    fill(150)
    line = "trace scans --click 50,30 --csv t --mask out --jobs 2"
    words = [sys.executable, "-m", "camgui", *line.split()]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # background jobs ignore it
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=heed
    ) as batch:
        while not Path("out/9_mask.png").exists() and batch.poll() is None:
            time.sleep(0.005)
        os.killpg(batch.pid, signal.SIGINT)
        errors = batch.stderr.read()
    assert (batch.returncode, b"Traceback" in errors) == (130, False)
    assert 0 < len(read("t")) < 150
    assert subprocess.run(words, capture_output=True).returncode == 0
    assert len(read("t")) == len(list(Path("out").iterdir())) == 150


@posix
@pytest.mark.parametrize("closing", [">&-", "2>&-", "| true", "2>&1 | true"])
def test_closed_output_gives_no_traceback_and_loses_no_file(closing):
    fill(2)
    line = f'"$0" -m camgui trace scans --click 50,30 --mask out --jobs 1 {closing}'
    done = subprocess.run(["sh", "-c", line, sys.executable], capture_output=True)
    assert not any(word in done.stderr + done.stdout for word in (b"Traceback", b"Exception"))
    assert len(list(Path("out").iterdir())) == 2


def test_a_typed_scale_leaves_a_files_own_unless_told(capsys):
    fill(1)
    dicom("scans/own.dcm", dark_disc(), [region(0, 0, 99, 59)])
    line = "trace scans --click 50,30 --mm-per-pixel 1 --jobs 1 --overwrite --csv t"
    assert run(line) == 0
    assert "own.dcm: kept its own scale of 0.1 mm" in capsys.readouterr().err
    typed, own = (float(row["area"]) for row in read("t"))
    assert typed == pytest.approx(100 * own)
    assert run(f"{line} --replace-scale") == 0
    assert "own.dcm: your scale replaces" in capsys.readouterr().err
    assert float(read("t")[1]["area"]) == typed


def test_one_failed_export_loses_no_other(capsys):
    assert run("trace disc.png --click 50,30 --report r.dcm --mask m.png --rois r.zip --csv t") == 1
    assert "--report: a DICOM report can refer only" in capsys.readouterr().err
    assert all(Path(name).exists() for name in ("m.png", "r.zip", "t"))
