"""The report's key images: each measured frame, cropped round its marks. For a worker thread."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath, QPen

from camgui.io.scan import Scan
from camgui.study.exams.results import Findings, KeyFrame
from camgui.study.exams.views import View
from camgui.study.model import Study
from camgui.ui.export.drawing import image_of, path_of

SHAPE = 1.4  # the width of an image's place on the page, over its height
_BLURRED_CELLS = 30  # across the whole image: each is wider than a printed letter
_MOST_NAMED = 3  # annotations in a caption
_SMOOTH = Qt.TransformationMode.SmoothTransformation


@dataclass(frozen=True, eq=False)
class KeyImage:
    """`image` holds only the pixels of `crop`, so the PDF cannot give away any others."""

    caption: str
    study: Study
    scan: Scan
    frame: int
    views: list[View]
    crop: QRect
    image: QImage


def key_images(findings: Findings, hidden: bool) -> list[KeyImage]:
    """One for each frame that the results rest on. If details are `hidden`, print is blurred."""
    places: dict[tuple[Scan, int], list[KeyFrame]] = {}
    for item in findings.key_frames:
        places.setdefault((cast(Scan, item.view.scan), item.view.frame), []).append(item)
    marks = {place: _marks(items) for place, items in places.items()}
    boxes: dict[Scan, list[QRectF]] = {}
    for (scan, _), path in marks.items():
        boxes.setdefault(scan, []).append(path.boundingRect())
    titles = {view.key: it.title for it in findings.subjects for view in it.views}
    images = []
    for (scan, frame), items in places.items():
        # One crop for all of a file's frames, so that they can be compared.
        crop = _crop(scan, functools.reduce(QRectF.united, boxes[scan]))
        image = image_of(scan.picture(frame))
        image = _sharp_only_around(marks[scan, frame], image, crop) if hidden else image.copy(crop)
        views, caption = [item.view for item in items], _caption(items, titles)
        images.append(KeyImage(caption, views[0].study, scan, frame, views, crop, image))
    return images


def _caption(items: Sequence[KeyFrame], titles: dict[tuple[int, int], str]) -> str:
    """What is marked and where it is, and on a loop which frame this is."""
    view, labels = items[0].view, list(dict.fromkeys(item.label for item in items))
    parts = ["; ".join(labels)] if len(labels) <= _MOST_NAMED else []
    sites = {titles.get(item.view.key, "") for item in items}
    if len(sites) == 1 and (not parts or view.annotation.site or view.annotation.side):
        parts += sites
    if len(view.scan) > 1:
        word = "slice" if view.scan.axis == "slice" else "frame"
        parts.append(f"{word} {view.frame + 1} of {len(view.scan)}")
    return "  ·  ".join(parts)


def _crop(scan: Scan, marked: QRectF) -> QRect:
    """What was measured and plenty of tissue round it, in about the shape of its place."""
    wide = SHAPE * scan.pixel_aspect
    whole = QRectF(0, 0, scan.shape[1], scan.shape[0])
    left, top, right, bottom = scan.tissue_box or (0, 0, scan.shape[1], scan.shape[0])
    allowed = (QRectF(left, top, right - left, bottom - top) | marked) & whole
    height = max(marked.height() * 1.6, marked.width() * 1.6 / wide, allowed.height() / 2)
    crop = QRectF(0, 0, min(height * wide, allowed.width()), min(height, allowed.height()))
    crop.moveCenter(marked.center())
    crop.moveLeft(min(max(crop.left(), allowed.left()), allowed.right() - crop.width()))
    crop.moveTop(min(max(crop.top(), allowed.top()), allowed.bottom() - crop.height()))
    return crop.toAlignedRect() & whole.toRect()


def _marks(items: Sequence[KeyFrame]) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for view in (item.view for item in items):
        if view.is_caliper:
            path.moveTo(QPointF(*view.annotation.start))
            path.lineTo(QPointF(*view.annotation.end))
        else:
            path.addPath(path_of(view.outline))
    return path


def _sharp_only_around(marks: QPainterPath, image: QImage, crop: QRect) -> QImage:
    """Scanners burn names in anywhere, so all is blurred but the measured parts and their rim."""
    box = marks.boundingRect()
    rim = max(min(max(box.width(), box.height()) / 8, max(image.width(), image.height()) / 30), 4)
    cell = max(image.width(), image.height(), 600) / _BLURRED_CELLS
    tiny = image.copy(crop).scaled(crop.size() / cell + QSize(1, 1), mode=_SMOOTH)
    veiled = tiny.scaled(crop.size(), mode=_SMOOTH)
    with QPainter(veiled) as painter:
        painter.translate(-crop.topLeft())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        sharp, cap, join = QBrush(image), Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
        painter.fillPath(marks, sharp)
        painter.strokePath(marks, QPen(sharp, 2 * rim, Qt.PenStyle.SolidLine, cap, join))
    return veiled
