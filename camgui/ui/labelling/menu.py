"""The Label menu, its keys and its strip."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup, QColor, QIcon, QPixmap
from PySide6.QtWidgets import QMenu

from camgui.errors import CamguiError
from camgui.io.names import plain
from camgui.io.progress import Progress
from camgui.io.read.catalogue import Listing
from camgui.io.read.formats import read_scan
from camgui.io.source import cause_of, fingerprint
from camgui.io.store.classes import labelled_folder
from camgui.io.store.saved_work import study_of
from camgui.study.model import LabelClass
from camgui.ui.export.asking import Asker
from camgui.ui.folder.batch import Batch
from camgui.ui.folder.dock import FolderList
from camgui.ui.labelling.classes import KEYS, ClassList
from camgui.ui.labelling.importing import MaskImport
from camgui.ui.labelling.progress import LeftToDo
from camgui.ui.labelling.strip import Strip
from camgui.ui.modes import Modes
from camgui.ui.services import Services
from camgui.ui.settings import settings
from camgui.ui.widgets import action
from camgui.workspace.autosave import Autosave
from camgui.workspace.contour.editor import Editor
from camgui.workspace.labelling import Labelling, relabelled
from camgui.workspace.learning import Learning
from camgui.workspace.workspace import Workspace

_WANTED = "labelling"
_LONGEST_CAPTION = 18


class LabelMenu(QMenu):
    """The menu, which also owns the strip, the importer and the learning that its entries use."""

    def __init__(
        self,
        workspace: Workspace,
        services: Services,
        modes: Modes,
        editor: Editor,
        autosave: Autosave,
        folder: FolderList,
        ask: Asker,
    ) -> None:
        super().__init__("&Label", services.stage)
        self._workspace, self._modes, self._editor = workspace, modes, editor
        self._autosave, self._folder, self._ask = autosave, folder, ask
        self.labelling = Labelling(workspace, bool(settings().value(_WANTED, True, bool)))
        self.learning = Learning(workspace, self.labelling)
        self._left = LeftToDo(workspace, self.labelling, folder)
        self._import = MaskImport(workspace, autosave, self.labelling, ask)
        self._add_start()
        self._add_classes()
        self._add_steps()
        self._add_learning()
        choices = [*self._choices, self._nothing]
        self.strip = Strip(self.learning, choices, self._accept, self._next)
        self._left.counted.connect(self.strip.left.setText)
        services.stage.add_below(self.strip)
        services.menus.add_hidden(self)
        folder.model.modelReset.connect(self._follow_listing)
        modes.changed.connect(self._follow)
        workspace.scan_changed.connect(self._follow)
        self.labelling.changed.connect(self._follow)
        self.learning.changed.connect(self._follow)
        workspace.study_changed.connect(self._follow_frame)
        workspace.frame_changed.connect(self._follow_frame)
        self._follow()

    def _add_start(self) -> None:
        listed = self._folder.when_listed
        tip = "Show the classes, and count the images that are left to do"
        self._switch = action(self, "Label this folder", tip, self._toggle, "Ctrl+Shift+L")
        self._switch.setCheckable(True)
        tip = "Name the kinds of structure that this folder is labelled with"
        action(self, "Classes…", tip, lambda: listed(self._edit_classes))
        tip = "Make a mask into this scan's outlines, to review and correct"
        action(self, "Import a mask…", tip, self._import.for_scan)
        tip = "Pair a folder of masks with these images, and see how they lie"
        action(self, "Import masks for the folder…", tip, lambda: listed(self._import_folder))
        self.addSeparator()

    def _add_classes(self) -> None:
        labelling, group = self.labelling, QActionGroup(self)
        self._choices: list[QAction] = []
        self._moves: list[QAction] = []
        self._move_menu = QMenu("Move the outline to", self)
        for place in range(KEYS):
            key, tip = str(place + 1), "Start an outline of this class"
            entry = action(
                self, "", tip, lambda n=place: labelling.choose(labelling.classes[n]), key
            )
            entry.setCheckable(True)
            self._choices.append(group.addAction(entry))
            tip = "Change the class of the selected outline"
            move = partial(lambda n: labelling.move_to(labelling.classes[n]), place)
            self._moves.append(action(self._move_menu, "", tip, move, f"Alt+{key}"))
        self.addMenu(self._move_menu)

    def _add_steps(self) -> None:
        tip = "Mark this frame as having nothing to outline"
        self._nothing = action(self, "Nothing here", tip, self.labelling.toggle_nothing_here, "0")
        self._nothing.setCheckable(True)
        self._nothing.setIconText("0  Nothing here")
        tip = "Sign off every outline on this frame, and go on to what is left"
        self._accept = action(self, "Accept and go on", tip, self._left.accept, "Ctrl+Return")
        self._accept.setIconText("Accept")
        tip = "Open the next image that has no outlines, or some to review"
        self._next = action(self, "Next to do", tip, self._left.go_on, "Shift+D")
        self.addSeparator()

    def _add_learning(self) -> None:
        tip = "Tune the network to the chosen class, from ten or so reviewed outlines of it"
        learn = partial(self._folder.when_listed, self._learn_class)
        self._learn = action(self, "Learn from my outlines", tip, learn)
        tip = "Go back to the usual network for the chosen class"
        self._forget = action(self, "Forget what was learned", tip, self._forget_class)

    def _follow(self) -> None:
        """Bring the entries, the strip and the editor into line with the folder's classes."""
        labelling, scan = self.labelling, self._workspace.scan
        shown = bool(scan and scan.path) and self._modes.current.title == "Contour"
        on, current, networks = labelling.on, labelling.current, self.learning.networks
        self._editor.label, self._editor.taught = current, dict(networks)
        self._editor.changed.emit()
        if labelling.wanted != settings().value(_WANTED, True, bool):
            settings().setValue(_WANTED, labelling.wanted)
        self.menuAction().setVisible(shown)
        self.strip.setVisible(shown and on)
        self._switch.setChecked(on)
        for place, (choice, move) in enumerate(zip(self._choices, self._moves, strict=True)):
            label = labelling.classes[place] if on and place < len(labelling.classes) else None
            for entry in (choice, move):
                entry.setVisible(label is not None)
                entry.setText(label.name.replace("&", "&&") if label else "")
            if label:
                _show_class(choice, place, label, label.name.casefold() in networks)
                choice.setChecked(label == current)
        for entry in (self._move_menu.menuAction(), self._nothing, self._accept, self._next):
            entry.setVisible(on)
        self._learn.setEnabled(on and not self.learning.running)
        self._forget.setVisible(bool(current and current.name.casefold() in networks))
        self._follow_frame()

    def _follow_listing(self) -> None:
        self.labelling.listed = self._folder.model.listing.folder

    def _follow_frame(self) -> None:
        study, frame = self._workspace.study, self._workspace.frame
        self._nothing.setChecked(frame in study.empty_frames)
        self.strip.accept.setVisible(not all(it.settled for _, it in study.outlines_on(frame)))

    def _toggle(self) -> None:
        if self.labelling.classes:
            self.labelling.want(not self.labelling.on)
        else:
            self._switch.setChecked(False)
            self._folder.when_listed(self._edit_classes)

    def _edit_classes(self, listing: Listing) -> None:
        old = {label.value: label for label in self.labelling.classes}
        dialog = ClassList(self._ask.parent, self.labelling.classes)

        def keep() -> None:
            try:
                self.labelling.set_classes(dialog.classes)
            except CamguiError as error:
                self._workspace.fail(error)
                return
            self.labelling.want(True)
            changed = (new for new in dialog.classes if old.get(new.value, new) != new)
            if renamed := {plain(old[new.value].name): new for new in changed}:
                batch = Batch(self._workspace, self._ask.parent, "Rename the classes")
                batch.start(self._autosave, partial(self._renaming, listing.paths, renamed))

        dialog.accepted.connect(keep)
        dialog.open()

    def _renaming(self, paths: list[Path], renamed: dict[str, LabelClass]) -> Iterator[Progress]:
        change, folder = partial(relabelled, renamed=renamed), self.labelling.folder
        # A sub-folder with a list of its own keeps its names.
        paths = [
            p for p in paths if folder and labelled_folder(p.parent) == labelled_folder(folder)
        ]
        for done, path in enumerate(paths, 1):
            try:
                study = study_of(fingerprint(path))
                if has_one := change(study) is not study:
                    self._autosave.change(read_scan(path), "Rename class", change)
                yield Progress(done, len(paths), path, "done" if has_one else "")
            except CamguiError as error:
                yield Progress(done, len(paths), path, "failed", cause_of(error))

    def _import_folder(self, listing: Listing) -> None:
        def follow() -> None:
            self.labelling.read_classes()
            self.labelling.want(True)
            self._folder.look_again()

        self._import.for_folder(listing.folder, follow)

    def _learn_class(self, listing: Listing) -> None:
        label = self.labelling.current
        assert label is not None

        def start() -> None:
            self._autosave.flush()
            self.learning.learn(label.name, listing.paths)

        self._workspace.pending.when_empty(start)

    def _forget_class(self) -> None:
        if label := self.labelling.current:
            self.learning.forget(label.name)


def _show_class(entry: QAction, place: int, label: LabelClass, taught: bool) -> None:
    """Give a class's button in the strip its key, name and colour."""
    swatch = QPixmap(24, 24)
    swatch.fill(QColor(label.colour))
    name = label.name if len(label.name) <= _LONGEST_CAPTION else f"{label.name[:16]}…"
    entry.setIcon(QIcon(swatch))
    entry.setIconVisibleInMenu(False)
    entry.setIconText(f"{place + 1}  {name}{' · taught' * taught}".replace("&", "&&"))
