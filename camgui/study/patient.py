"""Whom a scan is of, what is typed about a visit, and whether scans may be joined in one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import date
from itertools import combinations
from pathlib import Path
from typing import Any, Protocol

from camgui.errors import CamguiError
from camgui.study.calibration import Scale

# What anonymisers and hurried operators leave in place of a name or a number.
_PLACEHOLDER = re.compile(
    r"((anon[a-z]*|de ?identified|unknown|unnamed|removed|redacted|none|no|not given|n a|patient"
    r"|name|id|test|demo|emergency|x|0) ?)*"
)


@dataclass(frozen=True)
class Patient:
    """A patient's details, as a file gives them or the user types them. Any may be empty.

    `birth_date` is YYYY-MM-DD, and `sex` is "F", "M" or "O". `age`, in DICOM's form such as
    "045Y", and `accession` belong to one examination.
    """

    name: str = ""
    id: str = ""
    birth_date: str = ""
    sex: str = ""
    age: str = ""
    accession: str = ""

    @property
    def label(self) -> str:
        """Such as "Doe, Jane · ID 4711"."""
        return " · ".join(filter(None, [self.name, self.id and f"ID {self.id}"]))

    @property
    def key(self) -> str:
        """Equal for one patient's files, and empty if they name nobody, as "Anonymous" does.

        It has both the name and the number, since anonymisers and emergency entries reuse either.
        """
        name, number = _identifying(self.name), _identifying(self.id) and self.id
        return f"{name}/{number or self.birth_date}" if name or number else ""

    def differences(self, other: "Patient", same_day: bool = False) -> list[str]:
        """The details that both give and that disagree, such as ["name", "sex"].

        Ages are compared only on the `same_day`. An empty list does not prove that the two are
        one person: that takes an equal `key` which is not empty.
        """
        pairs = {
            "name": (_identifying(self.name), _identifying(other.name)),
            "ID": (_identifying(self.id) and self.id, _identifying(other.id) and other.id),
            "birth date": (self.birth_date, other.birth_date),
            "sex": (self.sex, other.sex),
            "age": (self.age, other.age) if same_day else ("", ""),
        }
        return [what for what, (one, two) in pairs.items() if one and two and one != two]


@dataclass(frozen=True)
class VisitDetails:
    """What the user types about a visit. Dates are YYYY-MM-DD, and anything may be empty.

    `patient` and `date` stand in for what the files do not say. A pregnancy is dated by its
    `due_date`, or else by the first day of the `last_period`.
    """

    patient: Patient = field(default_factory=Patient)
    date: str = ""
    comments: str = ""
    reporter: str = ""
    last_period: str = ""
    due_date: str = ""

    def to_record(self) -> dict[str, Any]:
        """As plain JSON values."""
        return asdict(self)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "VisitDetails":
        texts = {it.name: str(record.get(it.name, "")) for it in fields(cls)[1:]}
        return cls(Patient(**record.get("patient", {})), **texts)


class ScanHeader(Protocol):
    """What a visit needs of a scan. None of it decodes a frame."""

    @property
    def name(self) -> str: ...
    @property
    def path(self) -> Path | None: ...
    @property
    def scale(self) -> Scale: ...
    @property
    def frame_times(self) -> Sequence[float] | None: ...
    @property
    def axis(self) -> str: ...
    @property
    def slice_spacing(self) -> float | None: ...
    @property
    def details(self) -> Patient: ...
    @property
    def visit_key(self) -> str: ...
    @property
    def date(self) -> str: ...
    @property
    def fingerprint(self) -> str: ...
    def __len__(self) -> int: ...


def check_one_visit(scans: Iterable[ScanHeader]) -> None:
    """Refuse scans that are, or may be, of two patients or two examinations."""
    kinds = {(scan.details, scan.visit_key, scan.date): scan for scan in scans}
    for one, other in combinations(kinds.values(), 2):
        same_study = one.visit_key == other.visit_key
        other_day = bool(one.date and other.date and one.date != other.date)
        _check_differences(one.details.differences(other.details, same_day=not other_day))
        if bool(one.details.key) != bool(other.details.key):
            raise CamguiError("Only one of two scans names its patient, so they cannot be joined.")
        if one.details.key != other.details.key:
            raise CamguiError("The scans may be of different patients: their names or IDs differ.")
        if other_day and not (same_study and one.visit_key):  # a study may run past midnight
            raise CamguiError("The scans were taken on different days.")
        if not (one.details.key or same_study):
            raise CamguiError(
                "The scans name no patient and are of different studies, so they cannot be joined."
            )


def check_one_patient(one: Patient, other: Patient) -> None:
    """Refuse to compare two visits that are, or may be, of two people."""
    _check_differences(one.differences(other))
    shared = (
        _identifying(getattr(one, what)) and _identifying(getattr(other, what))
        for what in ("name", "id")
    )
    if (one.key or other.key) and not any(shared):
        raise CamguiError("Only one of the visits names its patient. Type the other's details.")


def days_between(earlier: str, later: str) -> int | None:
    """From one YYYY-MM-DD to another, or None if either is no date."""
    try:
        return (date.fromisoformat(later) - date.fromisoformat(earlier)).days
    except ValueError:
        return None


def _check_differences(differences: list[str]) -> None:
    if differences:
        what = " and ".join(differences)
        raise CamguiError(f"The scans are of different patients: they differ in {what}.")


def _identifying(text: str) -> str:
    """The words of a name or a number in lower case, or nothing if it is a placeholder."""
    words = " ".join(re.findall(r"[^\W_]+", text.casefold()))
    return "" if _PLACEHOLDER.fullmatch(words) else words
