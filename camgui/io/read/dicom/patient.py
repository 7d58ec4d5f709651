"""Whom a DICOM file is of, and when it was made."""

import contextlib
import datetime
import re

from pydicom import Dataset

from camgui.io.read.dicom import text_of
from camgui.study.patient import Patient


def patient_of(header: Dataset) -> Patient:
    sex = text_of(header, "PatientSex").upper()
    return Patient(
        name=_name(header),
        id=text_of(header, "PatientID"),
        birth_date=date_of(header, "PatientBirthDate"),
        sex=sex if sex in ("F", "M", "O") else "",
        age=text_of(header, "PatientAge").upper(),
        accession=text_of(header, "AccessionNumber"),
    )


def date_of(header: Dataset, *keywords: str) -> str:
    """The first of these that holds a real date, as YYYY-MM-DD."""
    for keyword in keywords:
        if parts := re.match(r"(\d{4})\D?(\d\d)\D?(\d\d)", text_of(header, keyword)):
            with contextlib.suppress(ValueError):
                return datetime.date(*map(int, parts.groups())).isoformat()
    return ""


def _name(header: Dataset) -> str:
    """The alphabetic name, or else the ideographic one, or else the phonetic."""
    groups = text_of(header, "PatientName").split("=")
    for group, comma in zip(groups, (", ", " ", " "), strict=False):
        family, *others = (part.strip() for part in group.split("^"))
        if name := comma.join(filter(None, [family, " ".join(filter(None, others))])):
            return name
    return ""
