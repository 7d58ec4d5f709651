"""The DICOM measurement report (TID 1500): the only export that carries patient tags."""

import io
import re
from collections.abc import Iterator

import highdicom
import numpy as np
import pydicom
from highdicom import sr
from pydicom import Dataset, uid
from pydicom.sr.coding import Code

from camgui.errors import CamguiError
from camgui.io.export.report_groups import Part, stable_uid
from camgui.io.read.dicom import read_header
from camgui.io.scan import Scan
from camgui.io.source import reading
from camgui.io.writing import Target, write_file
from camgui.study.model import Caliper, Structure, Study
from camgui.study.table import rows

_MAY_BE_BLANK = (
    *("PatientID", "PatientName", "PatientBirthDate", "PatientSex"),
    *("StudyID", "StudyDate", "StudyTime", "AccessionNumber", "ReferringPhysicianName"),
)
_IDENTIFIERS = ("SOPClassUID", "SOPInstanceUID", "SeriesInstanceUID", "StudyInstanceUID")
_PATIENT_AND_STUDY_GROUPS = (0x08, 0x10, 0x12, 0x20, 0x32, 0x38)
_NUMBER_OF_FRAMES = 0x0028_0008
_MOST_POINTS = 8190  # in one element, when its length must fit in 16 bits


def write_report(path: Target, study: Study, scan: Scan, overwrite: bool = False) -> None:
    """A measurement group for each outline and caliper, tied to its image and frame."""
    if not study.frames():
        raise CamguiError("there are no measurements to report")
    source = _source(scan)
    # highdicom refuses retired and private classes: it gets one it knows, swapped back below.
    true_class = source.SOPClassUID
    loop = len(scan) > 1
    source.SOPClassUID = (
        uid.UltrasoundMultiFrameImageStorage if loop else uid.UltrasoundImageStorage
    )
    parts = [
        Part(*item, row, source) for item, row in zip(_items(study), rows(study, scan), strict=True)
    ]
    # highdicom takes tens of milliseconds over a group, so it builds only one of each kind.
    examples = {part.kind: part for part in parts}
    device = sr.DeviceObserverIdentifyingAttributes(uid=stable_uid("camgui"), name="camgui")
    content = sr.MeasurementReport(
        sr.ObservationContext(
            observer_device_context=sr.ObserverContext(
                sr.CodedConcept("121007", "DCM", "Device"), device
            )
        ),
        procedure_reported=Code("363679005", "SCT", "Imaging procedure"),
        imaging_measurements=[part.group() for part in examples.values()],
    )
    report = sr.ComprehensiveSR(
        evidence=[source],
        content=content,
        series_instance_uid=uid.generate_uid(None),
        series_number=900,
        sop_instance_uid=uid.generate_uid(None),
        instance_number=1,
        manufacturer="camgui",
        series_description="Measurements",
        specific_character_set="ISO_IR 192",
        transfer_syntax_uid=(
            uid.ImplicitVRLittleEndian
            if max(len(part.points) for part in parts) > _MOST_POINTS
            else uid.ExplicitVRLittleEndian
        ),
    )
    for element in report.iterall() if true_class != source.SOPClassUID else ():
        if element.keyword == "ReferencedSOPClassUID" and element.value == source.SOPClassUID:
            element.value = true_class
    # Read back, its elements stay encoded until they are touched.
    stored = pydicom.dcmread(io.BytesIO(_encoded(report)))
    container = stored.ContentSequence[-1]
    patterns = dict(zip(examples, container.ContentSequence, strict=True))
    container.ContentSequence = [part.filled_into(patterns[part.kind]) for part in parts]
    write_file(path, _encoded(stored), overwrite, scan.path)


def _items(study: Study) -> Iterator[tuple[Structure | Caliper, np.ndarray]]:
    """Each item with its polyline, in the order of the table's rows."""
    for frame in study.frames():
        for item, outline in study.outlines_on(frame):
            yield item, np.vstack([outline.contour, outline.contour[:1]])
        for line in study.calipers_on(frame):
            yield line, np.array([line.start, line.end])


def _encoded(report: Dataset) -> bytes:
    written = io.BytesIO()
    report.save_as(written, enforce_file_format=True)
    return written.getvalue()


def _source(scan: Scan) -> Dataset:
    """The scan's header, with the gaps and old spellings that highdicom refuses put right."""
    if not scan.is_dicom or scan.source is None:
        raise CamguiError(f"{scan.name}: a DICOM report can refer only to a DICOM image")
    with reading(scan.name):
        header = read_header(scan.source.open())
    for tag in list(header.keys()):
        if tag.group not in _PATIENT_AND_STUDY_GROUPS and tag != _NUMBER_OF_FRAMES:
            del header[tag]  # scanners write malformed private elements
    header.decode()
    for keyword in _IDENTIFIERS:
        if not header.get(keyword):
            raise CamguiError(f"{scan.name}: a report cannot refer to it, as it has no {keyword}")
    for keyword in _MAY_BE_BLANK:
        setattr(header, keyword, header.get(keyword) or "")
    for keyword in ("PatientBirthDate", "StudyDate"):
        digits = re.sub(r"\D", "", str(header.get(keyword)))
        setattr(header, keyword, digits if len(digits) == 8 and int(digits) else "")
    header.StudyTime = str(header.StudyTime).replace(":", "")
    if header.PatientSex not in {sex.value for sex in highdicom.PatientSexValues}:
        header.PatientSex = ""
    return header
