"""A detector's name over its score: its quality on a polygon scene, or else what survives."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from camgui.ui import theme
from camgui.ui.widgets import counted, label

if TYPE_CHECKING:
    from camgui.lab.survival import Survival
    from camgui.samples.polygons import Scene

COLOURS = {"CAM": theme.ORANGE, "Harris": theme.SKY, "SUSAN": theme.GREEN}
LOST = "#ff5c8a"  # corners that the undisturbed picture does not have


class Score(NamedTuple):
    """One detector's corners. Those not `kept` were not there before the picture was disturbed."""

    xy: np.ndarray = np.empty((0, 2))
    kept: np.ndarray = np.empty(0, bool)
    headline: str = "…"
    detail: str = ""


def against_truth(xy: np.ndarray, scene: "Scene") -> Score:
    from camgui.lab.corner_scores import score_corners

    score = score_corners(xy, scene)
    error = f", RMS {score.rms:.2f} px" if score.hits else ""
    detail = f"{score.hits} of {score.true} found, {score.detected - score.hits:,} false"
    return Score(xy, np.ones(len(xy), bool), f"Quality {score.quality:.0%}{error}", detail)


def by_survival(survival: "Survival", disturbed: bool) -> Score:
    xy, kept = survival.xy, survival.survived
    if not disturbed:
        return Score(xy, kept, counted(len(xy), "corner"), "Add noise, or turn the picture")
    return Score(
        xy,
        kept,
        f"{survival.share:.0%} survive",
        f"{kept.sum():,} of {survival.count:,}; crosses are new",
    )


class Scoreboard(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        title, self.headline, self.detail = label(name), label(), label(role="note")
        title.setStyleSheet(f"color: {COLOURS[name]}; font-weight: bold; font-size: 15pt")
        self.headline.setStyleSheet("font-size: 12pt")
        self.setToolTip(
            "Quality is hits over true corners plus false detections.\n"
            "A hit lies within 3 px of a true corner. RMS is the error of the hits.\n"
            "A corner survives if the undisturbed picture has one within 2 px of it."
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 4, 6)
        layout.setSpacing(2)
        for widget in (title, self.headline, self.detail):
            widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            layout.addWidget(widget)

    def show_score(self, score: Score) -> None:
        self.headline.setText(score.headline)
        self.detail.setText(score.detail)
