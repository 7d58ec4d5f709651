"""Counting the folder's images that are left to label, and going on to the next."""

from PySide6.QtCore import QObject, Signal

from camgui.ui.folder.dock import FolderList
from camgui.workspace.labelling import Labelling, State, survey
from camgui.workspace.workspace import Workspace

_JOB = "survey"


class LeftToDo(QObject):
    counted = Signal(str)

    def __init__(self, workspace: Workspace, labelling: Labelling, folder: FolderList) -> None:
        super().__init__(folder)
        self._workspace, self._labelling = workspace, labelling
        self._folder, self._model = folder, folder.model
        self._model.states_changed.connect(self._count)
        labelling.changed.connect(self._list)
        workspace.scan_changed.connect(self._list)
        workspace.jobs.idle.connect(lambda job: self._count() if job == _JOB else None)

    def accept(self) -> None:
        self._labelling.accept_frame()
        self._workspace.pending.when_empty(self.go_on)

    def go_on(self) -> None:
        """To a later frame that needs review, or else to the next image, round the folder."""
        workspace, model = self._workspace, self._model
        outlines = (pair for item in workspace.study.structures for pair in item.outlines.items())
        later = [k for k, outline in outlines if k > workspace.frame and not outline.settled]
        place = model.place_of(self._folder.path) or 0
        others = model.paths[place + 1 :] + model.paths[:place]
        left = (p for p in others if model.states.get(p, State.TO_DO).left)
        if later:
            workspace.set_frame(min(later))
        elif path := next((p for p in left if not model.unreadable(p)), None):
            self._folder.open(path)
        else:
            workspace.say("No other image is left to do.")

    def _list(self) -> None:
        if self._labelling.on and self._folder.path:
            self._folder.when_listed(lambda _: self._count())

    def _count(self) -> None:
        model, jobs = self._model, self._workspace.jobs
        if not self._labelling.on:
            return
        unknown = [path for path in model.paths if path not in model.states]
        if unknown and not jobs.busy(_JOB):
            jobs.latest(_JOB, lambda: survey(unknown), progress=model.add_states, scope="window")
        readable = [path for path in model.paths if not model.unreadable(path)]
        left = sum(model.states.get(path, State.TO_DO).left for path in readable)
        text = f"{left} of {len(readable)} left" if left else "All done"
        self.counted.emit("Counting…" if unknown or not readable else text)
