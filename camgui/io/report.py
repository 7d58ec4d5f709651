"""The DICOM measurement report (TID 1500): the only export that carries patient tags."""

import io
import re
import uuid
from typing import Any

import highdicom
import numpy as np
from highdicom import sr
from pydicom import Dataset, uid
from pydicom.sr.coding import Code

from camgui.errors import CamguiError
from camgui.io.dicom import read_header
from camgui.io.scan import Scan
from camgui.io.source import reading
from camgui.io.writing import Target, write_file
from camgui.outline.model import Outline
from camgui.study.model import Caliper, Structure, Study
from camgui.study.table import MEASURES, Row, caliper_row, outline_row

_OURS = "99CAMGUI"  # a private coding scheme, for what the standard has no code for
_STANDARD = {
    "area": Code("42798000", "SCT", "Area"),
    "perimeter": Code("131191004", "SCT", "Perimeter"),
    "longest_diameter": Code("103339001", "SCT", "Long Axis"),
    "perpendicular_diameter": Code("103340004", "SCT", "Short Axis"),
    "distance": Code("410668003", "SCT", "Length"),
}
_UNITS = {
    "mm": [("1", "no units"), ("mm", "millimeter"), ("mm2", "square millimeter")],
    "px": [("1", "no units"), ("{pixels}", "pixels"), ("{pixels2}", "square pixels")],
}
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
    groups: list[Any] = []
    longest = 0
    for frame in study.frames():
        for item, outline in study.outlines_on(frame):
            row = outline_row(item.name, outline, scan, frame, study.calibration)
            groups.append(_outline_group(item, outline, row, source))
            longest = max(longest, len(outline.contour))
        for line in study.calipers_on(frame):
            groups.append(_caliper_group(line, caliper_row(line, scan, study.calibration), source))
    device = sr.DeviceObserverIdentifyingAttributes(uid=_stable_uid("camgui"), name="camgui")
    content = sr.MeasurementReport(
        sr.ObservationContext(
            observer_device_context=sr.ObserverContext(
                sr.CodedConcept("121007", "DCM", "Device"), device
            )
        ),
        procedure_reported=Code("363679005", "SCT", "Imaging procedure"),
        imaging_measurements=groups[:1],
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
            uid.ImplicitVRLittleEndian if longest > _MOST_POINTS else uid.ExplicitVRLittleEndian
        ),
    )
    # The others join now: highdicom copies and searches what it is given, which doubles the time.
    report.ContentSequence[-1].ContentSequence.extend(group[0] for group in groups[1:])
    for element in report.iterall() if true_class != source.SOPClassUID else ():
        if element.keyword == "ReferencedSOPClassUID" and element.value == source.SOPClassUID:
            element.value = true_class
    written = io.BytesIO()
    report.save_as(written, enforce_file_format=True)
    write_file(path, written.getvalue(), overwrite, scan.path)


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


def _outline_group(item: Structure, outline: Outline, row: Row, source: Dataset) -> Any:
    closed = _corner_origin(np.vstack([outline.contour, outline.contour[:1]]))
    return sr.PlanarROIMeasurementsAndQualitativeEvaluations(
        _tracking(item, source),
        referenced_region=sr.ImageRegion("POLYLINE", closed, _image(source, row)),
        measurements=_measurements(row),
        qualitative_evaluations=[_status(row)],
    )


def _caliper_group(line: Caliper, row: Row, source: Dataset) -> Any:
    ends = _corner_origin(np.array([line.start, line.end]))
    where = sr.CoordinatesForMeasurement("POLYLINE", ends, _image(source, row))
    return sr.MeasurementsAndQualitativeEvaluations(
        _tracking(line, source), measurements=_measurements(row, [where])
    )


def _corner_origin(points: np.ndarray) -> np.ndarray:
    return points + 0.5  # DICOM's 0,0 is the top left corner of the first pixel


def _image(source: Dataset, row: Row) -> sr.SourceImageForRegion:
    frames = [row["frame"]] if int(source.get("NumberOfFrames") or 1) > 1 else None
    return sr.SourceImageForRegion(source.SOPClassUID, source.SOPInstanceUID, frames)


def _tracking(item: Structure | Caliper, source: Dataset) -> sr.TrackingIdentifier:
    # One structure keeps one identifier through the frames of a loop.
    identifier = _stable_uid(f"{source.SOPInstanceUID}/{item.id}/{item.name}")
    return sr.TrackingIdentifier(identifier, item.name)


def _stable_uid(text: str) -> str:
    return f"2.25.{uuid.uuid5(uuid.NAMESPACE_OID, text).int}"


def _measurements(row: Row, where: list[Any] | None = None) -> list[sr.Measurement]:
    measurements = []
    for key, (label, power) in MEASURES.items():
        if row[key] is not None:
            name = _STANDARD.get(key) or Code(key.replace("_", "")[:16].upper(), _OURS, label)
            symbol, meaning = _UNITS[row["unit"]][power]
            value, unit = float(f"{row[key]:.7g}"), Code(symbol, "UCUM", meaning)
            measurements.append(sr.Measurement(name, value, unit, referenced_coordinates=where))
    return measurements


def _status(row: Row) -> sr.QualitativeEvaluation:
    value = Code(row["status"].upper(), _OURS, row["status"])
    return sr.QualitativeEvaluation(Code("STATUS", _OURS, "Outline status"), value)
