"""The outermost parts of a video file, for what OpenCV does not tell of them."""

import math
import os
import re
import struct
from typing import BinaryIO, NamedTuple

from camgui.errors import CamguiError

BOXES = rb"\0...(ftyp(?!hei|mif1|avif|M4[AB])|moov|mdat|wide|free)"  # MP4 and MOV
CHUNKS = rb"RIFF.{4}AVI "
_TRANSPORT_OR_PROGRAM = rb"G[\x40-\x5f].[\x10-\x3f]|.{4}G\x40\0|\0\0\x01\xba"
_BARE = rb"\0{2,3}\x01"  # coded pictures alone


class Container(NamedTuple):
    timed: bool = True
    cut_short: bool = False
    milliseconds: float = math.inf
    counted: bool = False  # a frame's time is only its place, so a lost one shifts all that follow


def read_container(file: BinaryIO) -> Container:
    """Refuses whatever does not start as a clip does."""
    head, size = file.read(16), file.seek(0, os.SEEK_END)
    if re.match(BOXES, head, re.S):
        return _boxes(file, size)
    if re.match(CHUNKS, head, re.S):
        return _chunks(file, size)
    if re.match(_TRANSPORT_OR_PROGRAM, head, re.S):
        return Container()
    if re.match(_BARE, head):
        return Container(timed=False)
    raise CamguiError("its video is in no MPEG format")


def _chunks(file: BinaryIO, size: int) -> Container:
    position = file.seek(0)
    while (chunk := file.read(8)).startswith(b"RIFF"):
        position = file.seek(position + 8 + int.from_bytes(chunk[4:], "little"))
    return Container(counted=True, cut_short=position > size)


def _boxes(file: BinaryIO, size: int) -> Container:
    position, movie = file.seek(0), b""
    while re.match(rb"....[a-z]{4}", box := file.read(64), re.S):
        movie = box if box[4:8] == b"moov" else movie
        length = int.from_bytes(box[:4])
        length = int.from_bytes(box[8:16]) if length == 1 else length
        position += length if length >= 8 else size - position  # 0 is "to the end"
        file.seek(min(position, size))
    if not movie:
        raise CamguiError("the clip is cut short, and has lost the index of its frames")
    if movie[12:16] != b"mvhd":
        return Container(cut_short=position > size)
    ticks, duration = struct.unpack_from(">20xIQ" if movie[16] else ">12xII", movie, 16)
    return Container(True, position > size, 1000 * duration / ticks if ticks else math.inf)
