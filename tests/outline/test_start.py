import numpy as np
import pytest

import camgui
from camgui.samples.speckle import speckle_phantom


@pytest.mark.parametrize("screen", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_start_is_in_the_dark_lesion_and_not_the_black_margin(seed, screen):
    phantom = speckle_phantom(seed, sector=True, screen=screen)
    x, y = camgui.propose_start(camgui.segment(phantom.pixels))
    assert phantom.mask[y, x]


def test_of_two_equal_dark_shapes_the_central_one_is_proposed():
    image = np.full((200, 200), 200, np.uint8)
    image[10:50, 10:50] = image[85:125, 75:115] = 40
    x, y = camgui.propose_start(camgui.segment(image))
    assert (x, y) == pytest.approx((95, 105), abs=2)


def test_a_flat_image_has_no_start():
    with pytest.raises(camgui.CamguiError, match="one piece"):
        camgui.propose_start(camgui.segment(np.zeros((20, 20))))
