import threading

import pytest

from camgui.errors import CamguiError
from camgui.ui.kernels import Kernels
from camgui.ui.worker import Worker
from tests.ui.user import wait_until


@pytest.fixture
def worker(qapp):
    worker = Worker(Kernels())
    yield worker
    worker.close()


class Held:
    """Work that starts, then waits to be let go."""

    def __init__(self, result):
        self.result, self.started, self.go = result, threading.Event(), threading.Event()

    def __call__(self):
        self.started.set()
        assert self.go.wait(30)
        return self.result


def finish(worker):
    wait_until(lambda: not worker.busy(), 30)


@pytest.mark.parametrize(("keep_up", "expected"), [(False, [3]), (True, [1, 3])])
def test_the_latest_request_wins(worker, keep_up, expected):
    answers, first = [], Held(1)
    worker.latest("job", first, answers.append)
    first.started.wait()
    worker.latest("job", lambda: 2, answers.append, keep_up=keep_up)
    worker.latest("job", lambda: 3, answers.append, keep_up=keep_up)
    first.go.set()
    finish(worker)
    assert answers == expected


@pytest.mark.parametrize(
    ("place", "survivors"), [((0, 1), {"scan", "window"}), ((1, 0), {"window"})]
)
def test_answers_about_another_frame_or_scan_are_dropped(worker, place, survivors):
    answers, jobs = set(), {scope: Held(scope) for scope in ("frame", "scan", "window")}
    for scope, job in jobs.items():
        worker.latest(scope, job, answers.add, scope=scope)
        job.started.wait()
    worker.move_to(*place)
    for job in jobs.values():
        job.go.set()
    finish(worker)
    assert answers == survivors


def test_each_in_order_job_sees_the_last_answer_even_after_a_failure(worker):
    def fail():
        raise CamguiError("no")

    total, errors = [0], []
    worker.failed.connect(errors.append)
    for work in (lambda: total[-1] + 1, fail, lambda: total[-1] + 1):
        worker.in_order(work, total.append)
    worker.after_queue(lambda: total.append(10 * total[-1]))
    worker.move_to(5, 5)
    finish(worker)
    assert (total, errors) == ([0, 1, 2, 20], ["no"])


def test_a_generator_reports_progress_on_the_gui_thread_then_its_result(worker):
    def count():
        yield from (1, 2)
        return "end"

    seen = []

    def note(value):
        seen.append((value, threading.current_thread() is threading.main_thread()))

    worker.latest("job", count, note, progress=note)
    finish(worker)
    assert seen == [(1, True), (2, True), ("end", True)]


def test_closing_stops_an_endless_job_and_joins_its_thread(worker):
    started = threading.Event()

    def endless():
        while True:
            started.set()
            yield threading.Event().wait(0.001)

    worker.latest("endless", endless)
    started.wait()
    worker.close()
    assert not any(thread.name.startswith("endless") for thread in threading.enumerate())


def test_an_unexpected_error_reaches_the_error_hook(worker, qtbot):
    with qtbot.captureExceptions() as caught:
        worker.latest("job", lambda: 1 / 0)
        finish(worker)
    assert [kind for kind, _, _ in caught] == [ZeroDivisionError]
