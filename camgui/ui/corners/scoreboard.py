"""A detector's name over its count, or over its scores where the truth is known."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from camgui.lab.corner_scores import score_corners
from camgui.samples.polygons import Scene
from camgui.ui.widgets import label


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Scoreboard(QWidget):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        title, self.headline, self.detail = label(name), label(), label(role="note")
        title.setStyleSheet(f"color: {colour}; font-weight: bold; font-size: 15pt")
        self.headline.setStyleSheet("font-size: 12pt")
        self.setToolTip(
            "Quality is hits over true corners plus false detections.\n"
            "A hit lies within 3 px of a true corner. RMS is the error of the hits."
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 4, 6)
        layout.setSpacing(2)
        for widget in (title, self.headline, self.detail):
            widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            layout.addWidget(widget)

    def set_corners(self, xy: np.ndarray | None, scene: Scene | None) -> None:
        headline, detail = "…" if xy is None else counted(len(xy), "corner"), ""
        if xy is not None and scene is not None:
            score = score_corners(xy, scene)
            error = f", RMS {score.rms:.2f} px" if score.hits else ""
            headline = f"Quality {score.quality:.0%}{error}"
            detail = f"{score.hits} of {score.true} found, {score.detected - score.hits:,} false"
        self.headline.setText(headline)
        self.detail.setText(detail)
