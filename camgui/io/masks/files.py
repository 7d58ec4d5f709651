"""Finding the mask files in a folder, and choosing the reader for each by its content."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePosixPath

from camgui.errors import CamguiError
from camgui.io.masks import shapes
from camgui.io.masks.classes import read_names, read_yolo_names
from camgui.io.masks.label_images import read_array, read_label_image
from camgui.io.masks.model import Mask, Request
from camgui.io.read.formats import file_kind
from camgui.io.read.listing import Problem, list_scans, natural_order
from camgui.io.sheets import read_text
from camgui.io.source import cause_of, reading

_DOCUMENTS = (".json", ".npy", ".txt", ".zip")
_YOLO_LINE = re.compile(r"\s*(\d+(\.0*)?( +[-+.\de]+){4,}\s*)?")


@dataclass(frozen=True)
class MaskFile:
    """One scan's mask: a file, or one image's part of a COCO file.

    `names` are paths below the folder of masks that say whose it is, the surest first. `sources`
    are the UIDs of the images that a DICOM segmentation refers to.
    """

    path: Path
    names: tuple[PurePosixPath, ...]
    read: Callable[[Request], Mask]
    part: str = ""  # of a COCO file: the image's name
    sources: frozenset[str] | None = None
    is_picture: bool = False  # so it might be a scan
    has_names: bool = False  # its folder has a list of classes
    word: str = ""  # its class, if its file name gives one

    @property
    def place(self) -> Path:
        """What the user is shown."""
        return self.path / self.part


def mask_files(masks: Path, problems: list[Problem]) -> list[MaskFile]:
    """The masks below a folder, or in one file. Other documents are passed over."""
    root, paths = masks.parent, [masks]
    if masks.is_dir():
        root, paths = masks, [*list_scans(masks, problems, masks=True), *_documents(masks)]
    names, yolo_names, found = cache(partial(read_names, top=root)), cache(read_yolo_names), []
    for path in sorted(set(paths), key=natural_order):
        known = names(path.parent)  # a list that cannot be read stops the whole import
        try:
            with reading(path.name):
                own = PurePosixPath(path.relative_to(root).as_posix())
                found += _masks_in(path, own, known, yolo_names)
        except CamguiError as error:
            problems.append(Problem(path, cause_of(error)))
    return found


def _documents(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        named = (name for name in files if name.lower().endswith(_DOCUMENTS) and name[0] != ".")
        yield from (Path(parent, name) for name in named)


def _masks_in(
    path: Path,
    own: PurePosixPath,
    names: dict[int, str],
    yolo_names: Callable[[Path], dict[int, str]],
) -> list[MaskFile]:
    suffix, kind = path.suffix.lower(), file_kind(path)
    if kind == "DICOM":
        from camgui.io.masks.dicom_seg import read_segmentation, sources_of
        from camgui.io.read.dicom import read_header

        with path.open("rb") as file:
            header = read_header(file)
        if "SegmentSequence" in header:
            read = partial(read_segmentation, path)
            return [MaskFile(path, (own,), read, sources=sources_of(header))]
    if kind or suffix not in _DOCUMENTS:
        read = partial(read_label_image, path, names)
        return [MaskFile(path, (own,), read, is_picture=True, has_names=bool(names))]
    own = own.with_suffix(".png")  # matching drops only the endings of images
    if suffix == ".npy":
        return [MaskFile(path, (own,), partial(read_array, path, names), has_names=bool(names))]
    if suffix == ".zip":
        read = partial(shapes.read_archive, path)
        return [MaskFile(path, (own,), read)] if shapes.holds_outlines(path) else []
    if suffix == ".json":
        return _masks_in_json(path, own)
    text = read_text(path).replace("\t", " ")
    if not all(map(_YOLO_LINE.fullmatch, text.splitlines())):
        return []
    known = yolo_names(path.parent) or names
    return [MaskFile(path, (own,), partial(shapes.read_yolo, text, known), has_names=bool(known))]


def _masks_in_json(path: Path, own: PurePosixPath) -> list[MaskFile]:
    def named(text: str) -> PurePosixPath:
        return PurePosixPath(text.replace("\\", "/").lstrip("/"))

    record = json.loads(path.read_bytes())
    if isinstance(record, dict) and "shapes" in record:
        stated = named(record.get("imagePath") or own.name).name
        record.pop("imageData", None)  # a whole copy of the scan
        names = own.with_name(stated), own
        return [MaskFile(path, names, partial(shapes.read_labelme, record))]
    if not (isinstance(record, dict) and {"images", "annotations"} <= record.keys()):
        return []
    categories = {item["id"]: str(item["name"]) for item in record["categories"]}
    drawn, images = defaultdict(list), defaultdict(list)
    for item in record["annotations"]:
        drawn[item["image_id"]].append(item)
    for image in record["images"]:
        images[named(image["file_name"])].append((image, drawn[image["id"]]))
    return [
        MaskFile(path, (own.parent / name,), partial(shapes.read_coco, its, categories), name.name)
        for name, its in images.items()
    ]
