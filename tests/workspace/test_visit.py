"""The open visit, with no window."""

import random
import shutil

import pytest
from PIL import Image

from camgui import read_scan
from camgui.io.store import places
from camgui.io.store.saved_work import change_saved, saved_study
from camgui.io.store.visits import saved_visit, visits_of
from camgui.study.manual_scale import typed_calibration
from camgui.study.model import Study
from camgui.study.patient import Patient
from camgui.workspace.autosave import Autosave
from camgui.workspace.jobs import Jobs
from camgui.workspace.opener import Opener
from camgui.workspace.visit import OpenVisit
from camgui.workspace.workspace import Workspace
from tests.io.made import SHAPE, box, dicom, noise, region

SCALE = typed_calibration(0.5)


class Desk:
    """A workspace with its visit, which segments nothing."""

    def __init__(self):
        self.workspace = Workspace(Jobs(wait=lambda needs, cancelled: needs and cancelled.set()))
        self.opener, self.errors = Opener(self.workspace), []
        self.visit = OpenVisit(self.workspace, self.opener, Autosave(self.workspace))
        self.workspace.failed.connect(lambda error: self.errors.append(str(error)))

    def settle(self):
        for _ in range(2):
            self.workspace.jobs.finish()
            self.visit.autosave.wait()
        self.workspace.jobs.finish()

    def open(self, path, study=None):
        self.opener.open(path)
        self.settle()
        if study:
            self.workspace.edit("Put", lambda _: study)
            self.settle()

    def do(self, action, *arguments, **options):
        action(*arguments, **options)
        self.settle()

    @property
    def volumes(self):
        return [it.value for it in self.workspace.visit.examine().results if it.key == "volume_ml"]


@pytest.fixture
def new_desk():
    desks = []
    yield lambda: desks.append(Desk()) or desks[-1]
    for desk in desks:
        desk.workspace.close()


@pytest.fixture
def desk(new_desk):
    return new_desk()


def view(role, name="Lesion 1", calibration=SCALE):
    outline = box(10, 10, 49 if role == "sagittal" else 39, 25)
    study = Study(exam="lesion", calibration=calibration).with_outlines(1, {0: outline}, name)
    return study.with_role(1, role)


def scan_file(path, seed, **tags):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".png":
        Image.fromarray(noise(tags.get("shape", SHAPE), seed)).save(path)
        return path
    return dicom(path, noise(seed=seed), [region(0, 0, 99, 59, cm=0.05)], **tags)


def two_views(desk, first, second, **tags):
    paths = [scan_file(path, seed, **tags) for seed, path in enumerate((first, second))]
    desk.visit.look_among(paths)
    desk.open(first, view("transverse"))
    if first.suffix == ".png":
        desk.do(desk.visit.put_together, paths)
    desk.open(second, view("sagittal"))
    desk.visit.look_among(())
    return paths


@pytest.mark.parametrize("suffix", [".dcm", ".png"])
def test_a_visit_survives_a_move_and_a_missing_file_costs_only_its_own(new_desk, tmp_path, suffix):
    desk, old, new = new_desk(), tmp_path / "old", tmp_path / "Søren 李"
    two_views(desk, old / f"1/a{suffix}", old / f"2/b{suffix}")
    volumes = desk.volumes
    assert len(volumes) == 1
    desk.do(desk.opener.close_scan)
    old.rename(new)
    (desk := new_desk()).open(new / f"1/a{suffix}")
    assert desk.volumes == volumes
    away = (new / f"2/b{suffix}").rename(tmp_path / "away")
    desk.do(desk.visit.refresh)
    findings = desk.workspace.visit.examine()
    assert (desk.volumes, desk.visit.missing, "size_mm" in findings) == ([], 1, True)
    assert "cannot be found" in findings.notes[-1]
    away.rename(new / f"1/renamed{suffix}")
    desk.do(desk.visit.refresh)
    assert (desk.volumes, desk.visit.missing, desk.errors) == (volumes, 0, [])


def test_a_file_that_arrives_later_joins_the_visit_when_it_is_opened(desk, tmp_path):
    desk.open(scan_file(tmp_path / "a.dcm", 0), view("transverse"))
    desk.open(scan_file(tmp_path / "later/b.dcm", 1), view("sagittal"))
    assert len(desk.volumes) == 1


