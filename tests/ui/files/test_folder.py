import os
import shutil

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from camgui.study.manual_scale import typed_calibration
from camgui.study.model import Study
from camgui.ui.folder.batch import Batch
from camgui.ui.folder.chooser import Chooser, choose_images
from camgui.ui.folder.glance import glance_at
from camgui.workspace.labelling import State
from tests.io.made import box, dark_disc, dicom, loop, noise, region
from tests.ui.steps import answer, kept, listed, push, put, shown
from tests.ui.user import LEFT, pause, wait_until


def test_the_list_marks_what_is_outlined_and_keys_pass_over_the_rest(user, files, folder):
    user.open(folder)
    assert listed(user) == ["IM1", "IM2", "IM2b.png\ncannot be read", "IM3 &amp;.png"]
    user.press("D")
    put(user, Study().with_outlines(1, {0: box(1, 1, 5, 5)}))
    assert listed(user)[1] == "IM2\n✓ outlined"
    for key, name in (("D", "IM3 &amp;.png"), ("D", "IM3 &amp;.png"), ("A", "IM2")):
        user.press(key)
        assert user.workspace.scan.name == name
    assert files.folder.place.text() == "Image 2 of 4"
    user.open(folder)
    assert listed(user)[:2] == ["IM1", "IM2\n✓ outlined"]


def test_clicking_a_broken_file_leaves_the_list_on_what_is_shown(user, files, folder):
    user.open(folder)
    listed(user)
    view = files.folder.view
    middle = view.visualRect(view.model().index(2)).center()
    QTest.mouseClick(view.viewport(), LEFT, Qt.KeyboardModifier.NoModifier, middle)
    user.settle()
    assert user.dismiss_error().startswith("IM2b.png: ")
    assert (user.workspace.scan.name, view.currentIndex().row()) == ("IM1", 0)


def test_d_works_on_a_file_opened_alone(user, files, folder):
    user.open(folder / "IM1")
    assert not files.folder.isVisible()
    user.press("D")
    assert user.workspace.scan.name == "IM2"
    assert files.folder.isVisible()


def test_only_rows_near_the_screen_are_read(user, files, folder, tmp_path):
    (tmp_path / "many").mkdir()
    for number in range(1000):
        shutil.copy(folder / "IM3 &amp;.png", tmp_path / f"many/{number}.png")
    user.open(tmp_path / "many")
    model = files.folder.model
    files.folder.view.scrollToBottom()
    wait_until(lambda: model.paths[-1] in model.glances, 10)
    assert len(model.glances) < 50


def test_an_empty_folder_says_so_and_what_was_open_stays(user, folder, tmp_path):
    user.open(folder / "IM1")
    (tmp_path / "empty").mkdir()
    user.open(tmp_path / "empty")
    assert "no image" in user.dismiss_error()
    assert user.workspace.scan.name == "IM1"


def test_one_switch_hides_patient_date_and_names_and_is_remembered(new_user, folder):
    def on_show(user):
        widgets = user.window.findChildren(QLabel) + user.window.findChildren(QAbstractButton)
        texts = [widget.text() for widget in widgets if widget.isVisible()]
        return " ".join([*texts, user.window.windowTitle(), *listed(user)])

    user = new_user()
    user.open(folder)
    secrets = ("Åberg", "P-4711", "2024-02-29", "IM1")
    assert all(word in on_show(user) for word in secrets)
    user.press("Ctrl+Shift+H")
    assert not any(word in on_show(user) for word in secrets)
    user.window.close()
    user = new_user()
    pause(20)
    assert "Müller" not in on_show(user)
    assert not user.window.files.folder.isVisible()


def test_the_switch_covers_the_banner_above_the_tissue(user, folder):
    def shade(point):
        canvas = user.window.stage.canvas
        return (
            canvas.viewport().grab().toImage().pixelColor(canvas.to_screen(point).toPoint()).red()
        )

    user.open(folder / "IM1")
    assert shade((80, 5)) > 100
    user.press("Ctrl+Shift+H")
    user.choose("Bare image")
    assert shade((80, 5)) < 30 < 100 < shade((80, 12))


def test_a_sample_has_no_neighbours(user, files):
    user.open("Echo loop")
    user.press("D")
    assert (user.workspace.scan.name, files.folder.model.paths) == ("Echo loop", [])


def test_a_scanners_export_is_listed_by_patient_visit_and_series(user, files, tmp_path):
    for number, name in enumerate(["Zola^Anna", "Abel^Ben", "Abel^Ben"]):
        path = tmp_path / f"usb/PT{name[0]}/ST000000/SE{number}/IM000000"
        path.parent.mkdir(parents=True)
        series = {"SeriesInstanceUID": f"1.2.{number}", "SeriesNumber": number}
        dicom(path, dark_disc(30 + number), PatientName=name, PatientID=name[0], **series)
    (tmp_path / "usb/DICOMDIR").touch()
    user.open(tmp_path / "usb/DICOMDIR")
    rows = listed(user)
    assert ("Abel" in rows[0], rows[1], "Zola" in rows[6]) == (True, "2024-02-29", True)
    assert rows[2:6] == ["Series 1", "Image 1\nIM000000", "Series 2", "Image 1\nIM000000"]
    view = files.folder.view
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(6)).center())
    user.settle()
    assert "Zola" in user.workspace.scan.patient
    user.press("Ctrl+Shift+H")
    assert listed(user) == ["▸ Patient 1", "▾ Patient 2", "Visit 1", "Series 1", "Image 1"]
    user.press("A")
    assert files.folder.place.text() == "Image 2 of 3"


