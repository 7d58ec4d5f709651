import sys

import pytest

from camgui.ui.kernels import STAGES, Kernels
from camgui.workspace.jobs import Jobs
from tests.ui.user import wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in child is a script")


@pytest.fixture
def child(qapp, tmp_path, monkeypatch):
    """A script in Python's place, which notes the stage that it was asked to compile."""
    script = tmp_path / "python"
    script.write_text(f'#!/bin/sh\nsleep 0.05\necho "$4" >> "{tmp_path}/stages"\n')
    script.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(script))
    monkeypatch.setenv("CAMGUI_CACHE", str(tmp_path / "cache"))
    return script


def prepared():
    kernels = Kernels()
    kernels.prepare()
    return kernels


def test_jobs_wait_for_their_stage_and_a_second_start_compiles_nothing(child):
    kernels, answers, stages = prepared(), [], child.with_name("stages")
    jobs = Jobs(wait=kernels.wait)
    jobs.latest("job", stages.read_text, answers.append, needs="corners")
    wait_until(lambda: jobs.deliver() or (answers and not kernels.pending), 30)
    jobs.close()
    assert {"engine", "corners"} <= set(answers[0].split())
    assert sorted(stages.read_text().split()) == sorted(STAGES)
    assert prepared().pending == []


def test_a_child_that_cannot_start_holds_nothing_up_and_is_tried_again(child):
    child.chmod(0o644)
    kernels = prepared()
    wait_until(lambda: not kernels.pending, 30)
    assert not list(child.parent.rglob("ready-*/*"))
