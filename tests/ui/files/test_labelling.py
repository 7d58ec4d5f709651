import time

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolBar

from camgui.io.store.taught import list_taught
from camgui.outline.guided.learning import teaching
from camgui.outline.guided.taught import Gain
from camgui.study.model import LabelClass
from camgui.ui.export import whole_folder
from camgui.ui.folder.batch import Batch
from camgui.ui.labelling.classes import ClassList
from camgui.ui.labelling.preview import MaskPreview
from tests.io.made import SHAPE, dark_disc
from tests.ui.steps import answer, export, kept, listed, name_file, push, saved, shown
from tests.ui.user import wait_until


def label_image(shift):
    """A ring, another class nested in it, and that class again in a separate part."""
    y, x = np.indices(SHAPE)
    distance = np.hypot(x - 25 - shift, y - 30)
    labels = np.where((distance > 10) & (distance < 18), 1, np.where(distance < 7, 200, 0))
    labels[5:12, 80:90] = 200
    return labels.astype(np.uint8)


@pytest.fixture
def images(tmp_path):
    folder = tmp_path / "data"
    (folder / "masks").mkdir(parents=True)
    for number in range(5):
        Image.fromarray(dark_disc(30 + number)).save(folder / f"case{number}.png")
        Image.fromarray(label_image(number)).save(folder / f"masks/case{number}.png")
    return folder


@pytest.fixture
def strip(files):
    return files.labels.strip


def name_classes(user, *names):
    dialog = shown(user, ClassList)
    for (_, field), name in zip(dialog.rows, names, strict=False):
        field.clear()
        QTest.keyClicks(field, name)
    QTest.keyClick(field, Qt.Key.Key_Return)
    user.settle()
    if not QApplication.activeModalWidget():
        user.activate()


def import_folder(user, masks, reviewed=False):
    user.choose("Import masks for the folder…")
    name_file(user, masks)
    question = shown(user, MaskPreview)
    if reviewed:
        push(user, question, "These masks are already reviewed")
    push(user, question, "Import")
    return shown(user, Batch)


def test_keys_label_a_folder_and_the_count_follows(new_user, images, folder):
    user = new_user()
    strip = user.window.files.labels.strip
    user.open(images, "Contour")
    assert not strip.isVisible()
    user.press("Ctrl+Shift+L")
    name_classes(user, "nerve", "vessel")
    assert strip.left.text() == "5 of 5 left"
    user.press("2")
    user.click((30, 30))
    user.press("Ctrl+Return")
    user.press("0")
    assert strip.left.text() == "3 of 5 left"
    assert listed(user)[:3] == ["case0.png\n✓ outlined", "case1.png\n✓ nothing here", "case2.png"]
    user.press("A")
    user.press("Alt+1")
    user.press("Shift+D")
    assert user.workspace.scan.name == "case2.png"
    assert [item.label for item in kept(images / "case0.png").structures] == [
        LabelClass(1, "nerve")
    ]
    user.open(folder / "IM1")
    user.click((30, 30))
    assert (strip.isVisible(), user.workspace.structure.label) == (False, None)
    user.window.close()
    user = new_user()
    user.open(images / "case4.png", "Contour")
    assert user.window.files.labels.strip.left.text() == "3 of 5 left"


def test_masks_that_are_imported_and_exported_come_back_identical(user, strip, images):
    user.open(images, "Contour")
    batch = import_folder(user, images / "masks")
    assert batch.text.text() == "5 done, 0 failed."
    push(user, batch, "Close")
    assert listed(user) == [f"case{number}.png\nto review" for number in range(5)]
    user.push("Accept")
    assert (user.workspace.scan.name, strip.left.text()) == ("case1.png", "4 of 5 left")
    user.choose("Whole folder…")
    push(user, shown(user, whole_folder.FolderExport), "Export")
    push(user, shown(user, Batch), "Close")
    for number in range(5):
        with Image.open(images / f"camgui labels/labels/case{number}.png") as image:
            assert np.array_equal(image, label_image(number))
    assert (images / "camgui labels/measurements.csv").exists()
    user.open(images)
    assert len(listed(user)) == 5


