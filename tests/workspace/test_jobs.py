import threading

import pytest

from camgui.errors import CamguiError
from camgui.workspace.jobs import Jobs
from tests.workspace.helpers import Held


@pytest.fixture
def jobs():
    jobs = Jobs()
    yield jobs
    jobs.close()


@pytest.mark.parametrize(("keep_up", "expected"), [(False, [3]), (True, [1, 3])])
def test_the_latest_request_wins(jobs, keep_up, expected):
    answers, first = [], Held(1)
    jobs.latest("job", first, answers.append)
    first.started.wait()
    jobs.latest("job", lambda: 2, answers.append, keep_up=keep_up)
    jobs.latest("job", lambda: 3, answers.append, keep_up=keep_up)
    first.go.set()
    jobs.finish()
    assert answers == expected


def test_answers_about_what_was_left_are_dropped(jobs):
    answers, held = set(), {scope: Held(scope) for scope in ("frame", "scan", "window")}
    for scope, work in held.items():
        jobs.latest(scope, work, answers.add, scope=scope)
        work.started.wait()
    jobs.leave("frame")
    for work in held.values():
        work.go.set()
    jobs.finish()
    assert answers == {"scan", "window"}


def test_a_generator_reports_progress_on_the_calling_thread_then_its_result(jobs):
    def count():
        yield from (1, 2)
        return "end"

    seen = []

    def note(value):
        seen.append((value, threading.current_thread() is threading.main_thread()))

    jobs.latest("job", count, note, progress=note)
    jobs.finish()
    assert seen == [(1, True), (2, True), ("end", True)]


def test_closing_stops_an_endless_job_but_finishes_an_export(jobs):
    started, written = threading.Event(), []

    def endless():
        while True:
            started.set()
            yield threading.Event().wait(0.001)

    def export():
        for part in range(20):
            yield threading.Event().wait(0.001)
            written.append(part)

    jobs.latest("endless", endless)
    jobs.write(export)
    started.wait()
    jobs.close()
    assert len(written) == 20
    assert not any(thread.name.startswith("endless") for thread in threading.enumerate())


def test_one_failed_export_does_not_lose_the_next(jobs):
    def fail():
        raise CamguiError("no")

    told = []
    jobs.failed.connect(lambda error: told.append(str(error)))
    jobs.write(fail)
    jobs.write(lambda: "written", told.append)
    jobs.finish()
    assert sorted(told) == ["no", "written"]


def test_an_unexpected_error_reaches_the_calling_thread(jobs):
    jobs.latest("job", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        jobs.finish()
