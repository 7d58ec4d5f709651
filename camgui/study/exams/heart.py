"""The left ventricle: volumes by discs in one plane or two, and the ejection fraction."""

from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from camgui.outline.model import Outline
from camgui.study.exams import units
from camgui.study.exams.model import Exam, Role
from camgui.study.exams.results import (
    REPORT,
    DicomCode,
    Finding,
    Findings,
    KeyFrame,
    NextStep,
    Quantity,
    Result,
)
from camgui.study.exams.views import View, frame_to_read
from camgui.study.exams.worksheet import pending
from camgui.study.measure import Measurements, disc_widths, ventricle_axis, volume_by_discs
from camgui.study.model import Study, choice_name
from camgui.study.patient import ScanHeader, VisitDetails

PHASES = "End-diastole", "End-systole"
_SYSTOLE = 0.1, 0.6  # seconds: the shortest and the longest
_POSSIBLE_FRACTION = 5, 90  # per cent
_LARGEST_VOLUME = 1500  # mL
_NEARLY_FULL = 0.75  # of the way from the smallest area to the largest
_FORESHORTENED = 0.9  # of the longer view's length
_SOURCE = "Method of discs: Lang et al. 2015, doi:10.1016/j.echo.2014.10.003."

_EDV = DicomCode("18026-5", "LN", "Left Ventricular End Diastolic Volume")
_ESV = DicomCode("18148-7", "LN", "Left Ventricular End Systolic Volume")
_EF = DicomCode("18043-0", "LN", "Left Ventricular Ejection Fraction by US")
_FAC = DicomCode("399287000", "SCT", "Left Ventricular Fractional Area Change")
EDV = Quantity("edv_ml", "End-diastolic volume", "mL", _EDV, "EDV {}")
ESV = Quantity("esv_ml", "End-systolic volume", "mL", _ESV, "ESV {}")
EF = Quantity("ef_percent", "Ejection fraction", "%", _EF, "EF {}")
FAC = Quantity("fac_percent", "Fractional area change", "%", _FAC, "")


class Beat(NamedTuple):
    """One view of the ventricle at its two phases."""

    full: View
    empty: View

    @property
    def area_change(self) -> float:
        return 100 * (1 - self.empty.measured.area / self.full.measured.area)

    @property
    def key_frames(self) -> list[KeyFrame]:
        annotation, choices = self.full.annotation, self.full.study.choices
        which = f", {self.full.role}" if self.full.role else ""
        return [
            KeyFrame(phase + which, view, name, proposed=name not in choices)
            for phase, view, name in zip(PHASES, self, _choices(annotation.id), strict=True)
        ]


def find(findings: Sequence[Finding], _: VisitDetails) -> Findings:
    if not findings:
        return Findings()
    # Of several things outlined, the ventricle is the first that was made from landmarks.
    ventricle = min(findings, key=lambda it: not any(map(_has_landmarks, it.views)))
    found = [(view, _beat(view)) for view in ventricle.views]
    beats = sorted((beat for _, beat in found if beat), key=_preference)
    frames = [item for beat in beats for item in beat.key_frames]
    frames += [KeyFrame(view.annotation.caption, view) for view, beat in found if not beat]
    steps = [step for view, beat in found if (step := _unfinished(view, beat))]
    results, notes = _results(beats, reviewed=not steps) if beats else ([], [])
    step = next(iter(steps), None) or pending([item.view for item in frames]) or REPORT
    for other in (
        it for it in findings if it is not ventricle and any(map(_has_landmarks, it.views))
    ):
        notes.append(f"{other.name} is left out: only one A4C and one A2C view can be used.")
    if beats and not results and not steps:
        step = NextStep("Choose other frames, or correct the outlines.", "review", beats[0].empty)
    return Findings(step, results, frames, notes, [_SOURCE] if results else [])


