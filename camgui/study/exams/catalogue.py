"""The exams that the user can pick. To add one, write its file and list it here."""

from camgui.errors import CamguiError
from camgui.study.exams import fetus, follicles, general, head, heart, lesion, organ
from camgui.study.exams.model import Exam
from camgui.study.model import Study

EXAMS = {it.EXAM.key: it.EXAM for it in (general, lesion, organ, follicles, fetus, head, heart)}


def exam_of(study: Study) -> Exam:
    return EXAMS.get(study.exam, general.EXAM)


def exam_named(key: str) -> Exam:
    if key not in EXAMS:
        raise CamguiError(f"There is no exam {key!r}: choose from {', '.join(EXAMS)}.")
    return EXAMS[key]