def test_hidden_thumbnails_have_no_legible_detail(user, files, tmp_path):
    def contrast():
        image = files.folder.model.index(0).data(Qt.ItemDataRole.DecorationRole)
        return np.ptp([image.pixelColor(70, y).red() for y in range(15, 90)])

    (tmp_path / "shots").mkdir()
    stripes = np.indices((108, 144))[0] // 2 % 2 * 255
    Image.fromarray(stripes.astype(np.uint8)).save(tmp_path / "shots/a.png")
    user.open(tmp_path / "shots")
    listed(user)
    assert contrast() > 200
    user.press("Ctrl+Shift+H")
    assert contrast() < 50


@pytest.mark.skipif(os.name == "nt", reason="making a link needs an administrator")
def test_a_sub_folder_that_cannot_be_listed_is_reported(user, files, folder):
    (folder / "Müller").symlink_to(folder)
    user.open(folder)
    user.push("⚠ 1 folder could not be read")
    assert "Müller: " in user.dismiss_error()
    user.press("Ctrl+Shift+H")
    user.push("⚠ 1 folder could not be read")
    assert "Müller" not in user.dismiss_error()


def test_a_typed_scale_goes_on_request_to_like_pictures_that_have_none(user, tmp_path):
    folder = tmp_path / "shots"
    folder.mkdir()
    for name, pixels in {"a": dark_disc(30), "b": dark_disc(40), "c": noise((50, 50))}.items():
        Image.fromarray(pixels).save(folder / f"{name}.png")
    Image.fromarray(dark_disc(50)).save(folder / "own.png")
    dicom(folder / "scaled", dark_disc(60), [region(0, 0, 99, 59, cm=0.01)])
    for name, size in (("own.png", 0.7), ("a.png", 0.25)):
        user.open(folder / name)
        assert user.workspace.study.calibration is None
        put(user, Study().calibrated(typed_calibration(size)))
    asked = answer("Apply")
    user.choose("Apply this scale to the folder…")
    assert "same depth" in asked[0]
    assert shown(user, Batch).text.text() == "1 done, 0 failed, 3 skipped."
    push(user, shown(user, Batch), "Close")
    copied, *others = (
        kept(folder / n).calibration for n in ("b.png", "c.png", "scaled", "own.png")
    )
    assert (copied.mm_per_pixel, "another picture" in copied.source) == ((0.25, 0.25), True)
    assert others == [None, None, typed_calibration(0.7)]


def pictures(folder, count):
    folder.mkdir(parents=True)
    for number in range(count):
        Image.fromarray(noise(seed=number + len(folder.name) * 10)).save(folder / f"{number}.png")
    return sorted(folder.iterdir())


def click_thumbnail(chooser, path):
    middle = chooser.list.visualItemRect(chooser.items[path]).center()
    QTest.mouseClick(chooser.list.viewport(), LEFT, pos=middle)


def test_one_click_makes_a_visit_of_a_folders_own_pictures_and_thumbnails_change_it(user, tmp_path):
    paths, visit = pictures(tmp_path / "all/Ann", 3), user.window.visit
    pictures(tmp_path / "all/Benedict", 2)
    user.open(tmp_path / "all")
    assert visit.paths == paths[:1]
    user.push("These pictures are one visit")
    assert visit.paths == paths
    user.push("One visit of 3 pictures…")
    click_thumbnail(chooser := shown(user, Chooser), paths[1])
    push(user, chooser, "Use these")
    assert visit.paths == [paths[0], paths[2]]


def test_one_click_on_a_thumbnail_answers_and_names_can_be_hidden(user, tmp_path):
    paths, chosen = pictures(tmp_path / "Ann", 2), []
    user.open(paths[0])
    user.press("Ctrl+Shift+H")
    chooser = choose_images(user.window, user.workspace, "", [("Visit", paths)], chosen.extend)
    user.settle()
    assert [item.text() for item in chooser.items.values()] == ["Image 1", "Image 2"]
    click_thumbnail(chooser, paths[1])
    assert chosen == [paths[1]]


def test_a_long_name_runs_on_to_more_lines(user, files, tmp_path):
    _, long = pictures(tmp_path / "Ann", 2)
    long.rename(long.with_name(f"1{'_thyroid_left_lobe' * 6}.png"))
    user.open(tmp_path / "Ann")
    short, tall = (files.folder.view.visualRect(files.folder.model.index(n)) for n in (0, 1))
    assert tall.height() > 1.3 * short.height()


def test_a_finished_echo_is_not_to_review_though_most_frames_were_only_carried(user, tmp_path):
    (folder := tmp_path / "echo").mkdir()
    loop(folder / "a4c")
    user.open(folder)
    carried = {n: box(30 + 3 * n, 5, 60, 50, carried=True, reviewed=False) for n in range(3)}
    study = Study(exam="heart").with_outlines(1, carried).accepted(1, [0])
    put(user, study)
    assert listed(user)[0].endswith("to review")
    put(user, study.accepted(1, [2]))
    assert listed(user)[0].endswith("✓ outlined")
    assert glance_at(folder / "a4c").state is State.DONE
