"""The card that holds the answer: the few numbers that go in the notes, large."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from camgui.outline.model import Outline
from camgui.study.exams.model import Result
from camgui.ui import widgets
from camgui.ui.contour import style
from camgui.workspace.contour.tracer import is_corrected

_MOST_LARGE, _MOST_SMALL = 2, 4
_SHORT = 15  # characters, up to which two numbers stand side by side, or a note follows its label
_MAKERS = {
    "guided": "By the neural network",
    "taught": "By your taught network",
    "roundness": "By roundness",
    "drawn": "Drawn by hand",
    "imported": "Imported",
}


class Number(NamedTuple):
    label: str
    text: str
    note: str = ""
    main: bool = False


class Answer(NamedTuple):
    """`status` is "check", "unreviewed" or empty. `notes` say why a number is withheld."""

    title: str = ""
    numbers: Sequence[Number] = ()
    status: str = ""
    notes: Sequence[str] = ()
    making: str = ""
    compact: bool = False  # only one number is large


def numbers_of(results: Sequence[Result]) -> list[Number]:
    """Less those that a main result spells out, as "length × height" does."""
    spelled = {word for it in results if it.main for word in it.note.split(" × ")}
    kept = (it for it in results if it.main or it.label.lower() not in spelled)
    return [Number(it.label, it.text, it.note, it.main) for it in kept]


def making_of(outline: Outline) -> str:
    """How an outline was made, which says nothing of whether it was reviewed."""
    steps = ["carried"] * outline.carried + ["corrected"] * is_corrected(outline)
    return ", ".join([_MAKERS[outline.method], *steps])


class AnswerCard(QFrame):
    """Its labels are made once and reused, as it changes with every frame of a loop."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.answer: Answer | None = None
        self._title, self._badge = _squeezable("value"), widgets.label()
        self._badge.setObjectName("badge")
        self._notes = widgets.label(role="caution", wrap=True)
        self._making = widgets.label(role="small", wrap=True)
        self._large = [_Large() for _ in range(_MOST_LARGE)]
        self._small = [
            (_squeezable("note"), widgets.label(role="value")) for _ in range(_MOST_SMALL)
        ]
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 9, 12, 9)
        column.setSpacing(3)
        heading = style.line(None, self._title, self._badge)
        heading.setStretch(0, 1)
        column.addLayout(heading)
        self._pair = QGridLayout()
        self._pair.setSpacing(3)
        column.addLayout(self._pair)
        self._stacked: bool | None = None
        self._arrange(stacked=True)
        grid = QGridLayout()
        grid.setSpacing(2)
        grid.setColumnStretch(0, 1)
        for row, (name, value) in enumerate(self._small):
            grid.addWidget(name, row, 0)
            grid.addWidget(value, row, 1, Qt.AlignmentFlag.AlignRight)
        column.addLayout(grid)
        column.addWidget(self._notes)
        column.addWidget(self._making)

    def show_answer(self, answer: Answer) -> None:
        if answer == self.answer:
            return
        self.answer = answer
        style.set_role(self._badge, answer.status)
        large = [it for it in answer.numbers if it.main][: 1 if answer.compact else _MOST_LARGE]
        small = [it for it in answer.numbers if it not in large]
        for label, text in (
            (self._title, answer.title),
            (self._badge, answer.status),
            (self._notes, " ".join(answer.notes)),
            (self._making, answer.making),
        ):
            _put(label, text)
        beside = len(large) == 2 and sum(len(it.text) for it in large) <= _SHORT
        self._arrange(stacked=not beside)
        for index, place in enumerate(self._large):
            place.show_number(large[index] if index < len(large) else None, beside)
        for index, (name, value) in enumerate(self._small):
            it = small[index] if index < len(small) else Number("", "")
            _put(name, f"{it.label}, {it.note}" if 0 < len(it.note) <= _SHORT else it.label)
            _put(value, it.text)
            name.setToolTip(it.note)

    def _arrange(self, stacked: bool) -> None:
        if stacked != self._stacked:
            self._stacked = stacked
            for index, place in enumerate(self._large):
                self._pair.addWidget(place, index * stacked, index * (not stacked))


class _Large(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._value, self._caption = widgets.label(role="answer"), _squeezable("small")
        self._value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._value.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 2)
        column.setSpacing(0)
        column.addWidget(self._value)
        column.addWidget(self._caption)

    def show_number(self, number: Number | None, narrow: bool) -> None:
        self.setVisible(number is not None)
        if number:
            whole = f"{number.label}: {number.note}" if number.note else number.label
            self._value.setText(number.text)
            style.set_role(self._value, "long answer" if len(number.text) > _SHORT else "answer")
            _put(self._caption, number.label if narrow else whole)
            self.setToolTip(whole)


def _squeezable(role: str) -> QLabel:
    """A label that is cut short before it would widen the panel."""
    label = widgets.label(role=role)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


def _put(label: QLabel, text: str) -> None:
    label.setText(text)
    label.setVisible(bool(text))
