"""Bringing studies that earlier releases saved up to the present version."""

from dataclasses import asdict, replace
from typing import TypeVar

import numpy as np

from camgui.io.scan import Scan
from camgui.io.store.records import Record, require, unpack
from camgui.outline.edits import Edit, Landmarks, Move, Oval
from camgui.outline.model import Outline
from camgui.study.model import Line, Study

AnyEdit = TypeVar("AnyEdit", bound=Edit)


def from_version_1(record: Record) -> Record:
    """The same file as version 2 would have written it, though with no hash of the pixels."""
    return record | {
        "exam": "",
        "choices": {},
        "empty_frames": [],
        "structures": [
            item | {"role": "", "class": None, "outlines": [_outline(o) for o in item["outlines"]]}
            for item in record["structures"]
        ],
        "calipers": [item | {"role": ""} for item in record["calipers"]],
    }


def from_version_2(study: Study, scan: Scan) -> Study:
    """Version 2 took placing a ventricle for a review, sorted no slices and mirrored no clip."""
    for item in study.structures:
        placed = {
            frame: replace(outline, reviewed=False)
            for frame, outline in item.outlines.items()
            if [type(edit) for edit in outline.edits] == [Landmarks]
        }
        study = study.with_outlines(item.id, placed) if placed else study
    if scan.flipped_axis is not None:
        study = _mirrored(study, scan.shape, scan.flipped_axis)
    return _with_slices_sorted(study, scan.stored_order) if scan.stored_order else study


def with_channels_joined(study: Study, channels: int) -> Study:
    """Version 1 took each channel of a hyperstack for a frame.

    A structure that was outlined on several channels of one time becomes one for each channel.
    """
    calipers = tuple(
        replace(item, line=Line(item.frame // channels, item.start, item.end))
        for item in study.calipers
    )
    structures, next_id = [], study.next_id
    for item in study.structures:
        if len({page // channels for page in item.outlines}) == len(item.outlines):
            outlines = {page // channels: outline for page, outline in item.outlines.items()}
            structures.append(replace(item, outlines=outlines))
            continue
        for channel in sorted({page % channels for page in item.outlines}):
            pages = [page for page in item.outlines if page % channels == channel]
            outlines = {page // channels: item.outlines[page] for page in pages}
            name = f"{item.name}, channel {channel + 1}"
            structures.append(replace(item, id=next_id, name=name, outlines=outlines))
            next_id += 1
    return replace(study, structures=tuple(structures), calipers=calipers)


def _with_slices_sorted(study: Study, stored_order: tuple[int, ...]) -> Study:
    shown = {stored: index for index, stored in enumerate(stored_order)}
    structures = tuple(
        replace(item, outlines=dict(sorted((shown[k], it) for k, it in item.outlines.items())))
        for item in study.structures
    )
    for item in study.calipers:
        study = study.with_caliper(item.id, shown[item.frame], item.start, item.end)
    empty_frames = frozenset(shown[frame] for frame in study.empty_frames)
    return replace(study, structures=structures, empty_frames=empty_frames)


def _mirrored(study: Study, shape: tuple[int, int], axis: int) -> Study:
    signs = np.array([(1, -1), (-1, 1)][axis])
    shift = (signs < 0) * (shape[axis] - 1)

    def edit(old: AnyEdit) -> AnyEdit:
        if isinstance(old, Move):
            return replace(old, dx=old.dx * signs[0], dy=old.dy * signs[1])
        if isinstance(old, Oval):
            x, y = (old.x, old.y) * signs + shift
            return replace(old, x=x, y=y, angle=-old.angle)
        points = {name: value for name, value in asdict(old).items() if isinstance(value, tuple)}
        return replace(old, **{name: value * signs + shift for name, value in points.items()})

    def outline(old: Outline) -> Outline:
        contour, *others = (curve[::-1] * signs + shift for curve in old.curves)
        edits, landmarks = tuple(map(edit, old.edits)), old.landmarks and edit(old.landmarks)
        return replace(old, contour=contour, others=tuple(others), edits=edits, landmarks=landmarks)

    for item in study.structures:
        study = study.with_outlines(item.id, {k: outline(it) for k, it in item.outlines.items()})
    for item in study.calipers:
        start, end = map(tuple, ((item.start, item.end) * signs + shift).tolist())
        study = study.with_caliper(item.id, item.frame, start, end)
    return study


def _outline(old: Record) -> Record:
    """Version 1 traced from all the clicks and then replayed the strokes: that is their order."""
    require(old["origin"] in ("clicked", "edited", "propagated"))
    clicks = [
        {"edit": "click", "point": point, "include": kind == "include"}
        for kind in ("include", "exclude")
        for point in old[kind]
    ]
    strokes = [
        {"edit": "stroke", **stroke, "points": unpack(stroke["points"], least=1)}
        for stroke in old["strokes"]
    ]
    # It called an accepted carry "edited", though nothing else with a method and no edits.
    accepted = old["origin"] == "edited" and old["method"] != "drawn" and not clicks + strokes
    return old | {
        "carried": accepted or old["origin"] == "propagated",
        "reviewed": old["origin"] != "propagated",
        "doubtful": False,
        "landmarks": None,
        "edits": clicks + strokes,
        "others": [],
    }
