"""Decoding one compressed DICOM frame.

Its first bytes choose the codec. Its own size, bands and colour space are believed over those in
the header (PS3.5 8.2.1).
"""

import re
import struct
from collections.abc import Callable
from typing import NamedTuple

import imagecodecs
import numpy as np

from camgui.errors import CamguiError
from camgui.io.read.dicom.uncompressed import Layout, rgb_of_ybr, with_bits
from camgui.io.scan import check_size

_END = b"\xff\xd9"
_FRAME_MARKERS = {*range(0xC0, 0xD0), 0xF7} - {0xC4, 0xC8, 0xCC}
_LOSSLESS, _JPEG_LS, _SCAN, _JFIF, _ADOBE = 0xC3, 0xF7, 0xDA, 0xE0, 0xEE
_J2K_SIZE, _J2K_STYLE, _J2K_TILE = 0x51, 0x52, 0x90
_J2K_START = b"\xff\x4f\xff\x51"
_JXL_RATIOS = (0, 1, 12 / 10, 4 / 3, 3 / 2, 16 / 9, 5 / 4, 2)


class _Codec(NamedTuple):
    signature: re.Pattern[bytes]
    shape: Callable[[bytes, Layout], tuple[int, int]]
    decode: Callable[[bytes, Layout], np.ndarray]
    end: bytes = b""


def begins_frame(head: bytes) -> bool:
    return _codec(head) is not None


def may_end_frame(head: bytes, tail: bytes) -> bool:
    """Whether a fragment with this tail may be the last of a stream that starts with `head`."""
    codec = _codec(head)
    return codec is None or tail.rstrip(b"\x00\xff").endswith(codec.end)


def is_whole(stream: bytes) -> bool:
    """Whether the end marker follows the pixels: decoders fill in what is missing, silently."""
    if (codec := _codec(stream)) is None:
        return False
    if may_end_frame(stream, stream[-16:]):
        return True
    start = re.search(rb"\xff[\xda\x93]", stream)
    return start is not None and stream.rfind(codec.end) > start.start()


def shape_of(stream: bytes, layout: Layout) -> tuple[int, int]:
    if (codec := _codec(stream)) is None:
        raise EOFError
    shape = codec.shape(stream, layout)
    check_size(*shape)
    return shape


def decode(stream: bytes, layout: Layout) -> np.ndarray:
    """One frame, as grey or RGB."""
    codec = _codec(stream)
    if codec is None or not is_whole(stream):
        raise EOFError
    shape_of(stream, layout)
    pixels = codec.decode(stream, layout)
    if pixels.shape[2:] not in ((), (3,)):
        raise CamguiError(f"its pixels have {pixels.shape[-1]} bands, not one or three")
    return pixels


def _codec(head: bytes) -> _Codec | None:
    return next((codec for codec in _CODECS if codec.signature.match(head)), None)


def _segments(stream: bytes, position: int, last: int) -> dict[int, bytes]:
    """The marker segments from `position` up to the coded pixels."""
    segments = {}
    while stream[position] == 0xFF and (marker := stream[position + 1]) != last:
        if marker == 0xFF:  # filling
            position += 1
            continue
        end = position + 2 + int.from_bytes(stream[position + 2 : position + 4])
        segments[marker] = stream[position + 4 : end]
        position = end
    return segments


def _jpeg_header(stream: bytes) -> tuple[int, dict[int, bytes]]:
    segments = _segments(stream, 2, _SCAN)
    return min(segments.keys() & _FRAME_MARKERS), segments


def _jpeg_shape(stream: bytes, layout: Layout) -> tuple[int, int]:
    process, segments = _jpeg_header(stream)
    return struct.unpack_from(">HH", segments[process], 1)


def _jpeg(stream: bytes, layout: Layout) -> np.ndarray:
    process, segments = _jpeg_header(stream)
    bits, bands = segments[process][0], segments[process][5]
    ybr = bands == 3 and _jpeg_is_ybr(process, segments, layout)
    if process == _JPEG_LS:
        pixels = imagecodecs.jpegls_decode(stream)
        if pixels.shape[:2] != _jpeg_shape(stream, layout):  # one band after another
            pixels = np.moveaxis(pixels, 0, -1)
    elif bands != 3:
        pixels = imagecodecs.jpeg8_decode(stream)
    elif ybr and process != _LOSSLESS:
        return imagecodecs.jpeg8_decode(stream, colorspace="YCbCr", outcolorspace="RGB")
    else:
        pixels = imagecodecs.jpeg8_decode(stream, colorspace="RGB", outcolorspace="RGB")
    return rgb_of_ybr(pixels, bits) if ybr else _with_sign(pixels, bits, layout)


