"""Outlines and calipers as a set for ImageJ's ROI Manager."""

import io
import zipfile

import numpy as np
from roifile import ROI_TYPE, ImagejRoi

from camgui.io.export.images import checked_suffix, entry_name, entry_names
from camgui.io.writing import FilePath, write_file
from camgui.outline.model import Outline
from camgui.study.exams.views import caution
from camgui.study.model import Study

_MOVE, _LINE, _CLOSE = 0, 1, 4  # the steps of a path in Java


def write_rois(path: FilePath, study: Study, overwrite: bool = False) -> None:
    """Write an ImageJ ROI set: each outline and caliper at its frame's place in the stack.

    An outline is a sub-pixel polygon or, with holes or separate parts, a composite selection.

    Parameters
    ----------
    path : str or Path
        Ends in `.zip`.
    study : Study
    overwrite : bool
        Whether to replace a file that exists.

    Examples
    --------
    >>> import camgui, roifile, tempfile
    >>> study = camgui.Study().with_outlines(1, {0: camgui.outline_of(np.ones((8, 8)))})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     camgui.write_rois(f"{folder}/rois.zip", study)
    ...     roifile.roiread(f"{folder}/rois.zip")[0].name
    '0001 Outline 1'
    """
    checked_suffix(path, (".zip",))
    content, names = io.BytesIO(), entry_names(study)
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(roi: ImagejRoi, name: str, colour: str, frame: int) -> None:
            roi.name, roi.position = name, frame + 1
            roi.stroke_color = bytes.fromhex(f"ff{colour[1:]}")
            archive.writestr(f"{name}.roi", roi.tobytes())

        for frame in study.frames():
            for item, outline in study.outlines_on(frame):
                name = entry_name(names[item.id], frame, caution(outline))
                add(_area(outline), name, item.colour, frame)
            for line in study.calipers_on(frame):
                roi = _through(np.array([line.start, line.end]), ROI_TYPE.POLYLINE)
                add(roi, entry_name(names[line.id], frame), line.colour, frame)
    write_file(path, content.getvalue(), overwrite)


def _area(outline: Outline) -> ImagejRoi:
    # ImageJ puts whole numbers at pixel corners for areas, and at centres for lines.
    curves = [curve + 0.5 for curve in outline.curves]
    if len(curves) == 1:
        return _through(curves[0], ROI_TYPE.POLYGON)
    steps = []
    for curve in curves:
        kinds = np.where(np.arange(len(curve)), _LINE, _MOVE)
        steps += [np.column_stack([kinds, curve]).ravel(), np.array([_CLOSE])]
    roi, points = ImagejRoi(roitype=ROI_TYPE.RECT), np.vstack(curves)
    roi.left, roi.top = np.floor(points.min(axis=0)).astype(int).tolist()
    roi.right, roi.bottom = np.ceil(points.max(axis=0)).astype(int).tolist()
    roi.multi_coordinates = np.concatenate(steps).astype(np.float32)
    roi.shape_roi_size = len(roi.multi_coordinates)
    return roi


def _through(points: np.ndarray, kind: ROI_TYPE) -> ImagejRoi:
    roi = ImagejRoi.frompoints(points.astype(np.float32))
    roi.roitype = kind
    return roi
