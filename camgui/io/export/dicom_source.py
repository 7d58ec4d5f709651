"""What a report or a segmentation copies from its scan, made valid whatever the scanner wrote."""

import io
import re
import uuid
from typing import Any

from highdicom.base import SOPClass
from pydicom import Dataset, uid
from pydicom.multival import MultiValue

from camgui.errors import CamguiError
from camgui.io.read.dicom import read_header, value_of
from camgui.io.read.dicom.patient import date_of, patient_of
from camgui.io.scan import Scan
from camgui.io.source import reading

OUR_SCHEME = "99CAMGUI"  # private codes, for what the standard has none for

_TEXTS = {"PatientID": 64, "IssuerOfPatientID": 64, "StudyID": 16, "AccessionNumber": 16}
_UIDS = ("SOPInstanceUID", "SeriesInstanceUID", "StudyInstanceUID")
_STILLS = (
    *(uid.UltrasoundImageStorage, uid.SecondaryCaptureImageStorage),
    *(uid.CTImageStorage, uid.MRImageStorage),
)


class DicomSource:
    """The scan that a report or a segmentation is of.

    `original` is its header as it is. `header` has only the tags that are copied, each made valid.
    """

    def __init__(self, scan: Scan, what: str) -> None:
        with reading(scan.name):
            if not scan.is_dicom or scan.source is None:
                raise CamguiError(f"a DICOM {what} can refer only to a DICOM image")
            self.original = original = read_header(scan.source.open())
        self.scan, self.header = scan, Dataset()
        header = self.header
        for keyword in ("PatientName", "ReferringPhysicianName"):
            groups = _text(original, keyword).split("=")[:3]
            names = ("^".join(group.split("^")[:5]) for group in groups)
            setattr(header, keyword, _cut("=".join(names), 64))
        for keyword, length in _TEXTS.items():
            setattr(header, keyword, _cut(_text(original, keyword), length))
        for keyword in ("PatientBirthDate", "StudyDate"):
            date = date_of(original, keyword).replace("-", "")
            setattr(header, keyword, date if date.startswith(("1", "2")) else "")
        header.StudyTime = _time(_text(original, "StudyTime"))
        header.PatientSex = patient_of(original).sex
        for keyword in _UIDS:
            setattr(header, keyword, valid_uid(original, keyword) or self._stand_in(keyword))
        claimed, is_loop = valid_uid(original, "SOPClassUID"), len(scan) > 1
        usual = uid.UltrasoundMultiFrameImageStorage if is_loop else uid.UltrasoundImageStorage
        mislabelled = is_loop and claimed in _STILLS
        self._class = claimed if claimed and not mislabelled else usual

    def new_file(self, sop_class: str, modality: str, **more: Any) -> Dataset:
        """The start of a file in a new series of the scan's study. `more` go to highdicom."""
        made = SOPClass(
            self.header.StudyInstanceUID,
            series_instance_uid=uid.generate_uid(None),
            sop_instance_uid=uid.generate_uid(None),
            sop_class_uid=sop_class,
            instance_number=1,
            modality=modality,
            manufacturer="camgui",
            specific_character_set="ISO_IR 192",
            **more,
        )
        for element in self.header:
            if element.keyword not in ("SOPInstanceUID", "SeriesInstanceUID"):
                made.add(element)
        made.CodingSchemeIdentificationSequence = [
            plain_dataset(
                CodingSchemeDesignator=OUR_SCHEME,
                CodingSchemeName="camgui",
                CodingSchemeUID=stable_uid(OUR_SCHEME),
                CodingSchemeResponsibleOrganization="camgui",
            )
        ]
        return made

    def reference(self, frame: int | None = None) -> Dataset:
        """A reference to the scan, or to one frame of a loop as camgui counts them, from 0."""
        made = plain_dataset(
            ReferencedSOPClassUID=self._class, ReferencedSOPInstanceUID=self.header.SOPInstanceUID
        )
        if frame is not None and len(self.scan) > 1:
            made.ReferencedFrameNumber = self.scan.stored_frame(frame) + 1
        return made

    def _stand_in(self, keyword: str) -> str:
        """A UID in place of an unusable one. It is the same for every file that shares that one."""
        return stable_uid(f"{keyword}/{_text(self.original, keyword) or self.scan.fingerprint}")


def plain_dataset(**values: object) -> Dataset:
    made = Dataset()
    made.update(values)  # type: ignore[arg-type]
    return made


def stable_uid(text: str) -> str:
    return f"2.25.{uuid.uuid5(uuid.NAMESPACE_OID, text).int}"


def encoded(made: Dataset) -> bytes:
    written = io.BytesIO()
    made.save_as(written, enforce_file_format=True)
    return written.getvalue()


def short_text(text: str, length: int = 64) -> str:
    """Text that fits one DICOM value."""
    return _cut(re.sub(r"[\x00-\x1f\x7f\\]", " ", text).strip(), length)


def _cut(text: str, length: int) -> str:
    return text.encode(errors="replace")[:length].decode(errors="ignore")


def _text(header: Dataset, keyword: str) -> str:
    value = value_of(header, keyword) or ""
    return short_text(str(value[0] if isinstance(value, MultiValue) else value), 1000)


def _time(text: str) -> str:
    valid = re.match(r"([01]\d|2[0-3])([0-5]\d([0-5]\d(\.\d{1,6})?)?)?", text.replace(":", ""))
    return valid[0] if valid else ""


def valid_uid(header: Dataset, keyword: str) -> str:
    """A UID if an archive could look it up, even with a leading zero that the rules bar."""
    text = _text(header, keyword)
    return text if re.fullmatch(r"[0-9.]{1,64}", text) else ""
