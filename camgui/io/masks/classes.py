"""The value that each structure has in a label image, and the file that names the values."""

import re
from collections.abc import Iterable
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.sheets import read_sheet
from camgui.io.source import reading
from camgui.io.store.classes import labelled_folder
from camgui.study.model import LabelClass, Structure

NAMES_FILE = "classes.csv"
COLOUR = 1 << 24  # a colour-coded mask's value is this plus 0xRRGGBB

_HEADINGS = {"value": ("value", "id", "label", "index"), "name": ("name", "class", "classname")}


def unnamed(value: int) -> LabelClass:
    name = f"Colour #{value - COLOUR:06x}" if value // COLOUR == 1 else f"Class {value}"
    return LabelClass(value, name)


def taught_as(name: str, folder: Path) -> str:
    """What a class's network is kept under. "Class 255" is another organ in every data set."""
    made_up = re.fullmatch(r"(class|outline) \d+|colour #\w{6}", name, re.I)
    return f"{name} in {labelled_folder(folder)}" if made_up else name


class Legend:
    """One value for each class across many studies. A structure in no class goes by its name."""

    def __init__(self, known: Iterable[LabelClass] = ()) -> None:
        self._names = {label.value: label.name for label in known}
        self._loose: set[str] = set()

    def add(self, structures: Iterable[Structure]) -> "Legend":
        """Add all of them before asking for a value."""
        for item in structures:
            if not item.label:
                self._loose.add(item.name)
            elif self._names.get(value := item.label.value) in (None, unnamed(value).name):
                self._names[value] = item.label.name
        return self

    @property
    def classes(self) -> list[LabelClass]:
        self._settle()
        return sorted(LabelClass(*entry) for entry in self._names.items())

    def value(self, item: Structure) -> int:
        if item.label:
            return item.label.value
        self._settle()
        return next(value for value, name in self._names.items() if name == item.name)

    def _settle(self) -> None:
        loose, self._loose = self._loose.difference(self._names.values()), set()
        free = (value for value in range(1, COLOUR) if value not in self._names)
        for name in sorted(loose, key=lambda name: re.sub(r"\d+", _padded, name)):
            self._names[next(free)] = name


def read_names(folder: Path) -> list[LabelClass]:
    """The classes that a folder of masks names, if it has the file."""
    if not (path := folder / NAMES_FILE).is_file():
        return []
    labels = []
    with reading(path.name):
        for line, row in read_sheet(path, _HEADINGS, ("value", "name")).rows:
            if not re.fullmatch(r"\d{1,10}([.,]0*)?", row["value"]):
                raise CamguiError(f"line {line}: the value {row['value']!r} is not a whole number")
            # An export puts an apostrophe before a name that a spreadsheet would run.
            name = re.sub(r"^'(?=\s*[-=+@])", "", row["name"])
            if (value := int(re.split("[.,]", row["value"])[0])) and name:
                labels.append(LabelClass(value, name))
    return labels


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(12)
