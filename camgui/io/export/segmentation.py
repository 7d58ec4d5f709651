"""Outlines as a DICOM segmentation. Each structure is a segment, so nested ones stay whole."""

import time
from collections.abc import Iterable
from itertools import islice

import highdicom
import numpy as np
from highdicom import seg
from pydicom import Dataset, uid
from pydicom.sr.coding import Code
from pydicom.tag import Tag

from camgui.errors import CamguiError
from camgui.io.export.dicom_source import (
    DicomSource,
    encoded,
    plain_dataset,
    short_text,
    stable_uid,
    valid_uid,
)
from camgui.io.export.images import pixel_size
from camgui.io.masks.classes import Legend
from camgui.io.read.dicom.order import plane_of, slice_thickness
from camgui.io.scan import Scan
from camgui.io.stamp import stamp_with
from camgui.release import version
from camgui.study.exams.views import caution
from camgui.study.model import Annotation, Study

_TISSUE = Code("85756007", "SCT", "Tissue")
_SOURCE = Code("121322", "DCM", "Source image for image processing operation")
_SEGMENTATION = Code("113076", "DCM", "Segmentation")
_MOST_EMPTY = 1400  # frames, whose numbers must fit in one text
_FAMILIES = {
    "roundness": Code("123103", "DCM", "Edge Detection"),
    "guided": Code("123110", "DCM", "Artificial Intelligence"),
    "taught": Code("123110", "DCM", "Artificial Intelligence"),
}


def segmentation_bytes(study: Study, scan: Scan, legend: Legend) -> bytes:
    """The bytes of a binary segmentation, with a frame for each outline.

    It is not built by highdicom, which refuses a loop with no frame of reference, as every echo is.
    """
    if not study.structures:
        raise CamguiError("a DICOM segmentation needs at least one outline")
    source = DicomSource(scan, "segmentation")
    made, numbered = _header(source), list(enumerate(study.structures, 1))
    made.SegmentSequence = [_described(n, item, source, legend) for n, item in numbered]
    made.ImageComments = stamp_with({"empty": sorted(study.empty_frames)[:_MOST_EMPTY]})
    planes = [
        (number, frame, outline)
        for number, item in numbered
        for frame, outline in item.outlines.items()
    ]
    made.NumberOfFrames, made.PixelData = len(planes), _packed(it.mask for *_, it in planes)
    made["PixelData"].VR = "OB"
    made.PerFrameFunctionalGroupsSequence = [_derivation(n, k, source) for n, k, _ in planes]
    shared = Dataset()
    # Readers refuse a pixel size with no thickness, and a thickness must not be made up.
    thickness = slice_thickness(source.original) or scan.slice_spacing
    if thickness and (size := scan.scale.sizes[0] if scan.grid else pixel_size(study, scan)):
        dx, dy = map(_decimal, size)
        measures = plain_dataset(PixelSpacing=[dy, dx], SliceThickness=_decimal(thickness))
        measures.SpacingBetweenSlices = _decimal(scan.slice_spacing or thickness)
        shared.PixelMeasuresSequence = [measures]
        _add_positions(made, source, [frame for _, frame, _ in planes])
    if "FrameOfReferenceUID" not in made:
        made.PatientOrientation = ""
    made.SharedFunctionalGroupsSequence = [shared]
    return encoded(made)


def _add_positions(made: Dataset, source: DicomSource, frames: list[int]) -> None:
    """Give each plane the position of the scan's frame that it lies on, if the scan has them."""
    reference, plane = valid_uid(source.original, "FrameOfReferenceUID"), plane_of(source.original)
    stored = list(map(source.scan.stored_frame, frames))
    if not (reference and plane and max(stored) < len(plane[0])):
        return
    places, directions = plane
    made.FrameOfReferenceUID, made.PositionReferenceIndicator = reference, ""
    orientation = list(map(_decimal, directions[:2].ravel()))
    for group, place in zip(made.PerFrameFunctionalGroupsSequence, places[stored], strict=True):
        position = list(map(_decimal, place))
        group.PlanePositionSequence = [plain_dataset(ImagePositionPatient=position)]
        group.PlaneOrientationSequence = [plain_dataset(ImageOrientationPatient=orientation)]