def test_a_missing_file_can_be_given_up(desk, tmp_path):
    first, second = two_views(desk, tmp_path / "a.dcm", tmp_path / "b.dcm")
    first.unlink()
    desk.do(desk.visit.refresh)
    desk.do(desk.visit.forget_missing)
    assert (desk.visit.missing, saved_visit(read_scan(second)).missing) == (0, 0)


@pytest.mark.parametrize(
    "tags",
    [
        {"PatientID": "another"},
        {"StudyInstanceUID": "1.9"},
        {"PatientName": "Anonymous", "PatientID": "", "PatientSex": "M"},
    ],
)
def test_only_the_files_of_one_study_are_joined(desk, tmp_path, tags):
    own = tags | {"PatientSex": "F"} if "PatientSex" in tags else {}
    desk.open(scan_file(tmp_path / "a.dcm", 0, **own), view("transverse"))
    desk.do(desk.visit.set_details, comments="private")
    id = desk.workspace.visit_id
    desk.open(scan_file(tmp_path / "b.dcm", 1, **tags))
    assert (desk.workspace.study.exam, desk.workspace.visit.details.comments) == ("", "")
    assert (desk.visit.paths, desk.workspace.visit_id != id) == ([tmp_path / "b.dcm"], True)


def test_a_file_replaced_by_another_patients_leaves_the_visit(desk, tmp_path):
    first, _ = two_views(desk, tmp_path / "a.dcm", tmp_path / "b.dcm")
    desk.open(scan_file(first, 5, PatientID="another"))
    assert [study for study, _ in desk.workspace.visit.pairs] == [Study()]


def test_pictures_are_one_visit_only_on_the_users_word(desk, tmp_path):
    paths = [scan_file(tmp_path / f"{n}.png", n) for n in range(3)]
    desk.open(paths[0], view("transverse"))
    desk.open(paths[1], view("sagittal"))
    assert (desk.volumes, desk.visit.paths) == ([], paths[1:2])
    desk.do(desk.visit.put_together, paths)
    id = desk.workspace.visit_id
    desk.open(paths[2])
    assert (len(desk.volumes), desk.workspace.visit_id) == (1, id)
    assert (desk.workspace.study.exam, desk.workspace.can_undo) == ("lesion", False)
    desk.do(desk.visit.put_together, [], without=paths[:1])
    assert (desk.volumes, desk.visit.paths) == ([], paths[1:])
    assert saved_visit(read_scan(paths[0])).pairs[0][0].summary == "1 outline"


def test_two_patients_visits_are_never_merged(desk, tmp_path):
    paths = [scan_file(tmp_path / f"{n}.png", n) for n in range(2)]
    for path, name in zip(paths, ("Ann", "Ben"), strict=True):
        desk.open(path)
        desk.do(desk.visit.set_details, patient=Patient(name))
    desk.do(desk.visit.put_together, paths)
    assert "different visits" in desk.errors[0]
    assert (desk.visit.paths, desk.workspace.visit.patient.name) == (paths[1:], "Ben")


def test_details_are_kept_and_two_windows_do_not_undo_each_others(new_desk, tmp_path):
    first, second = new_desk(), new_desk()
    paths = two_views(first, tmp_path / "a.png", tmp_path / "b.png")
    second.open(paths[0])
    first.do(first.visit.set_details, patient=Patient("Åberg, Zoë"), comments="two\nlines")
    second.do(second.visit.set_details, reporter="Dr 李")
    details = saved_visit(read_scan(paths[1])).details
    assert (details.patient.name, details.comments) == ("Åberg, Zoë", "two\nlines")
    assert details.reporter == "Dr 李"


def test_an_edit_of_several_images_is_saved_and_undone_as_one(desk, tmp_path):
    paths = two_views(desk, tmp_path / "a.dcm", tmp_path / "b.dcm")

    def names():
        return [saved_study(read_scan(path)).structure(1).name for path in paths]

    def rename(visit):
        return visit.described("Lesion 1", name="Cyst").with_details(due_date="2026-01-01")

    desk.do(desk.visit.update, "Rename", rename)
    assert names() == ["Cyst", "Cyst"]
    desk.do(desk.workspace.undo)
    assert (names(), len(desk.volumes)) == (["Lesion 1", "Lesion 1"], 1)
    assert saved_visit(read_scan(paths[0])).details.due_date == ""
    desk.do(desk.workspace.redo)
    assert (names(), desk.workspace.visit.details.due_date) == (["Cyst", "Cyst"], "2026-01-01")


