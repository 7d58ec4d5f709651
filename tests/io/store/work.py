"""Studies for the tests of saved work."""

import dataclasses

import numpy as np

from camgui.outline import edits
from camgui.outline.model import Outline
from camgui.study.manual_scale import typed_calibration
from camgui.study.model import LabelClass, Study
from tests.io.made import SHAPE, box

EVERY_EDIT = (
    edits.Drag((1, 2), (30, 1 / 3)),
    edits.Landmarks((20, 5), (10, 14), (29, 14)),
    edits.Crossing((3, 20), (15, 2)),
    edits.Alternative(120.5),
    edits.Click((15.5, 9), include=False),
    edits.Stroke([(12.25, 14), (20, 1 / 3)], 2.5, add=False),
    edits.Pull((1, 2), (3, 4)),
    edits.Reshape([(1, 2), (3, 4), (5, 1)]),
    edits.Oval(20, 10, 8, 4, 0.3),
    edits.Move(1, -1),
)


def rich_study():
    """Something in every field, on a loop of three frames."""
    hole, part = box(14, 8, 18, 11).contour[::-1], box(40, 40, 44, 44).contour
    edited = box(10, 5, 29, 14, method="taught", edits=EVERY_EDIT, others=(hole, part))
    flags = {"carried": True, "reviewed": False, "doubtful": True, "landmarks": EVERY_EDIT[1]}
    study = Study().with_outlines(7, {1: edited, 2: box(11, 6, 30, 15, method="guided", **flags)})
    study = study.with_outlines(2, {1: box(60, 30, 69, 49, method="imported")})
    study = study.classed(2, LabelClass(255, "Läsion <b>/左\udc80")).with_role(7, "ventricle")
    study = study.with_caliper(3, 2, (4.0, 50.0), (34.0, 10.0)).with_role(3, "height")
    study = study.with_exam("heart").with_choice("end-systole", 2).marked_empty(0)
    return study.calibrated(typed_calibration(0.5))


def ring(seed, points=300):
    """An outline with as many points as a traced one."""
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    radii = 15 + np.random.default_rng(seed).random(points)
    return Outline(30 + (radii * [np.cos(angles), np.sin(angles)]).T.round(3), SHAPE)


def long_study(frames, structures=5):
    study = Study()
    for id in range(1, structures + 1):
        study = study.with_outlines(id, {frame: ring([id, frame]) for frame in range(frames)})
    return study


def plain(value):
    """Every field, so that one which the format forgets is noticed."""
    if dataclasses.is_dataclass(value):
        fields = {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return type(value).__name__, fields
    if isinstance(value, dict):
        return [(key, plain(item)) for key, item in value.items()]
    if isinstance(value, np.ndarray):
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, tuple) else value
