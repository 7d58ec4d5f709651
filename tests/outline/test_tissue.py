import cv2
import numpy as np
import pytest

import camgui
from camgui.outline.image import Image
from camgui.outline.model import METHODS, NothingToOutline
from tests.outline.shapes import ellipse_mask

SHAPE = (300, 400)
both_methods = pytest.mark.parametrize("method", METHODS)


def speckle(seed, level=90):
    grains = cv2.GaussianBlur(np.random.default_rng(seed).normal(0, 60, SHAPE), (0, 0), 1.5)
    return (level + grains).clip(5, 255).astype(np.uint8)


def two_panes(fluid=0):
    """Each has a bladder that its left side cuts, on a screen with text and a grey bar."""
    screen, panes = np.zeros(SHAPE, np.uint8), []
    for seed, left in enumerate((40, 210)):
        picture = speckle(seed)
        picture[ellipse_mask(SHAPE, (left + 40, 130), (90, 45))] = fluid
        panes.append(np.zeros(SHAPE, bool))
        panes[-1][40:260, left : left + 170] = True
        screen[panes[-1]] = picture[panes[-1]]
    screen[60:200, 8:24] = np.linspace(255, 0, 140)[:, None]
    cv2.putText(screen, "PELVIS 5.0 MHz", (40, 25), cv2.FONT_HERSHEY_PLAIN, 1, 255)
    return screen, panes


@both_methods
@pytest.mark.parametrize("fluid", [0, 2])
def test_a_bladder_keeps_to_its_pane(method, fluid):
    screen, panes = two_panes(fluid)
    for pane, left in zip(panes, (40, 210), strict=True):
        outline = camgui.trace(screen, [(left + 50, 130)], method=method)
        assert outline.mask[110:150, left + 10 : left + 100].all()
        assert not outline.mask[~pane].any()


def test_the_files_own_panes_are_kept_to():
    image = Image(speckle(0), panes=[(0, 0, 120, 300), (120, 0, 400, 300)])
    assert not camgui.trace(image, across=((60, 150), (125, 150))).mask[:, 120:].any()


def test_a_cursor_line_parts_no_panes():
    picture, cyst = speckle(0), ellipse_mask(SHAPE, (190, 150), (70, 50))
    picture[cyst] //= 6
    picture[:, 200:202] = 255
    assert camgui.trace(picture, across=((120, 150), (260, 150))).mask[150, 130:250].all()


@both_methods
@pytest.mark.parametrize("level", [0, 16, 200])
def test_a_flat_image_has_nothing_to_outline(method, level):
    with pytest.raises(NothingToOutline, match="nothing to outline"):
        camgui.trace(np.full(SHAPE, level, np.uint8), [(200, 150)], method=method)


@both_methods
@pytest.mark.parametrize("prompt", [{"include": [(200, 282)]}, {"across": [(50, 280), (90, 285)]}])
def test_the_black_round_a_scan_has_nothing_to_outline(method, prompt):
    with pytest.raises(NothingToOutline):
        camgui.trace(two_panes()[0], method=method, **prompt)


def test_an_outline_of_a_grey_bar_is_marked_check():
    assert camgui.trace(two_panes()[0], [(16, 90)]).status == "check"