def _jpeg_is_ybr(process: int, segments: dict[int, bytes], layout: Layout) -> bool:
    """Whether a JPEG holds YCbCr. The header counts only if the stream gives no sign."""
    names, samplings = segments[process][6::3], segments[process][7::3]
    if names.upper() == b"RGB":
        return False
    if process in (_LOSSLESS, _JPEG_LS):  # their writers add a JFIF marker and convert nothing
        return layout.is_ybr
    if len(set(samplings)) > 1:
        return True
    if (adobe := segments.get(_ADOBE, b"")).startswith(b"Adobe"):
        return adobe[11:12] != b"\0"
    return segments.get(_JFIF, b"").startswith(b"JFIF") or layout.photometric != "RGB"


def _j2k_segments(stream: bytes) -> dict[int, bytes]:
    return _segments(stream, stream.index(_J2K_START) + 2, _J2K_TILE)


def _j2k_shape(stream: bytes, layout: Layout) -> tuple[int, int]:
    right, bottom, left, top = struct.unpack_from(">4I", _j2k_segments(stream)[_J2K_SIZE], 2)
    return bottom - top, right - left


def _j2k(stream: bytes, layout: Layout) -> np.ndarray:
    segments = _j2k_segments(stream)
    bits = (segments[_J2K_SIZE][36] & 0x7F) + 1
    pixels = imagecodecs.jpeg2k_decode(stream, planar=False)
    # The decoder undoes the stream's own colour transform, and that of a JP2 wrapper.
    converted = segments[_J2K_STYLE][4] or not stream.startswith(_J2K_START)
    if pixels.ndim == 3 and layout.is_ybr and not converted:
        return rgb_of_ybr(pixels, bits)
    return _with_sign(pixels, bits, layout)


def _jxl_shape(stream: bytes, layout: Layout) -> tuple[int, int]:
    """The size in a JPEG XL header, so that a huge frame is refused before it is decoded."""
    start = re.search(rb"(^|jxlc|jxlp....)\xff\x0a", stream, re.S)
    if start is None:
        raise EOFError
    bits = int.from_bytes(stream[start.end() : start.end() + 9], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, taken = divmod(bits, 1 << count)
        return taken

    def side() -> int:
        return 8 * (take(5) + 1) if small else take((9, 13, 18, 30)[take(2)]) + 1

    small = take(1)
    rows = side()
    return rows, int(rows * _JXL_RATIOS[take(3)] + 1e-6) or side()


def _jxl(stream: bytes, layout: Layout) -> np.ndarray:
    pixels = imagecodecs.jpegxl_decode(stream, index=0, keeporientation=True)
    return pixels if pixels.dtype.kind == "f" else _with_sign(pixels, 8 * pixels.itemsize, layout)


def _rle(stream: bytes, layout: Layout) -> np.ndarray:
    """Decode RLE, which has a plane for each byte of each band, the highest byte first."""
    count, *starts = struct.unpack_from("<16I", stream)
    size, width = layout.shape[0] * layout.shape[1], layout.dtype.itemsize
    if count not in (width, 3 * width):
        raise CamguiError("its compressed pixels are not of the depth that the header gives")
    planes = np.empty((count, size), np.uint8)
    for plane, start, end in zip(planes, starts, [*starts[1:count], None], strict=False):
        unpacked = imagecodecs.packbits_decode(stream[start:end])
        if len(unpacked) < size:
            raise EOFError
        if len(unpacked) >= size + max(min(layout.shape), 2):  # more than padding
            raise CamguiError("its compressed pixels are not of the size that the header gives")
        plane[:] = np.frombuffer(unpacked, np.uint8, size)
    samples = np.ascontiguousarray(planes.T).view(layout.dtype.newbyteorder(">"))
    return layout.finished(samples.reshape(*layout.shape, -1))


def _with_sign(pixels: np.ndarray, bits: int, layout: Layout) -> np.ndarray:
    """The pixels as signed or unsigned, as the header says. Most codecs know no sign."""
    signed = layout.dtype.kind == "i"
    if signed == (pixels.dtype.kind == "i"):
        return pixels
    return with_bits(pixels, min(bits, layout.bits) if signed else bits, signed)


_CODECS = (
    _Codec(re.compile(rb"\xff\xd8\xff"), _jpeg_shape, _jpeg, _END),
    _Codec(re.compile(rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  "), _j2k_shape, _j2k, _END),
    _Codec(re.compile(rb"\xff\x0a|\0\0\0\x0cJXL "), _jxl_shape, _jxl),
    _Codec(re.compile(rb"[\x01-\x0f]\0\0\0\x40\0\0\0"), lambda _, layout: layout.shape, _rle),
)
