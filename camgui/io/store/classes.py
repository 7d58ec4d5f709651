"""The classes that a folder's images are labelled with. Its sub-folders share them."""

import contextlib
import hashlib
import itertools
import json
import os
from collections.abc import Iterable
from pathlib import Path

from camgui.io.names import plain
from camgui.io.store import places
from camgui.io.store.records import DamagedStudy, checking
from camgui.study.model import LabelClass


def classes_of(folder: Path) -> tuple[LabelClass, ...]:
    """In order of value. Each structure holds its own class too, so no work depends on the list."""
    with contextlib.suppress(OSError, DamagedStudy), checking():
        saved = json.loads(_list_path(labelled_folder(folder)).read_bytes())
        return tuple(sorted(LabelClass(int(value), str(name)) for value, name in saved))
    return ()


def set_classes(folder: Path, labels: Iterable[LabelClass]) -> None:
    content = json.dumps([[label.value, label.name] for label in sorted(labels)])
    places.write_private(_list_path(labelled_folder(folder)), content.encode(), overwrite=True)


def add_classes(folder: Path, labels: Iterable[LabelClass]) -> None:
    """A name that is on the list keeps its value."""
    old = classes_of(folder)
    if len(merged := with_classes(old, labels)) > len(with_classes(old, ())):
        set_classes(folder, merged.values())


def with_classes(known: Iterable[LabelClass], more: Iterable[LabelClass]) -> dict[str, LabelClass]:
    """One class for each plain name. A new one keeps its value if that is free and not 0, and
    otherwise takes the lowest that is."""
    classes: dict[str, LabelClass] = {}
    labels, taken = [*known, *more], {0}
    free = (value for value in itertools.count(1) if value not in taken)
    for keeps_value in (True, False):
        for label in labels:
            if plain(label.name) not in classes and not (keeps_value and label.value in taken):
                taken.add(value := label.value if keeps_value else next(free))
                classes[plain(label.name)] = LabelClass(value, label.name)
    return classes


def labelled_folder(folder: Path) -> Path:
    """The nearest folder at or above this one that has a list, or else this one."""
    folder = folder.resolve()
    return next((f for f in (folder, *folder.parents) if _list_path(f).exists()), folder)


def _list_path(folder: Path) -> Path:
    name = hashlib.sha256(os.fsencode(folder)).hexdigest()
    return places.store_folder() / "classes" / f"{name}.json"
