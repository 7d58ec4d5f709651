"""What a DICOM header says about millimetres in the patient, and where the tissue is."""

import math
import re
from dataclasses import replace

from pydicom import Dataset, uid

from camgui.io.read.dicom import frame_items, number_of, numbers_of, text_of, value_of
from camgui.io.read.units import is_print_resolution, whole_scale
from camgui.outline.shapes.geometry import Box
from camgui.study.calibration import Region, Scale

Size = tuple[float, float]  # dx, dy

_PICTURE, _CENTIMETRES = 1, 3
_TISSUE_OR_COLOUR_FLOW = (1, 2)
_STRIP_LAYOUTS = {2: "an M-mode strip", 3: "a Doppler strip", 4: "a waveform strip"}
_STRIP_DATA = {
    **dict.fromkeys(range(3, 8), "a Doppler strip"),
    **dict.fromkeys([8, 9, 10, 11, 12, 15, 16, 17, 18], "a waveform strip"),
}
_TIMES_AND_RATES = {4, 5, 7, 9, 11}  # among the units
_EDGES = ("MinX0", "MinY0", "MaxX1", "MaxY1")
_TOMOGRAPHIC = ("CT", "MR", "PT", "PET", "NM", "RTDOSE", "SEG", "OPT")
_PROJECTIONS = ("CR", "DX", "MG", "XA", "RF", "IO", "PX", "RG")
_SCANNED = ("SD", "SI", "DF")  # a document, a picture, a film
_RESIZED = re.compile(
    r"\b((up|down|re)-?(sampl|siz)|((up|down|re)-?)?scal(ed|ing)"
    r"|zoom|magnif|minif|enlarg|shr[iu]nk)",
    re.I,
)
_SPATIAL_RESAMPLING = "113085"
_AGREEMENT = 0.01


def read_scale(header: Dataset, shape: tuple[int, int]) -> Scale:
    """The file's scale, with any reason to doubt it. `shape` is that of the decoded pixels."""
    scale = _stated_scale(header)
    if scale.trusted and shape != (header.Rows, header.Columns):
        return replace(scale, reason="the image is not of the size that the file's header gives")
    if scale.trusted and _says_resized(header):
        return replace(scale, reason="the file says that it was resized")
    return scale


def tissue_box(header: Dataset) -> Box | None:
    """The box round every picture of tissue, if the regions fit the image."""
    boxes = [box for item, box in _regions(header) if _is_tissue(item)]
    if not boxes or any(_overruns(box, header) for box in boxes):
        return None
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    right, bottom = min(max(rights) + 1, header.Columns), min(max(bottoms) + 1, header.Rows)
    return min(lefts), min(tops), right, bottom


def _stated_scale(header: Dataset) -> Scale:
    items = _regions(header)
    regions: tuple[Region, ...] = ()
    for item, box in items:
        if strip := _strip_name(item):
            regions += (Region(*box, None, strip),)
        elif size := _mm_per_pixel(item):
            regions += (Region(*box, size),)
    spaced = _from_spacing(header)
    scale = Scale(regions, "the file's ultrasound region")
    if scale.sizes:
        dx, dy = scale.sizes[0]
        scale = replace(scale, aspect=dy / dx)
        if spaced.trusted and not any(_agree(spaced.sizes[0], size) for size in scale.sizes):
            scale = replace(scale, reason="the file's two scales disagree, so it was resized")
    else:
        scale = replace(spaced, regions=(*spaced.regions, *regions))
        if items and not scale.sizes:
            return replace(
                scale, reason="none of the file's regions is a picture of tissue with a scale"
            )
    if any(_overruns(box, header) for _, box in items):
        reason = "the file's regions overrun the image, so it was cropped or resized"
        return replace(scale, reason=reason)
    return scale


def _from_spacing(header: Dataset) -> Scale:
    ratio = _size(header, "PixelAspectRatio") or (1, 1)
    aspect = ratio[1] / ratio[0]
    sizes = [_size(item, "PixelSpacing") for item in frame_items(header, "PixelMeasuresSequence")]
    if not (size := next(filter(None, sizes), None)):
        return Scale(reason="the file gives no scale", aspect=aspect)
    if not all(other and _agree(size, other, 1e-4) for other in sizes):
        return Scale(reason="the file's frames have different scales", aspect=aspect, varies=True)
    if size[0] != size[1]:
        aspect = size[1] / size[0]
    if what := _other_meaning(header, size):
        return Scale(reason=f"the file's pixel spacing is {what}", aspect=aspect)
    return whole_scale((header.Rows, header.Columns), *size, "the file's pixel spacing")


