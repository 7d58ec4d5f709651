import shutil

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from camgui.study.model import Study
from tests.io.made import box
from tests.ui.files.steps import listed, put
from tests.ui.user import LEFT, pause, wait_until


def test_the_list_marks_what_is_outlined_and_keys_pass_over_the_rest(user, files, folder):
    user.open(folder)
    assert listed(user) == ["IM1", "IM2", "IM2b.png\ncannot be read", "IM3 <b>.png"]
    user.press("D")
    put(user, Study().with_outlines(1, {0: box(1, 1, 5, 5)}))
    assert listed(user)[1] == "IM2\n✓ outlined"
    for key, name in (("D", "IM3 <b>.png"), ("D", "IM3 <b>.png"), ("A", "IM2")):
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
        shutil.copy(folder / "IM3 <b>.png", tmp_path / f"many/{number}.png")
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
    user.choose("Hide overlays")
    assert shade((80, 5)) < 30 < 100 < shade((80, 12))


def test_a_sample_has_no_neighbours(user, files):
    user.open("Echo loop")
    user.press("D")
    assert (user.workspace.scan.name, files.folder.model.paths) == ("Echo loop", [])
