"""The exams that the user can pick. To add one, write its file and list it here."""

from camgui.errors import CamguiError
from camgui.study.exams import follicles, general, head, heart, lesion
from camgui.study.exams.model import Exam, Findings
from camgui.study.exams.views import Header, Work
from camgui.study.model import Study

EXAMS = {file.EXAM.key: file.EXAM for file in (general, lesion, follicles, head, heart)}


def exam_of(study: Study) -> Exam:
    return EXAMS.get(study.exam, general.EXAM)


def examine(
    study: Study,
    scan: Header,
    exam: str | None = None,
    *,
    other: tuple[Study, Header] | None = None,
    frame: int | None = None,
) -> Findings:
    """The results of an exam, from a study's outlines. It decodes no pixels.

    Parameters
    ----------
    study : Study
    scan : Scan
    exam : {"general", "lesion", "follicles", "head", "heart"}, optional
        By default the study's own.
    other : (Study, Scan), optional
        A second view, for a lesion's volume or a biplane heart. It must be of the same patient
        and day.
    frame : int, optional
        Where to read a structure that is on several frames. By default, where it is largest.

    Returns
    -------
    Findings

    Examples
    --------
    >>> import numpy as np
    >>> import camgui
    >>> y, x = np.mgrid[:80, :120]
    >>> outline = camgui.outline_of(np.hypot((x - 60) / 38, (y - 40) / 22) < 1)
    >>> study = camgui.Study(calibration=camgui.Calibration((0.25, 0.25)))
    >>> scan = camgui.Scan.from_arrays([np.zeros((80, 120))])
    >>> findings = examine(study.with_outlines(1, {0: outline}), scan, "lesion")
    >>> findings, round(findings["height_mm"])
    (<Findings: Size 19 × 11 mm>, 11)
    """
    if exam is not None and exam not in EXAMS:
        raise CamguiError(f"There is no exam {exam!r}: choose from {', '.join(EXAMS)}.")
    chosen = EXAMS[exam] if exam else exam_of(study)
    return chosen.find(Work(study, scan, other if chosen.two_views else None, frame))
