"""DICOM stills and loops, through pydicom, one frame at a time."""

import re
from pathlib import Path

import numpy as np
import pydicom
from pydicom import Dataset, uid
from pydicom.pixels import apply_color_lut, get_decoder, pixel_array

from camgui.errors import CamguiError
from camgui.io import lossless_jpeg
from camgui.io.dicom_scale import read_scale, tissue_box
from camgui.io.scan import HoldsNoImage, Scan, check_size

_MOST_FRAMES = 100_000
# Named, so that the pixels do not depend on which other decoders happen to be installed.
_PLUGINS = {
    **dict.fromkeys([uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit], "pillow"),
    **dict.fromkeys([uid.JPEG2000, uid.JPEG2000Lossless], "pillow"),
    **dict.fromkeys(uid.JPEGLSTransferSyntaxes, "pyjpegls"),
    **dict.fromkeys(lossless_jpeg.DECODER_DEPENDENCIES, "camgui"),
}
for _syntax in lossless_jpeg.DECODER_DEPENDENCIES:
    get_decoder(_syntax).add_plugin("camgui", (lossless_jpeg.__name__, "decode_frame"))


def read_header(path: Path) -> Dataset:
    header = pydicom.dcmread(path, stop_before_pixels=True, force=True)
    if "TransferSyntaxUID" not in header.file_meta:  # an old file, with no preamble
        implicit = header.original_encoding[0]
        syntax = uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
        header.file_meta.TransferSyntaxUID = syntax
    return header


def open_dicom(path: Path) -> Scan:
    header = read_header(path)
    if "Rows" not in header or "Columns" not in header:
        kind = header.get("SOPClassUID") or header.file_meta.get("MediaStorageSOPClassUID")
        if kind and "Image" not in kind.name:
            raise HoldsNoImage("this DICOM file holds no image")
        raise CamguiError("this DICOM file has no pixels: it may be cut short")
    check_size(header.Rows, header.Columns)
    syntax = header.file_meta.TransferSyntaxUID
    _check_decodable(header, syntax)
    count = int(header.get("NumberOfFrames") or 1)
    if not 0 < count <= _MOST_FRAMES:
        raise CamguiError(f"its header gives {count} frames, and the limit is {_MOST_FRAMES:,}")
    palette = _palette(header) if header.PhotometricInterpretation == "PALETTE COLOR" else None
    source = pydicom.dcmread(path) if syntax == uid.DeflatedExplicitVRLittleEndian else path

    def decode(index: int) -> np.ndarray:
        try:
            pixels = pixel_array(
                source,
                index=index,
                decoding_plugin=_PLUGINS.get(syntax, ""),
                transfer_syntax_uid=syntax,
            )
        except AttributeError as error:
            raise CamguiError("this DICOM file has no pixels, or does not describe them") from error
        if palette is not None:
            return palette.take(pixels, axis=0, mode="wrap")
        if header.PhotometricInterpretation == "MONOCHROME1":
            unsigned = pixels.dtype.kind == "u"
            return (2**header.BitsStored - 1 if unsigned else -1) - pixels
        return pixels

    return Scan(
        path.name,
        (header.Rows, header.Columns),
        count,
        decode,
        path,
        read_scale(header),
        _frame_times(header, count),
        _patient(header),
        _date(header),
        tissue_box(header),
        is_dicom=True,
    )


def _check_decodable(header: Dataset, syntax: uid.UID) -> None:
    if syntax == uid.JPEGExtended12Bit and header.BitsStored > 8:
        name = "12-bit JPEG"
    elif syntax.startswith("1.2.840.10008.1.2.4.11"):
        name = "JPEG XL"
    elif syntax in uid.MPEGTransferSyntaxes:
        name = f"MPEG video ({syntax.name})"
    else:
        try:
            if get_decoder(syntax).is_available:
                return
        except NotImplementedError:
            pass
        name = syntax.name
    raise CamguiError(f"camgui cannot decode {name}; export it from the scanner uncompressed")


def _palette(header: Dataset) -> np.ndarray:
    """8-bit RGB for every index."""
    indices = np.arange(2**header.BitsAllocated, dtype=f"u{header.BitsAllocated // 8}")
    colours = apply_color_lut(indices, header)[:, :3]
    # 16-bit entries fill the whole word in some files and only its low byte in others.
    return (colours >> 8 if colours.max() > 255 else colours).astype(np.uint8)


def _frame_times(header: Dataset, count: int) -> tuple[float, ...] | None:
    try:
        # Each entry of the vector is the time since the frame before, so the first says nothing.
        steps = np.array(header.get("FrameTimeVector") or [], float, ndmin=1)[1:]
        if len(steps) != count - 1 or not (steps > 0).all():
            rate = header.get("CineRate") or header.get("RecommendedDisplayFrameRate")
            steps = np.full(count - 1, float(header.get("FrameTime") or 1000 / rate))
    except (TypeError, ValueError):
        return None
    if count == 1 or not (np.isfinite(steps) & (steps > 0)).all():
        return None
    return (0.0, *(np.cumsum(steps) / 1000).tolist())


def _patient(header: Dataset) -> str:
    family, *others = str(header.get("PatientName") or "").split("=")[0].split("^")
    name = ", ".join(filter(None, [family.strip(), " ".join(others).strip()]))
    number = str(header.get("PatientID") or "").strip()
    return " · ".join(filter(None, [name, number and f"ID {number}"]))


def _date(header: Dataset) -> str:
    for keyword in ("AcquisitionDate", "StudyDate", "ContentDate"):
        if parts := re.match(r"(\d{4})\D?(\d\d)\D?(\d\d)", str(header.get(keyword) or "")):
            return "-".join(parts.groups())
    return ""
