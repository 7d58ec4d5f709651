"""Going through many files with a progress bar and Stop, and then saying how it went."""

import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from camgui.errors import CamguiError
from camgui.io.progress import Progress, Tally
from camgui.ui.widgets import label
from camgui.workspace.autosave import Autosave
from camgui.workspace.workspace import Workspace

Steps = Callable[[], Iterator[Progress]]


class Retry(NamedTuple):
    """Offered under `caption` if the cause for which any file failed holds these words."""

    cause: str
    caption: str
    steps: Steps


class Batch(QDialog):
    """Modal, so that the work does not change while it is being read."""

    def __init__(
        self, workspace: Workspace, parent: QWidget, title: str, retry: Retry | None = None
    ) -> None:
        super().__init__(parent)
        self._workspace, self._retry = workspace, retry
        self._stopped = threading.Event()
        self.running = False
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self.text, self._bar, self.problems = label(wrap=True), QProgressBar(), QListWidget()
        self._bar.setTextVisible(False)
        self._bar.setFixedHeight(8)
        self.problems.setWordWrap(True)
        buttons = QDialogButtonBox()
        self._end = buttons.addButton("Stop", QDialogButtonBox.ButtonRole.RejectRole)
        self._again = buttons.addButton("", QDialogButtonBox.ButtonRole.ActionRole)
        self._again.setAutoDefault(False)
        buttons.rejected.connect(self.reject)
        if retry:
            self._again.setText(retry.caption)
            self._again.clicked.connect(lambda: self._run(retry.steps))
        column = QVBoxLayout(self)
        for widget in (self.text, self._bar, self.problems, buttons):
            column.addWidget(widget)

    def start(self, autosave: Autosave, steps: Steps) -> None:
        """Once the open scan's latest edits are in the store, where the steps will look."""

        def begin() -> None:
            if autosave.flush():
                self._run(steps)
                self.open()
            else:
                self._workspace.fail("Nothing was done: this image's latest edits are not saved.")
                self.deleteLater()

        self._workspace.pending.when_empty(begin)

    def reject(self) -> None:
        if self.running:
            self._stopped.set()
        else:
            super().reject()

    def _run(self, steps: Steps) -> None:
        def work() -> Generator[Progress, None, Tally]:
            tally = Tally()
            with closing(steps()) as going:  # type: ignore[type-var]
                for progress in going:
                    tally.add(progress)
                    yield progress
                    if self._stopped.is_set():
                        break
            return tally

        self.running = True
        self._stopped.clear()
        self._end.setText("Stop")
        self.text.setText("Listing the files…")
        self._bar.setRange(0, 0)
        self.problems.hide()
        self._again.hide()
        self._workspace.jobs.latest(
            "batch", work, self._done, progress=self._advance, failed=self._failed, scope="window"
        )

    def _advance(self, progress: Progress) -> None:
        self._bar.setRange(0, progress.total)
        self._bar.setValue(progress.done)
        self.text.setText(f"{progress.done} of {progress.total}")

    def _done(self, tally: Tally) -> None:
        self._finish(f"{'Stopped: ' * self._stopped.is_set()}{tally}.")
        self.problems.clear()
        self.problems.addItems([self._line(*it) for it in (*tally.problems, *tally.notices)])
        self.problems.setVisible(self.problems.count() > 0)
        causes = "\n".join(cause for _, cause in tally.problems)
        self._again.setVisible(bool(self._retry and self._retry.cause in causes))

    def _failed(self, error: CamguiError) -> None:
        self._finish(self._workspace.wording(error))

    def _finish(self, text: str) -> None:
        self.running = False
        self.text.setText(text)
        self._bar.setMaximum(self._bar.maximum() or 1)
        self._end.setText("Close")
        self._end.setDefault(True)

    def _line(self, path: Path | None, cause: str) -> str:
        if self._workspace.details_hidden:
            return f"A file: {cause}"
        return f"{path.name}: {cause}" if path else cause
