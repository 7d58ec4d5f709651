"""Decoding one frame of a DICOM file to grey or RGB, through pydicom."""

import re
from collections.abc import Callable

import numpy as np
import pydicom
from pydicom import Dataset, uid
from pydicom.encaps import encapsulate, get_frame
from pydicom.pixels import apply_color_lut, as_pixel_options, get_decoder, pixel_array

from camgui.errors import CamguiError
from camgui.io.read import lossless_jpeg
from camgui.io.source import Source

Decode = Callable[[int], np.ndarray]

_NO_PIXELS = "this DICOM file has no pixels, or does not describe them"
_PIXEL_DATA, _ELEMENT_HEAD = b"\xe0\x7f\x10\x00", 12  # its tag, and the bytes before its value
# Named, so that the pixels do not depend on which other decoders happen to be installed.
_PLUGINS = {
    **dict.fromkeys([uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit], "pillow"),
    **dict.fromkeys([uid.JPEG2000, uid.JPEG2000Lossless], "pillow"),
    **dict.fromkeys(uid.JPEGLSTransferSyntaxes, "pyjpegls"),
    **dict.fromkeys(lossless_jpeg.DECODER_DEPENDENCIES, "camgui"),
}
for _syntax in lossless_jpeg.DECODER_DEPENDENCIES:
    get_decoder(_syntax).add_plugin("camgui", (lossless_jpeg.__name__, "decode_frame"))


def frame_decoder(source: Source, header: Dataset, count: int, pixels_at: int) -> Decode:
    syntax = header.file_meta.TransferSyntaxUID
    _check_decodable(header, syntax)
    if syntax.is_encapsulated:
        stored = _compressed(source, header, count, pixels_at)
    else:
        stored = _uncompressed(source, syntax)
    palette = _palette(header) if header.PhotometricInterpretation == "PALETTE COLOR" else None

    def decode(index: int) -> np.ndarray:
        try:
            pixels = stored(index)
        except AttributeError as error:
            raise CamguiError(_NO_PIXELS) from error
        if palette is not None:
            return palette.take(pixels, axis=0, mode="wrap")
        if (header.PhotometricInterpretation == "MONOCHROME1") != _has_negative_slope(header):
            unsigned = pixels.dtype.kind == "u"
            return (2**header.BitsStored - 1 if unsigned else -1) - pixels
        return pixels

    return decode


def _has_negative_slope(header: Dataset) -> bool:
    return str(header.get("RescaleSlope")).lstrip().startswith("-")


def _uncompressed(source: Source, syntax: uid.UID) -> Decode:
    whole = pydicom.dcmread(source.open()) if syntax.is_deflated else None
    return lambda index: pixel_array(
        whole or source.open(), index=index, transfer_syntax_uid=syntax
    )


def _compressed(source: Source, header: Dataset, count: int, pixels_at: int) -> Decode:
    syntax = header.file_meta.TransferSyntaxUID
    options = as_pixel_options(header, number_of_frames=1)
    offsets = options.pop("extended_offsets", None)

    def decode(index: int) -> np.ndarray:
        file = source.open()
        file.seek(pixels_at)
        if not file.read(_ELEMENT_HEAD).startswith(_PIXEL_DATA):
            raise CamguiError(_NO_PIXELS)
        frame = get_frame(file, index, number_of_frames=count, extended_offsets=offsets)
        if syntax != uid.RLELossless and not _is_whole(frame):
            raise CamguiError(f"frame {index + 1} is damaged or cut short")
        plugin = _PLUGINS.get(syntax, "")
        return get_decoder(syntax).as_array(
            encapsulate([frame]), index=0, decoding_plugin=plugin, **options
        )[0]

    return decode


def _is_whole(stream: bytes) -> bool:
    """Whether the end marker of every kind of JPEG follows the start of the coded pixels.

    Some decoders fill in whatever is missing, and say nothing.
    """
    start = re.search(rb"\xff[\xda\x93]", stream)
    return start is not None and stream.rfind(b"\xff\xd9") > start.start()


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
