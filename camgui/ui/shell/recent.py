"""The recent files. While details are hidden, none is shown and none is added."""

from pathlib import Path
from typing import cast

from camgui.ui.settings import settings
from camgui.workspace.events import Event
from camgui.workspace.opener import Opener
from camgui.workspace.workspace import Workspace

_MOST = 8


class Recent:
    def __init__(self, workspace: Workspace, opener: Opener) -> None:
        self.changed: Event[[]] = Event()
        self._workspace = workspace
        opener.opened.connect(self._add)
        workspace.hiding_changed.connect(self.changed.emit)

    @property
    def hidden(self) -> bool:
        return self._workspace.details_hidden

    @property
    def paths(self) -> list[Path]:
        names = [] if self.hidden else cast(list[str], settings().value("recent", [], list))
        return [Path(name) for name in names]

    def clear(self) -> None:
        self._set([])

    def _add(self, path: Path) -> None:
        if not self.hidden:
            self._set([path, *self.paths])

    def _set(self, paths: list[Path]) -> None:
        settings().setValue("recent", list(dict.fromkeys(map(str, paths)))[:_MOST])
        self.changed.emit()
