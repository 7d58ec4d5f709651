"""The left ventricle: volumes by discs in one plane or two, and the ejection fraction.

Lang et al. 2015, doi:10.1016/j.echo.2014.10.003.
"""

from bisect import bisect

import numpy as np

from camgui.outline.model import Outline
from camgui.study import discs
from camgui.study.exams import units
from camgui.study.exams.model import Exam, Findings, KeyFrame, Result, Step, caution, pending
from camgui.study.exams.views import Header, View, Work, area_of
from camgui.study.measure import Measurements, disc_widths, ventricle_axis
from camgui.study.model import Study

PHASES = "End-diastole", "End-systole"
_LONGEST_SYSTOLE = 0.6  # seconds
_NEARLY_FULL = 0.75  # of the way from the smallest area to the largest
_FORESHORTENED = 0.9  # of the longer view's length

Beat = list[KeyFrame]  # one for each of the phases


def find(work: Work) -> Findings:
    if not (ventricle := _ventricle(work)):
        text = "Click the apex, then the two hinges of the mitral valve."
        return Findings(Step(text, "outline"))
    views = [view for view in ventricle if view]
    beats = [beat for view in views if (beat := _beat(view))]
    steps = [step for view in views if (step := _unfinished(view))]
    if not _beat(views[0]):
        return Findings(steps[0], key_frames=[KeyFrame(views[0].structure.name, views[0])])
    frames = [item for beat in beats for item in beat]
    results, notes = _results(beats, ready=not steps)
    step = next(iter(steps), None) or pending([item.view for item in frames])
    if not step and len(views) == 1:
        text = "Make the report, or add the other apical view for biplane volumes."
        step = Step(text, "second view", structure=views[0].structure.id)
    return Findings(step or Step("Make the report.", "report"), results, frames, notes)


def pin_phases(before: Study, after: Study, scan: Header) -> Study:
    """Keep a proposed frame once the user corrects or accepts its outline.

    Otherwise the correction could hand the proposal to a neighbour, which then needs review too.
    A deleted structure's frames are forgotten, as its id may be used again.
    """
    for gone in (item for item in before.structures if not after.structure(item.id)):
        for name in _choices(gone.id):
            after = after.with_choice(name, None)
    ventricle = _ventricle(Work(before, scan)) if after.exam == EXAM.key else None
    for item in (item for view in ventricle or () if view for item in _beat(view)):
        view = item.view
        now = after.outline(view.structure.id, view.frame)
        carried = not all(outline.reviewed for outline in view.structure.outlines.values())
        if item.proposed and carried and now and now is not view.outline and now.reviewed:
            after = after.with_choice(item.choice, view.frame)
    return after


def _ventricle(work: Work) -> tuple[View, View | None] | None:
    """The first structure that was made from landmarks, or else the first of all."""
    return min(work.pairs(), key=lambda pair: not pair[0].outline.landmarks, default=None)


def _choices(id: int) -> list[str]:
    return [f"{phase.lower()} of {id}" for phase in PHASES]


def _beat(view: View) -> Beat:
    """The two frames, as chosen or proposed. Empty until both have an outline."""
    outlines = view.structure.outlines
    chosen = [view.study.choices.get(name) for name in _choices(view.structure.id)]
    if len(outlines) < 2 or any(frame not in outlines for frame in chosen if frame is not None):
        return []
    areas = {f: area_of(outline) for f, outline in outlines.items() if f not in chosen}
    full, empty = chosen
    if full is None:
        del areas[full := _fullest(view, areas)]
    if empty is None:
        empty = min(_systole(view, full) or areas, key=areas.__getitem__)
    second = ", second view" if view.file or view.structure.role else ""
    return [
        KeyFrame(phase + second, view.on(frame), name, proposed=own is None)
        for phase, frame, name, own in zip(
            PHASES, (full, empty), _choices(view.structure.id), chosen, strict=True
        )
    ]


def _fullest(view: View, areas: dict[int, float]) -> int:
    """The largest frame that a whole systole follows, unless a far larger one has none."""
    ranked = sorted(areas, key=areas.__getitem__, reverse=True)
    enough = np.interp(_NEARLY_FULL, (0, 1), (areas[ranked[-1]], areas[ranked[0]]))
    return next((f for f in ranked if areas[f] >= enough and _systole(view, f)), ranked[0])


