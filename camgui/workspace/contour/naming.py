"""The names that exams give, and those that the user has typed."""

import re
from collections.abc import Iterable

from camgui.study.exams.catalogue import EXAMS
from camgui.study.exams.model import Exam
from camgui.study.model import Study

_STEMS = "|".join(re.escape(exam.name.removesuffix(" {}")) for exam in EXAMS.values())
_GIVEN = re.compile(rf"({_STEMS}|Distance)( \d+)?(, second view)?")
_MOST_NAMES = 30


def is_given(name: str) -> bool:
    """Whether the program chose a name, which then says nothing that the exam does not."""
    return bool(_GIVEN.fullmatch(name))


def with_exam(study: Study, exam: Exam) -> Study:
    """Change the exam, which names afresh the structures that the user has not named."""
    unnamed = [s for s in study.structures if is_given(s.name) and not (s.label or s.role)]
    for structure in unnamed:
        study = study.renamed(structure.id, "")
    for structure in unnamed:
        study = study.renamed(structure.id, exam.next_name(study))
    return study.with_exam(exam.key)


def with_name(names: Iterable[str], name: str) -> list[str]:
    """The names to offer again, the latest first."""
    return [it for it in dict.fromkeys([name, *names]) if not is_given(it)][:_MOST_NAMES]
