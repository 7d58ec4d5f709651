import csv
import os
import shlex
import subprocess
import sys
import threading
from pathlib import Path

import nibabel
import numpy as np
import pytest
import tifffile
from PIL import Image

import camgui
from camgui.lab.scores import dice
from camgui.samples.polygons import polygon_scene
from tests.cli.running import here, read, run  # noqa: F401
from tests.io.made import dark_disc, dicom, region


@pytest.fixture
def scans(tmp_path):
    (tmp_path / "scans/sub").mkdir(parents=True)
    for name, x in (("a.png", 30), ("a.bmp", 50), ("sub/é.tif", 70)):
        Image.fromarray(dark_disc(x)).save(tmp_path / "scans" / name)
    (tmp_path / "scans/notes.txt").write_text("no image")
    report = "1.2.840.10008.5.1.4.1.1.88.33"
    dicom(tmp_path / "scans/SR1", Rows=None, PixelData=None, SOPClassUID=report)
    return tmp_path / "scans"


def test_the_polygon_scene_end_to_end(capsys):
    scene = polygon_scene(3, 4)
    Image.fromarray(scene.pixels).save("scene.png")
    truth = scene.truth == 1
    y, x = np.argwhere(truth).mean(axis=0).round()
    assert run(f"trace scene.png --click {x},{y} --mask m.png") == 0
    assert "px²" in capsys.readouterr().out
    assert dice(camgui.read_scan("m.png").frame(0) == 255, truth) >= 0.95
    assert run("corners scene.png --tc -50 --csv c.csv") == 0
    assert len(read("c.csv")) == pytest.approx(len(scene.corners), abs=2)
    assert {"x", "y", "angle_deg", "strength"} <= read("c.csv")[0].keys()


@pytest.mark.parametrize("model", ["frequentist", "bayesian", "colour"])
def test_segment_equals_the_api(model):
    assert run(f"segment disc.png --model {model} --labels l.tif --pieces p.csv --borders b") == 0
    jigsaw = camgui.segment(dark_disc(), model=model)
    assert np.array_equal(tifffile.imread("l.tif"), jigsaw.labels + 1)
    assert [int(row["size"]) for row in read("p.csv")] == jigsaw.pieces.size.tolist()
    assert [float(row["delta"]) for row in read("b")] == pytest.approx(jigsaw.borders.delta)


def test_method_exclude_and_automatic_start():
    run("trace disc.png --click 45,30 --exclude 62,30 --method roundness --mask m.png --csv m.csv")
    mask = camgui.read_scan("m.png").frame(0)
    assert (mask[30, 45], mask[30, 62], read("m.csv")[0]["method"]) == (255, 0, "roundness")
    run("trace disc.png --auto --csv auto.csv")
    assert float(read("auto.csv")[0]["area"]) == pytest.approx(np.pi * 16**2, rel=0.1)


def test_manual_scales():
    dicom("cropped", dark_disc(), [region(0, 0, 300, 200, cm=0.03)])
    options = ["", "--trust-scale", "--mm-per-pixel 0.5,0.1", "--calibrate 0,0,30,40,10"]
    options += [f"--trust-scale --calibrate 0,0,30,40,{mm}" for mm in (15.2, 30)]
    for number, option in enumerate(options):
        run(f"trace cropped --click 50,30 --csv {number} {option}")
    areas = np.array([float(read(str(number))[0]["area"]) for number in range(6)])
    assert areas / areas[0] == pytest.approx([1, 1, 0.05, 0.04, 0.09, 0.36])


