"""Finding the scans in a folder, and telling them from the masks that lie beside them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from camgui.errors import CamguiError
from camgui.io.read.formats import file_kind
from camgui.io.source import reading

_SUFFIX = re.compile(
    r"\.(dcm|dicom|png|jpe?g|tiff?|gif|bmp|webp|mp4|m4v|mov|avi|nii|nii\.gz|nrrd|nhdr"
    r"|wmv|mkv|webm|mha|mhd"
    r"|mpe?g|flv|heic|avif)$",  # these are listed only to be refused by name
    re.I,
)
_MASK = r"(?:mask|seg|segmentation|label|annotation|gt|ground[-_ ]?truth)s?"
_MASK_NAME = re.compile(rf"(.+?)[-_. ]+{_MASK}(?:[-_ ]?\d+)?|{_MASK}(?:[-_. ]+|(?=\d))(.+)", re.I)
_MASK_FOLDER = re.compile(rf"(.*[-_. ])?{_MASK}(Tr|Ts)?", re.I)


class Problem(NamedTuple):
    """A file or folder that could not be used, and why. The cause never includes its name."""

    path: Path
    cause: str


def list_scans(
    folder: Path, problems: list[Problem] | None = None, masks: bool = False
) -> list[Path]:
    """The images in a folder and its sub-folders, in natural order. See `walk_scans`."""
    batches = walk_scans(folder, problems, masks)
    return sorted((path for paths in batches for path in paths), key=natural_order)


def walk_scans(
    folder: Path, problems: list[Problem] | None = None, masks: bool = False
) -> Iterator[list[Path]]:
    """The folder's own images, then those of each sub-folder in turn.

    A file named like an image is listed even if it is damaged, so that it is reported. What cannot
    be listed is added to `problems`. The masks of listed scans are left out, unless `masks`.
    """
    stems: set[str] = set()
    for parent, files in _walk(folder, [] if problems is None else problems):
        images = [path for path in files if _looks_like_image(path)]
        if not masks:
            beside = {scan_stem(path).casefold() for path in images}
            images = [p for p in images if (mask_stem(p) or "").casefold() not in beside]
            if any(map(_MASK_FOLDER.fullmatch, parent.relative_to(folder).parts)):
                images = [
                    p for p in images if (mask_stem(p) or scan_stem(p)).casefold() not in stems
                ]
            else:
                stems |= beside
        yield images


def scan_stem(path: Path) -> str:
    """The name without an image's extension. Other dots stay: DICOM files are named by UID."""
    return _SUFFIX.sub("", path.name)


def mask_stem(path: Path) -> str | None:
    """For a file named as a mask, such as case1_mask.png, the stem of its scan."""
    match = _MASK_NAME.fullmatch(scan_stem(path))
    return (match[1] or match[2]) if match else None


def is_named_as_mask(path: Path) -> bool:
    """Whether a word such as "mask" or "labels" is in a file's name, or ends its folder's."""
    names = scan_stem(path), path.absolute().parent.name
    return bool(mask_stem(path) or any(map(_MASK_FOLDER.fullmatch, names)))


def is_dicomdir(path: Path) -> bool:
    """Whether this is the index of a scanner's export, which stands for its folder."""
    return re.fullmatch(r"DICOMDIR\.?(;1)?", path.name, re.I) is not None


def natural_order(path: Path) -> tuple[list[str | int], ...]:
    """A key that sorts 2 before 10."""
    return tuple(
        [int(run) if odd % 2 else run for odd, run in enumerate(re.split(r"(\d+)", part))]
        for part in (str(path.parent).casefold(), path.stem.casefold(), path.name)
    )


def _walk(root: Path, problems: list[Problem]) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder once, with its files. Folders of masks come after the scans beside them."""
    with reading(root.name, "folder"):
        next(root.iterdir(), None)
    real_root, seen = root.resolve(), set()
    waiting: list[tuple[Path, tuple[Path, ...]]] = [(root, ())]
    while waiting:
        folder, route = waiting.pop()
        real = folder.resolve()
        if any(passed.is_relative_to(real) for passed in route):
            problems.append(Problem(folder, "this link leads round in a loop"))
        elif real not in seen and not (
            route and folder.is_symlink() and _is_listed(real, real_root)
        ):
            seen.add(real)
            folders, files = _entries(folder, problems)
            folders.sort(key=lambda path: (not _MASK_FOLDER.fullmatch(path.name), path.name))
            waiting += [(path, (*route, real)) for path in folders]
            yield folder, files


def _is_listed(real: Path, root: Path) -> bool:
    """Whether the walk reaches a folder anyway, so that a link to it need not be followed."""
    inside = real.is_relative_to(root)
    return inside and not any(part.startswith(".") for part in real.relative_to(root).parts)


def _entries(folder: Path, problems: list[Problem]) -> tuple[list[Path], list[Path]]:
    folders: list[Path] = []
    files: list[Path] = []
    try:
        entries = [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]
    except OSError as error:
        problems.append(Problem(folder, error.strerror or "it cannot be read"))
        entries = []
    for entry in entries:
        try:
            if entry.is_symlink():
                entry.stat()
            (folders if entry.is_dir() else files).append(folder / entry.name)
        except OSError as error:
            problems.append(Problem(folder / entry.name, error.strerror or "it cannot be read"))
    return folders, files


def _looks_like_image(path: Path) -> bool:
    if _SUFFIX.search(path.name):
        return True
    try:
        return not is_dicomdir(path) and file_kind(path) is not None
    except PermissionError:
        return True  # it may be a scan with no extension
    except (OSError, CamguiError):
        return False
