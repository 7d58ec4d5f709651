"""Teaching the network a class in the background, and keeping what it learned at hand."""

from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from camgui.errors import CamguiError
from camgui.io.masks.classes import taught_as
from camgui.io.store.examples import reviewed_examples
from camgui.workspace.events import Event
from camgui.workspace.labelling import Labelling
from camgui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from camgui.outline.guided.taught import Taught

_JOB = "learning"


class Learning:
    """Teaches and loads networks.

    `networks` has those of the open folder's classes, by name. `news` is for the user.
    """

    def __init__(self, workspace: Workspace, labelling: Labelling) -> None:
        self.changed: Event[[]] = Event()
        self.networks: dict[str, Taught] = {}
        self.news = ""
        self.running = False
        self._workspace, self._jobs, self._labelling = workspace, workspace.jobs, labelling
        self._keys: dict[str, str] = {}  # what each class's network is filed under
        labelling.changed.connect(self._follow_classes)
        workspace.scan_changed.connect(self._follow_classes)

    def learn(self, name: str, paths: Sequence[Path]) -> None:
        """Start teaching a class, from its reviewed outlines in these files."""
        key = self._key(name)

        def work() -> Generator[float, None, str]:
            from camgui.io.store.taught import save_taught
            from camgui.outline.guided.learning.teaching import teaching_steps

            for step in teaching_steps(reviewed_examples(paths, name)):
                yield step.share
            assert step.taught is not None
            save_taught(key, step.taught)
            return step.taught.summary

        def advance(share: float) -> None:
            self._tell(f"Learning “{name}”: {share:.0%}. You can go on working.", running=True)

        def done(summary: str) -> None:
            self._tell(f"{name}: {summary}")
            self._load()

        def failed(error: CamguiError) -> None:
            self._tell(f"“{name}” was not learned. {self._workspace.wording(error)}")

        advance(0)
        self._jobs.latest(_JOB, work, done, progress=advance, failed=failed, scope="window")

    def stop(self) -> None:
        """Stop learning, or else dismiss the news."""
        self._jobs.cancel(_JOB)
        self._tell("")

    def forget(self, name: str) -> None:
        from camgui.io.store.taught import forget_taught

        def done(_: bool) -> None:
            self._workspace.say(f"Forgot what was learned of “{name}”.")
            self._load()

        self._jobs.write(partial(forget_taught, self._key(name)), done)

    def _key(self, name: str) -> str:
        return taught_as(name, self._labelling.folder or Path())

    def _tell(self, news: str, running: bool = False) -> None:
        if (news, running) != (self.news, self.running):
            self.news, self.running = news, running
            self.changed.emit()

    def _follow_classes(self) -> None:
        keys = {it.name.casefold(): self._key(it.name) for it in self._labelling.classes}
        if keys != self._keys:
            self._keys = keys
            self._take({})
            self._load()

    def _load(self) -> None:
        keys = self._keys

        def work() -> "dict[str, Taught]":
            from camgui.io.store.taught import load_taught

            return {name: it for name, key in keys.items() if (it := load_taught(key))}

        if keys:
            self._jobs.latest("taught", work, self._take, scope="window")
        else:
            self._jobs.cancel("taught")

    def _take(self, networks: "dict[str, Taught]") -> None:
        self.networks = networks
        self.changed.emit()
