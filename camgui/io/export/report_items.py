"""The content items that a DICOM structured report is a tree of (PS3.3, C.17.3).

They are plain datasets. highdicom's own classes take tens of milliseconds over a group, which is
too slow for a loop of a thousand outlines.
"""

import functools
import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from pydicom import Dataset

from camgui.io.export.dicom_source import OUR_SCHEME, DicomSource, short_text
from camgui.study.exams.results import DicomCode

CONTAINS, CONTEXT, MODIFIER = "CONTAINS", "HAS OBS CONTEXT", "HAS CONCEPT MOD"


def dataset(**values: Any) -> Dataset:
    made = Dataset()
    made.update(values)
    return made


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
    return item(relation, "CODE", name, children, ConceptCodeSequence=[_code(value)])


def text(relation: str, name: DicomCode, value: str) -> Dataset:
    lines = (short_text(line, 10_000) for line in value.splitlines())
    return item(relation, "TEXT", name, TextValue="\r\n".join(lines) or "-")


def number(
    name: DicomCode, value: float, unit: DicomCode, children: Iterable[Dataset] = ()
) -> Dataset:
    written = f"{value:.7g}"
    measured = dataset(
        MeasurementUnitsCodeSequence=[_code(unit)],
        FloatingPointValue=float(written),
        NumericValue=written,
    )
    return item(CONTAINS, "NUM", name, children, MeasuredValueSequence=[measured])


def image(relation: str, name: DicomCode, source: DicomSource, frame: int) -> Dataset:
    """A reference to a scan, and if it is a loop to a frame as it is stored, from 0."""
    reference = reference_to(source)
    if "NumberOfFrames" in source.header:
        reference.ReferencedFrameNumber = frame + 1
    return item(relation, "IMAGE", name, ReferencedSOPSequence=[reference])


def polyline(relation: str, name: DicomCode, points: np.ndarray, source: Dataset) -> Dataset:
    from_corner = (points + 0.5).ravel().tolist()  # DICOM's 0,0 is the first pixel's top left
    return item(relation, "SCOORD", name, [source], GraphicType="POLYLINE", GraphicData=from_corner)


def reference_to(source: DicomSource) -> Dataset:
    return dataset(
        ReferencedSOPClassUID=source.true_class,
        ReferencedSOPInstanceUID=source.header.SOPInstanceUID,
    )


def item(
    relation: str, kind: str, name: DicomCode, children: Iterable[Dataset] = (), **values: Any
) -> Dataset:
    made = dataset(
        RelationshipType=relation, ValueType=kind, ConceptNameCodeSequence=[_code(name)], **values
    )
    if listed := list(children):
        made.ContentSequence = listed
    return made


@functools.lru_cache(256)
def _code(code: DicomCode) -> Dataset:
    return dataset(
        CodeValue=code.value,
        CodingSchemeDesignator=code.scheme,
        CodeMeaning=short_text(code.meaning),
    )
