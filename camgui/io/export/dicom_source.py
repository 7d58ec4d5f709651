"""What a report or a segmentation copies from its scan, made valid whatever the scanner wrote."""

import contextlib
import datetime
import io
import re
import uuid

from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset
from pydicom.multival import MultiValue

from camgui.errors import CamguiError
from camgui.io.read.dicom import read_header, value_of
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
    """`header` is a stand-in for the scan's, of a class that highdicom accepts."""

    def __init__(self, scan: Scan, what: str) -> None:
        with reading(scan.name):
            if not scan.is_dicom or scan.source is None:
                raise CamguiError(f"a DICOM {what} can refer only to a DICOM image")
            self.original = original = read_header(scan.source.open())
        self.header = header = Dataset()
        header.file_meta = FileMetaDataset()
        header.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
        header.SpecificCharacterSet = "ISO_IR 192"
        for keyword in ("PatientName", "ReferringPhysicianName"):
            groups = _text(original, keyword).split("=")[:3]
            names = ("^".join(group.split("^")[:5]) for group in groups)
            setattr(header, keyword, _cut("=".join(names), 64))
        for keyword, length in _TEXTS.items():
            setattr(header, keyword, _cut(_text(original, keyword), length))
        for keyword in ("PatientBirthDate", "StudyDate"):
            setattr(header, keyword, _date(_text(original, keyword)))
        header.StudyTime = _time(_text(original, "StudyTime"))
        sex = _text(original, "PatientSex").upper()
        header.PatientSex = sex if sex in ("M", "F", "O") else ""
        for keyword in _UIDS:
            setattr(header, keyword, _uid(original, keyword) or _stand_in(original, keyword, scan))
        header.Rows, header.Columns = scan.shape
        header.Modality, header.SOPClassUID = "US", uid.UltrasoundImageStorage
        if len(scan) > 1:
            header.NumberOfFrames = len(scan)
            header.SOPClassUID = uid.UltrasoundMultiFrameImageStorage

    def place(self, frame: int) -> tuple[str, list[float], list[float]] | None:
        """The frame of reference, position and orientation of a slice, as CT and MR give them."""
        holders = [self.original]
        with contextlib.suppress(Exception):  # any of these may be missing or malformed
            groups = [*self.original.get("SharedFunctionalGroupsSequence", ())]
            groups += self.original.get("PerFrameFunctionalGroupsSequence", [])[frame : frame + 1]
            for keyword in ("PlanePositionSequence", "PlaneOrientationSequence"):
                holders += [item for group in groups for item in group.get(keyword, ())]
            position, orientation = (
                next(list(map(float, it.get(keyword))) for it in holders[::-1] if keyword in it)
                for keyword in ("ImagePositionPatient", "ImageOrientationPatient")
            )
            reference = _uid(self.original, "FrameOfReferenceUID")
            own = len(holders) > 1 or frame == 0
            if reference and own and (len(position), len(orientation)) == (3, 6):
                return reference, position, orientation
        return None

    @property
    def true_class(self) -> str:
        """The scan's own class, unless it is a loop that calls itself a still."""
        claimed = _uid(self.original, "SOPClassUID")
        mislabelled = "NumberOfFrames" in self.header and claimed in _STILLS
        return claimed if claimed and not mislabelled else self.header.SOPClassUID

    def finish(self, made: Dataset) -> None:
        """Give the references the scan's true class, and declare the private codes."""
        true_class = self.true_class
        for element in made.iterall() if true_class != self.header.SOPClassUID else ():
            if element.keyword == "ReferencedSOPClassUID":
                element.value = true_class
        scheme = Dataset()
        scheme.CodingSchemeDesignator, scheme.CodingSchemeName = OUR_SCHEME, "camgui"
        scheme.CodingSchemeUID = stable_uid(OUR_SCHEME)
        scheme.CodingSchemeResponsibleOrganization = "camgui"
        made.CodingSchemeIdentificationSequence = [scheme]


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


def _date(text: str) -> str:
    if parts := re.match(r"([12]\d{3})\D?(\d\d)\D?(\d\d)", text):
        with contextlib.suppress(ValueError):
            return datetime.date(*map(int, parts.groups())).strftime("%Y%m%d")
    return ""


def _time(text: str) -> str:
    valid = re.match(r"([01]\d|2[0-3])([0-5]\d([0-5]\d(\.\d{1,6})?)?)?", text.replace(":", ""))
    return valid[0] if valid else ""


def _uid(header: Dataset, keyword: str) -> str:
    """Kept as long as an archive could look it up, even with a leading zero that the rules bar."""
    text = _text(header, keyword)
    return text if re.fullmatch(r"[0-9.]{1,64}", text) else ""


def _stand_in(header: Dataset, keyword: str, scan: Scan) -> str:
    """The same for every file that shares the unusable one."""
    return stable_uid(f"{keyword}/{_text(header, keyword) or scan.fingerprint}")
