import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.ui.contour.conftest import listed, numbers
from tests.ui.user import LEFT, wait_until
from tests.workspace.contour.scenes import ACROSS_LEFT, across, ball, drifting_discs


@pytest.fixture
def carried(user, mode):
    user.open(drifting_discs())
    user.drag(ACROSS_LEFT)
    user.push("Carry")
    return user.workspace.structure


def test_a_carried_frame_is_unreviewed_until_accepted_and_still_says_carried(user, mode, carried):
    user.press("End")
    assert listed(mode)[0][1].startswith("unreviewed")
    assert mode.exam.card.answer.title == "Outline 1, frame 1"  # results stay on a reviewed frame
    user.press("K")
    assert not listed(mode)[0][1].startswith("unreviewed")
    assert mode.exam.card.answer.making == "By the neural network, carried"
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert listed(mode) == [("Outline 1", "not on this frame")]


def test_a_corrected_or_accepted_frame_is_never_overwritten(user, mode, carried):
    user.press("Right")
    user.press("K")
    assert user.workspace.frame == 2
    user.drag([(84, 130), (84, 138), (84, 145)])
    before = user.workspace.structure.outlines
    user.press("L")
    after = user.workspace.structure.outlines
    assert [after[frame] is before[frame] for frame in range(5)] == [True] * 3 + [False] * 2
    assert after[7].contour[:, 1].max() > 140
    user.push("Accept all")
    assert all(outline.reviewed for outline in user.workspace.structure.outlines.values())


def test_the_plot_shows_every_area_and_is_linked_to_the_frame_both_ways(user, mode, carried):
    plot = mode.loop.plot
    assert np.allclose(plot.areas.values, np.pi * 900, rtol=0.1) and plot.areas.reviewed == [0]
    QTest.mouseClick(plot, LEFT, pos=QPoint(round(plot.x_of(0.16)), 30))
    user.settle()
    assert user.workspace.frame == 4
    user.press("Left")
    marker = plot.grab().toImage().pixelColor(int(plot.x_of(0.12)), 10)
    assert marker.lightness() > 100


def test_stopping_keeps_the_frames_done_so_far(user, mode):
    scan, gate = drifting_discs(12), threading.Event()

    def decode(index):
        if index == 7:
            gate.wait(60)
        return scan.decode(index)

    user.open(replace(scan, decode=decode))
    user.click((80, 100))
    user.press("L", settle=False)
    wait_until(lambda: mode.loop.progress.value() == 6)
    user.push("Stop", settle=False)
    gate.set()
    user.settle()
    assert list(user.workspace.structure.outlines) == list(range(7))


def test_undo_goes_to_the_frame_that_it_changes(user, mode, carried):
    user.press("End")
    user.press("Delete")
    user.press("Home")
    user.press("Ctrl+Z")
    assert user.workspace.frame == 7 and user.workspace.outline is carried.outlines[7]


def test_slices_give_a_volume_that_follows_where_the_structure_ends(user, mode):
    user.open(ball())
    user.workspace.set_frame(10)
    user.settle()
    user.drag(across((150, 100), 30))
    user.push("Carry")
    whole = float(numbers(mode)["Volume"].removesuffix(" mL"))
    user.push("Ends here")
    assert float(numbers(mode)["Volume"].removesuffix(" mL")) == pytest.approx(0.55 * whole, 0.15)
