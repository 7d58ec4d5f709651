import contextlib
import os
import shutil
import sqlite3
import stat
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from camgui import CamguiError, read_scan
from camgui.io.store import places
from camgui.io.store.changes import with_recovered
from camgui.io.store.journal import Change, Overtaken
from camgui.io.store.lock import Lock
from camgui.io.store.saved_work import (
    InUse,
    StudyStore,
    before_and_lost,
    change_saved,
    losing_edits,
    saved_study,
)
from camgui.study.model import Study
from tests.io.store.work import long_study, plain, rich_study, ring


def keep(scan, study, text="Edit"):
    return change_saved(scan, text, lambda _: study)


@contextlib.contextmanager
def holding(scan):
    work = StudyStore(scan)
    assert work.claim()
    try:
        yield work, work.load()
    finally:
        work.release()


def test_everything_survives_a_rename_under_an_odd_user_name(scan, tmp_path, monkeypatch):
    name = "Søren 李 #1%20" if os.name == "nt" else "Søren 李 #1?%20"
    monkeypatch.setenv("CAMGUI_DATA", str(tmp_path / name))
    before = scan.path.read_bytes()
    keep(scan, rich_study())
    renamed = read_scan(scan.path.rename(tmp_path / "other"))
    assert plain(saved_study(renamed)) == plain(rich_study())
    assert renamed.path.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_nobody_else_may_read_any_of_it(scan):
    keep(scan, rich_study())
    everything = [places.store_folder(), *places.store_folder().rglob("*")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in everything} == {0o600, 0o700}


def test_reading_writes_nothing(scan, user_data):
    assert saved_study(scan) == Study()
    assert not list(user_data.iterdir())


_EDITS = st.tuples(st.integers(0, 5), st.integers(1, 3), st.integers(0, 2))


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(_EDITS, max_size=10))
def test_the_store_has_every_state_that_it_was_given(scan, edits):
    shutil.rmtree(places.store_folder(), ignore_errors=True)
    states = [Study()]
    for seed, (kind, id, frame) in enumerate(edits):
        study = states[-1]
        new = [
            study.with_outlines(id, {frame: ring(seed, 5)}),
            study.with_caliper(id + 3, frame, (seed, 0.0), (9.0, 9.0)),
            study.without(id, frame),
            study.without(id + 3),
            study.renamed(id, f"name {seed}"),
            study.marked_empty(frame),
        ][kind]
        states += [new] * (new is not study)
    with holding(scan) as (work, _):
        work.save([Change("Edit", study) for study in states[1:]])
    with holding(scan) as (_, kept):
        assert [plain(s) for _, s in kept.past] + [plain(kept.study)] == list(map(plain, states))


def test_a_stroke_on_a_long_loop_adds_only_its_outline(scan):
    study = keep(scan, long_study(100))
    path = places.journal_path(scan.fingerprint)
    size = path.stat().st_size
    change_saved(scan, "Brush", lambda study: study.with_outlines(3, {50: ring(0)}))
    assert 0 < path.stat().st_size - size < 8000 < size / 100
    assert plain(saved_study(scan)) == plain(study.with_outlines(3, {50: ring(0)}))


def test_deleted_work_comes_back_beside_what_was_done_since(scan):
    study = keep(scan, long_study(3, structures=2))
    change_saved(scan, "Delete", lambda study: study.without(2))
    change_saved(scan, "Accept", lambda study: study.accepted(1, [0]).renamed(1, "kept"))
    later = change_saved(scan, "Brush", lambda study: study.with_outlines(1, {0: ring(0)}))
    brush, delete = losing_edits(scan)
    before, lost = before_and_lost(scan, delete)
    assert (delete.text, plain(before), lost.summary) == ("Delete", plain(study), "3 outlines")
    assert plain(with_recovered(later, lost).structures) == plain(
        (later.structure(1), study.structure(2))
    )
    both = with_recovered(later, before_and_lost(scan, brush)[1])
    assert [(s.name, list(s.outlines)) for s in both.structures] == [
        ("kept", [0, 1, 2]),
        ("kept (earlier)", [0]),
    ]


