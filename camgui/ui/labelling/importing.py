"""Importing masks, for the open scan or for its whole folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QVBoxLayout

from camgui.errors import CamguiError
from camgui.io.masks.importing import HAS_WORK, HasWork, import_steps, with_masks
from camgui.study.model import Study
from camgui.ui.export.asking import Asker, Question
from camgui.ui.folder.batch import Batch, Retry
from camgui.ui.widgets import label, note
from camgui.workspace.autosave import Autosave
from camgui.workspace.labelling import Labelling
from camgui.workspace.pending import Edit
from camgui.workspace.workspace import Workspace

_FOLDER_TITLE = "Import masks for the folder"


class MaskImport:
    def __init__(
        self, workspace: Workspace, autosave: Autosave, labelling: Labelling, ask: Asker
    ) -> None:
        self._workspace, self._autosave = workspace, autosave
        self._labelling, self._ask = labelling, ask

    def for_scan(self) -> None:
        scan = self._workspace.scan
        self._ask.source(
            "Import a mask",
            [],
            lambda path: self._take(path) if self._workspace.scan is scan else None,
        )

    def for_folder(self, images: Path, then: Callable[[], object]) -> None:
        def ask(masks: Path) -> None:
            question = Question(self._ask.parent, _FOLDER_TITLE, "Import")
            checked = QCheckBox("These masks are already reviewed")
            column = QVBoxLayout(question)
            text = "Masks are matched to images by name, and each value becomes a class."
            column.addWidget(label(text))
            column.addWidget(note("An image that has outlines keeps them."))
            column.addWidget(checked)
            column.addWidget(question.buttons)
            question.accepted.connect(lambda: start(masks, checked.isChecked()))
            question.open()

        def start(masks: Path, reviewed: bool) -> None:
            steps = partial(
                import_steps, images, masks, reviewed=reviewed, change=self._autosave.change
            )
            retry = Retry(HAS_WORK, "Replace their outlines", partial(steps, replace=True))
            batch = Batch(self._workspace, self._ask.parent, _FOLDER_TITLE, retry)
            batch.finished.connect(lambda: then())
            batch.start(self._autosave, steps)

        self._ask.folder("The folder of masks", ask)

    def _take(self, path: Path, replace: bool = False) -> None:
        workspace, classes = self._workspace, self._labelling.classes
        scan, frame = workspace.scan, workspace.frame
        assert scan is not None

        def change(study: Study, _: int) -> Study:
            try:
                return with_masks(
                    study, scan, [path], classes=classes, frame=frame, replace=replace
                )
            except CamguiError as error:
                workspace.jobs.post(partial(workspace.pending.when_empty, partial(failed, error)))
                return study

        def failed(error: CamguiError) -> None:
            question = "This scan already has outlines. Replace them with the mask's?"
            if not isinstance(error, HasWork):
                workspace.fail(error)
            elif workspace.scan is scan and self._ask.confirm(question, "Replace"):
                self._take(path, replace=True)

        self._labelling.want(True)
        workspace.pending.add(Edit("Import mask", change, frame, slow=True))