def _header(source: DicomSource) -> Dataset:
    dimensions = uid.generate_uid(None)
    made = source.new_file(
        uid.SegmentationStorage,
        "SEG",
        series_number=901,
        manufacturer_model_name="camgui",
        device_serial_number="0",
        software_versions=version(),
        series_description="Outlines",
        transfer_syntax_uid=uid.ExplicitVRLittleEndian,
    )
    made.ContentDate, made.ContentTime = time.strftime("%Y%m%d %H%M%S").split()
    made.ContentLabel, made.ContentDescription, made.ContentCreatorName = "OUTLINES", "", ""
    made.ImageType, made.SegmentationType = ["DERIVED", "PRIMARY"], "BINARY"
    (made.Rows, made.Columns), made.SamplesPerPixel = source.scan.shape, 1
    made.BitsAllocated, made.BitsStored, made.HighBit, made.PixelRepresentation = 1, 1, 0, 0
    made.PhotometricInterpretation, made.LossyImageCompression = "MONOCHROME2", "00"
    if source.original.get("LossyImageCompression") == "01":
        made.LossyImageCompression = "01"
    made.DimensionOrganizationSequence = [plain_dataset(DimensionOrganizationUID=dimensions)]
    made.DimensionIndexSequence = [
        plain_dataset(
            DimensionOrganizationUID=dimensions,
            DimensionIndexPointer=Tag("ReferencedSegmentNumber"),
            FunctionalGroupPointer=Tag("SegmentIdentificationSequence"),
        )
    ]
    made.SourceImageSequence = [source.reference()]
    series = plain_dataset(SeriesInstanceUID=source.header.SeriesInstanceUID)
    series.ReferencedInstanceSequence = [source.reference()]
    made.ReferencedSeriesSequence = [series]
    return made


def _derivation(number: int, frame: int, source: DicomSource) -> Dataset:
    """Which segment a plane is of, and which of the scan's frames it lies on."""
    image = source.reference(frame)
    image.SpatialLocationsPreserved = "YES"
    image.PurposeOfReferenceCodeSequence = [highdicom.sr.CodedConcept.from_code(_SOURCE)]
    derivation = plain_dataset(SourceImageSequence=[image])
    derivation.DerivationCodeSequence = [highdicom.sr.CodedConcept.from_code(_SEGMENTATION)]
    return plain_dataset(
        DerivationImageSequence=[derivation],
        FrameContentSequence=[plain_dataset(DimensionIndexValues=number)],
        SegmentIdentificationSequence=[plain_dataset(ReferencedSegmentNumber=number)],
    )


def _packed(masks: Iterable[np.ndarray]) -> bytes:
    """One bit a pixel, with no gap between frames: eight of them always end on a whole byte."""
    remaining, content = iter(masks), bytearray()
    while eight := list(islice(remaining, 8)):
        content += np.packbits(np.ravel(eight), bitorder="little").tobytes()
    return bytes(content + b"\0" * (len(content) % 2))


def _decimal(number: float) -> str:
    return f"{number:.9g}"


def _described(
    number: int, item: Annotation, source: DicomSource, legend: Legend
) -> seg.SegmentDescription:
    method = next((it.method for it in item.outlines.values() if it.method in _FAMILIES), None)
    algorithm = None
    if method:
        family = _FAMILIES[method]
        algorithm = highdicom.AlgorithmIdentificationSequence(f"camgui {method}", family, version())
    status = caution(*item.outlines.values())
    described = seg.SegmentDescription(
        number,
        short_text(item.caption, 50) + (f" ({status})" if status else ""),
        _TISSUE,
        _TISSUE,
        "SEMIAUTOMATIC" if method else "MANUAL",
        algorithm,
        tracking_uid=stable_uid(f"{source.header.SOPInstanceUID}/{item.id}/{item.name}"),
        tracking_id=item.caption,
    )
    label = legend.class_of(item)
    described.SegmentDescription = short_text(f"Class {label.value}: {label.name}", 1024)
    return described
