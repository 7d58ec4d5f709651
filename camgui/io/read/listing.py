"""Finding the images in a folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.read.formats import file_kind
from camgui.io.source import reading

_SUFFIXES = {".dcm", ".dicom", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".bmp", ".webp"}


def list_scans(folder: Path) -> list[Path]:
    """The images in a folder and its sub-folders, in natural order."""
    return sorted((path for paths in walk_scans(folder) for path in paths), key=natural_order)


def walk_scans(folder: Path) -> Iterator[list[Path]]:
    """The folder's own images, then those of each sub-folder in turn.

    A file named like an image is listed even if it is damaged, so that it is reported.
    """
    with reading(folder.name, "folder"):
        next(folder.iterdir(), None)  # os.walk would hide the reason
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield [path for path in paths if _looks_like_image(path)]


def _looks_like_image(path: Path) -> bool:
    if path.suffix.lower() in _SUFFIXES:
        return True
    try:
        return path.name.upper() != "DICOMDIR" and file_kind(path) is not None
    except PermissionError:
        return True  # it may be a scan with no extension
    except (OSError, CamguiError):
        return False


def natural_order(path: Path) -> tuple[list[str | int], ...]:
    """A key that sorts 2 before 10."""
    return tuple(
        [int(run) if odd % 2 else run for odd, run in enumerate(re.split(r"(\d+)", part))]
        for part in (str(path.parent).casefold(), path.stem.casefold(), path.name)
    )
