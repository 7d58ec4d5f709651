import csv

import numpy as np
import pytest
from PIL import Image
from skimage import data
from skimage.measure import regionprops

from camgui import CamguiError, Jigsaw, segment
from camgui.__main__ import main
from camgui.engine.regions.hierarchy import regions
from camgui.engine.regions.shapes import region_table
from camgui.samples.polygons import polygon_scene
from tests.engine.scores import covering

TRUTH = np.add.outer(np.arange(96) // 48 * 2, np.arange(96) // 48)
SQUARES = np.add.outer(np.arange(96) // 8 * 12, np.arange(96) // 8)
NOISE = np.random.default_rng(0).normal(0, 6, (96, 96, 3))


def test_every_count_gives_that_many_connected_unions_of_the_last():
    jigsaw = Jigsaw(NOISE, SQUARES)
    finer = jigsaw.labels
    for count in (144, 143, 70, 10, 2, 1):
        labels = regions(jigsaw, count)
        assert Jigsaw(NOISE, labels).count == count
        assert len(np.unique(finer * 1000 + labels)) == len(np.unique(finer))
        finer = labels


def test_a_speck_on_a_border_does_not_bridge_it():
    rows, columns = np.indices((96, 96))
    speck = (rows % 4 == 1) & (columns == 48)
    labels = np.where(speck, 2 + rows // 4, columns >= 48)
    jigsaw = Jigsaw(100 * (columns >= 48) + NOISE[..., 0], labels)
    assert all(regions(jigsaw, count)[0, 0] != regions(jigsaw, count)[0, -1] for count in (2, 20))


def test_hues_of_equal_brightness_are_kept_apart():
    hues = np.array([[1, -0.51, 0], [-1, 0.51, 0], [0, -0.29, 1.5], [0, 0.29, -1.5]])
    jigsaw = Jigsaw(120 + 50 * hues[TRUTH] + NOISE, SQUARES)
    assert covering(regions(jigsaw, 4), TRUTH) == 1


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1, 3), (700, 600)])
def test_a_flat_image_of_any_shape_is_one_region(shape):
    assert (regions(np.ones(shape), 3) == 1).all()


@pytest.mark.parametrize("shape", [(1, 9), (9, 1), (3, 3)])
@pytest.mark.parametrize("kind", [bool, np.int16, np.float16, np.uint64])
def test_tiny_pieces_of_any_type_join(shape, kind):
    labels = np.arange(9).reshape(shape)
    for pixels in (labels % 2, np.zeros(shape)):
        assert regions(Jigsaw(pixels.astype(kind), labels), 4).max() == 4


@pytest.mark.parametrize("count", [0, -1, 2.5, None])
def test_a_bad_count_is_refused(count):
    with pytest.raises(CamguiError, match="whole number"):
        regions(Jigsaw(NOISE, SQUARES), count)


def test_the_command_writes_regions(tmp_path, capsys):
    pixels = polygon_scene().pixels
    scene, labels, pieces = (tmp_path / name for name in ("a.png", "labels.npy", "pieces.csv"))
    Image.fromarray(pixels).save(scene)
    arguments = ["segment", scene, "--regions", 3, "--labels", labels, "--pieces", pieces]
    assert main(list(map(str, arguments))) == 0
    assert "6 pieces in 256x256, joined into 3 regions" in capsys.readouterr().out
    assert np.array_equal(np.load(labels), regions(segment(pixels), 3))
    rows = csv.DictReader(pieces.read_text("utf-8-sig").splitlines())
    assert {row["region"] for row in rows} == {"1", "2", "3"}


def test_the_table_of_shapes_agrees_with_scikit_image():
    pixels = polygon_scene(0, 2).pixels
    jigsaw = segment(pixels)
    table = region_table(jigsaw, 5)
    names = {
        "region": "label",
        "area": "area",
        "mean": "intensity_mean",
        "perimeter": "perimeter_crofton",
        "major_axis": "axis_major_length",
        "minor_axis": "axis_minor_length",
        "orientation": "orientation",
        "eccentricity": "eccentricity",
    }
    theirs = regionprops(regions(jigsaw, 5), pixels)
    for ours, name in names.items():
        assert table[ours] == pytest.approx([region[name] for region in theirs]), ours
    assert table["solidity"] == pytest.approx([region.solidity for region in theirs], abs=0.02)


def test_single_pixels_and_lines_have_finite_shapes():
    table = region_table(Jigsaw(np.zeros((2, 3)), [[0, 1, 1], [2, 2, 2]]))
    assert all(np.isfinite(column).all() for column in table.values())
    assert table["solidity"].tolist() == [1, 1, 1]


def test_the_command_counts_from_one_and_takes_a_threshold(tmp_path):
    scene, labels, shapes = (tmp_path / name for name in ("a.png", "labels.npy", "shapes.csv"))
    Image.fromarray(data.coins()).save(scene)
    arguments = ["segment", scene, "--tc", -50, "--labels", labels, "--shapes", shapes]
    assert main(list(map(str, arguments))) == 0
    assert np.array_equal(np.load(labels), segment(data.coins(), t_c=-50).labels + 1)
    rows = csv.DictReader(shapes.read_text("utf-8-sig").splitlines())
    areas = {int(row["region"]): int(row["area"]) for row in rows}
    assert areas == {region.label: region.area for region in regionprops(np.load(labels))}