def pin_phases(before: Study, after: Study, scan: ScanHeader) -> Study:
    """Keep a proposed frame once the user corrects or accepts its outline.

    Otherwise the correction could hand the proposal to a neighbour, which then needs review too.
    """
    for old in before.structures:
        settled = all(outline.reviewed for outline in old.outlines.values())
        if settled or after.structure(old.id) is old:
            continue
        beat = _beat(View(before, scan, old, frame_to_read(before, old)))
        for item in beat.key_frames if beat else ():
            now = after.outline(old.id, item.view.frame)
            if item.proposed and now and now is not item.view.outline and now.reviewed:
                after = after.with_choice(item.choice, item.view.frame)
    return after


def _has_landmarks(view: View) -> bool:
    return any(outline.landmarks for outline in view.annotation.outlines.values())


def _preference(beat: Beat) -> tuple[bool, bool, float]:
    """The view to use if only one can be: one with millimetres, the A4C, or the larger."""
    return not beat.full.in_mm, beat.full.role != A4C.key, -beat.full.measured.area


def _choices(id: int) -> list[str]:
    return [choice_name(phase.lower(), id) for phase in PHASES]


def _beat(view: View) -> Beat | None:
    """The two frames, as chosen or proposed. None until both have an outline."""
    outlines = view.annotation.outlines
    full, empty = chosen = [view.study.choices.get(it) for it in _choices(view.annotation.id)]
    if len(outlines) < 2 or any(frame not in outlines for frame in chosen if frame is not None):
        return None
    areas = {frame: outline.area() for frame, outline in outlines.items() if frame not in chosen}
    if full is None:
        del areas[full := _fullest(view, areas)]
    if empty is None:
        empty = min(_systole(view, full) or areas, key=areas.__getitem__)
    return Beat(view.on(full), view.on(empty))


def _fullest(view: View, areas: dict[int, float]) -> int:
    """The largest frame that a whole systole follows, unless a far larger one has none."""
    ranked = sorted(areas, key=areas.__getitem__, reverse=True)
    enough = np.interp(_NEARLY_FULL, (0, 1), (areas[ranked[-1]], areas[ranked[0]]))
    return next((f for f in ranked if areas[f] >= enough and _systole(view, f)), ranked[0])


def _systole(view: View, full: int) -> range:
    """The frames in which the beat from `full` must end, or none unless all are outlined."""
    times = view.scan.frame_times
    end = bisect(times, times[full] + _SYSTOLE[1]) if times else full
    whole = all(frame in view.annotation.outlines for frame in range(full, end + 1))
    return range(full + 1, end if whole else full)


def _unfinished(view: View, beat: Beat | None) -> NextStep | None:
    """What stands between this view and an ejection fraction."""
    for phase, name in zip(PHASES, _choices(view.annotation.id), strict=True):
        frame = view.study.choices.get(name)
        if frame is not None and frame not in view.annotation.outlines:
            return NextStep(f"Outline the ventricle at {phase.lower()}.", "outline", view, frame)
    for each in beat or [view]:
        if _wants_crossing(each.outline):
            return NextStep("Drag from wall to wall, halfway down the ventricle.", "crossing", each)
    if beat:
        for item in (item for item in beat.key_frames if item.view.status):
            phase = item.label[0].lower() + item.label[1:]
            return NextStep(
                f"Review {phase}: correct the outline, or accept it.", "review", item.view
            )
        return None
    if view.outline.doubtful or (view.status and len(view.scan) == 1):
        return NextStep("Check the ventricle: correct it, or accept it.", "review", view)
    if len(view.scan) == 1:
        return NextStep("An ejection fraction needs a loop, and this is one picture.", "report")
    return NextStep("Carry the ventricle through the loop.", "carry", view)


def _wants_crossing(outline: Outline) -> bool:
    placed = outline.traceable and outline.landmarks is not None and not outline.reviewed
    return placed and outline.crossing is None


