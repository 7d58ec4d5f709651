"""The bar under two visits' images, where a finding is paired with its earlier self."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.io.store.visits import saved_visit
from camgui.study.exams.follow_up import changes
from camgui.study.exams.results import Finding, Result
from camgui.study.patient import check_one_patient, days_between
from camgui.study.visit import Visit
from camgui.ui.services import Services
from camgui.ui.split.view import Side
from camgui.ui.widgets import ElidedLabel, label, row
from camgui.workspace.visit import OpenVisit
from camgui.workspace.workspace import Workspace

_Place = tuple[Path | None, int]  # an annotation's file and id, which outlast the scan's object
_JOB, _READING = "follow-up", "other visit"
_AWAITED = _READING, "visit", "saved work"  # the jobs that read the two visits


class _Visited(NamedTuple):
    """One side of the split view, and the visit that its scan belongs to."""

    side: Side
    visit: Visit


@dataclass(frozen=True)
class Pairing:
    """The findings of today and of the earlier visit, and the two that are chosen.

    `button` is what can be done with those two, and `results` is the change once they are paired.
    """

    findings: tuple[list[Finding], list[Finding]]
    chosen: tuple[Finding | None, Finding | None]
    message: str
    button: str = ""
    results: Sequence[Result] = ()


class FollowUp(QFrame):
    """It shows while the two sides are of two visits and either has a size in millimetres.

    Each pair of things here is in the order (today, earlier).
    """

    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__()
        self.hide()
        self._workspace, self._services, self._split = workspace, services, services.split
        self.pairing: Pairing | None = None
        self._other_scan: Scan | None = None
        self._other_visit: Visit | None = None
        self._picked: list[_Place | None] = [None, None]  # from the lists, over the selection
        self.lists = QComboBox(), QComboBox()
        self.dates = QLineEdit(date.today().isoformat()), QLineEdit()
        self.button = QPushButton("Pair")
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.clicked.connect(self._press)
        self.together = QPushButton("These are one visit")
        self.together.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.together.setToolTip("The two pictures are views from one examination, not a follow-up")
        self.together.clicked.connect(self._put_together)
        self.message = label(role="note", wrap=True)
        self._cells = QWidget()
        self._lay_out()
        workspace.selection_changed.connect(self._follow_selection)
        workspace.visit_changed.connect(self._refresh)
        workspace.hiding_changed.connect(self._refresh)
        self._split.changed.connect(self._follow_split)
        workspace.jobs.idle.connect(lambda job: self._refresh() if job in _AWAITED else None)

    def _lay_out(self) -> None:
        top, self._halves = QHBoxLayout(), QHBoxLayout()
        top.addLayout(self._halves, 1)
        for index, when in enumerate(("Today", "Earlier")):
            findings, day = self.lists[index], self.dates[index]
            findings.setAccessibleName(f"{when}'s finding")
            findings.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            findings.activated.connect(partial(self._pick, index))
            day.setPlaceholderText("YYYY-MM-DD")
            day.setToolTip("The date of this visit, which its files do not give")
            day.setFixedWidth(self.fontMetrics().horizontalAdvance("YYYY-MM-DD  "))
            day.textChanged.connect(self._refresh)
            self._halves.addWidget(row(label(when), day, findings, spacing=6), 1)
            findings.setMinimumWidth(60)
            findings.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.button.setToolTip("Say that these two are one finding. The change joins the report")
        top.addWidget(self.button)
        QGridLayout(self._cells).setContentsMargins(0, 0, 0, 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 6, 10, 6)
        column.addLayout(top)
        column.addWidget(self._cells)
        bottom = QHBoxLayout()
        bottom.addWidget(self.message, 1)
        bottom.addWidget(self.together)
        column.addLayout(bottom)

    def _sides(self) -> tuple[_Visited, _Visited] | None:
        """The later visit is today's. Where the dates cannot say, it is the one on the left."""
        split, visit = self._split, self._workspace.visit
        if not (split.own and split.other and visit and self._other_visit):
            return None
        own, other = _Visited(split.own, visit), _Visited(split.other, self._other_visit)
        days = days_between(other.visit.date, visit.date)
        own_is_today = days > 0 if days else not split.other_is_left
        return (own, other) if own_is_today else (other, own)

    def _days(self, sides: tuple[_Visited, _Visited]) -> int | None:
        today, earlier = (s.visit.date or d.text() for s, d in zip(sides, self.dates, strict=True))
        return days_between(earlier.strip(), today.strip())

    def _follow_split(self) -> None:
        """Read the other side's visit whenever that side has another scan."""
        workspace, other, open_visit = self._workspace, self._split.other, self._services.visit
        if (scan := other.scan if other else None) is not self._other_scan:
            if other is None or self._other_scan is None or self._other_scan is not workspace.scan:
                self._picked = [None, None]  # it is no mere change of sides
                self.dates[1].clear()
            self._other_scan, self._other_visit = scan, None
            workspace.jobs.cancel(_READING)
            if scan and scan.source:
                work = partial(_read_visit, scan, open_visit)
                workspace.jobs.latest(_READING, work, self._take_visit, scope="window")
        self._refresh()

    def _take_visit(self, visit: Visit) -> None:
        self._other_visit = visit

    def _follow_selection(self) -> None:
        if sides := self._sides():
            self._picked[sides[0].side.scan is not self._workspace.scan] = None
            self._refresh()

    def _pick(self, index: int, place: int) -> None:
        assert self.pairing is not None
        self._picked[index] = _places(self.pairing.findings[index][place])[0]
        self._refresh()

    def _refresh(self, *_: object) -> None:
        workspace, other = self._workspace, self._split.other
        workspace.jobs.cancel(_JOB)
        if other and any(map(workspace.jobs.busy, _AWAITED)):
            self.button.setEnabled(False)  # but the bar stays, so that the images do not jump
            return
        sides = self._sides()
        apart = other and other.scan.path not in self._services.visit.paths
        if not (sides and apart):
            self._show(None)
            return
        today_is_left = (sides[0].side is other) == self._split.other_is_left
        ways = QHBoxLayout.Direction
        self._halves.setDirection(ways.LeftToRight if today_is_left else ways.RightToLeft)
        self.together.setVisible(not any(it.side.scan.visit_key for it in sides))
        for side, day in zip(sides, self.dates, strict=True):
            day.setVisible(not (side.visit.date or workspace.details_hidden))
        work = partial(_pairing, sides, [*self._picked], self._days(sides))
        workspace.jobs.latest(_JOB, work, self._show, scope="scan")

    def _show(self, pairing: Pairing | None) -> None:
        self.pairing = pairing
        if pairing is None:
            self.hide()
            return
        for box, findings, chosen in zip(self.lists, pairing.findings, pairing.chosen, strict=True):
            box.clear()
            box.addItems([f"{it.title}: {it.results[0].text}" for it in findings])
            box.setCurrentIndex(next((n for n, it in enumerate(findings) if it is chosen), -1))
            box.setEnabled(bool(findings))
        self.button.setText(pairing.button or "Pair")
        self.button.setEnabled(bool(pairing.button))
        self.message.setText(pairing.message)
        self.message.setVisible(bool(pairing.message))
        self._fill_cells(pairing.results)
        self.show()

    def _fill_cells(self, results: Sequence[Result]) -> None:
        grid = self._cells.layout()
        assert isinstance(grid, QGridLayout)
        for old in self._cells.findChildren(ElidedLabel):
            old.hide()
            old.deleteLater()
        grid.setVerticalSpacing(0)
        for column, result in enumerate(results):
            name = result.label.removeprefix("Change in ").capitalize()
            grid.addWidget(ElidedLabel(name, "note"), 0, column)
            grid.addWidget(ElidedLabel(result.text, "figure"), 1, column)
        self._cells.setVisible(bool(results))

    def _put_together(self) -> None:
        if self._split.other and (path := self._split.other.scan.path):
            self._services.visit.put_together([path])

    def _press(self) -> None:
        """The pairing is an edit of today's visit, so that side is taken up first."""
        pairing, sides = self.pairing, self._sides()
        if not (pairing and sides and (now := pairing.chosen[0])):
            return
        then, days = pairing.chosen[1], self._days(sides)
        place = _places(now)[0]

        def change(visit: Visit) -> Visit:
            if (finding := _holding(visit.examine().subjects, place)) is None:
                return visit
            if pairing.button == "Unpair":
                return visit.uncompared(finding)
            return visit.compared(finding, sides[1].visit, then, days=days)

        def save(on_today: bool) -> None:
            if on_today:
                visit = self._services.visit
                visit.refresh(then=lambda: visit.update(f"{pairing.button} {now.name}", change))

        if sides[0].side.scan is self._workspace.scan:
            save(True)
        else:
            self._split.switch(save)


