import numpy as np
import pytest

from camgui.lab.survival import disturbed, survival, survivals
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
    result = survival(before, after, view)
    assert result.survived.tolist() == [True, False, False, False]
    assert result.share == pytest.approx(1 / 3)
    assert survival(before[:0], after[:0], view).share == 0


def test_the_peers_keep_as_many_corners_as_cam():
    scene = polygon_scene(0, 8)
    view = disturbed(scene.pixels, noise=2, turn=90)
    turned = np.column_stack([255 - scene.corners[:, 1], scene.corners[:, 0]])
    found = survivals(scene.pixels, view, scene.corners, turned)
    assert found["CAM"].share == 1
    assert len(found["Harris"].xy) == len(found["CAM"].xy) >= len(found["SUSAN"].xy) > 0
    assert found["Harris"].share > 0.7
