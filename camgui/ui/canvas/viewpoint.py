"""How the picture is being looked at. Canvases that share a viewpoint are linked."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from camgui.outline.edits import Point
from camgui.workspace.picture import Picture


class Pose(NamedTuple):
    """The zoom, the pan and the tone, which the user has set."""

    centre: Point
    zoom: float
    brightness: float
    contrast: float


class Viewpoint(QObject):
    moved = Signal()
    picture_changed = Signal()
    tone_changed = Signal()
    overlays_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.picture: Picture | None = None
        self.centre: Point = (0.0, 0.0)
        self.zoom = 1.0  # 1 fits the whole picture
        self.brightness = 0.0  # -1 to 1
        self.contrast = 0.0  # -1 to 1
        self.smooth = True  # False suits pieces, whose borders follow the pixels
        self.overlays_hidden = False
        self.covered_rows = 0  # at the top, which neither the picture nor an overlay may show

    @property
    def pose(self) -> Pose:
        return Pose(self.centre, self.zoom, self.brightness, self.contrast)

    @pose.setter
    def pose(self, pose: Pose) -> None:
        self.move(pose.centre, pose.zoom)
        self.set_tone(pose.brightness, pose.contrast)

    def set_picture(self, picture: Picture | None) -> None:
        """Zoom and pan stay while the size does, as through a loop."""
        old, self.picture = self.picture, picture
        self.picture_changed.emit()
        if not (old and picture and (old.shape, old.aspect) == (picture.shape, picture.aspect)):
            self.fit()

    def fit(self) -> None:
        height, width = self.picture.shape if self.picture else (1, 1)
        self.move(((width - 1) / 2, (height - 1) / 2), 1.0)

    def move(self, centre: Point, zoom: float | None = None) -> None:
        """The centre stays on the picture, so that it cannot be lost."""
        height, width = self.picture.shape if self.picture else (1, 1)
        x, y = centre
        self.centre = (min(max(x, -0.5), width - 0.5), min(max(y, -0.5), height - 0.5))
        self.zoom = zoom or self.zoom
        self.moved.emit()

    def zoom_by(self, factor: float, about: Point | None = None) -> None:
        """Zoom, keeping the image point `about` where it is on screen."""
        closest = max(max(self.picture.shape) / 12, 2.0) if self.picture else 1.0
        zoom = min(max(self.zoom * factor, 0.5), closest)
        (x, y), (fixed_x, fixed_y) = self.centre, about or self.centre
        shrink = self.zoom / zoom
        self.move((fixed_x + (x - fixed_x) * shrink, fixed_y + (y - fixed_y) * shrink), zoom)

    def set_tone(self, brightness: float, contrast: float) -> None:
        self.brightness = min(max(brightness, -1.0), 1.0)
        self.contrast = min(max(contrast, -1.0), 1.0)
        self.tone_changed.emit()

    def set_smooth(self, smooth: bool) -> None:
        if smooth != self.smooth:
            self.smooth = smooth
            self.tone_changed.emit()

    def toned(self, shades: np.ndarray) -> np.ndarray:
        """Shades from 0 to 1 as bytes on screen. Only the display changes, never a measurement."""
        levels = (shades - 0.5 + self.brightness / 2) * 8**self.contrast + 0.5
        return np.rint(255 * np.clip(levels, 0, 1)).astype(np.uint8)

    def set_cover(self, rows: int) -> None:
        self.covered_rows = rows
        self.overlays_changed.emit()

    def set_overlays_hidden(self, hidden: bool) -> None:
        self.overlays_hidden = hidden
        self.overlays_changed.emit()
