import csv
import os
import threading

import highdicom
import numpy as np
import pytest
import roifile
import tifffile
from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from camgui.__main__ import main
from camgui.io.export import tables
from camgui.study.model import Study
from camgui.ui.export.figure import FigurePreview
from camgui.ui.export.whole_folder import FolderExport
from camgui.ui.folder.batch import Batch
from tests.io.made import box, dicom, full_study, loop, noise, region
from tests.ui.steps import answer, export, listed, name_file, push, put, shown
from tests.ui.user import LEFT, RIGHT, wait_until


def read(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_window_and_the_command_line_write_the_same(user, folder, tmp_path):
    user.open(folder / "IM1", "Contour")
    user.click((30, 30))
    click = ",".join(map(str, user.workspace.study.outline(1, 0).include[0]))
    pairs = [
        ("Measurements…", ".csv", ["trace", "--click", click, "--csv"]),
        ("Masks…", ".png", ["trace", "--click", click, "--mask"]),
        ("Jigsaw labels…", ".tif", ["segment", "--labels"]),
        ("Table of pieces…", ".csv", ["segment", "--pieces"]),
        ("Table of borders…", ".csv", ["segment", "--borders"]),
        ("Table of corners…", ".csv", ["corners", "--csv"]),
    ]
    for number, (entry, suffix, words) in enumerate(pairs):
        user.window.modes.choose({"trace": "Contour", "segment": "Jigsaw"}.get(words[0], "Corners"))
        export(user, entry, tmp_path / f"window{number}")
        target = tmp_path / f"command{number}{suffix}"
        assert main([*words, str(target), str(folder / "IM1")]) == 0
        assert (tmp_path / f"window{number}{suffix}").read_bytes() == target.read_bytes(), entry


def test_a_loops_exports_keep_their_frames(user, tmp_path):
    user.open(loop(tmp_path / "loop"))
    put(user, full_study())
    export(user, "Masks…", tmp_path / "m", "a page for each frame")
    export(user, "Masks…", tmp_path / "r", "ImageJ")
    export(user, "DICOM report…", tmp_path / "sr")
    assert tifffile.imread(tmp_path / "m.tif").any(axis=(1, 2)).tolist() == [False, True, True]
    assert [roi.position for roi in roifile.roiread(tmp_path / "r.zip")] == [2, 2, 3, 3]
    assert highdicom.sr.srread(tmp_path / "sr.dcm").PatientID == "P-4711"
    user.press("Ctrl+Shift+C")
    lines = QGuiApplication.clipboard().text().splitlines()
    assert (len(lines), lines[1].split("\t")[:2]) == (5, ["'=1+1", "2"])


def test_the_table_and_the_dicom_report_cover_the_visit(user, folder, tmp_path):
    for name in ("IM1", "IM2"):
        user.open(folder / name, "Contour")
        put(user, Study().with_outlines(1, {0: box(20, 20, 29, 29)}, f"Cyst of {name}"))
    export(user, "Measurements…", tmp_path / "visit")
    table = read(tmp_path / "visit.csv")
    assert sorted((row["file"], row["area"]) for row in table) == [("IM1", "1"), ("IM2", "4")]
    export(user, "DICOM report…", tmp_path / "sr")
    report = str(highdicom.sr.srread(tmp_path / "sr.dcm"))
    user.choose("Copy measurements")
    for text in (report, QGuiApplication.clipboard().text()):
        assert ("Cyst of IM1" in text, "Cyst of IM2" in text) == (True, True)


def test_a_folders_table_gives_each_image_its_own_scale(user, folder, tmp_path):
    user.open(folder)
    listed(user)
    for _ in range(2):
        put(user, Study().with_outlines(1, {0: box(20, 20, 29, 29)}))
        user.press("D")
    user.choose("Whole folder…")
    push(user, shown(user, FolderExport), "Export")
    push(user, shown(user, Batch), "Close")
    table = read(folder / "camgui labels/measurements.csv")
    assert [(row["file"], row["area"]) for row in table] == [("IM1", "1"), ("IM2", "4")]
    assert "patient" not in table[0]


def test_the_menu_offers_what_fits_the_mode(user, folder):
    def offered():
        return {entry.text() for entry in user.window.menus.export.actions() if entry.isVisible()}

    user.open(folder / "IM1", "Contour")
    contour = offered()
    user.window.modes.choose("Jigsaw")
    assert ("PDF report…" in contour, "Table of pieces…" in offered()) == (True, True)
    assert contour & offered() == {"Figure…", ""}


@pytest.mark.skipif(os.name == "nt", reason="making a link needs an administrator")
def test_dialogs_start_in_the_scans_folder_but_give_away_no_hidden_name(user, folder):
    user.open(folder / "IM1")
    user.choose("Save study as…")
    assert shown(user, QFileDialog).selectedFiles() == [str(folder / "IM1.camgui")]
    name_file(user, folder / "IM1")
    user.press("Ctrl+Shift+H")
    user.choose("Save study as…")
    assert "Müller" not in shown(user, QFileDialog).selectedFiles()[0]
    (folder / "IM1.png").symlink_to(folder / "IM1")
    name_file(user, folder / "IM1.png")
    said = user.dismiss_error()
    assert "never changed" in said
    assert not any(name in said for name in ("Müller", "IM1"))


def test_replacing_is_asked_about_and_the_scan_is_never_replaced(user, folder, tmp_path):
    scan = folder / "IM3 &amp;.png"
    user.open(scan)
    put(user, Study().with_outlines(1, {0: box(20, 20, 29, 29)}))
    (tmp_path / "old.csv").write_text("precious")
    asked = answer("Cancel")
    export(user, "Measurements…", tmp_path / "old")
    assert "old.csv" in asked[0]
    assert (tmp_path / "old.csv").read_text() == "precious"
    answer("Replace")
    name_file(user, tmp_path / "old")
    assert read(tmp_path / "old.csv")[0]["area"] == "100"
    neighbour = tmp_path / "another scan.png"
    Image.fromarray(noise()).save(neighbour)
    for path in (scan, neighbour):
        before = path.read_bytes()
        export(user, "Masks…", path)
        assert "never changed" in user.dismiss_error()
        assert path.read_bytes() == before


def test_an_export_stops_the_loop_on_the_frame_that_it_writes(user, tmp_path):
    user.open(loop(tmp_path / "loop"), "Contour")
    boxes = {frame: box(10, 10, 19, 19 + frame) for frame in range(3)}
    put(user, Study().with_outlines(1, boxes))
    user.press("Space", settle=False)
    wait_until(lambda: user.workspace.frame == 1)
    export(user, "Masks…", tmp_path / "mask", "this frame")
    assert not user.window.playback.play.isChecked()
    with Image.open(tmp_path / "mask.png") as mask:
        assert np.count_nonzero(mask) == 100 + 10 * user.workspace.frame


def drag(editor, start, end):
    line = editor.to_screen(QRectF(*start, end[0] - start[0], end[1] - start[1]))
    QTest.mousePress(editor, LEFT, pos=line.topLeft().toPoint())
    QTest.mouseMove(editor, line.bottomRight().toPoint())
    QTest.mouseRelease(editor, LEFT, pos=line.bottomRight().toPoint())


def test_a_figure_starts_at_the_tissue_and_matches_the_image_to_the_pixel(user, tmp_path):
    pixels = noise((500, 900))
    user.open(dicom(tmp_path / "a", pixels, [region(100, 40, 849, 479)]), "Jigsaw")
    user.window.layers.pieces.action.setChecked(False)
    user.choose("Figure…")
    user.window.findChild(FigurePreview).accept()
    name_file(user, tmp_path / "figure")
    with Image.open(tmp_path / "figure.png") as figure:
        assert np.array_equal(figure.convert("L"), pixels[40:480, 100:850])
        assert list(figure.text) == ["Software"]


def test_a_figure_is_cropped_and_blanked_by_dragging(user, tmp_path):
    user.open(np.full((500, 900), 200, np.uint8), "Contour")
    put(user, Study().with_outlines(1, {0: box(600, 300, 699, 399, (500, 900))}))
    user.choose("Figure…")
    preview = user.window.findChild(FigurePreview)
    editor = preview.editor
    drag(editor, (0, 0), (100, 50))
    drag(editor, (200, 100), (400, 150))
    drag(editor, (200, 300), (400, 350))
    middle = editor.to_screen(editor.blanks[1]).center().toPoint()
    QTest.mouseClick(editor, RIGHT, Qt.KeyboardModifier.NoModifier, middle)
    preview.accept()
    name_file(user, tmp_path / "figure")
    with Image.open(tmp_path / "figure.png") as image:
        figure = np.array(image.convert("RGB")).astype(int)
    assert figure.shape[:2] == pytest.approx((450, 800), abs=2)
    assert not figure[53:97, 103:297].any()
    assert (figure[253:297, 103:297] == 200).all()
    assert np.ptp(figure[246:254, 530:570], axis=2).max() > 80, "the outline is drawn, in colour"


def test_a_zoomed_figure_has_a_true_scale_bar_inside_its_crop(user, tmp_path):
    user.open(dicom(tmp_path / "a", np.zeros((500, 900), np.uint8), PixelSpacing=[2, 2]), "Contour")
    user.window.stage.canvas.viewpoint.move((200, 150), 4)
    user.choose("Figure…")
    editor = user.window.findChild(FigurePreview).editor
    times = editor.figure.width() / 900
    editor.crop.setRect(100, 100, 500, 300)
    user.window.findChild(FigurePreview).accept()
    name_file(user, tmp_path / "figure")
    with Image.open(tmp_path / "figure.png") as image:
        longest = (np.array(image.convert("L")) > 100).sum(axis=1).max()
    assert longest / times == pytest.approx(25, abs=1)


def test_clicks_do_not_wait_for_an_export(user, folder, tmp_path, monkeypatch):
    user.open(folder / "IM1", "Contour")
    put(user, Study().with_outlines(1, {0: box(70, 20, 79, 29)}))
    write, gate = tables.write_csv, threading.Event()
    monkeypatch.setattr(tables, "write_csv", lambda *a, **k: gate.wait(20) and write(*a, **k))
    user.choose("Measurements…")
    with monkeypatch.context() as impatient:
        impatient.setattr(user, "settle", lambda: None)
        name_file(user, tmp_path / "slow")
        user.press("N")
        user.click((30, 30))
        wait_until(lambda: len(user.workspace.study.structures) == 2)
    assert not (tmp_path / "slow.csv").exists()
    gate.set()
    user.window.close()
    wait_until(user.window.isHidden)
    assert [row["name"] for row in read(tmp_path / "slow.csv")] == ["Outline 1"]


def test_a_cropped_figure_still_labels_its_outline(user):
    user.open(np.zeros((900, 900), np.uint8), "Contour")
    carried = box(10, 10, 889, 889, (900, 900), carried=True, reviewed=False)
    put(user, Study().with_outlines(1, {0: carried}))
    user.choose("Figure…")
    preview = user.window.findChild(FigurePreview)
    preview.editor.crop.setRect(300, 500, 500, 300)  # inside the outline, and far from its top
    figure = preview.editor.result()
    assert sum(figure.pixelColor(x, 9).red() > 100 for x in range(500)) > 20
    preview.reject()
