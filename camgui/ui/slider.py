"""A slider over a list of values, with its name and its value beside it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from camgui.ui.widgets import label


class ValueSlider(QWidget):
    changed = Signal()

    def __init__(
        self,
        name: str,
        tip: str,
        values: Sequence[float],
        start: float,
        describe: Callable[[float], str] = "{:g}".format,
    ) -> None:
        super().__init__()
        self._values, self._describe = values, describe
        self.setToolTip(tip)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(name)
        self._name, self._reading = label(name), label()
        self._name.setIndent(1)  # a J reaches to the left of its place
        self._reading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        widest = max(self.fontMetrics().horizontalAdvance(describe(value)) for value in values)
        self._reading.setMinimumWidth(widest + 4)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self._name, self.slider, self._reading):
            layout.addWidget(widget)
        self.set_values(values, start)
        self.slider.valueChanged.connect(self._follow)

    @staticmethod
    def align(*sliders: "ValueSlider") -> None:
        """Give sliders that stand one above another grooves of the same length."""
        for slider in sliders:
            slider._name.setMinimumWidth(max(s._name.sizeHint().width() for s in sliders))
            slider._reading.setMinimumWidth(max(s._reading.minimumWidth() for s in sliders))

    def set_values(self, values: Sequence[float], value: float) -> None:
        self._values = values
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(values) - 1)
        self.slider.setPageStep(max(1, len(values) // 18))
        self.show_value(value)

    @property
    def value(self) -> float:
        return self._values[self.slider.value()]

    def set_value(self, value: float) -> None:
        """Move to the nearest value, as if the user had."""
        self.slider.setValue(min(enumerate(self._values), key=lambda v: abs(v[1] - value))[0])

    def show_value(self, value: float) -> None:
        """Move to the nearest value, and tell nobody."""
        with QSignalBlocker(self.slider):
            self.set_value(value)
        self._reading.setText(self._describe(self.value))

    def step(self, pages: int) -> None:
        self.slider.setValue(self.slider.value() + pages * self.slider.pageStep())

    def _follow(self) -> None:
        self._reading.setText(self._describe(self.value))
        self.changed.emit()
