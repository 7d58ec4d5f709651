"""Opening a file: its content decides the type, and every failure is one clear line."""

import contextlib
import dataclasses
import logging
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from camgui.errors import CamguiError
from camgui.io.scan import Scan, file_stamp

_SIGNATURES = {
    # DICOM comes first: its 128-byte preamble may hold a TIFF header.
    "DICOM": rb".{128}DICM|\x02\x00[\x00-\x10]\x00|\x08\x00[\x00-\x18]\x00",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\x00|MM\x00[*+]",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c-\x7c]\x00\x00\x00",
    "WEBP": rb"RIFF.{4}WEBP",
}
_SUFFIXES = {".dcm", ".dicom", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".bmp", ".webp"}


def read_scan(path: str | os.PathLike[str]) -> Scan:
    """Open a DICOM, PNG, JPEG, TIFF, GIF, BMP or WebP file.

    The first and last frames are decoded now, so that a damaged or cut-off file fails here.
    Raises `CamguiError` with the file's name and the cause.
    """
    path = Path(path).absolute()
    with _reading(path, "file"):
        path.stat()  # so that a missing file is reported in the system's words
        stamp = file_stamp(path)
        kind = file_kind(path)
        if kind is None:
            raise CamguiError(
                "not a DICOM, PNG, JPEG, TIFF, GIF, BMP or WebP image"
                if path.stat().st_size
                else "the file is empty"
            )
    with _reading(path, f"{kind} file"):
        opened = dataclasses.replace(_open(path, kind), stamp=stamp)

    def decode(index: int) -> np.ndarray:
        opened.check_unchanged()
        with _reading(path, f"{kind} file"):
            pixels = opened.decode(index)
            if pixels.shape[:2] != opened.shape:
                raise CamguiError(f"frame {index + 1} is not of the size that the header gives")
            return pixels

    scan = dataclasses.replace(opened, decode=decode)
    scan.frame(0)
    scan.frame(len(scan) - 1)
    return scan


def quiet_decoders() -> None:
    """For programs: the libraries' remarks on odd headers are noise, and may quote patient tags."""
    logging.getLogger("tifffile").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", module=r"(pydicom|highdicom|PIL|tifffile)\b")


def file_kind(path: Path) -> str | None:
    """The format that the file's first bytes announce."""
    if not path.is_file():  # reading a pipe would wait for ever
        raise CamguiError("this is a folder, not a file" if path.is_dir() else "not a file")
    with path.open("rb") as file:
        head = file.read(132)
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, head, re.S)), None)


def list_scans(folder: Path) -> list[Path]:
    """The images in a folder and its sub-folders, in natural order."""
    return sorted((path for paths in walk_scans(folder) for path in paths), key=natural_order)


def walk_scans(folder: Path) -> Iterator[list[Path]]:
    """The folder's own images, then those of each sub-folder in turn.

    A file named like an image is listed even if it is damaged, so that it is reported.
    """
    with _reading(folder, "folder"):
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
    except (OSError, CamguiError):
        return False


def natural_order(path: Path) -> tuple[list[str | int], ...]:
    """A key that sorts 2 before 10."""
    return tuple(
        [int(run) if odd % 2 else run for odd, run in enumerate(re.split(r"(\d+)", part))]
        for part in (str(path.parent).casefold(), path.stem.casefold(), path.name)
    )


def _open(path: Path, kind: str) -> Scan:
    # Each decoder is imported only when a file needs it: pydicom alone takes longer than a trace.
    if kind == "DICOM":
        from camgui.io.dicom import open_dicom

        return open_dicom(path)
    if kind == "TIFF":
        from camgui.io.tiff import open_tiff

        return open_tiff(path)
    from camgui.io.pictures import open_picture

    return open_picture(path, kind)


@contextlib.contextmanager
def _reading(path: Path, what: str) -> Iterator[None]:
    try:
        yield
    except CamguiError as error:
        raise type(error)(f"{path.name}: {error}") from error
    except MemoryError as error:
        raise CamguiError(f"{path.name}: there is not enough memory to open it") from error
    except Exception as error:  # decoders raise every kind of exception on damaged bytes
        cause = getattr(error, "strerror", None) or f"the {what} is damaged or cut short"
        raise CamguiError(f"{path.name}: {cause}") from error
