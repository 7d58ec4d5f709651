"""What a DICOM header says about millimetres, and where the tissue is."""

import math
from typing import Any

from pydicom import Dataset

from camgui.io.scan import Box
from camgui.study.calibration import Region, Scale

_PICTURE, _CENTIMETRES = 1, 3
_TISSUE_OR_COLOUR_FLOW = (1, 2)
_STRIPS = {2: "an M-mode strip", 3: "a Doppler strip", 4: "a waveform strip"}
_EDGES = ("MinX0", "MinY0", "MaxX1", "MaxY1")


def read_scale(header: Dataset) -> Scale:
    ratio = _sizes(header.get("PixelAspectRatio"))
    aspect = ratio[0] / ratio[1] if ratio else 1.0
    if items := header.get("SequenceOfUltrasoundRegions"):
        return _from_regions(header, items, aspect)
    spacings = _pixel_spacings(header)
    if len(spacings) > 1:
        return Scale(reason="the file's frames have different scales", aspect=aspect, varies=True)
    if spacing := next(iter(spacings), None):
        dy, dx = spacing  # the distance between rows comes first
        whole = Region(0, 0, header.Columns - 1, header.Rows - 1, (dx, dy))
        return Scale((whole,), "the file's pixel spacing", aspect=dy / dx)
    return Scale(reason="the file gives no scale", aspect=aspect)


def tissue_box(header: Dataset) -> Box | None:
    """The box round every picture of tissue, if the regions fit the image."""
    items = header.get("SequenceOfUltrasoundRegions") or ()
    boxes = [box for item in items if _is_tissue(item) and (box := _box(item))]
    if not boxes or any(_overruns(box, header) for box in boxes):
        return None
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    right, bottom = min(max(rights) + 1, header.Columns), min(max(bottoms) + 1, header.Rows)
    return min(lefts), min(tops), right, bottom


def _from_regions(header: Dataset, items: list[Dataset], aspect: float) -> Scale:
    regions = []
    for item in items:
        box, size, layout = _box(item), _mm_per_pixel(item), item.get("RegionSpatialFormat")
        if box and size:
            regions.append(Region(*box, size))
        elif box and layout in _STRIPS:
            regions.append(Region(*box, None, _STRIPS[layout]))
    sizes = [region.mm_per_pixel for region in regions if region.mm_per_pixel]
    reason = ""
    if not sizes:
        reason = "none of the file's regions is a picture of tissue with a scale"
    elif any(_overruns(box, header) for item in items if (box := _box(item))):
        reason = "the file's regions overrun the image, so it was cropped or resized"
    aspect = sizes[0][1] / sizes[0][0] if sizes else aspect
    return Scale(tuple(regions), "the file's ultrasound region", reason, aspect)


def _is_tissue(item: Dataset) -> bool:
    flat = item.get("RegionSpatialFormat") == _PICTURE
    return flat and item.get("RegionDataType") in _TISSUE_OR_COLOUR_FLOW


def _mm_per_pixel(item: Dataset) -> tuple[float, float] | None:
    units = {item.get(f"PhysicalUnits{axis}Direction") for axis in "XY"}
    if not _is_tissue(item) or units != {_CENTIMETRES}:
        return None
    return _sizes([10 * abs(item.get(f"PhysicalDelta{axis}") or 0) for axis in "XY"])


def _box(item: Dataset) -> Box | None:
    """Left, top, right and bottom as the file has them, all included."""
    edges = [item.get(f"RegionLocation{edge}") for edge in _EDGES]
    if None in edges:
        return None
    left, top, right, bottom = edges
    return (left, top, right, bottom) if left <= right and top <= bottom else None


def _overruns(box: Box, header: Dataset) -> bool:
    # Some scanners write the size where the last pixel belongs, so one past the end is sound.
    return box[2] > header.Columns or box[3] > header.Rows


def _pixel_spacings(header: Dataset) -> set[tuple[float, float] | None]:
    groups = [
        *(header.get("SharedFunctionalGroupsSequence") or ()),
        *(header.get("PerFrameFunctionalGroupsSequence") or ()),
    ]
    measures = [item for group in groups for item in group.get("PixelMeasuresSequence") or ()]
    return {_sizes(item.get("PixelSpacing")) for item in measures or [header]}


def _sizes(value: Any) -> tuple[float, float] | None:
    """Two positive numbers, or None for anything else."""
    try:
        first, second = map(float, value)
    except (TypeError, ValueError):
        return None
    return (first, second) if 0 < first < math.inf and 0 < second < math.inf else None