def _read_visit(scan: Scan, open_visit: OpenVisit) -> Visit:
    open_visit.autosave.wait()  # the user may have worked on it a moment ago
    return saved_visit(scan, open_visit.nearby)


def _pairing(
    sides: tuple[_Visited, _Visited], picked: list[_Place | None], days: int | None
) -> Pairing | None:
    """It examines both visits, so it belongs on a worker thread."""
    today, earlier = (side.visit for side in sides)
    ours, theirs = ([f for f in it.examine().subjects if f.followable] for it in (today, earlier))
    if not (ours or theirs):
        return None
    try:
        check_one_patient(today.patient, earlier.patient)
    except CamguiError as error:
        return Pairing(([], []), (None, None), str(error))
    now = _chosen(ours, sides[0].side, picked[0])
    then = _chosen(
        theirs, sides[1].side, picked[1], now.earlier.name if now and now.earlier else ""
    )
    answer = partial(Pairing, (ours, theirs), (now, then))
    if now is None or then is None:
        image = "the earlier" if now else "today's"
        return answer(f"Outline or measure the finding on {image} image. It needs a scale in mm.")
    try:
        compared = today.compared(now, earlier, then, days=days).examine().subjects
    except CamguiError as error:
        return answer(str(error))
    fresh = _holding(compared, _places(now)[0])
    assert fresh and fresh.earlier
    if now.earlier is None:
        return answer("If these are one finding, pair them to see how it has changed.", "Pair")
    if now.earlier != fresh.earlier._replace(days=days or now.earlier.days):
        return answer(
            "The report has other earlier sizes than these. Pair again to use these.", "Pair"
        )
    results, notes = changes(now)
    return answer(" ".join(notes), "Unpair", results)


def _chosen(
    findings: list[Finding], side: Side, picked: _Place | None, name: str = ""
) -> Finding | None:
    """The one picked from the list, else the selected, the one of that name, or one on show."""
    path = side.scan.path
    candidates = (
        _holding(findings, picked),
        _holding(findings, (path, side.selected or 0)),
        *(it for it in findings if it.name == name),
        *(it for it in findings if any(view.scan.path == path for view in it.views)),
        *findings,
    )
    return next(filter(None, candidates), None)


def _places(finding: Finding) -> list[_Place]:
    return [(view.scan.path, view.annotation.id) for view in finding.views]


def _holding(findings: Sequence[Finding], place: _Place | None) -> Finding | None:
    return next((it for it in findings if place in _places(it)), None)
