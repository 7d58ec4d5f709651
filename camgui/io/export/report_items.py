"""The content items that a DICOM structured report is a tree of (PS3.3, C.17.3).

They are plain datasets. highdicom's own classes take tens of milliseconds over a group, which is
too slow for a loop of a thousand outlines.
"""

import functools
import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from pydicom import DataElement, Dataset
from pydicom.charset import convert_encodings
from pydicom.dataelem import RawDataElement
from pydicom.filebase import DicomBytesIO
from pydicom.filewriter import write_sequence
from pydicom.tag import Tag

from camgui.io.export.dicom_source import OUR_SCHEME, short_text
from camgui.study.exams.results import DicomCode

CONTAINS, CONTEXT, MODIFIER = "CONTAINS", "HAS OBS CONTEXT", "HAS CONCEPT MOD"
_CHARACTERS = convert_encodings("ISO_IR 192")


def dataset(**values: Any) -> Dataset:
    """A dataset of these values. Each `DicomCode` among them becomes a code sequence."""
    made = Dataset(parent_encoding=_CHARACTERS)
    for keyword, value in values.items():
        if isinstance(value, DicomCode):
            made[keyword] = _code_sequence(keyword, value)
        else:
            setattr(made, keyword, value)
    keep_encoded(made)
    return made


def keep_encoded(made: Dataset) -> None:
    """Have pydicom write the elements that are bytes already as they are, which halves its time."""
    made.set_original_encoding(False, True, _CHARACTERS)


def private_code(key: str, meaning: str) -> DicomCode:
    """A code of our own. A key that is too long for one ends in its hash, so none is shared."""
    value = key.replace("_", "").upper()
    if len(value) > 16 or not (value.isascii() and value.isalnum()):
        stem = "".join(letter for letter in value if letter.isascii() and letter.isalnum())
        value = stem[:10] + hashlib.sha256(key.encode(errors="replace")).hexdigest()[:6].upper()
    return DicomCode(value, OUR_SCHEME, meaning)


def container(name: DicomCode, children: Iterable[Dataset], template: str = "") -> Dataset:
    made = item(CONTAINS, "CONTAINER", name, children, ContinuityOfContent="CONTINUOUS")
    if template:
        made.ContentTemplateSequence = [
            dataset(MappingResource="DCMR", TemplateIdentifier=template)
        ]
    return made


def coded(
    relation: str, name: DicomCode, value: DicomCode, children: Iterable[Dataset] = ()
) -> Dataset:
    return item(relation, "CODE", name, children, ConceptCodeSequence=value)


def text(relation: str, name: DicomCode, value: str) -> Dataset:
    lines = (short_text(line, 10_000) for line in value.splitlines())
    return item(relation, "TEXT", name, TextValue="\r\n".join(lines) or "-")


def number(
    name: DicomCode, value: float, unit: DicomCode, children: Iterable[Dataset] = ()
) -> Dataset:
    written = f"{value:.7g}"
    measured = dataset(
        MeasurementUnitsCodeSequence=unit,
        FloatingPointValue=float(written),
        NumericValue=written,
    )
    return item(CONTAINS, "NUM", name, children, MeasuredValueSequence=[measured])


def image(relation: str, name: DicomCode, reference: Dataset) -> Dataset:
    return item(relation, "IMAGE", name, ReferencedSOPSequence=[reference])


def polyline(relation: str, name: DicomCode, points: np.ndarray, source: Dataset) -> Dataset:
    made = item(relation, "SCOORD", name, [source], GraphicType="POLYLINE")
    from_corner = points + 0.5  # DICOM's 0,0 is the first pixel's top left
    made["GraphicData"] = _encoded("GraphicData", "FL", from_corner.astype("<f4").tobytes())
    return made


def item(
    relation: str, kind: str, name: DicomCode, children: Iterable[Dataset] = (), **values: Any
) -> Dataset:
    made = dataset(
        RelationshipType=relation, ValueType=kind, ConceptNameCodeSequence=name, **values
    )
    if listed := list(children):
        made.ContentSequence = listed
    return made


@functools.lru_cache(256)
def _code_sequence(keyword: str, code: DicomCode) -> RawDataElement:
    """Encoded once, since the same few codes are most of a report."""
    meaning = short_text(code.meaning)
    entry = dataset(CodeValue=code.value, CodingSchemeDesignator=code.scheme, CodeMeaning=meaning)
    written = DicomBytesIO()
    written.is_implicit_VR, written.is_little_endian = False, True
    write_sequence(written, DataElement(keyword, "SQ", [entry]), _CHARACTERS)
    return _encoded(keyword, "SQ", written.getvalue())


def _encoded(keyword: str, kind: str, content: bytes) -> RawDataElement:
    return RawDataElement(Tag(keyword), kind, len(content), content, 0, False, True)
