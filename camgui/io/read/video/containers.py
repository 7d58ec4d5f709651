"""What a video file's container says that OpenCV does not: a cut, a mirror, repeated frames."""

import math
import os
import re
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from camgui.errors import CamguiError

_MP4 = rb"\0...(ftyp(?!hei|mif1|avif|M4[AB])|moov|mdat|wide|free)"  # and MOV
_AVI = rb"RIFF.{4}AVI "
_MATROSKA = rb"\x1a\x45\xdf\xa3"  # MKV and WebM
_ASF = rb"\x30\x26\xb2\x75\x8e\x66\xcf\x11"  # WMV
SIGNATURE = b"|".join([_MP4, _AVI, _MATROSKA, _ASF])
"""How a video file starts."""

# These two come only inside DICOM files.
_TRANSPORT_OR_PROGRAM = rb"G[\x40-\x5f].[\x10-\x3f]|.{4}G\x40\0|\0\0\x01\xba"
_ELEMENTARY = rb"\0{2,3}\x01"

_HEADER_BYTES = 2**16
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
# ProjectionPoseYaw, as a float or a double of ±180°, is Matroska's way to say "mirrored".
_MATROSKA_MIRROR = rb"\x76\x73(\x84[\x43\xc3]\x34\0{2}|\x88[\x40\xc0]\x66\x80\0{5})"
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")


class Container(NamedTuple):
    timed: bool = True
    cut_short: bool = False
    milliseconds: float = math.inf
    counted: bool = False  # a frame's time is only its place, so a lost one shifts all that follow
    last_repeats: int = 0  # how often the last frame is shown again, with no data of its own
    mirrored: bool = False


def read_container(file: BinaryIO) -> Container:
    """Read the container's own facts. Whatever does not start as a clip does is refused."""
    head, size = file.read(_HEADER_BYTES), file.seek(0, os.SEEK_END)
    if re.match(_MP4, head, re.S):
        return _mp4(file, size)
    if re.match(_AVI, head, re.S):
        return _avi(file, size)
    if re.match(_MATROSKA, head):
        return _matroska(head, size)
    if re.match(_ASF, head):
        properties = head.partition(_ASF_FILE_PROPERTIES)[2]
        is_broadcast = int.from_bytes(properties[72:73]) & 1  # then it states no size
        stated = 0 if is_broadcast else int.from_bytes(properties[24:32], "little")
        return Container(cut_short=stated > size)
    if re.match(_TRANSPORT_OR_PROGRAM, head, re.S):
        return Container()
    if re.match(_ELEMENTARY, head):
        return Container(timed=False)
    raise CamguiError("its video is in no MPEG format")


def _avi(file: BinaryIO, size: int) -> Container:
    *_, (start, end) = (span for name, span in _chunks(file, 0, size) if name == b"RIFF")
    repeats = 0
    for name, (first, last) in _chunks(file, start + 4, min(end, size)):
        if name == b"idx1":
            file.seek(first)
            table = file.read(min(last, size) - first)
            entries = np.frombuffer(table, "S2, S1, S1, u4, u4, u4", len(table) // 16)
            sizes = entries["f5"][entries["f1"] == b"d"]  # of the video's frames
            repeats = len(sizes) - len(np.trim_zeros(sizes, "b"))
    return Container(counted=True, cut_short=end > size, last_repeats=repeats)


def _chunks(file: BinaryIO, position: int, end: int) -> Iterator[tuple[bytes, tuple[int, int]]]:
    """The name of each RIFF chunk, and where its content starts and ends."""
    while position + 8 <= end:
        file.seek(position)
        name, length = struct.unpack("<4sI", file.read(8))
        if not re.fullmatch(rb"[\w ]{4}", name):
            return
        yield name, (position + 8, position + 8 + length)
        position += 8 + length + length % 2


def _matroska(head: bytes, size: int) -> Container:
    start = head.index(_MATROSKA_SEGMENT) + 4
    width = 9 - head[start].bit_length()  # of the number that gives the segment's length
    unknown = 2 ** (7 * width) - 1  # as in a recording that was streamed
    length = int.from_bytes(head[start : start + width]) & unknown
    return Container(
        cut_short=length != unknown and start + width + length > size,
        mirrored=bool(re.search(_MATROSKA_MIRROR, head)),
    )


def _mp4(file: BinaryIO, size: int) -> Container:
    boxes = list(_boxes(file, 0, size))
    movie = dict(boxes).get(b"moov")
    if not movie:
        raise CamguiError("the clip is cut short, and has lost the index of its frames")
    milliseconds, mirrored = math.inf, False
    for name, span in _boxes(file, *movie):
        if name == b"mvhd":
            header = _head_of(file, span)
            ticks, duration = struct.unpack_from(">20xIQ" if header[0] else ">12xII", header)
            milliseconds = 1000 * duration / ticks if ticks else math.inf
        elif name == b"trak" and (track := dict(_boxes(file, *span)).get(b"tkhd")):
            header = _head_of(file, track)
            a, b, _, c, d = struct.unpack_from(">5i", header, 52 if header[0] else 40)
            mirrored |= a * d < b * c
    cut_short = any(end > size for _, (_, end) in boxes)
    return Container(cut_short=cut_short, milliseconds=milliseconds, mirrored=mirrored)


def _boxes(file: BinaryIO, position: int, end: int) -> Iterator[tuple[bytes, tuple[int, int]]]:
    """The name of each MP4 box, and where its content starts and ends."""
    while position < end and re.match(
        rb"....[a-z]{4}", box := _head_of(file, (position, end)), re.S
    ):
        length, skipped = int.from_bytes(box[:4]), 8
        if length == 1:
            length, skipped = int.from_bytes(box[8:16]), 16
        following = position + length if length >= 8 else end  # 0 is "to the end"
        yield box[4:8], (position + skipped, following)
        position = following


def _head_of(file: BinaryIO, span: tuple[int, int]) -> bytes:
    file.seek(span[0])
    return file.read(min(span[1] - span[0], 96))
