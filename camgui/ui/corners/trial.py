"""The corners of the picture on show, which may have been turned and made noisy."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

import camgui
from camgui.corners.result import Corners
from camgui.engine.jigsaw import Jigsaw
from camgui.io.scan import Scan
from camgui.workspace.frames import Frame
from camgui.workspace.picture import Picture, without_banner

if TYPE_CHECKING:
    from camgui.lab.survival import Survival, View


class Setting(NamedTuple):
    """Everything on screen that the jigsaw depends on."""

    scan: Scan
    frame: Frame
    model: str
    noise: float = 0
    turn: float = 0
    anonymous: bool = False  # whether the patient's banner is blanked first

    @property
    def disturbed(self) -> bool:
        return bool(self.noise or self.turn)


@dataclass(frozen=True, eq=False)
class Trial:
    setting: Setting
    picture: Picture
    jigsaw: Jigsaw
    corners: Corners
    pixels: np.ndarray  # the picture as it was
    before: Corners  # its corners
    view: "View"

    def survivals(self, peers: bool) -> "dict[str, Survival]":
        """CAM's, and with `peers` each detector's at equal counts."""
        from camgui.lab.survival import CAM, survival, survivals

        if peers:
            return survivals(self.pixels, self.view, self.before.xy, self.corners.xy)
        return {CAM: survival(self.before.xy, self.corners.xy, self.view)}


def run_trial(setting: Setting, t_c: float, test: str) -> Trial:
    """For another thread."""
    # Turned, the banner would come out from under its cover.
    blank = setting.anonymous or setting.disturbed
    frame = _blanked(setting.scan, setting.frame) if blank else setting.frame
    view, shown = _disturbed(frame, setting.noise, setting.turn)
    before = camgui.find_corners(frame.jigsaw(setting.model), t_c, test)
    jigsaw = shown.jigsaw(setting.model)
    corners = before if shown is frame else camgui.find_corners(jigsaw, t_c, test)
    return Trial(setting, shown.picture, jigsaw, corners, frame.shown, before, view)


@functools.lru_cache(1)  # so that a step of t_c segments nothing
def _blanked(scan: Scan, frame: Frame) -> Frame:
    pixels = without_banner(scan, frame.shown)
    return frame if pixels is frame.shown else frame.showing(pixels)


@functools.lru_cache(1)
def _disturbed(frame: Frame, noise: float, turn: float) -> "tuple[View, Frame]":
    from camgui.lab.survival import View, disturbed

    if not (noise or turn):
        return View(frame.shown, np.eye(3)), frame
    view = disturbed(frame.shown, noise, turn)
    return view, frame.showing(view.pixels)
