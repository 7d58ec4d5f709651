"""The first sample, which plays section 5 of the paper."""

import numpy as np

from camgui.samples.catalogue import SAMPLES
from tests.ui.user import wait_until


def test_one_click_shows_the_whole_method_and_it_can_be_stepped(user):
    user.open(SAMPLES[0].name)
    replay = user.window.modes.all["Contour"].replay
    wait_until(lambda: replay.player.playing)
    user.push("Pause")
    while replay.player.position:
        user.press(",", settle=False)
    titles = []
    while not replay.player.finished:
        assert replay.hides_work
        titles.append(replay.view.title.text())
        if titles[-1] == "The dark start":
            jigsaw, (start,) = user.workspace.jigsaw, replay.stage.pieces
            ends = np.array([jigsaw.borders.first, jigsaw.borders.second])
            neighbours = ends[::-1][ends == start]
            assert (jigsaw.pieces.mean[neighbours] > jigsaw.pieces.mean[start]).all()
        user.press(".", settle=False)
    titles = list(dict.fromkeys(titles))
    assert titles[:4] == ["The scan", "The jigsaw forms", "The jigsaw", "The dark start"]
    assert sum(title.endswith("joins") for title in titles) > 20
    assert replay.view.title.text() == "The result" and not replay.hides_work
    assert replay.view.curve.isVisible() and replay.view.curve.joined > 20
    assert user.workspace.outline.method == "roundness" and not user.workspace.outline.doubtful
    user.push("Close")
    assert not replay.view.isVisible() and replay.overlay.labels is None
    user.open("Simulated scan")
    assert user.window.modes.all["Contour"].editor.method == "guided"
