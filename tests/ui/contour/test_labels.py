from dataclasses import replace
from itertools import combinations

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from camgui.study.calibration import Region, Scale
from camgui.study.model import LabelClass, Study
from camgui.ui.contour.marks import Pen, Placer
from tests.io.made import box
from tests.ui.contour.conftest import listed, painted
from tests.workspace.contour.scenes import ACROSS_LEFT, SHAPE, measured, two_discs

corner, side = st.integers(-100, 500), st.integers(0, 300)


@given(st.lists(st.tuples(corner, corner, side, side), max_size=40))
def test_labels_stay_in_view_and_off_each_other(shapes):
    placer = Placer((0, 0, 400, 300))
    placer.shapes = [(x, y, x + width, y + height) for x, y, width, height in shapes]
    places = [place for box in placer.shapes if (place := placer.place(box, 70, 20))]
    assert all(x0 >= 0 and y0 >= 0 and x1 <= 400 and y1 <= 300 for x0, y0, x1, y1 in places)
    for a, b in combinations(places, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_a_label_goes_below_an_outline_that_has_a_neighbour_above():
    placer = Placer((0, 0, 400, 300))
    placer.shapes = [(100, 100, 160, 140), (100, 50, 160, 95)]
    assert placer.place(placer.shapes[0], 50, 20)[1] > 140


def test_the_label_gives_the_size_and_says_check_until_accepted(user, mode, monkeypatch):
    user.open(measured(two_discs()))
    user.push("Draw")
    user.drag([(42, 78), (118, 78), (118, 122), (42, 122)])
    doubted = replace(user.workspace.outline, doubtful=True)
    user.workspace.edit("Test", lambda study: study.with_outlines(1, {0: doubted}))
    user.settle()
    _, text, _, badge = painted(user, monkeypatch, "label")[-1]
    assert text.endswith(" mm") and " × " in text
    assert badge == mode.exam.card.answer.status == "check"
    user.push("Accept")
    assert painted(user, monkeypatch, "label")[-1][1::2] == (text, "")


def test_click_marks_show_only_while_the_pointer_is_on_the_image(user, mode, monkeypatch):
    user.drag(ACROSS_LEFT)
    user.click((80, 140))
    user.hover((80, 100))
    assert len(painted(user, monkeypatch, "dot")) == 1
    mode.hover(None)
    assert not painted(user, monkeypatch, "dot")


def test_each_pane_has_a_bar_as_long_as_its_label_says(user, mode, monkeypatch):
    panes = (Region(0, 0, 149, 199, (0.1, 0.3)), Region(150, 0, 299, 199, (0.7, 0.7)))
    user.open(replace(measured(two_discs()), scale=Scale(panes, "regions")))
    said = [float(it[1].removesuffix(" mm")) for it in painted(user, monkeypatch, "label")]
    bars = [it[0][-1][0] - it[0][0][0] for it in painted(user, monkeypatch, "curve")]
    assert [round(bar * size, 6) for bar, size in zip(bars, (0.1, 0.7), strict=True)] == said


def test_the_scale_bar_keeps_off_the_scanners_print(user, mode, monkeypatch):
    pixels = two_discs()
    for y in range(140, 200, 10):
        cv2.putText(pixels, "MI 0.9 TIS 0.7", (200, y + 8), cv2.FONT_HERSHEY_PLAIN, 0.8, 255)
    user.open(measured(pixels))
    ((bar, *_),) = painted(user, monkeypatch, "curve")
    assert all(x < 200 or y < 140 for x, y in bar)


def put_squares(user, count, label=None):
    study = Study()
    for id in range(1, count + 1):
        left, top = 9 * (id % 32), 11 * (id // 32)
        study = study.with_outlines(id, {0: box(left, top, left + 6, top + 7, SHAPE)}).classed(
            id, label
        )
    user.workspace.edit("Test", lambda _: study)
    user.workspace.select(2)
    user.settle()


@pytest.mark.parametrize(("count", "label"), [(6, LabelClass(1, "nucleus")), (60, None)])
def test_among_many_objects_only_the_selected_has_a_caption(user, mode, monkeypatch, count, label):
    put_squares(user, count, label)
    assert len(painted(user, monkeypatch, "label")) == 1 and len(listed(mode)) == count


def test_in_a_crowd_an_edit_draws_only_what_changed_and_leaves_nothing_stale(
    user, mode, monkeypatch
):
    put_squares(user, 500)
    canvas = user.window.stage.canvas
    canvas.grab()
    user.workspace.edit("Test", lambda study: study.without(100))
    assert 0 < len(painted(user, monkeypatch, "curve")) < 12
    kept = canvas.grab().toImage()
    mode._backdrop = type(mode._backdrop)()
    assert canvas.grab().toImage() == kept


def test_a_long_name_is_shown_whole(user, mode, monkeypatch):
    name = "Hypoechoic nodule at the lower pole of the right thyroid lobe"
    user.drag(ACROSS_LEFT)
    user.workspace.edit("Test", lambda study: study.renamed(1, name))
    user.settle()
    table = mode.items.table
    assert name in mode.exam.card.text() and name in painted(user, monkeypatch, "label")[-1][1]
    assert table.rowHeight(0) >= 2 * table.fontMetrics().height()


def test_a_crowd_is_drawn_in_a_cropped_figure_too(user, mode):
    put_squares(user, 500)
    figure = QImage(300, 200, QImage.Format.Format_RGB32)
    figure.fill(0)
    with QPainter(figure) as painter:
        mode.draw(Pen(painter, QTransform(), QRectF(200, 100, 60, 40)))
    assert any(figure.pixel(x, 123) & 0xFFFFFF for x in range(230, 250))
