"""What an exam asks the user: which view an outline is, its side and site, and the dates."""

from functools import partial

from PySide6.QtCore import QDate, QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSizePolicy, QVBoxLayout, QWidget

from camgui.study.exams.results import Finding, Target
from camgui.study.model import SIDES
from camgui.ui import widgets
from camgui.ui.contour import style
from camgui.workspace.contour.examining import Examining
from camgui.workspace.workspace import Workspace

_MOST_ANSWERS = 8
_DATES = {"due_date": "Due date", "last_period": "Last period"}
_DATE_FORM = "yyyy-MM-dd"


class ViewQuestion(QWidget):
    """A button for each view that the selected annotation could be, while it has no role."""

    def __init__(self, examining: Examining) -> None:
        super().__init__(visible=False)
        self._examining = examining
        self.answers: dict[str, Target] = {}
        self.insists = False  # an outline needs an answer, but a caliper may stay a plain distance
        self._text = widgets.label()
        self._buttons = [style.button(QAction(self), "lead") for _ in range(_MOST_ANSWERS)]
        grid = QGridLayout(self)
        grid.setContentsMargins(2, 0, 0, 0)
        grid.setSpacing(4)
        grid.addWidget(self._text, 0, 0, 1, 2)
        for index, button in enumerate(self._buttons):
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.triggered.connect(partial(self._answer, index))
            grid.addWidget(button, 1 + index // 2, index % 2)

    def refresh(self) -> None:
        sheet, id = self._examining.sheet, self._examining.selected_id
        answers = list(sheet.answers(id).items()) if sheet else []
        self.answers = dict(answers[-_MOST_ANSWERS:])
        view = sheet.view_of(id) if sheet and answers else None
        self.insists = bool(view and not view.is_caliper)
        self.setVisible(view is not None)
        if view:
            self._text.setText(
                "Is this caliper one of these?" if view.is_caliper else "Which view is this?"
            )
            captions = [*self.answers, *[""] * _MOST_ANSWERS]
            for button, caption in zip(self._buttons, captions, strict=False):
                button.defaultAction().setText(caption.replace("&", "&&"))
                button.setVisible(bool(caption))
                style.set_role(button, "plain" if view.is_caliper else "lead")

    def _answer(self, index: int, *_: object) -> None:
        self._examining.assign(list(self.answers.values())[index])


class SiteRow(QWidget):
    """The selected finding's side and site, in an exam that asks for them."""

    def __init__(self, examining: Examining) -> None:
        super().__init__(visible=False)
        self._examining = examining
        self._finding: Finding | None = None
        self._offered: tuple[str, ...] = ()
        self.sides = {side: QAction(side.capitalize(), self, checkable=True) for side in SIDES}
        for side, entry in self.sides.items():
            entry.setToolTip(f"It is on the patient's {side}")
            entry.triggered.connect(lambda on, side=side: self._describe(side=side if on else ""))
        self.field = _Field(examining.editor.workspace)
        self.sites = QComboBox(insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.sites.setLineEdit(self.field)
        self.sites.setCompleter(None)  # type: ignore[arg-type]
        self.sites.setAccessibleName("Site")
        self.sites.setToolTip("Where it is, in your own words, such as “breast, 10 o'clock”")
        self.sites.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.sites.setMinimumWidth(1)
        self.sites.activated.connect(self._take_site)
        self.field.editingFinished.connect(self._take_site)
        style.line(self, style.switch(*self.sides.values()), self.sites).setStretch(1, 1)

    def refresh(self, hidden: bool) -> None:
        sites, finding = self._examining.editor.exam.sites, self._examining.finding
        if (
            self.sites.hasFocus()
            and finding
            and self._finding
            and finding.name == self._finding.name
        ):
            return
        self.sites.clearFocus()
        self._finding = finding if sites else None
        self.setVisible(self._finding is not None and not hidden)
        if self._finding:
            if sites != self._offered:
                self._offered = sites
                self.sites.clear()
                self.sites.addItems(sites)
                self.field.setPlaceholderText(f"Site, such as {sites[0]}")
            self.sites.setCurrentIndex(-1)
            self.field.setText(self._finding.site)
            for side, entry in self.sides.items():
                entry.setChecked(side == self._finding.side)

    def _take_site(self, *_: object) -> None:
        site, finding = self.field.text().strip(), self._finding
        if finding and site != finding.site:
            self._finding = None  # until it is read again, with this site
            self._examining.describe(finding, site=site)
        self.sites.clearFocus()

    def _describe(self, side: str) -> None:
        self._take_site()
        if finding := self._examining.finding:
            self._examining.describe(finding, side=side)


class DatesForm(QWidget):
    """A pregnancy's due date or last period, and the scan's own date if its files have none."""

    def __init__(self, examining: Examining) -> None:
        super().__init__()
        self._visit, self._workspace = examining.visit, examining.editor.workspace
        self.kind = QComboBox()
        self.kind.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for key, title in _DATES.items():
            self.kind.addItem(title, key)
        self.pregnancy, self.scan_date = _Field(self._workspace), _Field(self._workspace)
        self._scan_label = widgets.label("Date of the scan", "small")
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 6, 0, 0)
        column.setSpacing(3)
        for part in (self.kind, self.pregnancy, self._scan_label, self.scan_date):
            column.addWidget(part)
        column.addStretch(1)
        self.setFixedWidth(19 * self.fontMetrics().averageCharWidth())
        for field, name in ((self.pregnancy, "Pregnancy's date"), (self.scan_date, "Scan's date")):
            field.setAccessibleName(name)
            field.setPlaceholderText("YYYY-MM-DD")
            field.editingFinished.connect(partial(self._take, field))
        self.kind.activated.connect(lambda _: self._take(self.pregnancy))
        self.ask = QAction("Dates", self)
        self.ask.triggered.connect(lambda: self.pregnancy.setFocus())

    def refresh(self) -> None:
        if (visit := self._workspace.visit) is None:
            return
        details, hidden = visit.details, self._workspace.details_hidden
        given = next((key for key in _DATES if getattr(details, key)), None)
        if given:
            self.kind.setCurrentIndex(self.kind.findData(given))
        dates = getattr(details, given) if given else "", details.date
        for field, date in zip((self.pregnancy, self.scan_date), dates, strict=True):
            field.setEchoMode(QLineEdit.EchoMode.Password if hidden else QLineEdit.EchoMode.Normal)
            if not field.hasFocus():
                field.setText(date)
        for part in (self._scan_label, self.scan_date):
            part.setVisible(not any(scan.date for _, scan in visit.pairs))

    def _take(self, field: QLineEdit) -> None:
        """Only the year-first form is read: in any other, the day and month could be either way."""
        text = field.text().strip()
        date = QDate.fromString(text.replace("/", "-").replace(".", "-"), "yyyy-M-d").toString(
            _DATE_FORM
        )
        if text and not date:
            self._workspace.say("Type the date with the year first, such as 2027-03-31.")
            return
        field.clearFocus()
        if field is self.scan_date:
            self._visit.set_details(date=date)
        else:
            self._visit.set_details(**dict.fromkeys(_DATES, "") | {self.kind.currentData(): date})


class _Field(QLineEdit):
    """Takes the keys only when it is clicked, since single letters are the tools' shortcuts."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        workspace.guards.append(self._finish)

    def _finish(self) -> bool:
        """Take what is typed before the scan is left: a click on a thumbnail moves no focus."""
        self.clearFocus()
        return True

    def event(self, event: QEvent) -> bool:
        enter = isinstance(event, QKeyEvent) and event.key() in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
        )
        if enter and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()  # it ends the text, not the outline
            return True
        return super().event(event)
