import numpy as np
import pytest

from camgui.lab.peers import PEERS, Picture, Trials, detect
from camgui.lab.susan import susan_response
from camgui.samples.polygons import coverage, polygon_scene

each_peer = pytest.mark.parametrize("peer", PEERS, ids=lambda peer: peer.name)


@each_peer
@pytest.mark.parametrize(("refinement", "error"), [(5, 0.4), (0, 2.5)])
def test_a_square_has_four_corners_and_the_frame_none(peer, refinement, error):
    square = np.array([(20.5, 15.5), (50.5, 15.5), (50.5, 45.5), (20.5, 45.5)])
    pixels = (100 + 80 * coverage(square, (64, 70))).astype(np.uint8)
    xy = detect(peer, Picture(pixels), peer.default._replace(refinement=refinement))
    assert len(xy) == 4
    assert np.linalg.norm(square[:, None] - xy, axis=2).min(axis=1).max() < error


@pytest.mark.kernels
@pytest.mark.small
def test_susan_responds_by_the_area_that_a_corner_lacks():
    grey = np.zeros((20, 20), np.float32)
    grey[10:, 10:] = 100
    response = susan_response(grey, 20.0, 0.5)
    assert response[10, 10] == response.max() == pytest.approx(37 / 2 - 13)
    assert not response[15].any()


@each_peer
def test_tuning_helps_in_noise(peer):
    trials = Trials(peer, [polygon_scene(0, 2)])
    best = trials.best([trials.best_threshold(start) for start in peer.starts])
    assert trials.score(best).quality > 1.1 * trials.score(peer.default).quality
