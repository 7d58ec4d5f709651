"""What a save costs, and what a kill loses: `python -m tests.benchmarks.saving`."""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from camgui import read_scan
from camgui.io.store.saved_work import change_saved, saved_study
from camgui.io.store.study_file import same_work
from camgui.study.model import Study
from camgui.workspace.autosave import Autosave
from camgui.workspace.frames import Frames
from camgui.workspace.jobs import Jobs
from camgui.workspace.workspace import Workspace
from tests.io.made import SHAPE, dicom, noise
from tests.io.store.work import long_study, ring

KILLED_FRAMES = 30


def keeping(path):
    """A workspace with the scan and its saved work open. It segments nothing."""
    workspace = Workspace(Jobs(wait=lambda needs, cancelled: needs and cancelled.set()))
    autosave = Autosave(workspace)
    workspace.show(Frames(read_scan(path)), forming=False)
    workspace.jobs.finish()
    return workspace, autosave


def nth_edit(number, study):
    """Rounds of a carry through the loop, some strokes and a deletion. Each notes its number."""
    turn, place = divmod(number, KILLED_FRAMES + 6)
    id = 1 + turn % 3
    if place == KILLED_FRAMES + 5:
        study = study.without(1 + (turn + 1) % 3)
    else:
        study = study.with_outlines(id, {place % KILLED_FRAMES: ring(number)})
    return study.with_choice("edits", number + 1)


def edit_until_killed(path):
    workspace, autosave = keeping(path)
    assert not workspace.read_only

    def report():
        if autosave.state == "Saved":
            print(workspace.study.choices["edits"], flush=True)

    autosave.changed.connect(report)
    for number in itertools.count(workspace.study.choices.get("edits", 0)):
        carry = autosave if number % (KILLED_FRAMES + 6) < KILLED_FRAMES else None
        workspace.edit("Edit", lambda study, n=number: nth_edit(n, study), series=carry)
        if random.random() < 0.5:
            autosave.flush()
        workspace.jobs.finish()


def kills(folder, count):
    """For each kill: the edits shown as saved, those found, and whether they are all exact."""
    path = dicom(folder / "killed.dcm", noise((KILLED_FRAMES, *SHAPE)))
    expected, chance = Study(), random.Random(0)
    for _ in range(count):
        command = [sys.executable, "-m", __spec__.name, path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
            first = child.stdout.readline()
            time.sleep(chance.uniform(0, 0.2))
            child.kill()
            shown = int((first + child.stdout.read()).rpartition("\n")[0].split()[-1])
        study = saved_study(read_scan(path))
        for number in range(expected.choices.get("edits", 0), study.choices["edits"]):
            expected = nth_edit(number, expected)
        yield shown, study.choices["edits"], same_work(study, expected)


def _written():
    """Bytes that this process has handed to the system. Linux only."""
    return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])


def _cost(act):
    written, wall, cpu = _written(), time.perf_counter(), time.process_time()
    act()
    return time.process_time() - cpu, time.perf_counter() - wall, _written() - written


def _show(name, costs):
    cpu, wall, size = map(statistics.median, zip(*costs, strict=True))
    print(f"{name:26} {cpu * 1e3:6.2f} ms CPU {wall * 1e3:6.2f} ms {size / 1e3:6.1f} kB")


def strokes(folder):
    opened = {}
    for frames in (1, 500):
        path = dicom(folder / f"{frames}.dcm", noise((frames, *SHAPE)).squeeze())
        change_saved(read_scan(path), "Carry", lambda _, n=frames: long_study(n))
        _show(
            f"open, {frames} frames",
            [_cost(lambda n=frames, p=path: opened.update({n: keeping(p)}))],
        )

    def stroke(frames, outline):
        workspace, autosave = opened[frames]
        workspace.edit("Brush", lambda study: study.with_outlines(3, {frames // 2: outline}))
        autosave.flush()

    costs = {frames: [] for frames in opened}
    for seed, frames in itertools.product(range(100), opened):
        outline = ring(seed)
        costs[frames].append(_cost(lambda n=frames, o=outline: stroke(n, o)))
    for frames in opened:
        _show(f"stroke, {frames} frames", costs[frames])
    opened[1][0].close()
    workspace, _ = opened[500]
    _show("frame step, then close", [_cost(lambda: (workspace.set_frame(7), workspace.close()))])


def clicks(folder):
    """The undo and saving of one new outline, on a frame with few objects and on one with many."""
    opened = {}
    for count in (5, 500):
        path = dicom(folder / f"{count} objects.dcm", noise(seed=count))
        change_saved(read_scan(path), "Import", lambda _, n=count: long_study(1, n))
        opened[count] = keeping(path)
    costs = {count: [] for count in opened}
    for seed, count in itertools.product(range(100), opened):
        workspace, autosave = opened[count]
        after = workspace.study.with_outlines(count + 1, {0: ring(seed)})
        costs[count].append(_cost(partial(_save, workspace, autosave, after)))
        workspace.undo()
        autosave.flush()
    for count, (workspace, _) in opened.items():
        _show(f"click, {count} objects", costs[count])
        workspace.close()


def _save(workspace, autosave, study):
    workspace.edit("Outline", lambda _: study)
    autosave.flush()


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["CAMGUI_DATA"] = name
        strokes(Path(name))
        clicks(Path(name))
        results = list(kills(Path(name), 50))
    lost = sum(found < shown or not exact for shown, found, exact in results)
    print(f"{len(results)} kills over {results[-1][1]} edits: {lost} lost anything shown as saved")


if __name__ == "__main__":
    edit_until_killed(sys.argv[1]) if sys.argv[1:] else main()
