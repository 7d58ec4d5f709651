"""A file's thumbnail and the state of its saved work. For a worker thread."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.scan import HoldsNoImage, LostFrame, Scan
from camgui.io.store.saved_work import saved_study
from camgui.study.exams.catalogue import exam_of
from camgui.study.visit import Visit
from camgui.ui import theme
from camgui.ui.export.drawing import image_of
from camgui.workspace.labelling import State, state_of

THUMBNAIL = QSize(72, 54)
_DENSITY = 2  # sharp on a 200% screen
_ILLEGIBLE = QSize(20, 15)  # at which no printed name can be read
_SMOOTH = Qt.TransformationMode.SmoothTransformation


@dataclass(frozen=True)
class Glance:
    path: Path
    image: QImage | None = None  # None if the file cannot be read
    veiled: QImage | None = None  # for when details are hidden
    frames: int = 1
    state: State = State.TO_DO
    holds_no_image: bool = False


def glance_at(path: Path) -> Glance:
    try:
        scan, state = read_scan(path), State.TO_DO
        with contextlib.suppress(CamguiError):  # reported when the scan is opened
            state = state_in(Visit([(saved_study(scan), scan)], gathered=True), scan)
        return Glance(path, *_thumbnails(scan), len(scan), state)
    except CamguiError as error:
        return Glance(path, holds_no_image=isinstance(error, HoldsNoImage))


def state_in(visit: Visit, scan: Scan) -> State:
    """An exam is finished once the frames that it reads are reviewed, whatever else was carried."""
    study = next(study for study, its_scan in visit.pairs if its_scan is scan)
    state = state_of(study)
    if state is State.TO_REVIEW and exam_of(study).grouping != "none":
        read = [it.view for it in visit.examine().key_frames if it.view.scan is scan]
        if read and not any(view.status for view in read):
            return State.DONE
    return state


def _thumbnails(scan: Scan) -> tuple[QImage, QImage]:
    try:
        pixels = scan.picture(0)
    except LostFrame:
        pixels = scan.picture(len(scan) // 2)
    step = max(1, max(scan.shape) // (2 * _DENSITY * THUMBNAIL.width()))
    image = image_of(pixels[::step, ::step])
    left, top, right, bottom = (-(-side // step) for side in scan.tissue_box or (0, 0, 0, 0))
    tissue = image.copy(QRect(left, top, right - left, bottom - top) & image.rect())
    blurred = tissue.scaled(_ILLEGIBLE, Qt.AspectRatioMode.KeepAspectRatio, _SMOOTH)
    return _framed(image, scan.pixel_aspect), _framed(blurred, scan.pixel_aspect)


def _framed(image: QImage, aspect: float) -> QImage:
    size = THUMBNAIL * _DENSITY
    fitted = QSize(image.width(), max(1, round(image.height() * aspect)))
    fitted = fitted.scaled(size, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    thumbnail = QImage(size, QImage.Format.Format_RGB888)
    thumbnail.fill(QColor(theme.SURROUND))
    with QPainter(thumbnail) as painter:
        margin = (size - fitted) / 2
        painter.drawImage(margin.width(), margin.height(), image.scaled(fitted, mode=_SMOOTH))
    thumbnail.setDevicePixelRatio(_DENSITY)
    return thumbnail
