"""Exports on a thread of their own, so that clicks never wait for them."""

import itertools
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.study.model import Study

if TYPE_CHECKING:
    from camgui.ui.window import Window


class Writer:
    """Unlike the worker's jobs, an export that has begun is finished before the window closes."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        self._thread = ThreadPoolExecutor(1, "export")
        window.closing.connect(self._thread.shutdown)

    def run(
        self,
        scan: Scan | None,
        work: Callable[[Study], str],
        done: Callable[[str], object],
        needs: str | None = None,
    ) -> None:
        """Give `work` the scan's study, once any clicks still being traced are in."""
        document, worker = self._window.document, self._window.worker

        def begin() -> Future:
            if document.scan is not scan:
                raise CamguiError("Nothing was exported: another scan was opened meanwhile.")
            return self._thread.submit(work, document.study)

        def report(result: Future) -> None:
            names = (f"export {number}" for number in itertools.count())
            free = next(name for name in names if not worker.busy(name))
            worker.latest(free, result.result, done, failed=self._fail, scope="window")

        worker.in_order(begin, report, failed=self._fail, needs=needs)

    def _fail(self, error: CamguiError) -> None:
        self._window.say("")
        self._window.show_error(str(error))
