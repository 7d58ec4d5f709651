"""Whom a scan is of, and whether two scans are of the same person."""

import re
from dataclasses import dataclass

# What anonymisers and hurried operators leave in place of a name or a number.
_PLACEHOLDER = re.compile(
    r"((anon\w*|de ?identified|unknown|unnamed|removed|redacted|none|no|not given|n a|patient"
    r"|name|id|test|demo|emergency|x+|0+) ?)*"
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


def _identifying(text: str) -> str:
    """The words of a name or a number in lower case, or nothing if it is a placeholder."""
    words = " ".join(re.findall(r"[^\W_]+", text.casefold()))
    return "" if _PLACEHOLDER.fullmatch(words) else words