def test_carrying_through_a_loop():
    dicom("loop", np.array([dark_disc(46 + 2 * i, seed=i) for i in range(4)]), FrameTime=40)
    outputs = "--mask m.tif --csv t --rois r.zip --report r.dcm --study s.camgui"
    assert run(f"trace loop --frame 2 --click 48,30 --carry {outputs}") == 0
    assert [row["status"] == "unreviewed" for row in read("t")] == [True, False, True, True]
    centres = [np.nonzero(page)[1].mean() for page in tifffile.imread("m.tif")]
    assert centres == pytest.approx([46, 48, 50, 52], abs=1)
    assert camgui.load_study("s.camgui", camgui.read_scan("loop")).frames() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trace disc.png --click -3,5", "disc.png: The click (-3, 5) is outside"),
        ("trace disc.png", "needs a FILE, and --click"),
        ("trace disc.png --click 5,5 --frame 2", "no frame 2"),
        ("trace disc.png --click 5,5 --mask m.jpg", "end the name"),
        ("trace disc.png --click 5,5 --carry --mask m.png", "end the name"),
        ("trace disc.png --click 5,5 --mm-per-pixel 0", "positive"),
        ("trace disc.png --click 50,30 --report r.dcm", "only to a DICOM"),
        ("trace disc.png --click 5,5 --mask disc.png --overwrite", "never changed"),
        ("trace disc.png --click 5,5 --mask gone/m.png", "no folder"),
        ("segment gone.png", "gone.png: " if os.name == "nt" else "gone.png: No such file"),
        ("segment disc.png --pieces t --borders t", "two outputs"),
        ("segment . --labels l.tif", "a folder or a pattern"),
        ("corners disc.png --csv .", "not an ordinary file"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(line, cause, capsys, tmp_path):
    assert run(line) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert [path.name for path in tmp_path.iterdir()] == ["disc.png"]


@pytest.mark.parametrize("line", ["trace a --click 5", "corners a --tc 50", "segmnet a"])
def test_a_mistyped_command_is_one_line(line, capsys):
    with pytest.raises(SystemExit, match="2"):
        run(line)
    assert len(capsys.readouterr().err.splitlines()) == 1


@pytest.mark.parametrize("option", ["--labels", "--csv"])
def test_nothing_is_replaced_unasked(option, tmp_path, capsys):
    (tmp_path / "old.tif").write_text("precious")
    assert run(f"segment disc.png {option} old.tif") == 1
    assert "--overwrite" in capsys.readouterr().err
    assert (tmp_path / "old.tif").read_text() == "precious"
    assert run(f"segment disc.png {option} old.tif --overwrite") == 0


def test_the_version(capsys):
    assert run("--version") == 0
    assert capsys.readouterr().out.startswith("camgui ")


def test_a_batch_on_two_cores_goes_on_past_a_bad_file(scans, tmp_path):
    (scans / "0.png").write_bytes(b"")
    words = "-m camgui segment scans --labels out --pieces two.csv --jobs 2"
    done = subprocess.run([sys.executable, *words.split()], capture_output=True, text=True)
    assert done.returncode == 1
    assert "0.png: the file is empty" in done.stderr
    assert "3 done, 1 failed, 1 skipped" in done.stderr
    table = csv.DictReader(done.stdout.splitlines())
    assert [row["file"] for row in table] == ["a.bmp", "a.png", "sub/é.tif"]
    for name, x in (("a.png", 30), ("a.bmp", 50), ("sub/é", 70)):
        labels = tifffile.imread(f"out/{name}_labels.tif")
        assert np.array_equal(labels, camgui.segment(dark_disc(x)).labels + 1)
    run("segment scans --pieces one.csv --jobs 1")
    assert read("one.csv") == read("two.csv")


def test_workers_that_cannot_fork_and_outputs_inside_the_folder(scans, capsys):
    waiting = threading.Timer(600, print)  # with another thread alive, workers are spawned
    waiting.start()
    try:
        assert run("segment scans --labels scans/out --jobs 2") == 0
    finally:
        waiting.cancel()
    first = capsys.readouterr().out
    assert run("segment scans --labels scans/out --jobs 1 --overwrite") == 0
    assert capsys.readouterr().out == first


def test_a_batch_of_clicks(scans, tmp_path, capsys):
    sheet = "file;x;y;outline\nA.PNG;30;30;=1+1\na.png;80;30;back\né;70,5;30;\na;1;1;\nb.png;1;1;\n"
    (tmp_path / "clicks.csv").write_text(sheet + "a.bmp;5;5;\na.bmp;;1;", "utf-8")
    assert run("trace scans --clicks clicks.csv --csv t --mask m/{name}.png --jobs 1") == 1
    errors = capsys.readouterr().err
    assert all(cause in errors for cause in ("a: this could be", "b.png: no such", "line 8: x is"))
    assert [(row["file"], row["name"]) for row in read("t")] == [
        ("a.png", "'=1+1"),
        ("a.png", "back"),
        ("sub/é.tif", "Outline 1"),
    ]
    assert camgui.read_scan("m/sub/é.png").frame(0)[30, 70] == 255


def test_clicks_alone_name_their_files_and_masks_stay_in_their_folder(scans, tmp_path):
    (scans / "sub/c.csv").write_text("file,x,y\n../a.png,30,30\n")
    assert run("trace --clicks scans/sub/c.csv --mask masks") == 0
    assert (tmp_path / "masks/a_mask.png").exists()


@pytest.mark.parametrize("line", ["trace disc.png --click 50,30 --mask m.png", "corners disc.png"])
def test_a_picture_loads_nothing_heavy_and_needs_no_display(line):
    script = "import sys; from camgui.__main__ import main; main(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, *line.split()], capture_output=True)
    loaded = set(done.stdout.splitlines()[-1].decode().split())
    assert "numpy" in loaded
    assert not loaded & {"PySide6", "pydicom", "skimage", "scipy.ndimage", "joblib", "tifffile"}


def test_library_warnings_never_print_the_patients_name():
    dicom("a.dcm", dark_disc(), PatientName="Onlyname")  # highdicom remarks on a single word
    words = "-m camgui trace a.dcm --click 50,30 --report r.dcm"
    done = subprocess.run([sys.executable, *words.split()], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_manual_scale_on_two_panes_needs_its_pane(capsys):
    dicom("two.dcm", dark_disc(30), [region(0, 0, 59, 59), region(60, 0, 99, 59, cm=0.02)])
    line = "trace two.dcm --click 30,30 --mm-per-pixel 2"
    assert run(line) == 1
    assert "add --pane" in capsys.readouterr().err
    assert run(f"{line} --pane 0,0,59,59 --study two.camgui") == 0
    assert "millimetres: typed in" in capsys.readouterr().out
    study = camgui.load_study("two.camgui", camgui.read_scan("two.dcm"))
    assert study.calibration.pane == (0, 0, 59, 59)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_printing_to_a_full_disk_is_one_line():
    with Path("/dev/full").open("w") as full:
        words = [sys.executable, "-m", "camgui", "segment", "disc.png"]
        result = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (1, "camgui: output: No space left on device\n")


def test_a_read_only_folder_is_refused_before_any_work(scans, monkeypatch, capsys):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write anywhere
    assert run("segment scans --csv counts.csv") == 1
    assert capsys.readouterr().err == "camgui: cannot write counts.csv: its folder is read-only\n"


def test_the_network_needs_no_jigsaw_and_no_compiler():
    script = "import sys; from camgui.__main__ import main; main(); print(*sys.modules)"
    words = shlex.split("trace disc.png --across 34,30,66,30 --exclude 63,30")
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert "Area" in done.stdout
    assert "numba" not in done.stdout.split()


def test_a_drag_and_its_corrections_are_the_same_as_options_as_rows_and_in_python():
    Path("c.csv").write_text("file,x,y,x2,y2,kind\ndisc,34,30,66,30,\ndisc,63,30,,,exclude\n")
    assert run("trace disc.png --clicks c.csv --mask rows.png") == 0
    assert run("trace disc.png --exclude 63,30 --across 34,30,66,30 --mask options.png") == 0
    mask = camgui.trace(dark_disc(), exclude=[(63, 30)], across=((34, 30), (66, 30))).mask
    assert (mask[30, 45], mask[30, 63]) == (True, False)
    for name in ("rows.png", "options.png"):
        assert np.array_equal(Image.open(name), mask * 255)


def test_each_follicle_is_one_gesture(capsys):
    Image.fromarray(np.hstack([dark_disc(radius=10), dark_disc(radius=20)])).save("ovary.png")
    drags = "--across 40,30,60,30 --across 130,30,170,30"
    assert run(f"trace ovary.png --exam follicles {drags} --mm-per-pixel 0.5 --csv t") == 0
    assert [(row["name"], row["follicle_count"]) for row in read("t")] == [
        ("Follicle 1", "2"),
        ("Follicle 2", "2"),
    ]
    assert [float(row["mean_diameter_mm"]) for row in read("t")] == pytest.approx([10, 20], abs=1)
    assert "mean of two diameters" in capsys.readouterr().out


def test_a_lesions_volume_from_two_files_of_one_patient(capsys):
    scale = [region(0, 0, 99, 59, cm=0.05)]
    for name, patient in (("a", "1"), ("b", "1"), ("c", "2")):
        dicom(name, dark_disc(seed=ord(name)), scale, PatientID=patient)
    line = "--exam lesion --across 34,30,66,30"
    assert run(f"trace a {line} --study a.camgui") == 0
    assert run(f"trace b {line} --second-view a a.camgui --csv t") == 0
    assert float(read("t")[0]["volume_ml"]) == pytest.approx(np.pi / 6 * 1.6**3, rel=0.15)
    assert run(f"trace c {line} --second-view a a.camgui") == 1
    assert "different patients" in capsys.readouterr().err


def test_a_carried_ventricle_gives_no_ejection_fraction_unreviewed(capsys):
    frames = np.array([dark_disc(radius=r, seed=r) for r in (20, 18, 16)])
    dicom("loop", frames, [region(0, 0, 99, 59, cm=0.1)], FrameTime=150)
    assert run("trace loop --exam heart --ventricle 50,10,36,44,64,44 --carry --csv t") == 0
    assert [bool(row["edv_ml"]) for row in read("t")] == [True, False, False]
    assert not any(row["ef_percent"] for row in read("t"))
    assert "once its outlines are reviewed" in capsys.readouterr().err


def test_an_ejection_fraction_from_five_points_needs_the_user_to_accept_it():
    frames = np.array([dark_disc(radius=r, seed=r) for r in (22, 16)])
    dicom("loop", frames, [region(0, 0, 99, 59, cm=0.1)], FrameTime=300)
    rows = ["file,x,y,x2,y2,kind,frame"]
    for frame, r in ((1, 22), (2, 16)):
        rows += [f"loop,50,{30 - r},,,apex,{frame}", f"loop,{50 - r},30,{50 + r},30,,{frame}"]
        rows += [f"loop,{50 + side * 0.7 * r},{30 + 0.7 * r},,,hinge,{frame}" for side in (-1, 1)]
    Path("c.csv").write_text("\n".join(rows), "utf-8")
    assert run("trace loop --clicks c.csv --exam heart --csv placed --study s.camgui") == 0
    assert not any(row["ef_percent"] for row in read("placed"))
    assert camgui.load_study("s.camgui", camgui.read_scan("loop")).outline(1, 1).crossing
    assert run("trace loop --clicks c.csv --exam heart --accept --role a4c --csv t") == 0
    assert float(read("t")[0]["ef_percent"]) == pytest.approx(100 * (1 - (16 / 22) ** 3), abs=10)


def test_a_crossing_is_the_same_as_an_option_as_a_row_and_in_python():
    sheet = "file,x,y,x2,y2,kind\ndisc,50,18,50,42,Crossing\ndisc,34,30,66,30,\n"
    Path("c.csv").write_text(sheet, "utf-8")
    lines = {
        "rows": "--clicks c.csv",
        "option": "--across 34,30,66,30 --crossing 50,18,50,42",
        "drags": "--across 34,30,66,30 --across 50,18,50,42",
        "exam": "--across 34,30,66,30 --across 50,18,50,42 --exam lesion",
    }
    mask = camgui.trace(
        dark_disc(), across=((34, 30), (66, 30)), crossing=((50, 18), (50, 42))
    ).mask
    for name, line in lines.items():
        assert run(f"trace disc.png {line} --mask {name}.png") == 0
        assert np.array_equal(Image.open(f"{name}.png"), mask * 255), name


def test_a_growth_scan_from_three_files_has_the_windows_ellipse(capsys):
    for name in ("head", "abdomen", "femur"):
        dicom(name, dark_disc(radius=25, seed=len(name)), [region(0, 0, 99, 59, cm=0.15)])
    for name in ("head", "abdomen"):
        line = f"trace {name} --exam fetus --role {name} --across 25,30,75,30"
        assert run(f"{line} --study {name}.camgui") == 0
    assert camgui.load_study("head.camgui", camgui.read_scan("head")).outline(1, 0).ellipse
    others = "--second-view head head.camgui --second-view abdomen abdomen.camgui"
    line = f"trace femur --exam fetus --across 20,30,50,30 {others}"
    assert run(line) == 1
    assert "head, abdomen, femur" in capsys.readouterr().err
    assert run(f"{line} --role Femur --csv t --report r.dcm") == 0
    (row,) = read("t")
    assert (float(row["fl_mm"]), float(row["efw_g"]) > 500) == (pytest.approx(45), True)


def test_two_roles_in_one_file_need_no_names(capsys):
    sheet = "file,x,y,x2,y2,kind,role\ndisc,34,30,66,30,,transverse\ndisc,5,5,45,5,caliper,sagittal"
    Path("c.csv").write_text(sheet, "utf-8")
    place = "--side Left --site kidney"
    assert run(f"trace disc.png --clicks c.csv --exam organ --mm-per-pixel 1 {place} --csv t") == 0
    assert float(read("t")[0]["volume_ml"]) == pytest.approx(np.pi / 6 * 4 * 3.2**2, rel=0.15)
    assert capsys.readouterr().out.startswith("Left kidney\n")


def test_a_click_on_a_second_lesion_starts_a_second_finding():
    Image.fromarray(np.hstack([dark_disc(), dark_disc(seed=1)])).save("two.png")
    assert run("trace two.png --exam lesion --click 50,30 --click 150,30 --csv t") == 0
    assert [(row["name"], row["parts"]) for row in read("t")] == [
        ("Lesion 1", "1"),
        ("Lesion 2", "1"),
    ]


@pytest.mark.parametrize("option", ["--mask", "--csv"])
def test_an_output_never_replaces_another_scan(option, capsys):
    Image.fromarray(dark_disc(seed=5)).save("other.png")
    before = Path("other.png").read_bytes()
    for overwrite in ("", "--overwrite"):
        assert run(f"trace disc.png --click 50,30 {option} other.png {overwrite}") == 1
        assert "--overwrite" not in capsys.readouterr().err
    assert Path("other.png").read_bytes() == before


def test_masks_go_in_and_come_out(scans, capsys):
    Path("masks").mkdir()
    labels = np.digitize(dark_disc(30), [45, 110]).astype(np.uint8)
    Image.fromarray(labels).save("masks/é.png")
    assert run("export scans --labels out") == 1
    assert "no scan there has saved outlines" in capsys.readouterr().err
    assert run("import scans --masks masks") == 0
    assert run("export scans --labels out") == 0
    assert np.array_equal(tifffile.imread("out/sub/é.tif"), labels)
    Image.fromarray(labels[::-1]).save("masks/é.png")
    assert run("import scans --masks masks") == 1
    assert "add --overwrite" in capsys.readouterr().err


def test_an_outline_carried_through_slices_gives_a_volume(capsys):
    x, y, z = np.indices((64, 64, 16))
    inside = np.hypot(np.hypot(x - 32, y - 30) / 20, (z - 7.3) / 5) < 1
    voxels = np.random.default_rng(0).normal(np.where(inside, 50, 150), 8).astype(np.uint8)
    nibabel.save(nibabel.Nifti1Image(voxels, np.diag([-0.5, -0.5, 2, 1])), "ball.nii")
    assert run("trace ball.nii --frame 8 --click 32,30 --carry --exam general --csv t") == 0
    (volume,) = (float(row["volume_ml"]) for row in read("t") if row["volume_ml"])
    assert volume == pytest.approx(inside.sum() * 0.5 / 1000, rel=0.1)
    assert "not reviewed" in capsys.readouterr().out


def test_unnamed_lesions_are_not_paired_with_a_second_view_by_their_order(capsys):
    for seed, name in enumerate(("a.png", "b.png")):
        discs = np.minimum(dark_disc(25, 30, 10, seed), dark_disc(75, 30, 16, seed))
        Image.fromarray(discs).save(name)
    lesion = "--exam lesion --mm-per-pixel 0.2"
    first = f"trace a.png {lesion} --role transverse --click 25,30 --click 75,30"
    assert run(f"{first} --study a.camgui") == 0
    second = f"trace b.png {lesion} --role sagittal --click 75,30 --second-view a.png a.camgui"
    assert run(second) == 1
    assert "give --name" in capsys.readouterr().err
