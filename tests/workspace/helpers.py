import threading

import numpy as np

from camgui.io.scan import Scan
from camgui.workspace.opener import Opener
from camgui.workspace.pending import PendingEdit
from camgui.workspace.workspace import Workspace


class Held:
    """Work that starts, then waits to be let go."""

    def __init__(self, result):
        self.result, self.started, self.go = result, threading.Event(), threading.Event()

    def __call__(self, *_):
        self.started.set()
        assert self.go.wait(30)
        return self.result


def noise(seed=0):
    return np.random.default_rng(seed).integers(0, 255, (40, 60), np.uint8)


def loop(count=6, times=None):
    return Scan.from_arrays([noise(seed) for seed in range(count)], frame_times=times)


def add_caliper(study):
    return study.with_caliper(study.next_id, 0, (1, 1), (9, 9))


def revise(workspace, text, revision):
    """A slow edit of the selected outline, as the editor makes them."""
    frame = workspace.frame

    def change(study, id):
        new = revision(old := study.outline(id, frame))
        return study if new is old else study.with_outlines(id, {frame: new})

    workspace.select(workspace.structure_id or workspace.new_id())
    workspace.pending.add(PendingEdit(text, change, frame, workspace.structure_id, slow=True))


def show(workspace: Workspace, scan):
    Opener(workspace).open_scan(lambda: scan)
    workspace.jobs.finish()
