"""The dialog that lists a folder's classes."""

from collections.abc import Sequence

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from camgui.io.names import plain
from camgui.study.model import LabelClass
from camgui.ui.export.asking import Question
from camgui.ui.widgets import label, note

KEYS = 9  # classes that have a number key
_MOST_ROWS = 16


class ClassList(Question):
    """A row for each class, with its value and its name."""

    def __init__(self, parent: QWidget, classes: Sequence[LabelClass]) -> None:
        super().__init__(parent, "Classes", "OK")
        self.setMinimumWidth(400)
        self.rows: list[tuple[QLineEdit, QLineEdit]] = []
        self._unlisted = list(classes[_MOST_ROWS:])
        self._grid, self._fault = QGridLayout(), label(role="message", wrap=True)
        self._grid.addWidget(note("Value"), 0, 0)
        self._grid.addWidget(note("Name"), 0, 1)
        self.more = QPushButton("Add a class", autoDefault=False)
        self.more.clicked.connect(lambda: self._add().setFocus())
        self.buttons.addButton(self.more, self.buttons.ButtonRole.ResetRole)
        column = QVBoxLayout(self)
        column.addWidget(note("Each class has its value in label images. To drop one, clear it."))
        column.addLayout(self._grid)
        column.addWidget(self._fault)
        column.addStretch()
        column.addWidget(self.buttons)
        for each in classes[:_MOST_ROWS]:
            self._add(each)
        for _ in range(0 if classes else 3):
            self._add()
        self.rows[0][1].setFocus()

    @property
    def classes(self) -> list[LabelClass]:
        named = ((value.text(), name.text().strip()) for value, name in self.rows)
        return [LabelClass(int(v or 0), name) for v, name in named if name] + self._unlisted

    def _add(self, old: LabelClass | None = None) -> QLineEdit:
        taken = {value.text() for value, _ in self.rows} | {str(c.value) for c in self._unlisted}
        free = next(n for n in range(1, len(taken) + 2) if str(n) not in taken)
        value, name = QLineEdit(str(old.value if old else free)), QLineEdit(old.name if old else "")
        value.setValidator(
            QRegularExpressionValidator(QRegularExpression(r"[1-9][0-9]{0,4}"), self)
        )
        value.setEnabled(old is None)  # it tells a new name from a new class
        value.setFixedWidth(76)
        value.setAccessibleName("Value")
        name.setAccessibleName("Name")
        self.rows.append((value, name))
        for place, field in enumerate((value, name)):
            self._grid.addWidget(field, len(self.rows), place)
            field.textChanged.connect(self._check)
        self.more.setEnabled(len(self.rows) < _MOST_ROWS)
        self._check()
        return name

    def _check(self) -> None:
        classes = self.classes
        values, names = {c.value for c in classes} - {0}, {plain(c.name) for c in classes}
        sound = len(values) == len(names) == len(classes)
        self._fault.setText("" if sound else "Each class needs a value and a name of its own.")
        self.yes.setEnabled(sound)
