"""The fragments of compressed pixel data, indexed once, and which of them make each frame."""

import itertools
from typing import BinaryIO, NamedTuple

import numpy as np
from pydicom.encaps import parse_fragments

from camgui.io.read.dicom import codecs
from camgui.io.source import Source

ITEM = b"\xfe\xff\x00\xe0"
_ITEM_HEAD, _GLIMPSE = 8, 12  # bytes


class Fragment(NamedTuple):
    start: int
    length: int
    head: bytes
    tail: bytes


class Fragments:
    def __init__(self, source: Source, position: int) -> None:
        self._source, self.cut_short = source, False
        file, found = source.open(), []
        for offset in _item_offsets(source, position):
            file.seek(offset + len(ITEM))
            start, stated = offset + _ITEM_HEAD, int.from_bytes(file.read(4), "little")
            length = min(stated, source.size - start)
            self.cut_short = length < stated
            head = file.read(glimpse := min(length, _GLIMPSE))
            file.seek(start + length - glimpse)
            found.append(Fragment(start, length, head, file.read(glimpse)))
        # The table of offsets comes first, though some writers leave even the empty one out.
        self._table = [] if not found or codecs.begins_frame(found[0].head) else [found.pop(0)]
        self.items = found

    def read(self, fragments: list[Fragment]) -> bytes:
        return b"".join(self._source.read_at(item.start, item.length) for item in fragments)

    def joined(self) -> BinaryIO:
        """All the fragments as one stream, which is how video is stored."""
        return self._source.open([(item.start, item.length) for item in self.items])

    def frames(self, declared: int) -> list[list[Fragment]]:
        """Each frame's fragments. A frame begins wherever a codec's stream does."""
        items = self.items
        starts = {i for i, item in enumerate(items) if codecs.begins_frame(item.head)}
        listed = self._listed_starts()
        starts |= listed
        if len(starts) < declared and len(listed) < 2:
            # A blank or damaged frame has no signature, and must keep its place in the loop.
            head = next(item.head for item in items if codecs.begins_frame(item.head))
            ends = [codecs.may_end_frame(head, item.tail) for item in items]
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


def _item_offsets(source: Source, position: int) -> list[int]:
    file = source.open()
    file.seek(position)
    try:
        return parse_fragments(file)[1]
    except ValueError:  # at a damaged or cut item: read again, and stop short of it
        file = source.open([(0, file.tell() - 5)])
        file.seek(position)
        return parse_fragments(file)[1]
