import numpy as np

from camgui import segment
from camgui.engine.borders import border_cells, border_index, border_segments
from camgui.lab.polygons import polygon_scene


def test_segments_run_between_pixel_centres():
    segments, pairs = border_segments(np.array([[0, 0, 1], [0, 0, 1]]), cell=2)
    assert segments.tolist() == [[[3.5, -0.5], [3.5, 3.5]]]
    assert pairs.tolist() == [[0, 1]]


def test_segments_add_up_to_each_borders_length():
    jigsaw = segment(polygon_scene(0, 2).pixels)
    segments, pairs = border_segments(jigsaw.labels)
    lengths = np.abs(np.diff(segments, axis=1)).sum(axis=(1, 2))
    assert np.array_equal(np.bincount(border_index(jigsaw, pairs), lengths), jigsaw.borders.length)


def test_cells_are_coarser_in_heavier_noise():
    sharp, noisy = (border_cells(segment(polygon_scene(0, snr).pixels)) for snr in (8, 0.6))
    assert set(sharp[:, 2]) == {1}
    assert noisy[:, 2].min() >= 4
    assert not (noisy[:, :2] % noisy[:, 2:]).any()