def test_importing_replaces_work_only_when_asked_and_names_what_failed(user, images):
    Image.fromarray(np.ones((9, 9), np.uint8)).save(images / "masks/case3.png")
    user.open(images, "Contour")
    user.click((30, 30))
    batch = import_folder(user, images / "masks")
    assert [batch.problems.item(n).text()[:9] for n in range(2)] == ["case0.png", "case3.png"]
    assert user.workspace.study.outline(1, 0).method == "guided"
    push(user, batch, "Replace their outlines")
    push(user, batch, "Close")
    assert {item.label.value for item in user.workspace.study.structures} == {1, 200}
    user.press("Ctrl+Z")
    assert user.workspace.study.outline(1, 0).method == "guided"
    export(user, "Import a mask…", images / "masks/case2.png")
    answer("Replace")
    push(user, shown(user, MaskPreview), "Import")
    assert np.array_equal(user.workspace.study.structures[0].outlines[0].mask, label_image(2) == 1)
    export(user, "Import a mask…", images / "masks/case3.png")
    assert "9 × 9" in shown(user, MaskPreview).captions[0].text()
    push(user, shown(user, MaskPreview), "Import")
    assert "9 × 9" in user.dismiss_error()


def test_the_pairs_and_a_few_overlays_are_shown_before_anything_is_imported(user, images):
    for path in (images / "masks").iterdir():
        path.rename(path.with_name(f"drawn-{path.name}"))
    user.open(images, "Contour")
    user.choose("Import masks for the folder…")
    name_file(user, images / "masks")
    dialog = shown(user, MaskPreview)
    assert not dialog.yes.isEnabled()
    assert dialog.table.topLevelItem(0).text(1) == "drawn-case0.png: its name fits no scan"
    QTest.keyClicks(dialog.pattern, "drawn-{name}")
    wait_until(dialog.yes.isEnabled, 10)
    user.settle()
    assert [dialog.table.topLevelItem(4).text(n) for n in (0, 1)] == [
        "case4.png",
        "drawn-case4.png",
    ]
    assert dialog.captions[1].text() == "case2.png: Class 1, Class 200"
    assert not any(picture.pixmap().isNull() for picture in dialog.pictures)
    push(user, dialog, "Separate objects, all of the class")
    assert dialog.captions[1].text() == "case2.png: 2 × object"
    assert not kept(images / "case2.png").has_work
    push(user, dialog, "Import")
    push(user, shown(user, Batch), "Close")
    assert [item.name for item in kept(images / "case2.png").structures] == ["object", "object 2"]


def test_the_strip_names_the_class_of_the_outline_that_a_gesture_would_correct(user, strip, images):
    user.open(images, "Contour")
    push(user, import_folder(user, images / "masks"), "Close")
    user.press("1")
    user.press("Ctrl+Return")
    labelling = user.window.files.labels.labelling
    assert user.workspace.scan.name == "case1.png"
    assert labelling.current == user.workspace.structure.label
    checked = [it.text() for it in strip.findChild(QToolBar).actions() if it.isChecked()]
    assert checked == [user.workspace.structure.label.name]


def test_stop_ends_a_folders_export(user, images, monkeypatch):
    def endless(*_):
        while True:
            yield whole_folder.Progress(1, 9)
            time.sleep(0.01)

    monkeypatch.setattr(whole_folder, "_steps", endless)
    monkeypatch.setattr(user, "settle", lambda settle=user.settle: batches or settle())
    batches = []
    user.open(images, "Contour")
    user.choose("Whole folder…")
    batches.append(None)
    push(user, shown(user, whole_folder.FolderExport), "Export")
    batch = shown(user, Batch)
    wait_until(lambda: batch.text.text() == "1 of 9", 10)
    push(user, batch, "Stop")
    wait_until(lambda: batch.text.text().startswith("Stopped"), 10)
    push(user, batch, "Close")


def test_a_named_class_is_learned_used_and_forgotten(user, strip, images, monkeypatch):
    monkeypatch.setattr(teaching, "TRIAL_STEPS", 1)
    monkeypatch.setattr(teaching, "FINAL_STEPS", 1)
    monkeypatch.setattr(teaching, "TRIES", 1)
    monkeypatch.setattr(teaching, "_gain", lambda n, _: Gain(n, (0.8, 0.9), (0.85, 0.95), True))
    user.open(images, "Contour")
    push(user, import_folder(user, images / "masks", reviewed=True), "Close")
    user.press("2")
    user.choose("Classes…")
    name_classes(user, "wall", "lumen")
    push(user, shown(user, Batch), "Close")
    saved(user)
    assert {kept(path).structures[1].name for path in images.glob("*.png")} == {"lumen"}
    user.choose("Learn from my outlines")
    assert "5 outlines" in strip.news.text()
    assert "0.80 to 0.90" in strip.news.text()
    for key in ("0", "2"):
        user.press(key)
    user.click((30, 30))
    assert user.workspace.outline.method == "taught"
    user.choose("Forget what was learned")
    assert (list_taught(), user.window.modes.all["Contour"].editor.taught) == ({}, {})
