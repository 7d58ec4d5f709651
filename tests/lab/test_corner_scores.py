import math
from dataclasses import replace

import numpy as np
import pytest

from camgui.lab.corner_scores import CornerScore, corner_errors, score_corners, score_listed
from camgui.samples.polygons import polygon_scene


@pytest.mark.parametrize(
    ("hits", "detected", "quality"), [(16, 17, 64), (19, 21, 73.1), (22, 23, 88)]
)
def test_quality_reproduces_the_papers_table(hits, detected, quality):
    assert 100 * CornerScore(24, detected, hits, 0).quality == pytest.approx(quality, abs=0.05)


@pytest.mark.parametrize(("angle", "errors"), [(30, [0.5, 1]), (150, [1, 0.5]), (90, [1, 1])])
def test_error_shrinks_along_the_narrow_angles_bisector(angle, errors):
    x, y = math.cos(math.radians(angle / 2)), math.sin(math.radians(angle / 2))
    scene = replace(polygon_scene(), corners=np.zeros((1, 2)), arms=np.array([[(x, y), (x, -y)]]))
    assert corner_errors(np.eye(2), scene)[0] == pytest.approx(errors)


def test_matches_are_one_to_one():
    scene = polygon_scene()
    score = score_corners(np.array([scene.corners[0] + 1, scene.corners[0], (0, 0)]), scene)
    assert (score.hits, score.detected, score.rms) == (1, 3, 0)
    assert score_corners(np.empty((0, 2)), scene).quality == 0


def test_only_extras_inside_a_listed_grid_count():
    listed = np.array([(0, 0), (10, 0), (10, 10), (0, 10)], float)
    score = score_listed(np.array([(-1, 0), (5, 11.5), (5, 13)]), listed)
    assert (score.hits, score.detected, score.rms) == (1, 2, 1)
