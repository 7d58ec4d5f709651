"""What a DICOM file's frames are: times or slices, and how far apart."""

from dataclasses import replace

import numpy as np
from pydicom import Dataset
from pydicom.datadict import keyword_for_tag
from pydicom.valuerep import DT

from camgui.io.read.dicom import frame_items, number_of, numbers_of, text_of, value_of
from camgui.io.read.units import times_from
from camgui.io.scan import Scan

_SLICE_OFFSETS = ("SliceLocationVector", "GridFrameOffsetVector")
_SAME_PLACE = 1e-3  # mm
_EVEN = 0.02  # of a gap: positions are written to few decimals


def with_order(scan: Scan, header: Dataset) -> Scan:
    """A video keeps its stream's own times, unless the header has some."""
    if scan.count == 1:
        return scan
    pointer = [keyword_for_tag(int(tag)) for tag in numbers_of(header, "FrameIncrementPointer")]
    depths = _depths(header, pointer)
    if depths is None:
        return replace(scan, axis="slice")
    depths = depths[: scan.count]
    if len(depths) > 1 and np.ptp(depths) > _SAME_PLACE:
        if np.diff(np.sort(depths)).min() < _SAME_PLACE:
            return replace(scan, axis="mixed", frame_times=_enhanced_times(header, scan.count))
        gaps = np.diff(depths)
        even = len(depths) == scan.count and np.ptp(gaps) <= _EVEN * abs(gaps.mean())
        spacing = float(abs(gaps.mean())) if even and scan.scale.trusted else None
        return replace(scan, axis="slice", slice_spacing=spacing)
    times = _cine_times(header, pointer, scan.count) or _enhanced_times(header, scan.count)
    interval = number_of(header, "FrameTime")
    rates = [number_of(header, key) for key in ("RecommendedDisplayFrameRate", "CineRate")]
    rates += [interval and 1000 / interval, scan.frame_rate]
    rate = next((rate for rate in rates if rate and rate > 0), None)
    return replace(scan, frame_times=times or scan.frame_times, frame_rate=rate)


def _cine_times(header: Dataset, pointer: list[str], count: int) -> tuple[float, ...] | None:
    """By the attribute that FrameIncrementPointer names, or else by whichever there is."""
    vector, interval = numbers_of(header, "FrameTimeVector"), number_of(header, "FrameTime")
    if any(pointer) and not {"FrameTime", "FrameTimeVector"} & {*pointer}:
        return None  # pages, angles, detectors and the like
    # Each entry is the time since the frame before, so the first says nothing.
    by_vector = times_from(np.cumsum([0, *vector[1:]]) / 1000, count)
    by_interval = times_from(np.arange(count) * (interval or 0) / 1000, count)
    if "FrameTimeVector" in pointer and any(vector):
        return by_vector
    return (by_interval or by_vector) if "FrameTime" in pointer else (by_vector or by_interval)


def _enhanced_times(header: Dataset, count: int) -> tuple[float, ...] | None:
    for sequence, keyword, seconds in (
        ("TemporalPositionSequence", "TemporalPositionTimeOffset", 1),
        ("CardiacSynchronizationSequence", "NominalCardiacTriggerDelayTime", 0.001),
    ):
        values = [number_of(item, keyword) for item in frame_items(header, sequence)]
        if times := times_from(np.array(values, float) * seconds, count):
            return times
    for keyword in ("FrameReferenceDateTime", "FrameAcquisitionDateTime"):
        try:
            moments = [DT(text_of(i, keyword)) for i in frame_items(header, "FrameContentSequence")]
            elapsed = [(moment - moments[0]).total_seconds() for moment in moments]
        except (TypeError, ValueError):
            continue
        if times := times_from(elapsed, count):
            return times
    return None


def _depths(header: Dataset, pointer: list[str]) -> np.ndarray | None:
    """The millimetres along their normal of those frames that the file places, or None if they
    lie in planes that are not parallel."""
    for keyword in _SLICE_OFFSETS:
        if keyword in pointer:
            return np.array(numbers_of(header, keyword))
    if "SliceVector" in pointer:  # nuclear medicine
        gap = number_of(header, "SpacingBetweenSlices") or 0
        return gap * np.array(numbers_of(header, "SliceVector"))
    if not value_of(header, "PerFrameFunctionalGroupsSequence"):
        return np.empty(0)
    for group, space in (("Volume", "Volume"), ("", "Patient")):
        places = _each(header, f"PlanePosition{group}Sequence", f"ImagePosition{space}")
        planes = _each(header, f"PlaneOrientation{group}Sequence", f"ImageOrientation{space}")
        if {*map(len, places)} == {3}:
            if {*map(len, planes)} == {6} and np.ptp(planes, axis=0).max() < _SAME_PLACE:
                return np.array(places) @ np.cross(planes[0][:3], planes[0][3:])
            if not any(planes):
                return np.linalg.norm(np.subtract(places, places[0]), axis=1)
            return None
    return np.empty(0)


def _each(header: Dataset, sequence: str, keyword: str) -> list[list[float]]:
    return [numbers_of(item, keyword) for item in frame_items(header, sequence)]
