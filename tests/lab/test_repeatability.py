import numpy as np
import pytest

from camgui.lab.peers import PEERS
from camgui.lab.repeatability import disturbed, mapped, peer_repeatability, repeatability
from camgui.samples.polygons import polygon_scene


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float64])
@pytest.mark.parametrize("bands", [(), (3,)])
def test_a_turn_is_clockwise_and_keeps_the_type(dtype, bands):
    pixels = np.random.default_rng(0).integers(0, 255, (31, 31, *bands)).astype(dtype)
    view = disturbed(pixels, turn=90)
    assert view.pixels.dtype == dtype
    assert view.pixels == pytest.approx(np.rot90(pixels, -1), abs=0.01)


def test_noise_is_in_grey_levels_whatever_the_depth():
    pixels = np.full((100, 100), 128, np.uint8)
    pixels[0, :2] = 0, 255
    for image, level in ((pixels, 1), (pixels.astype(np.uint16) * 257, 257)):
        assert disturbed(image, noise=10).pixels.std() == pytest.approx(10 * level, rel=0.05)


def test_only_the_shared_part_counts_and_over_the_smaller_count():
    view = disturbed(np.zeros((101, 101)), turn=180)
    before = np.array([(20, 20), (30, 60), (50, 40), (3, 50)], float)
    after = np.array([(81, 80), (80, 81.5), (70, 43), (10, 10), (97, 50)], float)
    result = repeatability(before, after, view)
    assert result.repeated.tolist() == [True, False, False, False]
    assert result.share == pytest.approx(1 / 3)
    assert repeatability(before[:0], after[:0], view).share == 0


def test_the_peers_keep_as_many_corners_as_cam():
    scene = polygon_scene(0, 8)
    view = disturbed(scene.pixels, noise=2, turn=90)
    turned = np.column_stack([255 - scene.corners[:, 1], scene.corners[:, 0]])
    harris, susan = (
        peer_repeatability(p, scene.pixels, view, scene.corners, turned) for p in PEERS
    )
    ours = repeatability(scene.corners, turned, view)
    assert ours.share == 1
    assert len(harris.xy) == len(ours.xy) >= len(susan.xy) > 0
    assert harris.share > 0.7


def test_a_tilt_shortens_the_right_side():
    view = disturbed(np.zeros((100, 200)), tilt=0.3)
    sides = np.array([(0, 0), (0, 100), (200, 0), (200, 100)])
    assert mapped(sides, view.homography)[:, 1] == pytest.approx([0, 100, 15, 85], abs=1e-3)
