"""What goes on the report. For a worker thread: it reads frames and the second view's work."""

import functools
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath, QPen

from camgui.io.scan import Scan
from camgui.io.store.saved_work import second_view
from camgui.study.exams import units
from camgui.study.exams.catalogue import exam_of, examine
from camgui.study.exams.model import Exam, Findings, KeyFrame, scale_sentence
from camgui.study.exams.views import View
from camgui.study.measure import measure_distance
from camgui.study.model import Study
from camgui.ui.export.drawing import image_of, path_of

_BLURRED_CELLS = 30  # across the whole image: each is wider than a printed letter
_SMOOTH = Qt.TransformationMode.SmoothTransformation


class Row(NamedTuple):
    subject: str
    label: str
    text: str
    note: str = ""
    status: str = ""
    main: bool = False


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

    @property
    def aspect(self) -> float:
        """Its height over its width."""
        return self.crop.height() * self.scan.pixel_aspect / self.crop.width()


@dataclass(frozen=True, eq=False)
class Report:
    exam: Exam
    patient: str  # or a file's name, or nothing if details are hidden
    dates: str
    rows: list[Row]
    images: list[KeyImage]
    to_review: list[str]
    notes: list[str]
    scales: list[str]
    blanks: dict[Scan, list[QRectF]] = field(default_factory=dict)  # by the user, in its pixels


def gather(study: Study, scan: Scan, frame: int, hidden: bool) -> Report:
    """Raises if the second view is of another patient."""
    exam = exam_of(study)
    other = second_view(study)
    findings = examine(study, scan, other=other, frame=frame)
    rows = [Row(r.subject, r.label, r.text, r.note, r.status, r.main) for r in findings.results]
    scales = findings.scales
    for caliper in study.calipers:
        length, spacing = measure_distance(
            caliper.start, caliper.end, scan.scale, study.calibration
        )
        where = f"frame {caliper.frame + 1}" * (len(scan) > 1)
        rows.append(Row(caliper.name, "Distance", units.length(length, spacing.unit), where))
        scales.append(scale_sentence(spacing.unit, spacing.note))
    patient = (scan.patient or "No patient named") if scan.is_dicom else scan.name
    dates = [f"Scanned {scan.date}"] * bool(scan.date) + [f"Reported {date.today()}"]
    return Report(
        exam,
        "" if hidden else patient,
        "" if hidden else "  ·  ".join(dates),
        rows,
        _key_images(findings, [(study, scan), *([other] if other else [])], hidden),
        findings.to_review if rows else [f"There are no results yet. {findings.step.text[:-1]}"],
        list(findings.notes),
        list(dict.fromkeys(scales)),
    )


def _key_images(
    findings: Findings, files: list[tuple[Study, Scan]], hidden: bool
) -> list[KeyImage]:
    places: dict[tuple[int, int], list[KeyFrame]] = {}
    for item in findings.key_frames:
        places.setdefault((item.view.file, item.view.frame), []).append(item)
    for caliper in files[0][0].calipers:
        places.setdefault((0, caliper.frame), [])
    views = {place: [item.view for item in items] for place, items in places.items()}
    marks = {(n, frame): _marks(files[n][0], frame, views[n, frame]) for n, frame in places}
    images = []
    for (file, frame), items in places.items():
        study, scan = files[file]
        # One crop for all of a file's frames, so that they can be compared.
        boxes = (path.boundingRect() for (other, _), path in marks.items() if other == file)
        crop = _crop(scan, functools.reduce(QRectF.united, boxes), 1.45 if len(places) == 1 else 1)
        image = image_of(scan.picture(frame))
        image = _sharp_only_around(marks[file, frame], image, crop) if hidden else image.copy(crop)
        caption = _caption(items, scan, frame, file, hidden)
        images.append(KeyImage(caption, study, scan, frame, views[file, frame], crop, image))
    return images


def _caption(items: list[KeyFrame], scan: Scan, frame: int, file: int, hidden: bool) -> str:
    labels = list(dict.fromkeys(item.label for item in items))
    parts = ["; ".join(labels)] if 0 < len(labels) <= 3 else []
    if file:
        parts.append("second file" if hidden or scan.is_dicom else scan.name)
    if len(scan) > 1:
        parts.append(f"{'slice' if scan.axis == 'slice' else 'frame'} {frame + 1} of {len(scan)}")
    return "  ·  ".join(parts)


def _crop(scan: Scan, marked: QRectF, wide: float) -> QRect:
    """What was measured and plenty of tissue round it, about `wide` times as wide as it is high."""
    whole = QRectF(0, 0, scan.shape[1], scan.shape[0])
    left, top, right, bottom = scan.tissue_box or (0, 0, scan.shape[1], scan.shape[0])
    allowed = (QRectF(left, top, right - left, bottom - top) | marked) & whole
    height = max(marked.height() * 1.6, marked.width() * 1.6 / wide, allowed.height() / 2)
    crop = QRectF(0, 0, min(height * wide, allowed.width()), min(height, allowed.height()))
    crop.moveCenter(marked.center())
    crop.moveLeft(min(max(crop.left(), allowed.left()), allowed.right() - crop.width()))
    crop.moveTop(min(max(crop.top(), allowed.top()), allowed.bottom() - crop.height()))
    return crop.toAlignedRect() & whole.toRect()


def _marks(study: Study, frame: int, views: list[View]) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for view in views:
        path.addPath(path_of(view.outline))
    for caliper in study.calipers_on(frame):
        path.moveTo(QPointF(*caliper.start))
        path.lineTo(QPointF(*caliper.end))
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
