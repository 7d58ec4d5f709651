"""The View menu and its part of the toolbar: zoom, brightness and contrast."""

from PySide6.QtCore import QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QMenu, QSlider, QToolBar, QWidget

from camgui.ui import theme
from camgui.ui.shell.stage import Stage
from camgui.ui.widgets import action, add_icons

_ZOOM_STEP = 1.5
_TONE_STEPS = 100


class Viewing(QObject):
    def __init__(self, stage: Stage, menu: QMenu, toolbar: QToolBar) -> None:
        super().__init__(stage)
        self._stage = stage
        view = self._viewpoint = stage.viewpoint
        zoom_in = ["Ctrl++", "Ctrl+=", "+"]
        action(menu, "Zoom in", "Look closer", lambda: view.zoom_by(_ZOOM_STEP), zoom_in)
        action(menu, "Zoom out", "See more", lambda: view.zoom_by(1 / _ZOOM_STEP), ["Ctrl+-", "-"])
        self.fit = action(menu, "Fit", "Show the whole image", view.fit, "Ctrl+0", icon="fit")
        menu.addSeparator()
        tip = "Take away all that is drawn on the image, for as long as the key is held"
        self.hide = action(menu, "Bare image", tip, self._hide, "H", checked=False)
        self.hide.setAutoRepeat(False)
        stage.canvas.key_released.connect(self._released)
        menu.addSeparator()
        tip = "Show the image as the file has it"
        self.reset = action(
            menu,
            "Reset brightness and contrast",
            tip,
            lambda: view.set_tone(0, 0),
            "Ctrl+Shift+0",
            icon="reset",
        )
        self.reset.setIconText("Reset")
        menu.addSeparator()

        add_icons(toolbar, self.fit)
        self.brightness = self._add_slider(toolbar, "brightness", "up and down")
        self.contrast = self._add_slider(toolbar, "contrast", "left and right")
        add_icons(toolbar, self.reset)
        view.tone_changed.connect(self._follow_tone)
        self._follow_tone()

    def _add_slider(self, toolbar: QToolBar, name: str, direction: str) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(-_TONE_STEPS, _TONE_STEPS)
        slider.setAccessibleName(name)
        slider.setFixedWidth(64)
        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        slider.valueChanged.connect(self._set_tone)
        holder = QWidget()
        holder.setToolTip(f"{name.capitalize()} on screen (or right-drag {direction} on the image)")
        layout = QHBoxLayout(holder)
        layout.setContentsMargins(4, 0, 4, 0)
        layout.addWidget(QLabel(pixmap=theme.icon(name).pixmap(18)))
        layout.addWidget(slider)
        holder.setFixedWidth(holder.sizeHint().width())
        toolbar.addWidget(holder)
        return slider

    def _set_tone(self) -> None:
        brightness, contrast = self.brightness.value(), self.contrast.value()
        self._viewpoint.set_tone(brightness / _TONE_STEPS, contrast / _TONE_STEPS)

    def _follow_tone(self) -> None:
        view = self._viewpoint
        for slider, value in ((self.brightness, view.brightness), (self.contrast, view.contrast)):
            with QSignalBlocker(slider):
                slider.setValue(round(value * _TONE_STEPS))
        self.reset.setEnabled(bool(view.brightness or view.contrast))

    def _hide(self, hidden: bool) -> None:
        self._viewpoint.set_overlays_hidden(hidden)
        self._stage.canvas.setFocus()  # so that it hears the key's release

    def _released(self, key: int) -> None:
        if key == Qt.Key.Key_H:
            self.hide.setChecked(False)
