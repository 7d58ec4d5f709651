"""A visit: the scans of one patient's one examination, each with its study."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, replace
from functools import cached_property
from itertools import chain
from typing import Any

from camgui.errors import CamguiError
from camgui.study.exams import follow_up
from camgui.study.exams.catalogue import EXAMS, exam_named, exam_of
from camgui.study.exams.examining import examined, merged, role_notes, views_of
from camgui.study.exams.grouping import is_unnamed
from camgui.study.exams.model import Exam
from camgui.study.exams.results import Finding, Findings, Target
from camgui.study.exams.views import View
from camgui.study.model import SECOND_VIEW, Study, choice_name
from camgui.study.patient import (
    Patient,
    ScanHeader,
    VisitDetails,
    check_one_patient,
    check_one_visit,
    days_between,
)
from camgui.text import counted

_NO_DETAILS = VisitDetails()


class Visit:
    """The scans of one patient's one examination, each with its study. It never changes.

    Exams read across the visit. Annotations that share a name are views of one finding, and
    their roles say which view each is. The order of the scans changes no result.

    Parameters
    ----------
    pairs : list of (Study, Scan)
    details : VisitDetails, optional
        What was typed: the patient, comments, the reporter and a pregnancy's dates.
    gathered : bool
        True if a program gathered the scans, and no person put them together. Then an exam
        reads only the studies that chose it, and views with no role stay in their own files.
    missing : int
        How many more files the visit has, which cannot be read. The findings note it.

    Raises
    ------
    CamguiError
        If the scans are, or may be, of two patients or two examinations.

    Examples
    --------
    >>> import camgui, numpy as np
    >>> def view(role, *calipers):
    ...     study = camgui.Study(calibration=camgui.Calibration((0.1, 0.1)))
    ...     for id, (start, end) in enumerate(calipers, 1):
    ...         study = study.with_caliper(id, 0, start, end, "Cyst").with_role(id, role)
    ...     return study, camgui.Scan.from_arrays([np.zeros((200, 200))])
    >>> across = view("transverse", ((0, 50), (100, 50)), ((50, 5), (50, 95)))
    >>> along = view("sagittal", ((20, 50), (160, 50)))
    >>> Visit([across, along]).examine("lesion").text
    'Cyst: 14 × 10 × 9 mm, 0.66 mL'
    """

    def __init__(
        self,
        pairs: Iterable[tuple[Study, Any]],
        details: VisitDetails = _NO_DETAILS,
        *,
        gathered: bool = False,
        missing: int = 0,
    ) -> None:
        try:
            self.pairs = tuple((study, scan) for study, scan in pairs)
            sound = all(isinstance(a, Study) and hasattr(b, "visit_key") for a, b in self.pairs)
        except (TypeError, ValueError):
            sound = False
        if not sound:
            raise CamguiError("A visit takes a list of (study, scan) pairs.")
        marked = [(id(study), id(scan)) for study, scan in self.pairs if study.annotations]
        if len(set(marked)) < len(marked):
            raise CamguiError("The same scan and study are given twice, so they are one view.")
        check_one_visit(scan for _, scan in self.pairs)
        self.details, self.gathered, self.missing = details, gathered, missing
        self._found: dict[str | None, Findings] = {}

    def __repr__(self) -> str:
        return f"<Visit of {counted(len(self.pairs), 'scan')}>"

    @cached_property
    def patient(self) -> Patient:
        """The files' details, with the typed ones for whatever the files do not say."""
        typed, given = self.details.patient, {scan.details for _, scan in self.pairs}
        own = Patient(*map(max, zip(*map(astuple, [Patient(), *given]), strict=True)))
        if typed.key and not own.key:  # a placeholder, such as "Anonymous", gives way
            own = replace(own, name="", id="")
        return Patient(*(a or b for a, b in zip(astuple(own), astuple(typed), strict=True)))

    @property
    def date(self) -> str:
        """YYYY-MM-DD: the files' own, or else the typed one, or empty."""
        return min((scan.date for _, scan in self.pairs if scan.date), default=self.details.date)

    @property
    def exams(self) -> list[Exam]:
        """The exams that have annotations to read, in the catalogue's order."""
        chosen = zip(self.pairs, self._chosen, strict=True)
        used = {exam.key for (study, _), exam in chosen if study.annotations}
        exams = [exam for key, exam in EXAMS.items() if key in used]
        return [
            it for it in exams if not any(wider is not it and wider.covers(it) for wider in exams)
        ]

    def examine(self, exam: str | None = None) -> Findings:
        """The results of an exam, from all the visit's annotations. It decodes no pixels.

        Parameters
        ----------
        exam : {"general", "lesion", "organ", "follicles", "fetus", "head", "heart"}, optional
            By default, every exam that the studies have chosen.

        Returns
        -------
        Findings
        """
        if exam not in self._found:
            self._found[exam] = self._examine(exam)
        return self._found[exam]

    def next_target(self, exam: str, scan: ScanHeader, frame: int = 0, role: str = "") -> Target:
        """The name and the role that the next gesture on this image gets.

        The role is empty if the user is to be asked, since the order of drawing cannot say.

        `role` is for an exam that counts many things in one role, once the user has chosen it.
        """
        chosen = exam_named(exam)
        if chosen.grouping == "by role":
            keys = [it.key for it in chosen.roles]
            here = (it.role for it, _ in self._study_of(scan).outlines_on(frame)[::-1])
            used = {it.role for study, _ in self.pairs for it in study.structures}
            unused = (key for key in keys if key not in used)
            role = next((it for it in chain([role], here, unused) if it in keys), keys[-1])
        elif chosen.grouping == "single" or (
            chosen.grouping == "named" and not chosen.asks_for_role
        ):
            tasks = self.examine(exam).worksheet
            begun = any(task.done for task in tasks) or not chosen.asks_for_role
            if begun and (wanted := [it.target for it in tasks if not it.view and not it.optional]):
                return wanted[0]
            role = "" if chosen.alternatives else chosen.roles[0].key
        return Target(chosen.new_name(self._names, role), role)

    def with_study(self, scan: ScanHeader, study: Study) -> "Visit":
        """Replace a scan's study, or add the scan."""
        pairs = [(study if its is scan else old, its) for old, its in self.pairs]
        known = any(its is scan for _, its in self.pairs)
        return self._with(pairs if known else [*pairs, (study, scan)])

    def with_details(self, **fields: Any) -> "Visit":
        """Set some of the typed details, such as `comments`, `reporter` or `due_date`."""
        for key, value in fields.items():
            if isinstance(value, datetime.date):
                fields[key] = value.isoformat()[:10]
        return self._with(self.pairs, replace(self.details, **fields))

    def with_exam(self, scan: ScanHeader, exam: str) -> "Visit":
        """Choose a scan's exam. Outlines that have no name yet are named as its findings."""
        chosen, study, taken = exam_named(exam), self._study_of(scan), list(self._names)
        for item in study.structures if chosen.grouping != "none" else ():
            if is_unnamed(item.name):
                taken.append(chosen.new_name(taken))
                study = study.renamed(item.id, taken[-1])
        return self.with_study(scan, study.with_exam(exam))

    def assigned(self, scan: ScanHeader, id: int, target: Target) -> "Visit":
        """Say which finding an annotation is a view of, and which view."""
        study = self._study_of(scan).renamed(id, target.name).with_role(id, target.role)
        return self.with_study(scan, study)

    def described(
        self,
        finding: str | Finding,
        *,
        name: str | None = None,
        side: str | None = None,
        site: str | None = None,
    ) -> "Visit":
        """Give a finding another name, side or site, in every file that shows it."""
        old = self._subject(finding)
        place = old.side if side is None else side, old.site if site is None else site

        def change(study: Study, view: View) -> Study:
            study = study.with_site(view.annotation.id, *place)
            return study.renamed(view.annotation.id, name) if name else study

        return self._changed(old, change)

    def with_views_swapped(self, finding: str | Finding) -> "Visit":
        """Exchange a finding's two roles, such as transverse and sagittal, or right and left."""
        old, taken = self._subject(finding), list(self._names)
        exam = exam_named(old.exam)
        keys = [role.key for role in exam.roles]

        def change(study: Study, view: View) -> Study:
            if not (view.role and exam.alternatives):
                return study
            role = keys[keys.index(view.role) - 1]
            if exam.role(role).name:
                taken.append(exam.new_name(taken, role))
                study = study.renamed(view.annotation.id, taken[-1])
            return study.with_role(view.annotation.id, role)

        return self._changed(old, change)

    def compared(
        self,
        finding: str | Finding,
        earlier: "Visit",
        earlier_finding: str | Finding | None = None,
        source: str = "",
        days: int | None = None,
    ) -> "Visit":
        """Pair a finding with its earlier self, so that its results include how it has changed.

        Parameters
        ----------
        finding : str or Finding
            Of this visit, or its name.
        earlier : Visit
            Of the same patient. Its sizes are copied as they are now.
        earlier_finding : str or Finding, optional
            By default, the one of the same name.
        source : str
            Any text by which to find the earlier visit again.
        days : int, optional
            The interval, in place of the one that the two visits' dates give.
        """
        now = self._subject(finding)
        then = earlier._subject(earlier_finding or now.name)
        check_one_patient(self.patient, earlier.patient)
        studies = {scan.visit_key for _, scan in self.pairs if scan.visit_key}
        if days is None and any(scan.visit_key in studies for _, scan in earlier.pairs):
            raise CamguiError("Those two are of one examination, so there is nothing to follow.")
        days = days_between(earlier.date, self.date) if days is None else days
        if days is not None and days < 0:
            raise CamguiError(
                "That visit is the later of the two. Open it, and compare from there."
            )
        if now.side and then.side and now.side != then.side:
            raise CamguiError(
                f"One finding is on the {now.side}, and the other on the {then.side}."
            )
        if not then.followable:
            raise CamguiError(f"The earlier {then.name} has no size in millimetres to compare.")
        if any(view.status for result in then.results for view in result.views):
            raise CamguiError(
                f"The earlier {then.name} is not reviewed. Correct or accept it first."
            )
        return self._with_earlier(now, follow_up.as_earlier(then, days, source)._asdict())

    def uncompared(self, finding: str | Finding) -> "Visit":
        """Part a finding from its earlier self."""
        return self._with_earlier(self._subject(finding), None)

    def _examine(self, key: str | None, frame: int | None = None) -> Findings:
        chosen = [exam_of(study) for study, _ in self.pairs if study.exam]
        exams = [exam_named(key)] if key else self.exams or chosen[:1] or [exam_of(Study())]
        if not (key or self.gathered) and len({exam.key for exam in chosen}) == 1:
            exams = chosen[:1]  # it reads the studies that chose none too
        details = replace(self.details, patient=self.patient, date=self.date)
        parts = []
        for exam in exams:
            views = list(self._views(exam, frame, alone=len(exams) == 1))
            parts.append(examined(exam, views, details, self._names))
        notes = [note for study, _ in self.pairs for note in role_notes(exams[0], study)]
        if self.missing:
            files = counted(self.missing, "file")
            notes.append(f"The results leave out {files} of this visit that cannot be found.")
        return merged(parts, notes)

    def _views(self, exam: Exam, frame: int | None, alone: bool) -> Iterator[View]:
        """The views of the studies that chose the exam.

        If a person asks for this exam `alone`, it also reads the studies that chose none.
        """
        asked = alone and not self.gathered
        nobody_chose = not any(study.exam == exam.key for study, _ in self.pairs)
        for file, (study, scan) in enumerate(self.pairs):
            if exam.covers(self._chosen[file]) or (asked and (nobody_chose or not study.exam)):
                pairing = self._pairings[file]
                yield from views_of(exam, study, scan, file, pairing, None if file else frame)

    @cached_property
    def _chosen(self) -> list[Exam]:
        """Each file's exam. A second view that 0.2 paired follows the file that asked for it."""
        own = [exam_of(study) for study, _ in self.pairs]
        files = list(zip(self.pairs, own, self._pairings, strict=True))
        led = {it: exam for (study, _), exam, it in files if SECOND_VIEW in study.choices}
        return [led.get(it, exam) if exam.grouping == "none" else exam for _, exam, it in files]

    @cached_property
    def _pairings(self) -> list[int]:
        """A number for each file, shared by those that a person put together, as 0.2's pairs."""
        pairings = [file * self.gathered for file in range(len(self.pairs))]
        links = [study.choices.get(SECOND_VIEW) for study, _ in self.pairs]
        if self.gathered and any(links):
            worked = (
                (it, scan) for it, (study, scan) in enumerate(self.pairs) if study.annotations
            )
            files = {scan.fingerprint: file for file, scan in worked}
            for file, link in enumerate(links):
                if link in files:
                    old, new = pairings[file], pairings[files[link]]
                    pairings = [new if it == old else it for it in pairings]
        return pairings

    @cached_property
    def _names(self) -> list[str]:
        return [item.name for study, _ in self.pairs for item in study.annotations]

    def _study_of(self, scan: ScanHeader) -> Study:
        return next((study for study, its in self.pairs if its is scan), Study())

    def _subject(self, finding: str | Finding) -> Finding:
        """This visit's finding of that name, or the one that holds the same first view."""
        subjects = self.examine().subjects
        if isinstance(finding, str):
            name = finding
            found = [it for it in subjects if it.name.casefold() == name.casefold()]
        else:
            name, first = finding.name, finding.views[0]
            place = id(first.scan), first.annotation.id
            found = [it for it in subjects if place in ((id(v.scan), v.key[1]) for v in it.views)]
        if len(found) != 1:
            raise CamguiError(f"The visit has {len(found) or 'no'} findings named {name!r}.")
        return found[0]

    def _with_earlier(self, finding: Finding, record: object) -> "Visit":
        def change(study: Study, view: View) -> Study:
            return study.with_choice(choice_name("earlier", view.annotation.id), record)

        return self._changed(finding, change)

    def _changed(self, finding: Finding, change: Callable[[Study, View], Study]) -> "Visit":
        pairs = list(self.pairs)
        for view in finding.views:
            pairs[view.file] = change(pairs[view.file][0], view), view.scan
        return self._with(pairs)

    def _with(
        self, pairs: Iterable[tuple[Study, ScanHeader]], details: VisitDetails | None = None
    ) -> "Visit":
        return Visit(pairs, details or self.details, gathered=self.gathered, missing=self.missing)


def visit_of(
    study: Study, scan: ScanHeader, other: tuple[Study, ScanHeader] | None = None
) -> Visit:
    """A visit of one scan, or of two, in which the second follows the first one's exam."""
    if other is None:
        return Visit([(study, scan)])
    second, its_scan = Visit([(study, scan), other]).pairs[1]  # which checks what was given
    return Visit([(study, scan), (second.with_exam(study.exam), its_scan)])


def examine(
    study: Study,
    scan: ScanHeader,
    exam: str | None = None,
    *,
    other: tuple[Study, ScanHeader] | None = None,
    frame: int | None = None,
) -> Findings:
    """The results of an exam, from one study's annotations. It decodes no pixels.

    Parameters
    ----------
    study : Study
    scan : Scan
    exam : {"general", "lesion", "organ", "follicles", "fetus", "head", "heart"}, optional
        By default the study's own.
    other : (Study, Scan), optional
        A second scan of the same examination. For more than two, make a `Visit`.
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
    return visit_of(study, scan, other)._examine(exam, frame)