def _results(beats: list[Beat], reviewed: bool) -> tuple[list[Result], list[str]]:
    notes = []
    if len(beats) > 1 and not all(view.in_mm for beat in beats for view in beat):
        notes.append("Only one view is used, as two planes need millimetres in both.")
        beats = beats[:1]
    if faults := [fault for beat in beats if (fault := _impossible(beat))]:
        return [], faults
    full, empty = [beat.full for beat in beats], [beat.empty for beat in beats]
    largest, smallest = _volume(full), _volume(empty)
    lengths = [disc_widths(view.outline, view.measured.factors)[1] for view in full]
    if min(lengths) < _FORESHORTENED * max(lengths):
        notes.append("The two views differ in length by over a tenth: one may be foreshortened.")
    if any(view.scan.axis == "slice" for view in full):  # public loops are often stored so
        notes.append("The file calls its frames slices. These results hold only if they are times.")
    planes = "biplane" if len(beats) > 1 else f"single plane {full[0].role}".strip()
    method, results = f"by discs, {planes}", []
    if full[0].in_mm and largest > _LARGEST_VOLUME:
        notes.append(f"No volumes: no ventricle holds {units.volume(largest)}. Check the scale.")
    elif full[0].in_mm:
        results = [Result(EDV, largest, full, method), Result(ESV, smallest, empty, method)]
    if not reviewed:
        return results, [*notes, "The ejection fraction appears once its outlines are reviewed."]
    ejected = Result(EF, 100 * (1 - smallest / largest), full + empty, method, main=True)
    return [ejected, *results, _area_change(beats)], notes


def _area_change(beats: list[Beat]) -> Result:
    """In the A4C view. If neither view is known to be that one, the mean of the two."""
    if any(beat.full.role for beat in beats):
        beats = [min(beats, key=lambda beat: [A4C.key, "", A2C.key].index(beat.full.role))]
    method = "mean of the two views" if len(beats) > 1 else f"in {beats[0].full.role or 'one view'}"
    change = float(np.mean([beat.area_change for beat in beats]))
    return Result(FAC, change, [view for beat in beats for view in beat], method)


def _impossible(beat: Beat) -> str:
    """Why two outlines cannot be the two phases of a beat, if they cannot."""
    (full, empty), times = beat, beat.full.scan.frame_times
    if not np.allclose(full.measured.factors, empty.measured.factors):
        return "The two outlines do not share a scale, so they cannot be compared."
    if times and (apart := abs(times[empty.frame] - times[full.frame])) < _SYSTOLE[0] - 1e-6:
        return f"The two frames are {apart:.2f} s apart, too close for a heart to empty."
    ejected = 100 * (1 - _volume([empty]) / _volume([full]))
    if ejected <= 0 or beat.area_change <= 0:
        return "The ventricle is no smaller at end-systole: check the two frames."
    if not _POSSIBLE_FRACTION[0] <= ejected <= _POSSIBLE_FRACTION[1]:
        how = "hardly changes" if ejected < _POSSIBLE_FRACTION[0] else "all but vanishes"
        return f"No ejection fraction: the ventricle {how}. Check the two frames and outlines."
    return ""


def _volume(views: list[View]) -> float:
    """Millilitres, from one plane or two."""
    return volume_by_discs(*(disc_widths(it.outline, it.measured.factors) for it in views)) / 1000


def _label(it: Measurements) -> str:
    return units.area(it.area, it.unit)  # a volume here would disagree with the biplane one


def _long_axis(outline: Outline, it: Measurements) -> np.ndarray:
    ends = ventricle_axis(outline, it.factors)
    return it.diameters[:1] if ends is None else ends[None]


A4C, A2C = (
    Role(
        key,
        key,
        "landmarks",
        f"In the {chambers}-chamber view, click the apex, then the two mitral hinges.",
        needs_review=True,
        label=_label,
        dimensions=_long_axis,
    )
    for key, chambers in (("A4C", "four"), ("A2C", "two"))
)
EXAM = Exam(
    "heart",
    "Heart",
    "Left ventricular volumes and ejection fraction",
    "Left ventricle",
    (A4C, A2C),
    (EDV, ESV, EF, FAC),
    find,
    grouping="single",
    alternatives=True,
    prompt="Click the apex, then the two hinges of the mitral valve.",
    after_edit=pin_phases,
)
