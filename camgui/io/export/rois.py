"""Outlines and calipers as a set for ImageJ's ROI Manager."""

import io
import zipfile

import numpy as np
from roifile import ROI_TYPE, ImagejRoi

from camgui.io.export.images import checked_suffix, entry_name
from camgui.io.writing import Target, write_file
from camgui.study.model import Study


def write_rois(path: Target, study: Study, overwrite: bool = False) -> None:
    """A ZIP of sub-pixel polygons and two-point lines, each at its frame's place in the stack."""
    checked_suffix(path, (".zip",))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(points: np.ndarray, kind: ROI_TYPE, name: str, colour: str, frame: int) -> None:
            roi = ImagejRoi.frompoints(points.astype(np.float32), name=name)
            roi.roitype, roi.position = kind, frame + 1
            roi.stroke_color = bytes.fromhex(f"ff{colour[1:]}")
            archive.writestr(f"{name}.roi", roi.tobytes())

        for frame in study.frames():
            # ImageJ puts whole numbers at pixel corners for areas, and at centres for lines.
            for item, outline in study.outlines_on(frame):
                name = entry_name(study, item, frame, outline.reviewed)
                add(outline.contour + 0.5, ROI_TYPE.POLYGON, name, item.colour, frame)
            for line in study.calipers_on(frame):
                ends, name = np.array([line.start, line.end]), entry_name(study, line, frame)
                add(ends, ROI_TYPE.POLYLINE, name, line.colour, frame)
    write_file(path, content.getvalue(), overwrite)
