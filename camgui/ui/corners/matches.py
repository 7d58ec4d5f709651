"""Two pictures with lines between their matched corners, and ORB's matches below them."""

import math
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from camgui.corners.matching import match
from camgui.ui import theme
from camgui.ui.corners.detection import CornerRequest, Kinds, detect
from camgui.ui.corners.marks import VERTEX
from camgui.ui.corners.painting import paint_dots, paint_lines, paint_picture
from camgui.workspace.picture import Picture

_RIGHT = 3.0  # px from where a corner went to its partner
_MOST_LINES = 40  # more would hide the pictures
_WRONG = "#ff3b5c"
_CAPTION = 220  # screen pixels, on the left of a row
_GAP = 8


class Matches(NamedTuple):
    """One method's matches between two pictures."""

    title: str
    colour: str
    pictures: tuple[Picture, Picture]
    ends: np.ndarray  # (n, 2, 2): a point in each picture
    errors: np.ndarray | None  # px, if it is known how the second picture was made
    detail: str

    @property
    def headline(self) -> str:
        if self.errors is None:
            return f"{len(self.ends):,} match{'es' * (len(self.ends) != 1)}"
        return f"{np.count_nonzero(self.errors <= _RIGHT):,} right of {len(self.ends):,}"


def find_matches(
    request: CornerRequest, other: CornerRequest | None, kinds: Kinds
) -> list[Matches]:
    """For another thread: ours and ORB's, with another picture or else with its disturbed self."""
    from camgui.lab.peers import MATCHED_POINTS, peer_matches

    shown = detect(request)
    second = detect(other) if other else shown
    frames, corners = (shown.plain_frame, second.frame), (shown.plain_corners, second.corners)
    pairs = match(*corners)
    pairs = pairs[kinds.flags(corners[0])[pairs[:, 0]] & kinds.flags(corners[1])[pairs[:, 1]]]
    ours = np.stack([it.xy[pairs[:, side]] for side, it in enumerate(corners)], axis=1)
    vertices = int(corners[0].vertex[pairs[:, 0]].sum())
    rows = (
        (
            kinds.name,
            VERTEX,
            ours,
            f"{vertices:,} at vertices, {len(pairs) - vertices:,} at junctions",
        ),
        (
            "ORB",
            theme.SKY,
            peer_matches(frames[0].shown, frames[1].shown),
            f"from {MATCHED_POINTS} points in each",
        ),
    )
    pictures = frames[0].picture, frames[1].picture
    return [
        Matches(title, colour, pictures, ends, None if other else shown.view.errors(ends), detail)
        for title, colour, ends, detail in rows
    ]


def paint_matches(painter: QPainter, area: QRectF, rows: Sequence[Matches]) -> None:
    """Each method in a row of its own: its score, and then the two pictures."""
    height = area.height() / len(rows)
    for place, matches in enumerate(rows):
        row = QRectF(area.left(), area.top() + place * height, area.width(), height)
        _paint_row(painter, row.adjusted(_GAP, _GAP / 2, -_GAP, -_GAP / 2), matches)


def _paint_row(painter: QPainter, row: QRectF, matches: Matches) -> None:
    width = (row.width() - _CAPTION - _GAP) / 2
    ends = matches.ends.copy()
    for side, picture in enumerate(matches.pictures):
        box = QRectF(row.left() + _CAPTION + side * (width + _GAP), row.top(), width, row.height())
        ends[:, side] = paint_picture(painter, box, picture)(ends[:, side])
    errors = np.zeros(len(ends)) if matches.errors is None else matches.errors
    right, step = errors <= _RIGHT, max(math.ceil(len(ends) / _MOST_LINES), 1)
    drawn = np.argsort(ends[:, 0, 1])[::step]
    for flags, colour in ((right, matches.colour), (~right, _WRONG)):
        painter.setPen(QPen(QColor(colour), 1.4))
        for start, end in ends[drawn[flags[drawn]]]:
            painter.drawLine(QPointF(*start), QPointF(*end))
        paint_dots(painter, ends[flags].reshape(-1, 2), colour, 2.5)
    lines = [(matches.title, matches.colour, 22), (matches.headline, theme.TEXT, 22)]
    if matches.errors is not None and right.any():
        lines.append((f"error {np.median(errors[right]):.2f} px", theme.TEXT, 19))
    notes = [matches.detail, *["red ones are wrong"] * (not right.all())]
    notes += [f"one line in {step} is drawn"] * (step > 1)
    lines += [(note, theme.MUTED, 13) for note in notes]
    paint_lines(painter, QRectF(row.left(), row.top(), _CAPTION - _GAP, row.height()), lines)


class MatchView(QWidget):
    """It covers the canvases. A click on a row enlarges it, and another shows both again."""

    def __init__(self, views: QWidget) -> None:
        super().__init__(views)
        self.rows: list[Matches] = []
        self._alone: int | None = None
        self.setToolTip("Click a row to enlarge it, and click again to see both")
        views.installEventFilter(self)
        self.setGeometry(views.rect())
        self.hide()

    def show_matches(self, rows: list[Matches]) -> None:
        self.rows = rows
        self.update()

    def eventFilter(self, views: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(cast(QWidget, views).rect())
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        lower = event.position().y() > self.height() / 2
        self._alone = int(lower) if self._alone is None else None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.SURROUND))
            if not self.rows:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Matching…")
                return
            shown = self.rows if self._alone is None else [self.rows[self._alone]]
            paint_matches(painter, QRectF(self.rect()), shown)
