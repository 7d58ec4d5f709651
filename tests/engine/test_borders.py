import numpy as np

from camgui import segment
from camgui.engine.borders import border_cells, border_index
from camgui.samples.polygons import polygon_scene


def test_a_pair_of_pieces_finds_its_border():
    jigsaw = segment(polygon_scene(0, 2).pixels)
    pairs = np.stack([jigsaw.borders.first, jigsaw.borders.second], axis=1)
    assert border_index(jigsaw, pairs[::-1]).tolist() == [4, 3, 2, 1, 0]


def test_cells_are_coarser_in_heavier_noise():
    sharp, noisy = (border_cells(segment(polygon_scene(0, snr).pixels)) for snr in (8, 0.6))
    assert set(sharp[:, 2]) == {1}
    assert noisy[:, 2].min() >= 4
    assert not (noisy[:, :2] % noisy[:, 2:]).any()
