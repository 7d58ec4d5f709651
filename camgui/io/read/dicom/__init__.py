"""Reading DICOM. `opening` makes the Scan, and this module reads tags that may be malformed."""

from typing import Any, BinaryIO

import pydicom
from pydicom import Dataset, uid


def read_header(file: BinaryIO) -> Dataset:
    """Read all the tags before the pixel data, and leave the file at that point."""
    header = pydicom.dcmread(file, stop_before_pixels=True, force=True)
    if "TransferSyntaxUID" not in header.file_meta:  # an old file, with no preamble
        implicit = header.original_encoding[0]
        syntax = uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
        header.file_meta.TransferSyntaxUID = syntax
    return header


def value_of(item: Dataset, keyword: str) -> Any:
    """A tag's value, or None if it is absent or malformed: one odd tag must not lose a scan."""
    try:
        return item.get(keyword)
    except Exception:  # pydicom converts on first use, and raises whatever the conversion does
        return None


def text_of(item: Dataset, keyword: str) -> str:
    return str(value_of(item, keyword) or "").strip()


def numbers_of(item: Dataset, keyword: str) -> list[float]:
    """A tag's values if they are all finite numbers, or else an empty list."""
    value = value_of(item, keyword)
    try:
        numbers = [float(value)] if isinstance(value, str | int | float) else [*map(float, value)]
    except (TypeError, ValueError):
        return []
    return numbers if all(abs(number) < float("inf") for number in numbers) else []


def number_of(item: Dataset, keyword: str) -> float | None:
    return next(iter(numbers_of(item, keyword)), None)


def frame_items(header: Dataset, sequence: str) -> list[Dataset]:
    """Where to look for each frame's values: its own functional group, the shared one, or the
    header itself. There is one item if all frames share it."""
    groups = value_of(header, "SharedFunctionalGroupsSequence") or [Dataset()]
    shared = (value_of(groups[0], sequence) or [header])[0]
    frames = value_of(header, "PerFrameFunctionalGroupsSequence") or ()
    items = [(value_of(group, sequence) or [shared])[0] for group in frames]
    return items if any(item is not shared for item in items) else [shared]
