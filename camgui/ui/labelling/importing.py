"""Importing masks, for the open scan or for its whole folder."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.masks.importing import HAS_WORK, HasWork, Importer, import_steps, with_imported
from camgui.io.masks.matching import Pairs
from camgui.io.masks.model import ImportOptions
from camgui.study.model import Study
from camgui.ui.export.asking import Asker
from camgui.ui.folder.batch import Batch, Retry
from camgui.ui.labelling.preview import MaskPreview
from camgui.workspace.autosave import Autosave
from camgui.workspace.labelling import Labelling
from camgui.workspace.pending import PendingEdit
from camgui.workspace.workspace import Workspace


class MaskImport:
    def __init__(
        self, workspace: Workspace, autosave: Autosave, labelling: Labelling, ask: Asker
    ) -> None:
        self._workspace, self._autosave = workspace, autosave
        self._labelling, self._ask = labelling, ask

    def for_scan(self) -> None:
        workspace, scan = self._workspace, self._workspace.scan

        def preview(mask: Path) -> None:
            if workspace.scan is scan and scan and scan.path:
                dialog = MaskPreview(workspace, self._ask.parent, scan.path, mask, workspace.frame)
                dialog.accepted.connect(lambda: self._take(dialog.pairs, dialog.options))
                dialog.open()

        self._ask.source("Import a mask", [], preview)

    def for_folder(self, images: Path, then: Callable[[], object]) -> None:
        def preview(masks: Path) -> None:
            dialog = MaskPreview(self._workspace, self._ask.parent, images, masks, None)
            dialog.accepted.connect(lambda: start(masks, dialog.options))
            dialog.open()

        def start(masks: Path, options: ImportOptions) -> None:
            steps = partial(import_steps, images, masks, change=self._autosave.change)
            again = partial(steps, replace(options, replace=True))
            retry = Retry(HAS_WORK, "Replace their outlines", again)
            batch = Batch(self._workspace, self._ask.parent, "Import masks", retry)
            batch.finished.connect(lambda: then())
            batch.start(self._autosave, partial(steps, options))

        self._ask.folder("The folder of masks", preview)

    def _take(self, pairs: Pairs, options: ImportOptions) -> None:
        workspace, importer = self._workspace, Importer(pairs, self._labelling.classes, options)
        scan, frame = workspace.scan, workspace.frame
        assert scan is not None
        (files,) = pairs.masks.values()

        def change(study: Study, _: int) -> Study:
            try:
                new, _notices = importer.study_for(scan, files, frame)
                return with_imported(study, new, scan, frame, options.replace)
            except CamguiError as error:
                workspace.jobs.post(partial(workspace.pending.when_empty, partial(failed, error)))
                return study

        def failed(error: CamguiError) -> None:
            question = "This scan already has outlines. Replace them with the mask's?"
            if not isinstance(error, HasWork):
                workspace.fail(error)
            elif workspace.scan is scan and self._ask.confirm(question, "Replace"):
                self._take(pairs, replace(options, replace=True))

        self._labelling.want(True)
        workspace.pending.add(PendingEdit("Import mask", change, frame, slow=True))
