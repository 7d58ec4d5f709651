"""Classes in label images: the files that name their values, and the values that we give them."""

import re
from collections.abc import Iterable
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.names import plain
from camgui.io.sheets import read_sheet, read_text
from camgui.io.source import reading
from camgui.io.store.classes import labelled_folder, with_classes
from camgui.study.model import Annotation, LabelClass
from camgui.text import in_number_order

NAMES_FILE = "classes.csv"
COLOUR = 1 << 24  # a colour-coded mask's value is this plus 0xRRGGBB
BACKGROUND = "background"

_HEADINGS = {"value": ("value", "id", "label", "index"), "name": ("name", "class", "classname")}


def is_colour(value: int) -> bool:
    return value // COLOUR == 1


def unnamed(value: int) -> LabelClass:
    """The class of a value that nothing names."""
    name = f"Colour #{value - COLOUR:06x}" if is_colour(value) else f"Class {value}"
    return LabelClass(value, name)


def taught_as(name: str, folder: Path) -> str:
    """The name that a class's taught network is saved under.

    A made-up name includes its folder, because "Class 255" is another organ in every data set.
    """
    made_up = re.fullmatch(r"(class|outline) \d+|colour #\w{6}", name, re.I)
    return f"{name} in {labelled_folder(folder)}" if made_up else name


class Legend:
    """One value for each class name in an export. A structure in no class goes by its own name."""

    def __init__(self, known: Iterable[LabelClass], structures: Iterable[Annotation]) -> None:
        wanted = {item.label or LabelClass(0, item.name) for item in structures}
        in_order = sorted(wanted, key=lambda c: (c.value, in_number_order(c.name)))
        self._classes = with_classes(known, in_order)

    @property
    def classes(self) -> list[LabelClass]:
        return sorted(self._classes.values())

    def class_of(self, item: Annotation) -> LabelClass:
        if (label := self._classes.get(plain(item.class_name))) is None:
            raise CamguiError("its classes changed during the export")
        return label


def read_names(folder: Path, top: Path | None = None) -> dict[int, str]:
    """The name of each value, from the nearest list in a folder of masks or above it, to `top`.

    CVAT and labelme keep their lists beside the folder of masks, so those are read one folder
    higher too.
    """
    below = len(folder.relative_to(top or folder).parts)
    for height, place in enumerate((folder, *folder.parents)[: below + 2]):
        files = _files_in(place)
        if height <= below and (path := files.get(NAMES_FILE)):
            with reading(path.name):
                return _read_classes_csv(path)
        for name in sorted(files.keys() & {"classes.txt", "class_names.txt"}):
            with reading(name):
                lines = [line.strip() for line in read_text(files[name]).splitlines()]
            if lines and lines[0].strip("_").casefold() == BACKGROUND:  # so the lines count from 0
                return dict(enumerate([BACKGROUND, *lines[1:]]))
        if path := files.get("labelmap.txt"):
            with reading(path.name):
                return _read_labelmap(read_text(path))
    return {}


def read_yolo_names(folder: Path) -> dict[int, str]:
    """YOLO's class names, with each one's number plus 1 as its value. They lie up to two folders
    above the labels, one to a line or under `names` in a YAML file."""
    for files in map(_files_in, (folder, *folder.parents)[:3]):
        for name in files.keys() & {"classes.txt", "obj.names"}:
            with reading(name):
                return dict(enumerate(map(str.strip, read_text(files[name]).splitlines()), 1))
        for name in sorted(files.keys() & {"data.yaml", "dataset.yaml"}):
            with reading(name):
                text = re.sub(r"(?m)(^|\s)#.*", "", read_text(files[name]))
            if block := re.search(r"(?m)^names:(.*(?:\n(?:[ -].*)?)*)", text):
                entry = r"""(?:(\d+): *|- +)?('[^']*'|"[^"]*"|[^\s,[\]{}][^,[\]{}\n]*)"""
                return {
                    int(number or index) + 1: word.strip().strip("'\"")
                    for index, (number, word) in enumerate(re.findall(entry, block[1]))
                }
    return {}


def _files_in(folder: Path) -> dict[str, Path]:
    try:
        return {path.name.casefold(): path for path in folder.iterdir()}
    except OSError:
        return {}


def _read_classes_csv(path: Path) -> dict[int, str]:
    names: dict[int, str] = {}
    for line, row in read_sheet(path, _HEADINGS, ("value", "name")).rows:
        written = re.fullmatch(
            r"\d{1,10}([.,]0{0,2}|\.0*)?|\d([.,]\d*)?e\+?0?\d", row["value"], re.I
        )
        if not written or (value := float(written[0].replace(",", "."))) % 1:
            raise CamguiError(f"line {line}: the value {row['value']!r} is not a whole number")
        # An export puts an apostrophe before a name that a spreadsheet would run.
        name = re.sub(r"^'(?=\s*[-=+@])|\x00", "", row["name"])
        if name and plain(names.setdefault(int(value), name)) != plain(name):
            raise CamguiError(f"line {line}: the value {value:.0f} already has another name")
    return names


def _read_labelmap(text: str) -> dict[int, str]:
    """Lines such as `cyst:250,50,83::`. A class's value is its colour, or its line from 0."""
    names = {}
    lines = re.findall(r"(?m)^([^#:\n][^:\n]*):(?: *(\d+), *(\d+), *(\d+))?", text)
    for index, (name, *bands) in enumerate(lines):
        names[index] = name.strip()
        if bands[0]:
            names[COLOUR + int.from_bytes(bytes(map(int, bands)))] = name.strip()
    return names
