"""Opening a file: its content decides the type, and every failure is one clear line."""

import dataclasses
import logging
import os
import re
import warnings
from pathlib import Path

import numpy as np

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.io.source import Source, reading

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


def read_scan(path: str | os.PathLike[str]) -> Scan:
    """Open a DICOM, PNG, JPEG, TIFF, GIF, BMP or WebP file.

    The first and last frames are decoded now, so that a damaged or cut-off file fails here.
    Raises `CamguiError` with the file's name and the cause.
    """
    path = Path(path).absolute()
    with reading(path.name):
        path.stat()  # so that a missing file is reported in the system's words
        kind = file_kind(path)
        if kind is None:
            raise CamguiError(
                "not a DICOM, PNG, JPEG, TIFF, GIF, BMP or WebP image"
                if path.stat().st_size
                else "the file is empty"
            )
    with reading(path.name, f"{kind} file"):
        source = Source(path)
        opened = _open(source, kind)

    def decode(index: int) -> np.ndarray:
        with reading(path.name, f"{kind} file"):
            pixels = opened.decode(index)
            if pixels.shape[:2] != opened.shape:
                raise CamguiError(f"frame {index + 1} is not of the size that the header gives")
            return pixels

    scan = dataclasses.replace(opened, name=path.name, decode=decode, path=path, source=source)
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


def _open(source: Source, kind: str) -> Scan:
    # Each decoder is imported only when a file needs it: pydicom alone takes longer than a trace.
    if kind == "DICOM":
        from camgui.io.read.dicom import open_dicom

        return open_dicom(source)
    if kind == "TIFF":
        from camgui.io.read.tiff import open_tiff

        return open_tiff(source)
    from camgui.io.read.pictures import open_picture

    return open_picture(source, kind)
