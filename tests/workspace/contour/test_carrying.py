import threading
from dataclasses import replace

import numpy as np
import pytest

from camgui.errors import CamguiError
from tests.workspace.contour import scenes
from tests.workspace.contour.scenes import ACROSS_LEFT


def frames(clinic):
    return list(clinic.study.structures[0].outlines)


@pytest.fixture
def held(clinic):
    """A carry that has reached frame 6, and waits there until the gate is set."""
    scan, gate = scenes.drifting_discs(12), threading.Event()

    def decode(index):
        if index == 7:
            assert gate.wait(60)
        return scan.decode(index)

    clinic.open(replace(scan, decode=decode))
    clinic.drag(ACROSS_LEFT)
    clinic.carrying.start()
    clinic.workspace.jobs.finish(until=lambda: clinic.carrying.run.done == 6)
    yield gate
    gate.set()


def test_frames_join_the_study_as_they_come_and_undo_as_one(clinic, held):
    assert list(clinic.workspace.structure.outlines) == list(range(7))
    held.set()
    assert frames(clinic) == list(range(12)) and clinic.carrying.run is None
    last = clinic.study.outline(1, 11)
    assert last.contour.mean(axis=0) == pytest.approx((102, 100), abs=2) and not last.reviewed
    clinic.workspace.undo()
    assert frames(clinic) == [0]


def test_stopping_or_leaving_keeps_the_frames_so_far(clinic, held):
    left = []
    clinic.workspace.scan_closing.connect(lambda: left.append(clinic.workspace.study))
    clinic.opener.close_scan()
    held.set()
    clinic.finish()
    assert list(left[0].structures[0].outlines) == list(range(7))
    assert clinic.carrying.run is None and not clinic.study.structures


def test_undo_during_a_carry_ends_it(clinic, held):
    clinic.workspace.undo()
    held.set()
    assert frames(clinic) == [0]
    clinic.workspace.redo()
    assert frames(clinic) == list(range(7))


def test_a_bad_frame_is_passed_over_and_named(clinic):
    scan = scenes.drifting_discs()

    def decode(index):
        if index == 3:
            raise CamguiError("damaged")
        return scan.decode(index)

    clinic.open(replace(scan, decode=decode))
    clinic.drag(ACROSS_LEFT)
    clinic.carrying.start()
    assert frames(clinic) == [0, 1, 2, 4, 5, 6, 7] and clinic.said[-1].startswith("Frame 4 ")


def test_an_accepted_frame_says_how_it_was_made_and_is_never_overwritten(clinic):
    clinic.open(scenes.drifting_discs())
    clinic.drag(ACROSS_LEFT)
    clinic.carrying.start()
    clinic.go(1)
    clinic.examining.accept()
    accepted = clinic.study.outline(1, 1)
    assert accepted.carried and accepted.status == "accepted" and clinic.workspace.frame == 2
    clinic.carrying.start()
    assert clinic.study.outline(1, 1) is accepted


def test_a_carry_through_slices_gives_the_volume_and_can_be_trimmed(clinic):
    clinic.open(scenes.ball())
    clinic.go(10)
    clinic.drag(scenes.across((150, 100), 30))
    assert clinic.findings.step.action == "carry"
    clinic.carrying.start()
    assert clinic.findings["volume_ml"] == pytest.approx(4 / 3 * np.pi * 0.75**3, rel=0.15)
    assert not clinic.said
    clinic.editor.delete_frames("Trim", range(11, 21))
    assert max(frames(clinic)) == 10