def _systole(view: View, full: int) -> range:
    """The frames in which the beat from `full` must end, or none unless all are outlined."""
    times = view.scan.frame_times
    end = bisect(times, times[full] + _LONGEST_SYSTOLE) if times else full
    whole = all(frame in view.structure.outlines for frame in range(full, end + 1))
    return range(full + 1, end if whole else full)


def _unfinished(view: View) -> Step | None:
    """What stands between this view and an ejection fraction."""
    id, beat = view.structure.id, _beat(view)
    doubted = [item for item in beat if caution(item.view.outline)]
    if view.file and (doubted or not beat):
        return Step("Open the second view, and review its two frames.", "second view")
    for phase, name in zip(PHASES, _choices(view.structure.id), strict=True):
        frame = view.study.choices.get(name)
        if frame is not None and frame not in view.structure.outlines:
            return Step(f"Outline the ventricle at {phase.lower()}.", "outline", frame, id)
    if not beat and not view.outline.settled:
        return Step("Check the ventricle: correct it, or accept it.", "review", view.frame, id)
    if not beat and len(view.scan) == 1:
        return Step("An ejection fraction needs a loop, and this is one picture.", "report")
    if not beat:
        return Step("Carry the ventricle through the loop.", "carry", view.frame, id)
    for item in doubted:
        text = f"Review {item.label.lower()}: correct the outline, or accept it."
        return Step(text, "review", item.view.frame, id)
    return None


def _results(beats: list[Beat], ready: bool) -> tuple[list[Result], list[str]]:
    notes = []
    in_mm = all(item.view.in_mm for beat in beats for item in beat)
    if len(beats) > 1 and not in_mm:
        notes.append("Only the first view is used, as two planes need millimetres in both.")
        beats = beats[:1]
    full, empty = ([beat[phase].view for beat in beats] for phase in (0, 1))
    if not np.allclose(full[0].measured.factors, empty[0].measured.factors):
        return [], ["The two outlines do not share a scale, so they cannot be compared."]
    if any(a.measured.area <= b.measured.area for a, b in zip(full, empty, strict=True)):
        return [], ["The ventricle is no smaller at end-systole: check the two frames."]
    stacks = [
        [disc_widths(v.outline, v.measured.factors) for v in views] for views in (full, empty)
    ]
    largest, smallest = (discs.volume(*stack) / 1000 for stack in stacks)
    lengths = [length for _, length in stacks[0]]
    if min(lengths) < _FORESHORTENED * max(lengths):
        notes.append("The two views differ in length by over a tenth: one may be foreshortened.")
    how, both = f"by discs, {'biplane' if len(beats) > 1 else 'single plane'}", full + empty
    results = []
    if ready and smallest < largest:
        ejected = 100 * (1 - smallest / largest)
        shrunk = 100 * (1 - empty[0].measured.area / full[0].measured.area)
        results += [
            Result("ef_percent", "Ejection fraction", ejected, f"{ejected:.0f}%", both, how, True),
            Result("fac_percent", "Fractional area change", shrunk, f"{shrunk:.0f}%", both),
        ]
    elif not ready:
        notes.append("The ejection fraction appears once both outlines are reviewed.")
    if full[0].in_mm:
        results[1:1] = [
            Result("edv_ml", "End-diastolic volume", largest, units.volume(largest), full, how),
            Result("esv_ml", "End-systolic volume", smallest, units.volume(smallest), empty, how),
        ]
    return results, notes


def _label(it: Measurements) -> str:
    return units.area(it.area, it.unit)  # a volume here would disagree with the biplane one


def _long_axis(outline: Outline, it: Measurements) -> np.ndarray:
    ends = ventricle_axis(outline, it.factors)
    return it.diameters[:1] if ends is None else ends[None]


EXAM = Exam(
    "heart",
    "Heart",
    "Left ventricular volumes and ejection fraction",
    "Left ventricle",
    find,
    ("edv_ml", "esv_ml", "ef_percent", "fac_percent"),
    gesture="landmarks",
    two_views=True,
    label=_label,
    dimensions=_long_axis,
    source="Method of discs: Lang et al. 2015, doi:10.1016/j.echo.2014.10.003.",
)
