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
from camgui.io.export.dicom_source import DicomSource, encoded, short_text, stable_uid
from camgui.io.export.images import pixel_size
from camgui.io.masks.classes import Legend
from camgui.io.read.dicom.order import slice_thickness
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
    """Put together here, as highdicom refuses a loop with no frame of reference: any echo."""
    if not study.structures:
        raise CamguiError("a DICOM segmentation needs at least one outline")
    source = DicomSource(scan, "segmentation")
    made, numbered = _header(source), list(enumerate(study.structures, 1))
    made.SegmentSequence = [_described(n, item, source, legend) for n, item in numbered]
    made.ImageComments = stamp_with({"empty": sorted(study.empty_frames)[:_MOST_EMPTY]})
    planes = [
        (number, scan.stored_frame(frame), outline)
        for number, item in numbered
        for frame, outline in item.outlines.items()
    ]
    made.NumberOfFrames, made.PixelData = len(planes), _packed(it.mask for *_, it in planes)
    made["PixelData"].VR = "OB"
    groups = [_derivation(number, frame, source) for number, frame, _ in planes]
    made.PerFrameFunctionalGroupsSequence = groups
    shared = Dataset()
    # Readers refuse a pixel size with no thickness, and a thickness must not be made up.
    thickness = slice_thickness(source.original) or scan.slice_spacing
    if thickness and (size := scan.scale.sizes[0] if scan.grid else pixel_size(study, scan)):
        dx, dy = map(_decimal, size)
        measures = _item(PixelSpacing=[dy, dx], SliceThickness=_decimal(thickness))
        measures.SpacingBetweenSlices = _decimal(scan.slice_spacing or thickness)
        shared.PixelMeasuresSequence = [measures]
        places = [source.place(frame) for _, frame, _ in planes]
        for group, place in zip(groups, places, strict=True) if all(places) else ():
            assert place
            made.FrameOfReferenceUID, position, orientation = place
            made.PositionReferenceIndicator = ""
            group.PlanePositionSequence = [
                _item(ImagePositionPatient=list(map(_decimal, position)))
            ]
            group.PlaneOrientationSequence = [
                _item(ImageOrientationPatient=list(map(_decimal, orientation)))
            ]
    if "FrameOfReferenceUID" not in made:
        made.PatientOrientation = ""
    made.SharedFunctionalGroupsSequence = [shared]
    source.finish(made)
    return encoded(made)


def _header(source: DicomSource) -> Dataset:
    header, dimensions = source.header, uid.generate_uid(None)
    made = highdicom.SOPClass(
        study_instance_uid=header.StudyInstanceUID,
        series_instance_uid=uid.generate_uid(None),
        series_number=901,
        sop_instance_uid=uid.generate_uid(None),
        sop_class_uid=uid.SegmentationStorage,
        instance_number=1,
        modality="SEG",
        manufacturer="camgui",
        manufacturer_model_name="camgui",
        device_serial_number="0",
        software_versions=version(),
        series_description="Outlines",
        specific_character_set="ISO_IR 192",
        transfer_syntax_uid=uid.ExplicitVRLittleEndian,
    )
    made.copy_patient_and_study_information(header)
    made.update(_item(ContentDate=time.strftime("%Y%m%d"), ContentTime=time.strftime("%H%M%S")))
    made.ContentLabel, made.ContentDescription, made.ContentCreatorName = "OUTLINES", "", ""
    made.ImageType, made.SegmentationType = ["DERIVED", "PRIMARY"], "BINARY"
    made.Rows, made.Columns, made.SamplesPerPixel = header.Rows, header.Columns, 1
    made.BitsAllocated, made.BitsStored, made.HighBit, made.PixelRepresentation = 1, 1, 0, 0
    made.PhotometricInterpretation, made.LossyImageCompression = "MONOCHROME2", "00"
    if source.original.get("LossyImageCompression") == "01":
        made.LossyImageCompression = "01"
    made.DimensionOrganizationSequence = [_item(DimensionOrganizationUID=dimensions)]
    made.DimensionIndexSequence = [
        _item(
            DimensionOrganizationUID=dimensions,
            DimensionIndexPointer=Tag("ReferencedSegmentNumber"),
            FunctionalGroupPointer=Tag("SegmentIdentificationSequence"),
        )
    ]
    made.SourceImageSequence = [_reference(source)]
    series = _item(SeriesInstanceUID=header.SeriesInstanceUID)
    series.ReferencedInstanceSequence = [_reference(source)]
    made.ReferencedSeriesSequence = [series]
    return made


def _derivation(number: int, frame: int, source: DicomSource) -> Dataset:
    """Which segment a plane is of, and which of the scan's frames it lies on."""
    image = _reference(source)
    image.SpatialLocationsPreserved = "YES"
    image.PurposeOfReferenceCodeSequence = [highdicom.sr.CodedConcept.from_code(_SOURCE)]
    if "NumberOfFrames" in source.header:
        image.ReferencedFrameNumber = frame + 1
    derivation = _item(SourceImageSequence=[image])
    derivation.DerivationCodeSequence = [highdicom.sr.CodedConcept.from_code(_SEGMENTATION)]
    return _item(
        DerivationImageSequence=[derivation],
        FrameContentSequence=[_item(DimensionIndexValues=number)],
        SegmentIdentificationSequence=[_item(ReferencedSegmentNumber=number)],
    )


def _packed(masks: Iterable[np.ndarray]) -> bytes:
    """One bit a pixel, with no gap between frames: eight of them always end on a whole byte."""
    remaining, content = iter(masks), bytearray()
    while eight := list(islice(remaining, 8)):
        content += np.packbits(np.ravel(eight), bitorder="little").tobytes()
    return bytes(content + b"\0" * (len(content) % 2))


def _reference(source: DicomSource) -> Dataset:
    header = source.header
    return _item(
        ReferencedSOPClassUID=header.SOPClassUID, ReferencedSOPInstanceUID=header.SOPInstanceUID
    )


def _item(**values: object) -> Dataset:
    item = Dataset()
    item.update(values)  # type: ignore[arg-type]
    return item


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
