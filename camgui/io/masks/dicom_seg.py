"""DICOM segmentations, whose frames each say which segment they are of and where they lie."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydicom import Dataset

from camgui.errors import CamguiError
from camgui.io.export.dicom_source import DicomSource
from camgui.io.masks.model import Mask, Request, Segment, regions_of
from camgui.io.masks.placing import ELSEWHERE, planes, sampled, shown_affine
from camgui.io.read.dicom import frame_items, number_of, numbers_of, read_header, text_of, value_of
from camgui.io.read.dicom.order import plane_of, slice_thickness
from camgui.io.read.formats import read_scan
from camgui.io.read.grid import LPS
from camgui.io.scan import Scan
from camgui.io.stamp import read_stamp
from camgui.outline.shapes.patch import Patch

_OUR_CLASS = re.compile(r"Class (\d+): (.+)")  # in the description of a segment that we wrote
_OUR_STATUS = re.compile(r" \((check|unreviewed)\)$")


def sources_of(header: Dataset) -> frozenset[str]:
    """The UIDs of the images that a segmentation was made on."""
    images = [image for frame in _source_images(header) for image in frame]
    for series in value_of(header, "ReferencedSeriesSequence") or ():
        images += value_of(series, "ReferencedInstanceSequence") or ()
    return frozenset(text_of(image, "ReferencedSOPInstanceUID") for image in images) - {""}


def read_segmentation(path: Path, request: Request) -> Mask:
    image, scan = read_scan(path), request.scan
    if image.stored_order:  # the header describes its frames in the order of the file
        shown, decode = np.argsort(image.stored_order).tolist(), image.decode
        image = replace(image, decode=lambda index: decode(shown[index]), stored_order=())
    with path.open("rb") as file:
        header = read_header(file)
    source = DicomSource(scan, "segmentation") if scan.is_dicom else None
    referred = _referred_frames(header, scan, source.header.SOPInstanceUID) if source else None
    in_one_space = source is None or text_of(source.original, "FrameOfReferenceUID") in (
        text_of(header, "FrameOfReferenceUID"),
        "",
    )
    affines = _affines(header, len(image), scan) if in_one_space or referred else None
    if affines and scan.grid and (scan.grid.times == 1 or not referred):
        laid, shape = _by_position(image, affines, scan), scan.shape
        # Of a series of slices, those with nothing on them may have no frame.
        if not (laid or (source and source.header.SOPInstanceUID in sources_of(header))):
            raise CamguiError(ELSEWHERE)
    elif referred is not None:
        laid = [(n, frame, image.frame(n)) for n, frames in enumerate(referred) for frame in frames]
        shape = image.shape
    elif len(scan) == 1 and source is None and _is_of_one_picture(header):
        laid, shape = [(n, 0, image.frame(n)) for n in range(len(image))], image.shape
    else:
        raise CamguiError("the segmentation refers to another image, and does not lie on this one")
    segments = {int(item.SegmentNumber): _segment(item, header) for item in header.SegmentSequence}
    numbers = frame_items(header, "SegmentIdentificationSequence")
    kind, full = text_of(header, "SegmentationType"), number_of(header, "MaximumFractionalValue")
    for index, frame, pixels in laid:
        if kind == "LABELMAP":
            regions = regions_of(pixels)
        else:
            number = numbers[min(index, len(numbers) - 1)].ReferencedSegmentNumber
            regions = {number: Patch(pixels > (full or 0) / 2).trimmed()}
        for number, patch in regions.items():
            if patch.mask.size:
                own = segments[number].regions
                own[frame] = patch.plus(own[frame]) if frame in own else patch
    empty = frozenset((read_stamp(path) or {}).get("empty", ())) or None
    return Mask(list(segments.values()), shape, len(scan), as_shown=True, empty=empty)


def _segment(item: Dataset, header: Dataset) -> Segment:
    name = text_of(item, "SegmentLabel")
    if text_of(header, "Manufacturer") != "camgui":
        return Segment({}, int(item.SegmentNumber), name)
    if ours := _OUR_CLASS.fullmatch(text_of(item, "SegmentDescription")):
        return Segment({}, int(ours[1]), ours[2])
    return Segment({}, 0, text_of(item, "TrackingID") or _OUR_STATUS.sub("", name))


def _source_images(header: Dataset) -> list[list[Dataset]]:
    """For each frame, or for all at once, the images that it was derived from."""
    items = frame_items(header, "DerivationImageSequence")
    return [list(value_of(item, "SourceImageSequence") or ()) for item in items]


def _is_of_one_picture(header: Dataset) -> bool:
    images = (image for frame in _source_images(header) for image in frame)
    frames = {number_of(image, "ReferencedFrameNumber") for image in images}
    return len(frames) <= 1 and len(sources_of(header)) <= 1


def _referred_frames(header: Dataset, scan: Scan, uid: str) -> list[list[int]] | None:
    """The scan's frames that each of the segmentation's refers to, or None if it names none."""
    shown = {scan.stored_frame(index) + 1: index for index in range(len(scan))}
    count, images = int(number_of(header, "NumberOfFrames") or 1), _source_images(header)
    referred = []
    for sources in images * count if len(images) == 1 else images:
        numbers = []
        for image in sources:
            if text_of(image, "ReferencedSOPInstanceUID") == uid:
                stated = numbers_of(image, "ReferencedFrameNumber") or list(shown)
                if len(stated) > 1 or text_of(image, "SpatialLocationsPreserved") == "NO":
                    return None
                numbers += stated
        referred.append([shown[int(number)] for number in numbers if number in shown])
    return referred if any(referred) else None


def _affines(header: Dataset, count: int, scan: Scan) -> list[np.ndarray] | None:
    """For each frame, from its (x, y, 0) to RAS, if it and the scan are both placed."""
    measures = frame_items(header, "PixelMeasuresSequence")[0]
    spacing = numbers_of(measures, "PixelSpacing")
    if not (scan.grid and len(spacing) == 2 and (plane := plane_of(header))):
        return None
    places, (across, down, normal) = plane
    gaps = np.diff(np.sort(places @ normal))
    own = abs(scan.grid.affine[:3, :3].T @ (normal * LPS)).max()
    stated = number_of(measures, "SpacingBetweenSlices") or slice_thickness(header) or own
    thickness = min([abs(stated), *gaps[gaps > 1e-3]])
    axes = [across * spacing[1], down * spacing[0], normal * thickness]
    return [
        np.vstack([np.transpose([*axes, place] * LPS), [0, 0, 0, 1]])
        for place in np.broadcast_to(places, (count, 3))
    ]


def _by_position(
    image: Scan, affines: list[np.ndarray], scan: Scan
) -> list[tuple[int, int, np.ndarray]]:
    """Each pair of a frame of the segmentation and one of the scan that meet, with the pixels."""
    assert scan.grid
    if scan.grid.times > 1:
        raise CamguiError("the segmentation does not say which of the scan's times it is of")
    matrices = np.array([plane for *_, plane in planes(scan, shown_affine(scan))])
    rows, columns = scan.shape
    corners = matrices @ np.array([(0, 0, 1), (columns, 0, 1), (0, rows, 1), (columns, rows, 1)]).T
    laid = []
    for index, affine in enumerate(affines):
        depths, pixels = np.linalg.inv(affine)[2] @ corners, image.frame(index)
        near = np.flatnonzero((depths.min(axis=1) <= 0.5) & (depths.max(axis=1) >= -0.5)).tolist()
        met = [(at, sampled(pixels[None], affine, matrices[at], scan.shape)) for at in near]
        laid += [(index, frame, labels) for frame, labels in met if labels is not None]
        beyond = depths.min() > 1 or depths.max() < -1  # the first or the last slice
        if beyond and len(scan) > 1 and pixels.any():
            raise CamguiError(ELSEWHERE)
    return laid
