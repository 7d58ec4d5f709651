"""Small files and studies, made to order."""

import numpy as np
from pydicom import Dataset, uid

from camgui.outline.edits import Click, Stroke
from camgui.outline.model import Outline
from camgui.study.manual_scale import typed_calibration
from camgui.study.model import Study

SHAPE = (60, 100)


def noise(shape=SHAPE, seed=0, dtype=np.uint8):
    return np.random.default_rng(seed).integers(0, np.iinfo(dtype).max, shape, dtype)


def dark_disc(x=50, y=30, radius=16, seed=0):
    rows, columns = np.indices(SHAPE)
    level = np.where(np.hypot(columns - x, rows - y) < radius, 50, 170)
    return np.random.default_rng(seed).normal(level, 6).round().astype(np.uint8)


def region(left, top, right, bottom, cm=0.01, cm_y=None, layout=1, data=1, units=(3, 3)):
    item = Dataset()
    item.RegionSpatialFormat, item.RegionDataType = layout, data
    item.RegionLocationMinX0, item.RegionLocationMinY0 = left, top
    item.RegionLocationMaxX1, item.RegionLocationMaxY1 = right, bottom
    item.PhysicalUnitsXDirection, item.PhysicalUnitsYDirection = units
    item.PhysicalDeltaX, item.PhysicalDeltaY = cm, cm_y or cm
    return item


def dicom(path, pixels=None, regions=None, photometric="MONOCHROME2", bits=8, **tags):
    file = Dataset()
    file.SpecificCharacterSet = "ISO_IR 100"
    file.SOPClassUID = uid.UltrasoundMultiFrameImageStorage
    file.StudyInstanceUID, file.SeriesInstanceUID = "1.2.3", "1.2.3.4"
    file.PatientName, file.PatientID, file.StudyDate = "Åberg^Zoë", "P-4711", "20240229"
    file.set_pixel_data(noise() if pixels is None else pixels, photometric, bits)
    if regions:
        file.SequenceOfUltrasoundRegions = regions
    for keyword, value in tags.items():
        if value is None:
            delattr(file, keyword)
        else:
            setattr(file, keyword, value)
    file.save_as(path, enforce_file_format=True)
    return path


def box(left, top, right, bottom, shape=SHAPE, **fields):
    """An outline round these pixels, the last column and row included."""
    xs, ys = (left - 0.5, right + 0.5), (top - 0.5, bottom + 0.5)
    corners = [(xs[0], ys[0]), (xs[1], ys[0]), (xs[1], ys[1]), (xs[0], ys[1])]
    return Outline(np.array(corners), shape, **fields)


def full_study():
    """Something of every kind, on a loop of three frames."""
    stroke = Stroke(np.array([[12.25, 14.0], [20.0, 1 / 3]]), 2.5, add=False)
    edits = Click((15.5, 9.0)), Click((40.0, 9.25), include=False), stroke
    edited = box(10, 5, 29, 14, method="guided", edits=edits)
    carried = box(11, 6, 30, 15, method="guided", carried=True, reviewed=False)
    study = Study().with_outlines(1, {1: edited, 2: carried}).renamed(1, "=1+1")
    study = study.with_outlines(2, {1: box(60, 30, 69, 49)}).renamed(2, "Läsion <b>/左")
    return study.with_caliper(3, 2, (4.0, 50.0), (34.0, 10.0)).calibrated(typed_calibration(0.5))


def loop(path, **tags):
    return dicom(path, noise((3, *SHAPE)), FrameTime=40, **tags)
