"""What a DICOM file's frames are: times or slices, in what order, and where in the patient."""

from dataclasses import replace

import numpy as np
from pydicom import Dataset
from pydicom.datadict import keyword_for_tag
from pydicom.valuerep import DT

from camgui.io.read.dicom import frame_items, number_of, numbers_of, text_of, value_of
from camgui.io.read.grid import LPS, VoxelGrid
from camgui.io.read.units import times_from
from camgui.io.scan import Scan

_SLICE_OFFSETS = ("SliceLocationVector", "GridFrameOffsetVector")
_SAME_PLACE = 1e-3  # mm
_EVEN = 0.02  # of a gap: positions are written to few decimals


def with_order(scan: Scan, header: Dataset) -> Scan:
    """The scan, with its frames in order and their times and places."""
    scan = _with_axis(scan, header)
    return replace(scan, grid=_grid(scan, header))


def plane_of(header: Dataset) -> tuple[np.ndarray, np.ndarray] | None:
    """Where the frames lie, in LPS, or None unless they have positions and are parallel.

    The first array has each stored frame's first pixel, or the one that they share. The second has
    unit vectors along a row, down a column, and at right angles to both.
    """
    places = _each(header, "PlanePositionSequence", "ImagePositionPatient")
    planes = _each(header, "PlaneOrientationSequence", "ImageOrientationPatient")
    if {*map(len, places)} != {3} or {*map(len, planes)} != {6}:
        return None
    across, down = np.reshape(planes[0], (2, 3))
    normal = np.cross(across, down)
    if np.ptp(planes, axis=0).max() >= _SAME_PLACE or abs(np.linalg.norm(normal) - 1) > 0.01:
        return None
    return np.array(places), np.array([across, down, normal])


def slice_thickness(header: Dataset) -> float | None:
    measures = frame_items(header, "PixelMeasuresSequence")[0]
    return abs(number_of(measures, "SliceThickness") or 0) or None


def _grid(scan: Scan, header: Dataset) -> VoxelGrid | None:
    """Where the frames lie in the patient, if the file says so and its scale is trusted."""
    if not (scan.scale.trusted and (plane := plane_of(header))):
        return None
    places, (across, down, normal) = plane
    if len(offsets := numbers_of(header, "GridFrameOffsetVector")) > len(places):
        places = places[0] + np.outer(np.subtract(offsets, offsets[0]), normal)
    elif len(places) == 1 and scan.frame_times:
        places = places.repeat(scan.count, axis=0)
    if len(places) < scan.count:
        return None
    places = places[[scan.stored_frame(index) for index in range(scan.count)]]
    _, level = np.unique((places @ normal / _SAME_PLACE).round(), return_inverse=True)
    slices, frames = int(level.max()) + 1, np.arange(scan.count)
    through = normal * (slice_thickness(header) or 1)
    if slices > 1:
        through = (places[level.argmax()] - places[level.argmin()]) / (slices - 1)
        through *= -1 if level[0] else 1
    (dx, dy), affine = scan.scale.sizes[0], np.eye(4)
    affine[:3] = np.transpose([across * dx, down * dy, through, places[0]] * LPS)
    times = np.zeros(scan.count, int)
    for same in (level == each for each in range(slices)):
        times[same] = np.arange(same.sum())
    strays = np.linalg.norm(places[0] + np.outer(frames % slices, through) - places, axis=1)
    even = strays.max() <= _EVEN * np.linalg.norm(through) and scan.count % slices == 0
    uneven = None if even else np.column_stack([places * LPS, times])
    return VoxelGrid(affine, times=int(times.max()) + 1, uneven=uneven)


def _with_axis(scan: Scan, header: Dataset) -> Scan:
    """The scan as times or as sorted slices. A video keeps its own times if no tag has any."""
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
        if len(depths) == scan.count and len({*np.sign(np.diff(depths))}) > 1:
            stored, order = scan.decode, tuple(np.argsort(depths).tolist())
            scan = replace(scan, decode=lambda index: stored(order[index]), stored_order=order)
        gaps = np.diff(np.sort(depths))
        even = len(depths) == scan.count and np.ptp(gaps) <= _EVEN * gaps.mean()
        spacing = float(gaps.mean()) if even and scan.scale.trusted else None
        return replace(scan, axis="slice", slice_spacing=spacing)
    times = _cine_times(header, pointer, scan.count) or _enhanced_times(header, scan.count)
    interval = number_of(header, "FrameTime")
    rates = [number_of(header, key) for key in ("RecommendedDisplayFrameRate", "CineRate")]
    rates += [interval and 1000 / interval, scan.frame_rate]
    rate = next((rate for rate in rates if rate and rate > 0), None)
    return replace(scan, frame_times=times or scan.frame_times, frame_rate=rate)


def _cine_times(header: Dataset, pointer: list[str], count: int) -> tuple[float, ...] | None:
    """Frame times from the tag that FrameIncrementPointer names, or else whichever there is."""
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
    """How far along the stack each frame lies, in millimetres.

    It is empty if the file gives no positions, and None if the frames are not parallel.
    """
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