def _other_meaning(header: Dataset, size: Size) -> str:
    """What a spacing is, if it is not a distance in the patient (PS3.3 10.7.1)."""
    if text_of(header, "PixelSpacingCalibrationType") in ("GEOMETRY", "FIDUCIAL"):
        return ""
    paper, detector = (
        _size(header, keyword) for keyword in ("NominalScannedPixelSpacing", "ImagerPixelSpacing")
    )
    # Where the file gives its uncorrected spacing too, any difference from it is a correction.
    if _agree(size, paper, 1e-3) if paper else text_of(header, "ConversionType") in _SCANNED:
        return "that of the paper or film that was scanned"
    projection = text_of(header, "Modality") in _PROJECTIONS and not _is_placed(header)
    if _agree(size, detector, 1e-3) if detector else projection:
        return "that of the detector, where the patient is magnified"
    if size == (1, 1) and not _is_tomographic(header):
        return "a placeholder"
    if _is_capture(header) and all(map(is_print_resolution, size)):
        return "that of a screen or a printer"
    return ""


def _says_resized(header: Dataset) -> bool:
    if _is_placed(header) and _is_tomographic(header):
        return False  # a reformatted slice is placed in the patient anew
    for item in (header, *frame_items(header, "DerivationImageSequence")):
        codes = value_of(item, "DerivationCodeSequence") or ()
        if _RESIZED.search(text_of(item, "DerivationDescription")) or any(
            text_of(code, "CodeValue") == _SPATIAL_RESAMPLING for code in codes
        ):
            return True
    return False


def _is_placed(header: Dataset) -> bool:
    return "ImagePositionPatient" in frame_items(header, "PlanePositionSequence")[0]


def _is_capture(header: Dataset) -> bool:
    return "Secondary Capture" in _class_name(header)


def _is_tomographic(header: Dataset) -> bool:
    kind = text_of(header, "Modality") or _class_name(header).removeprefix("Enhanced ")[:2]
    return kind in _TOMOGRAPHIC and not _is_capture(header)


def _class_name(header: Dataset) -> str:
    return uid.UID(text_of(header, "SOPClassUID")).name


def _regions(header: Dataset) -> list[tuple[Dataset, Box]]:
    """The ultrasound regions, each with its left, top, right and bottom pixel."""
    regions = []
    for item in value_of(header, "SequenceOfUltrasoundRegions") or ():
        edges = [int(n) for edge in _EDGES for n in numbers_of(item, f"RegionLocation{edge}")]
        if len(edges) == 4 and edges[0] <= edges[2] and edges[1] <= edges[3]:
            regions.append((item, (edges[0], edges[1], edges[2], edges[3])))
    return regions


def _strip_name(item: Dataset) -> str:
    """What kind of strip a region is, if its layout, its data or its units show it to be one."""
    name = _STRIP_LAYOUTS.get(value_of(item, "RegionSpatialFormat"))
    name = name or _STRIP_DATA.get(value_of(item, "RegionDataType"))
    return name or ("a strip that runs in time" if _units(item) & _TIMES_AND_RATES else "")


def _is_tissue(item: Dataset) -> bool:
    flat = value_of(item, "RegionSpatialFormat") == _PICTURE and not _strip_name(item)
    return flat and value_of(item, "RegionDataType") in _TISSUE_OR_COLOUR_FLOW


def _units(item: Dataset) -> set[int]:
    return {value_of(item, f"PhysicalUnits{axis}Direction") for axis in "XY"}


def _mm_per_pixel(item: Dataset) -> Size | None:
    dx, dy = (10 * abs(number_of(item, f"PhysicalDelta{axis}") or 0) for axis in "XY")
    return (dx, dy) if dx and dy and _is_tissue(item) and _units(item) == {_CENTIMETRES} else None


def _overruns(box: Box, header: Dataset) -> bool:
    # Some scanners write the size where the last pixel belongs, so one past the end is sound.
    return box[2] > header.Columns or box[3] > header.Rows


def _size(item: Dataset, keyword: str) -> Size | None:
    numbers = numbers_of(item, keyword)  # the distance between rows comes first
    return (numbers[1], numbers[0]) if len(numbers) == 2 and min(numbers) > 0 else None


def _agree(first: Size, second: Size, within: float = _AGREEMENT) -> bool:
    return all(math.isclose(a, b, rel_tol=within) for a, b in zip(first, second, strict=True))
