"""Outlines, scans and visits for the exams' tests. A pixel is a millimetre unless said."""

from dataclasses import replace

import numpy as np

from camgui import Calibration, Outline, Scan, Study, Visit
from camgui.outline.edits import Landmarks
from camgui.outline.shapes.geometry import Ellipse

SHAPE = (300, 400)
CARRIED = {"carried": True, "reviewed": False}


def oval(across, down, x=200, y=150, angle=0, **fields):
    return Outline(Ellipse(x, y, across, down, angle).curve(720), SHAPE, **fields)


def bullet(width, length, turn=0.0):
    """Half an ellipse, closed across its base."""
    angles = np.linspace(np.pi, 2 * np.pi, 400)
    points = (width / 2 * np.cos(angles) + 1j * length * np.sin(angles)) * np.exp(1j * turn)
    curve = np.column_stack([points.real + 200, points.imag + 150])
    return Outline(curve, SHAPE, landmarks=Landmarks(curve[200], curve[0], curve[-1]))


def scan_of(frames=1, **fields):
    return replace(Scan.from_arrays([np.zeros(SHAPE, np.uint8)] * frames), **fields)


def image(*marks, exam="", **header):
    """A study and its scan. Each mark is a shape, a role and perhaps a name.

    A shape is an outline, outlines by frame, or a caliper's reach as (across, down).
    """
    study = Study(exam=exam, calibration=Calibration((1, 1)))
    for id, (shape, role, *name) in enumerate(marks, 1):
        if isinstance(shape, tuple):
            study = study.with_caliper(id, 0, (10, 10), (10 + shape[0], 10 + shape[1]), *name)
        else:
            study = study.with_outlines(id, shape if isinstance(shape, dict) else {0: shape}, *name)
        study = study.with_role(id, role)
    return study, scan_of(max(study.frames(), default=0) + 1, **header)


def lesion(length, width, height, name="Lesion 1", exam="lesion", **header):
    """A visit of two files that show an ellipsoid."""
    views = {"transverse": oval(width, height), "sagittal": oval(length, height)}
    return Visit([image((it, role, name), exam=exam, **header) for role, it in views.items()])


def texts(findings):
    return {result.label: result.text for result in findings.results}
