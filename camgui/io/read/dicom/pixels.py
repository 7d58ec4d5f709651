"""Finding a DICOM file's pixel data, and reading it by what it turns out to be."""

import contextlib
import io
import statistics
import struct
import zlib
from collections.abc import Callable
from typing import BinaryIO

import numpy as np
from pydicom import Dataset, uid

from camgui.errors import CamguiError
from camgui.io.read.counts import check_count, lost_frames
from camgui.io.read.dicom import codecs
from camgui.io.read.dicom.fragments import ITEM, Fragments
from camgui.io.read.dicom.uncompressed import Layout, uncompressed_frames
from camgui.io.scan import Scan
from camgui.io.source import Source

_FLOAT_ELEMENTS, _INTEGER_ELEMENT = (8, 9), 0x10
_EXPLICIT = (b"OB\0\0", b"OW\0\0", b"OF\0\0", b"OD\0\0", b"UN\0\0")
_UNDEFINED_LENGTH = 0xFFFFFFFF
_PLAIN_FRAMES, _DEFLATED_FRAMES = "1.2.840.10008.1.2.1.98", "1.2.840.10008.1.2.8.1"


def stored_frames(source: Source, header: Dataset, position: int, declared: int) -> Scan:
    """The frames that are really there, as grey, RGB or palette indices."""
    syntax = header.file_meta.TransferSyntaxUID
    body: Callable[[], BinaryIO] = source.open
    if syntax == uid.DeflatedExplicitVRLittleEndian:
        inflated, position = header.buffer.getvalue(), header.buffer.tell()
        body = lambda: io.BytesIO(inflated)  # noqa: E731
    order = "<" if header.original_encoding[1] else ">"
    file = body()
    file.seek(position)
    head = file.read(8).ljust(8)
    group, element = struct.unpack(f"{order}HH", head[:4])
    if group != 0x7FE0 or element not in (*_FLOAT_ELEMENTS, _INTEGER_ELEMENT):
        raise CamguiError("this DICOM file has no pixels: it may be cut short")
    # Some files are not written as their transfer syntax says, so go by the element itself.
    (length,) = struct.unpack(f"{order}I", file.read(4) if head[4:] in _EXPLICIT else head[4:])
    start = file.tell()
    layout = Layout.of(header, order, element in _FLOAT_ELEMENTS, words=head[4:6] == b"OW")
    if length != _UNDEFINED_LENGTH and (
        syntax in uid.UncompressedTransferSyntaxes or file.read(4) != ITEM
    ):
        return uncompressed_frames(body, start, length, layout, declared)
    fragments = Fragments(source, start)
    if syntax in uid.MPEGTransferSyntaxes:
        from camgui.io.read.video.clip import open_video

        return open_video(fragments.joined, fragments.cut_short)
    return _compressed_frames(fragments, syntax, layout, declared)


def _compressed_frames(
    fragments: Fragments, syntax: uid.UID, layout: Layout, declared: int
) -> Scan:
    plain = syntax in (_PLAIN_FRAMES, _DEFLATED_FRAMES)
    if not plain and not any(codecs.begins_frame(fragment.head) for fragment in fragments.items):
        if syntax in uid.AllTransferSyntaxes and not syntax.name.startswith("JPIP"):
            raise EOFError
        raise CamguiError(f"camgui cannot decode {syntax.name}; export it uncompressed")
    frames = [[item] for item in fragments.items] if plain else fragments.frames(declared)
    check_count(len(frames))

    def decode(index: int) -> np.ndarray:
        stream = fragments.read(frames[index])
        if syntax == _DEFLATED_FRAMES:
            stream = zlib.decompressobj(-zlib.MAX_WBITS).decompress(stream, layout.frame_bytes + 2)
        return layout.pixels(stream) if plain else codecs.decode(stream, layout)

    if plain:
        return Scan("DICOM", layout.shape, len(frames), decode)
    # Most frames show by their first and last bytes that they are whole, and are not read now.
    broken = {
        index
        for index, frame in enumerate(frames)
        if not codecs.is_whole(frame[0].head + frame[-1].tail)
        and not codecs.is_whole(fragments.read(frame))
    }
    sound = [index for index in range(len(frames)) if index not in broken]
    if not sound:
        raise EOFError
    voters = sound[:: max(len(sound) // 3, 1)]
    shape = _usual_shape([fragments.read(frames[index]) for index in voters], layout)
    notices = lost_frames(sorted(index for index in broken if index < sound[-1]))
    return Scan("DICOM", shape, len(frames), decode, notices=notices)


def _usual_shape(streams: list[bytes], layout: Layout) -> tuple[int, int]:
    """The commonest size among a few frames, since one of them may be damaged."""
    shapes = []
    for stream in streams:
        with contextlib.suppress(LookupError, ValueError, struct.error):
            shapes.append(codecs.shape_of(stream, layout))
    return statistics.mode(shapes) if shapes else codecs.shape_of(streams[0], layout)
