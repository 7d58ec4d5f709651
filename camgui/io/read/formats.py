"""Opening a file: its content decides the type, and every failure is one clear line."""

import contextlib
import dataclasses
import logging
import os
import re
import warnings
import zlib
from pathlib import Path

import numpy as np

from camgui.errors import CamguiError
from camgui.io.read.counts import ScanNotice, lost_frames
from camgui.io.read.video import containers
from camgui.io.scan import LostFrame, Scan
from camgui.io.source import METAIMAGE, FileChanged, Source, cause_of, reading

_NIFTI = rb"(\x5c\x01\0\0|\0\0\x01\x5c).{340}n\+1\0|.{4}n\+2\0"
_SIGNATURES = {
    # DICOM comes first: its 128-byte preamble may hold a TIFF header.
    "DICOM": rb".{128}DICM|\x02\x00[\x00-\x10]\x00|\x08\x00[\x00-\x18]\x00",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "TIFF": rb"II[*+]\x00|MM\x00[*+]",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c-\x7c]\x00\x00\x00",
    "WEBP": rb"RIFF.{4}WEBP",
    "video": containers.SIGNATURE,
    "NIfTI": _NIFTI,
    "NRRD": rb"NRRD000\d",
    "MetaImage": METAIMAGE,
}
_UNKNOWN = "not a DICOM, PNG, JPEG, TIFF, GIF, BMP, WebP, video, NIfTI, NRRD or MetaImage file"
_HEAD = 1024  # bytes: enough for a NIfTI header, even if it is compressed


def read_scan(path: str | os.PathLike[str]) -> Scan:
    """Open an image, a loop or a volume. Its content decides the type, not its name.

    Parameters
    ----------
    path : str or path
        A DICOM, PNG, JPEG, TIFF, GIF, BMP, WebP, NIfTI, NRRD or MetaImage file, or an MP4, MOV,
        AVI, MKV, WebM or WMV clip.

    Returns
    -------
    Scan
        Every frame that is there. Its `notices` tell of any that are lost, and each is also
        issued as a warning.

    Raises
    ------
    CamguiError
        With the file's name and the cause, if no frame can be read.

    Examples
    --------
    >>> from pydicom import examples
    >>> scan = read_scan(examples.get_path("ybr_color"))
    >>> scan, round(scan.frame_times[1], 3)
    (<Scan of 30 frames, 320 × 240>, 0.033)
    """
    scan = read_quietly(Path(path))
    for notice in scan.notices:
        warnings.warn(f"{scan.name}: {notice}", ScanNotice, stacklevel=2)
    return scan


def read_quietly(path: Path) -> Scan:
    """As `read_scan`, with no warnings."""
    path = path.absolute()
    with reading(path.name):
        path.stat()  # so that a missing file is reported in the system's words
        kind = file_kind(path)
        if kind is None:
            raise CamguiError(_UNKNOWN if path.stat().st_size else "the file is empty")
    with reading(path.name, f"{kind} file"):
        source = Source(path)
        decode = _Decoder(source, kind)
    scan = dataclasses.replace(
        decode.opened, name=path.name, decode=decode, path=path, source=source, format=kind
    )
    return _without_lost_end(scan) if scan.notices or not scan.sequential else scan


def quiet_decoders() -> None:
    """Silence the warnings of reading, for a program that shows `Scan.notices` itself.

    The libraries' remarks on odd headers are noise, and may quote patient tags.
    """
    for library in ("tifffile", "nibabel"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    warnings.filterwarnings("ignore", module=r"(pydicom|highdicom|PIL|tifffile|nibabel|nrrd)\b")
    warnings.filterwarnings("ignore", category=ScanNotice)


def file_kind(path: Path) -> str | None:
    """The format that the file's first bytes announce."""
    if not path.is_file():  # reading a pipe would wait for ever
        raise CamguiError("this is a folder, not a file" if path.is_dir() else "not a file")
    with path.open("rb") as file:
        head = file.read(_HEAD)
    with contextlib.suppress(zlib.error):
        if re.match(_NIFTI, zlib.decompressobj(wbits=31).decompress(head, _HEAD), re.S):
            return "NIfTI"
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, head, re.S)), None)


class _Decoder:
    """Decodes a file's frames, and words any failure for the user."""

    def __init__(self, source: Source, kind: str) -> None:
        self._source, self._kind = source, kind
        self.opened = _open(source, kind)

    def __call__(self, index: int) -> np.ndarray:
        name, opened = self._source.path.name, self.opened
        try:
            with reading(name, f"{self._kind} file" if len(opened) == 1 else "picture"):
                pixels = opened.decode(index)
                if pixels.shape[:2] != opened.shape:
                    raise CamguiError("it is not of the size of the other frames")
                return pixels
        except FileChanged:
            raise
        except CamguiError as error:
            place = f"frame {index + 1} is lost: " if len(opened) > 1 else ""
            with reading(name):
                raise LostFrame(place + cause_of(error)) from error

    def __reduce__(self) -> tuple:
        return _Decoder, (self._source, self._kind)


def _without_lost_end(scan: Scan) -> Scan:
    """Drop damaged frames from the end. One in the middle stays, to keep the others' numbers."""
    for count in range(len(scan), 0, -1):
        try:
            scan.frame(count - 1)
            break
        except LostFrame:
            if count == 1:
                raise
    if count == len(scan):
        return scan
    return dataclasses.replace(
        scan,
        count=count,
        grid=scan.grid if scan.grid and scan.grid.times == 1 else None,
        frame_times=scan.frame_times and scan.frame_times[:count],
        notices=(*scan.notices, *lost_frames(range(count, len(scan)))),
    )


def _open(source: Source, kind: str) -> Scan:
    # Each decoder is imported only when a file needs it: pydicom alone takes longer than a trace.
    if kind == "DICOM":
        from camgui.io.read.dicom.opening import open_dicom

        return open_dicom(source)
    if kind == "TIFF":
        from camgui.io.read.tiff import open_tiff

        return open_tiff(source)
    if kind == "video":
        from camgui.io.read.video.clip import open_video

        return open_video(source.open)
    if kind in ("NIfTI", "NRRD", "MetaImage"):
        from camgui.io.read.volumes import open_metaimage, open_nifti, open_nrrd

        return {"NIfTI": open_nifti, "NRRD": open_nrrd, "MetaImage": open_metaimage}[kind](source)
    from camgui.io.read.pictures import open_picture

    return open_picture(source, kind)