def test_an_edit_never_replaces_what_another_window_did(desk, tmp_path):
    first, _ = two_views(desk, tmp_path / "a.dcm", tmp_path / "b.dcm")
    change_saved(scan := read_scan(first), "Rename", lambda study: study.renamed(1, "Theirs"))
    desk.do(desk.visit.edit, scan, "Rename", lambda study: study.renamed(1, "Mine"))
    assert "another window" in desk.errors[0]
    assert desk.workspace.visit.pairs[0][0].structure(1).name == "Theirs"


def test_going_to_a_view_shows_its_image_and_selects_it(desk, tmp_path):
    first, _ = two_views(desk, tmp_path / "a.dcm", tmp_path / "b.dcm")
    desk.do(
        desk.visit.edit,
        read_scan(first),
        "Add",
        lambda it: it.with_outlines(2, {0: box(1, 1, 5, 5)}),
    )
    desk.do(desk.visit.go_to, desk.workspace.visit.pairs[0][1], 0, 1)
    assert (desk.workspace.scan.path, desk.workspace.structure_id) == (first, 1)
    assert desk.workspace.study.summary == "2 outlines"


def test_a_scale_is_shared_only_with_like_pictures_that_have_none(desk, tmp_path):
    paths = [scan_file(tmp_path / f"{n}.png", n) for n in range(4)]
    scan_file(paths[2], 2, shape=(50, 50))
    outside = scan_file(tmp_path / "outside.png", 9)
    desk.open(paths[3], Study(calibration=typed_calibration(0.7)))
    desk.do(desk.visit.put_together, paths)
    desk.open(paths[0], Study(calibration=SCALE))
    assert desk.visit.scale_takers == [paths[1]]
    desk.do(desk.visit.share_scale)
    scales = [saved_study(read_scan(path)).calibration for path in (*paths, outside)]
    assert [it and it.mm_per_pixel[0] for it in scales] == [0.5, 0.5, None, 0.7, None]


def test_the_patients_earlier_visits_are_found_in_any_folder(desk, tmp_path):
    last_year = {"StudyInstanceUID": "1.8", "StudyDate": "20230301"}
    earlier = two_views(desk, tmp_path / "2023/a.dcm", tmp_path / "2023/b.dcm", **last_year)
    unmeasured = scan_file(
        tmp_path / "now/old.dcm", 5, StudyInstanceUID="1.7", StudyDate="20220101"
    )
    scan_file(tmp_path / "now/other.dcm", 6, PatientID="another")
    desk.open(scan_file(tmp_path / "now/today.dcm", 7))
    assert desk.visit.earlier == [
        ("Visit of 2023-03-01", earlier),
        ("Visit of 2022-01-01", [unmeasured]),
    ]


def test_a_damaged_record_is_set_aside_and_the_work_stays(desk, tmp_path):
    two_views(desk, tmp_path / "a.dcm", tmp_path / "b.dcm")
    (record,) = places.visits_folder().glob("*.json")
    record.write_bytes(b"{ cut")
    desk.do(desk.visit.refresh)
    assert ("damaged-1" in desk.errors[0], len(desk.volumes)) == (True, 1)


def test_a_folders_visits_are_the_same_in_any_order_and_copies_count_once(tmp_path):
    paths = []
    for seed in range(8):
        paths.append(scan_file(tmp_path / f"{seed}.dcm", seed, StudyInstanceUID=f"1.{seed // 4}"))
        study = view(("transverse", "sagittal")[seed % 2], f"Lesion {seed // 2}", None)
        change_saved(read_scan(paths[-1]), "Put", lambda _, study=study: study)
    paths.append(shutil.copy(paths[0], tmp_path / "copy.dcm"))
    texts = set()
    for seed in range(4):
        random.Random(seed).shuffle(paths)
        texts.add(tuple(sorted(visit.examine().text for visit in visits_of(paths))))
    ((first, second),) = texts
    assert (first.count("mL"), second.count("mL")) == (2, 2)
