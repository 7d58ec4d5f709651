"""The form for what is typed about a visit: the patient, comments and the reporter."""

import datetime
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from camgui.study.patient import Patient
from camgui.study.visit import Visit
from camgui.ui.report.text import SEXES
from camgui.workspace.visit import OpenVisit
from camgui.workspace.workspace import Workspace

_LABELS = {
    "name": "Name",
    "id": "Patient ID",
    "birth_date": "Date of birth",
    "accession": "Accession no.",
    "date": "Examined",
    "reporter": "Reported by",
}
_DATES = "birth_date", "date"


class DetailsForm(QWidget):
    """What the files themselves say is shown, and cannot be changed."""

    edited = Signal()

    def __init__(self, workspace: Workspace, visit: OpenVisit) -> None:
        super().__init__()
        assert workspace.visit is not None
        self._visit, self._details = visit, workspace.visit.details
        typed, given = _texts(workspace.visit), _texts(Visit(workspace.visit.pairs))
        if not Patient(
            given["name"], given["id"]
        ).key:  # such as "Anonymous", which can be replaced
            given |= {"name": "", "id": ""}
            typed |= {"name": self._details.patient.name, "id": self._details.patient.id}
        self.fields = {name: QLineEdit(typed[name], cursorPosition=0) for name in _LABELS}
        self.sex, self.comments = QComboBox(), QPlainTextEdit(self._details.comments)
        for code, word in {"": "", **SEXES}.items():
            self.sex.addItem(word, code)
        self.sex.setCurrentIndex(max(self.sex.findData(typed["sex"]), 0))
        self.sex.setEnabled(not given["sex"])
        self.sex.currentIndexChanged.connect(self.edited)
        self.comments.setPlaceholderText("Comments")
        self.comments.setAccessibleName("Comments")
        self.comments.setTabChangesFocus(True)
        self.comments.textChanged.connect(self.edited)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        for name, field in self.fields.items():
            field.setEnabled(not given[name])
            field.setPlaceholderText("YYYY-MM-DD" if name in _DATES else "")
            field.textChanged.connect(self.edited)
            form.addRow(_LABELS[name], field)
        form.insertRow(3, "Sex", self.sex)
        form.addRow(self.comments)

    @property
    def problem(self) -> str:
        """What is wrong with the first date that is not one, if any is."""
        wrong = (_LABELS[name] for name in _DATES if not _is_date(self.fields[name].text().strip()))
        return next((f"{label}: type a date up to today, as in 1980-03-31." for label in wrong), "")

    def save(self) -> None:
        """Keep what has been typed with the visit, but for a date that is not one."""
        typed = {name: it.text().strip() for name, it in self.fields.items() if it.isEnabled()}
        typed = {name: text for name, text in typed.items() if name not in _DATES or _is_date(text)}
        typed |= {"sex": self.sex.currentData()} if self.sex.isEnabled() else {}
        own = {name: typed.pop(name) for name in ("date", "reporter") if name in typed}
        patient, comments = replace(self._details.patient, **typed), self.comments.toPlainText()
        self._visit.set_details(patient=patient, comments=comments.strip(), **own)


def _texts(visit: Visit) -> dict[str, str]:
    return vars(visit.patient) | {"date": visit.date, "reporter": visit.details.reporter}


def _is_date(text: str) -> bool:
    """Other orders of day and month would be ambiguous. Nothing at all will do too."""
    try:
        date = datetime.date.fromisoformat(text)
    except ValueError:
        return not text
    return date.isoformat() == text and date <= datetime.date.today()
