"""Whom a DICOM file is of, and when it was made."""

import contextlib
import datetime
import re

from pydicom import Dataset

from camgui.io.read.dicom import text_of


def patient_label(header: Dataset) -> str:
    number = text_of(header, "PatientID")
    return " · ".join(filter(None, [_name(header), number and f"ID {number}"]))


def patient_key(header: Dataset) -> str:
    """Both name and number, since anonymisers and emergency entries reuse either."""
    name = " ".join(re.findall(r"\w+", _name(header).casefold()))
    number = text_of(header, "PatientID") or text_of(header, "PatientBirthDate")
    return f"{name}/{number}" if name or number else ""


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