def test_only_a_live_holder_keeps_others_out(scan):
    with holding(scan), pytest.raises(InUse):
        keep(scan, rich_study())
    places.lock_path(scan.fingerprint).write_bytes(b"4242\ncamgui\nanother-computer\n")
    keep(scan, rich_study())
    assert saved_study(scan).has_work


def test_where_locks_fail_the_second_writer_is_still_refused(scan, monkeypatch):
    monkeypatch.setattr(Lock, "take", lambda _: True)
    with holding(scan) as (first, _), holding(scan) as (second, _):
        first.save([Change("Edit", rich_study())])
        with pytest.raises(Overtaken):
            second.save([Change("Edit", long_study(1))])
    assert plain(saved_study(scan)) == plain(rich_study())


def flip_a_bit_of_an_outline(path):
    with contextlib.closing(sqlite3.connect(path)) as file:
        (body,) = file.execute("SELECT body FROM records WHERE key LIKE 'outline%'").fetchone()
    content = bytearray(path.read_bytes())
    content[content.index(body[:200]) + 150] ^= 1
    return bytes(content)


def test_a_damaged_store_is_set_aside_and_never_overwritten(scan):
    path = places.journal_path(scan.fingerprint)
    damages = [lambda _: b"junk", lambda _: b"", lambda p: p.read_bytes()[:2500]]
    for number, damage in enumerate([*damages, flip_a_bit_of_an_outline], 1):
        keep(scan, rich_study())
        path.write_bytes(content := damage(path))
        with pytest.raises(CamguiError, match="damaged"):
            saved_study(scan)
        with holding(scan) as (_, kept):
            assert f"damaged-{number}" in kept.notice
        assert path.with_suffix(f".damaged-{number}").read_bytes() == content


@pytest.mark.parametrize(
    "harm", [lambda path: path.write_bytes(b"junk"), lambda path: path.unlink()]
)
def test_a_store_that_is_harmed_while_open_is_written_whole_again(scan, harm):
    keep(scan, rich_study())
    with holding(scan) as (work, kept):
        harm(places.journal_path(scan.fingerprint))
        work.save([Change("Rename", kept.study.renamed(7, "new"))])
    assert plain(saved_study(scan)) == plain(rich_study().renamed(7, "new"))


def test_a_newer_store_is_left_alone(scan):
    keep(scan, rich_study())
    path = places.journal_path(scan.fingerprint)
    with contextlib.closing(sqlite3.connect(path)) as file:
        file.execute("PRAGMA user_version = 4")
    content = path.read_bytes()
    with pytest.raises(CamguiError, match="newer camgui"):
        keep(scan, Study())
    assert path.read_bytes() == content


@pytest.mark.skipif(os.name == "nt", reason="stands in for a share by a path that starts with //")
def test_a_data_folder_on_a_share_is_used_like_any_other(scan, tmp_path, monkeypatch):
    monkeypatch.setenv("CAMGUI_DATA", f"/{tmp_path}/share")
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file:{path.as_posix()}")  # as on Windows
    keep(scan, rich_study())
    assert plain(saved_study(scan)) == plain(rich_study())


def test_an_error_that_is_no_damage_sets_nothing_aside(scan, monkeypatch):
    def refuse(path, *arguments, **options):
        if "sqlite" in str(path):
            return connect("file://server/share/work", uri=True)
        return connect(path, *arguments, **options)

    keep(scan, rich_study())
    with monkeypatch.context() as patch:
        connect = sqlite3.connect
        patch.setattr(sqlite3, "connect", refuse)
        with pytest.raises(CamguiError, match="invalid uri"):
            keep(scan, Study())
    assert plain(saved_study(scan)) == plain(rich_study())
