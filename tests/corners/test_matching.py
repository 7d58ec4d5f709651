import cv2
import numpy as np
import pytest

import camgui
from camgui.corners.matching import match
from camgui.corners.tracking import track_table
from camgui.lab.peers import peer_matches
from camgui.lab.repeatability import WarpedView, disturbed
from camgui.samples.catalogue import photograph_sample
from camgui.samples.polygons import polygon_scene


@pytest.fixture(scope="module")
def photograph():
    pixels = photograph_sample().picture(0)
    return pixels, camgui.find_corners(pixels)


def errors(corners, view):
    others = camgui.find_corners(view.pixels)
    pairs = match(corners, others)
    assert pairs.dtype.kind == "i"
    assert all(len(set(side)) == len(pairs) for side in pairs.T)
    return view.errors(np.stack([corners.xy[pairs[:, 0]], others.xy[pairs[:, 1]]], axis=1))


def test_a_tilted_turned_photograph_is_matched_more_surely_and_exactly_than_by_orb(photograph):
    pixels, corners = photograph
    view = disturbed(pixels, turn=30, tilt=0.3)
    ours, orb = errors(corners, view), view.errors(peer_matches(pixels, view.pixels))
    assert (ours <= 3).sum() > 150
    assert (ours <= 3).mean() > 0.98 > (orb <= 3).mean()
    assert np.median(ours[ours <= 3]) < np.median(orb[orb <= 3]) / 2


@pytest.mark.parametrize(("turn", "noise", "least"), [(135, 0, 150), (180, 20, 50)])
def test_any_turn_and_noise(photograph, turn, noise, least):
    ours = errors(photograph[1], disturbed(photograph[0], noise, turn))
    assert (ours <= 3).sum() > max(least, 0.95 * len(ours))


def test_a_smaller_dimmer_picture_of_another_depth(photograph):
    small = cv2.resize(photograph[0], None, fx=0.625, fy=0.625, interpolation=cv2.INTER_AREA)
    scaling = np.array([(0.625, 0, -0.19), (0, 0.625, -0.19), (0, 0, 1)])
    ours = errors(photograph[1], WarpedView(small * 1e-3 + 7, scaling))
    assert (ours <= 3).sum() > max(50, 0.95 * len(ours))


def test_parts_that_move_apart_are_each_matched(photograph):
    pixels, corners = photograph
    others = camgui.find_corners(np.roll(pixels, 256, axis=1))
    pairs = match(corners, others)
    moves = (others.xy[pairs[:, 1]] - corners.xy[pairs[:, 0]])[:, 0]
    counts = [np.count_nonzero(abs(moves - move) < 1) for move in (-256, 256)]
    assert min(counts) > 40
    assert sum(counts) > 0.97 * len(pairs)


def test_unrelated_and_empty_pictures_give_no_rows(photograph):
    for pixels in (polygon_scene().pixels, np.zeros((1, 1))):
        others = camgui.find_corners(pixels)
        assert match(photograph[1], others).shape == match(others, photograph[1]).shape == (0, 2)


def test_a_lone_triangle_is_matched():
    pixels = np.zeros((120, 120), np.uint8)
    cv2.fillPoly(pixels, [np.array([(20, 20), (100, 25), (40, 70)])], 200, cv2.LINE_AA)
    ours = errors(camgui.find_corners(pixels), disturbed(pixels, turn=90))
    assert len(ours) == 3
    assert ours.max() < 1


def test_what_is_not_the_corners_of_a_picture_is_refused(photograph):
    of_outline = camgui.find_corners(camgui.outline_of(polygon_scene().truth))
    for wrong in (of_outline, photograph[1].xy):
        with pytest.raises(camgui.CamguiError, match="find_corners"):
            match(photograph[1], wrong)


def test_a_track_keeps_its_number_across_a_frame_that_misses_it():
    pixels = polygon_scene(0, 16).pixels
    frames = [np.roll(pixels, step, axis=1) for step in range(4)]
    t_cs = (-50, -1e6, -50, -50)
    table = track_table(enumerate(map(camgui.find_corners, frames, t_cs)))
    assert sorted(set(table["frame"])) == [1, 3, 4]
    assert table["track"].max() == len(polygon_scene(0).corners)
    for number in set(table["track"]):
        assert np.diff(table["x"][table["track"] == number]) == pytest.approx([2, 1], abs=0.3)
