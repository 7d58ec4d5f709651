"""Finding a DICOM file's pixel data, and splitting it into frames, whatever its header claims."""

import contextlib
import io
import itertools
import statistics
import struct
import zlib
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

import numpy as np
from pydicom import Dataset, uid
from pydicom.encaps import parse_fragments

from camgui.errors import CamguiError
from camgui.io.read.counts import check_count, lost_frames
from camgui.io.read.dicom import codecs
from camgui.io.read.dicom.uncompressed import Layout, uncompressed_frames
from camgui.io.scan import Scan
from camgui.io.source import Source

_FLOAT_ELEMENTS, _INTEGER_ELEMENT = (8, 9), 0x10
_EXPLICIT = (b"OB\0\0", b"OW\0\0", b"OF\0\0", b"OD\0\0", b"UN\0\0")
_UNDEFINED_LENGTH = 0xFFFFFFFF
_PLAIN_FRAMES, _DEFLATED_FRAMES = "1.2.840.10008.1.2.1.98", "1.2.840.10008.1.2.8.1"
_ITEM = b"\xfe\xff\x00\xe0"
_ITEM_HEAD, _END_BYTES = 8, 12  # bytes


class _Fragment(NamedTuple):
    """Where one item of compressed pixel data lies, with its first and last few bytes."""

    start: int
    length: int
    head: bytes
    tail: bytes


class _Fragments:
    """An index of the items that compressed pixel data is stored in. A frame may take several."""

    def __init__(self, source: Source, position: int) -> None:
        self._source, self.cut_short = source, False
        file, found = source.open(), []
        for offset in _item_offsets(source, position):
            file.seek(offset + len(_ITEM))
            start, stated = offset + _ITEM_HEAD, int.from_bytes(file.read(4), "little")
            length = min(stated, source.size - start)
            self.cut_short = length < stated
            head = file.read(count := min(length, _END_BYTES))
            file.seek(start + length - count)
            found.append(_Fragment(start, length, head, file.read(count)))
        # The table of offsets comes first, though some writers leave even the empty one out.
        self._table = [] if not found or codecs.begins_frame(found[0].head) else [found.pop(0)]
        self.items = found

    def read(self, fragments: list[_Fragment]) -> bytes:
        return b"".join(self._source.read_at(item.start, item.length) for item in fragments)

    def joined(self) -> BinaryIO:
        """All the fragments as one stream, which is how video is stored."""
        return self._source.open([(item.start, item.length) for item in self.items])

    def frames(self, declared: int) -> list[list[_Fragment]]:
        """Each frame's fragments. A frame begins wherever a codec's stream does."""
        items = self.items
        starts = {i for i, item in enumerate(items) if codecs.begins_frame(item.head)}
        listed = self._listed_starts()
        starts |= listed
        if len(starts) < declared and len(listed) < 2:
            # A blank or damaged frame has no signature, and must keep its place in the loop.
            head = next(item.head for item in items if codecs.begins_frame(item.head))
            ends = [codecs.may_end_frame(head, item.tail) for item in items]
            # Each fragment that follows the end of a frame, with no start between, is one.
            stray = True
            for index in range(len(items)):
                stray = index not in starts and (stray or ends[index - 1])
                if stray:
                    starts.add(index)
        edges = itertools.pairwise([*sorted(starts), len(items)])
        return [items[first:last] for first, last in edges]

    def _listed_starts(self) -> set[int]:
        """The fragments that the table of offsets says begin frames, or none if it is wrong."""
        table = self.read(self._table)
        offsets = np.frombuffer(table, "<u4", len(table) // 4).tolist()
        at = {item.start - self.items[0].start: index for index, item in enumerate(self.items)}
        listed = [at.get(offset) for offset in offsets if offset <= max(at)]
        return set() if None in listed else {index for index in listed if index is not None}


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
        syntax in uid.UncompressedTransferSyntaxes or file.read(4) != _ITEM
    ):
        return uncompressed_frames(body, start, length, layout, declared)
    fragments = _Fragments(source, start)
    if syntax in uid.MPEGTransferSyntaxes:
        from camgui.io.read.video.clip import open_video

        return open_video(fragments.joined, fragments.cut_short)
    return _compressed_frames(fragments, syntax, layout, declared)


def _compressed_frames(
    fragments: _Fragments, syntax: uid.UID, layout: Layout, declared: int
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
    sampled = sound[:: max(len(sound) // 3, 1)]
    shape = _usual_shape([fragments.read(frames[index]) for index in sampled], layout)
    notices = lost_frames(sorted(index for index in broken if index < sound[-1]))
    return Scan("DICOM", shape, len(frames), decode, notices=notices)


def _usual_shape(streams: list[bytes], layout: Layout) -> tuple[int, int]:
    """The commonest size among a few frames, since one of them may be damaged."""
    shapes = []
    for stream in streams:
        with contextlib.suppress(LookupError, ValueError, struct.error):
            shapes.append(codecs.shape_of(stream, layout))
    return statistics.mode(shapes) if shapes else codecs.shape_of(streams[0], layout)


def _item_offsets(source: Source, position: int) -> list[int]:
    file = source.open()
    file.seek(position)
    try:
        return parse_fragments(file)[1]
    except ValueError:  # at a damaged or cut item: read again, and stop short of it
        file = source.open([(0, file.tell() - 5)])
        file.seek(position)
        return parse_fragments(file)[1]
