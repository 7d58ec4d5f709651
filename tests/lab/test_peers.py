import numpy as np
import pytest

from camgui.lab.peers import PEERS, PeerImage, PeerTuner, completed, detect, peer_matches
from camgui.lab.susan import susan_response
from camgui.samples.polygons import coverage, polygon_scene

each_peer = pytest.mark.parametrize("peer", PEERS, ids=lambda peer: peer.name)


@each_peer
@pytest.mark.parametrize(("refinement", "error"), [(5, 0.4), (0, 2.5)])
def test_a_square_has_four_corners_and_the_frame_none(peer, refinement, error):
    square = np.array([(20.5, 15.5), (50.5, 15.5), (50.5, 45.5), (20.5, 45.5)])
    pixels = (100 + 80 * coverage(square, (64, 70))).astype(np.uint8)
    xy = detect(peer, PeerImage(pixels), peer.default._replace(refinement=refinement))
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
    tuner = PeerTuner(peer, [polygon_scene(0, 2)])
    best = completed(tuner.search())
    assert tuner.score(best).quality > 1.1 * tuner.score(peer.default).quality


@each_peer
def test_the_search_can_be_left_after_a_small_part_of_its_work(peer):
    tuner = PeerTuner(peer, [polygon_scene(0, 2)])
    next(tuner.search())
    assert 0 < tuner.score.cache_info().currsize <= len(peer.thresholds)


@pytest.mark.parametrize("name", ["ORB", "SIFT"])
def test_a_peer_matches_a_shifted_picture_and_survives_a_blank_or_tiny_one(name):
    pixels = polygon_scene(0, 32).pixels * np.uint8(4)
    ends = peer_matches(pixels, pixels[:, 8:], name)
    assert np.median(ends[:, 0] - ends[:, 1], axis=0) == pytest.approx([8, 0], abs=0.5)
    for other in (np.zeros_like(pixels), pixels[:1, :1]):
        assert peer_matches(pixels, other, name).shape == (0, 2, 2)
