"""Finding the corners that are on show, on a worker thread, and the records that it passes back."""

import functools
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

import camgui
from camgui.corners.result import Corners
from camgui.engine.jigsaw import Jigsaw
from camgui.io.scan import Scan
from camgui.outline.model import Outline
from camgui.samples.catalogue import SceneScan
from camgui.workspace.frames import Frame
from camgui.workspace.picture import without_banner

if TYPE_CHECKING:
    from camgui.lab.peers import PeerSettings
    from camgui.lab.repeatability import WarpedView

OURS = "ours"  # the key of our own score, beside the peers' names


class Disturbance(NamedTuple):
    """What is done to a picture before its corners are found, as `disturbed` takes it."""

    noise: float = 0
    turn: float = 0
    tilt: float = 0


class CornerRequest(NamedTuple):
    """Everything that the corners depend on. With `outlines`, theirs are found instead."""

    scan: Scan
    frame: Frame
    model: str
    t_c: float
    test: str
    outlines: tuple[Outline, ...] = ()
    disturbance: Disturbance = Disturbance()
    anonymous: bool = False  # whether the patient's banner is blanked first

    @property
    def disturbed(self) -> bool:
        return any(self.disturbance)

    def of_picture(self) -> "CornerRequest":
        """The same for an export: the picture's corners, with no patient's details in it."""
        return self._replace(outlines=(), anonymous=True)

    def __str__(self) -> str:
        noise, turn, tilt = self.disturbance
        parts = [f"t_c −{-self.t_c:g}", f"{self.test} line test", f"{self.model} jigsaw"]
        parts += [f"added noise σ {noise:g}"] * bool(noise) + [f"turned {turn:g}°"] * bool(turn)
        return ", ".join(parts + [f"tilted {tilt:.0%}"] * bool(tilt))


@dataclass(frozen=True, eq=False)
class Detection:
    """The corners of a frame as it is shown, and as it was before it was disturbed."""

    request: CornerRequest
    frame: Frame
    corners: Corners
    plain_frame: Frame
    plain_corners: Corners
    view: "WarpedView"

    @property
    def jigsaw(self) -> Jigsaw:
        return self.frame.jigsaw(self.request.model)


class Kinds(NamedTuple):
    """Which kinds of corner are on show. Only those are scored and matched."""

    vertices: bool = True
    junctions: bool = True

    @property
    def name(self) -> str:
        names = ["CAM"] * self.vertices + ["Förstner"] * self.junctions
        return " + ".join(names) or "Nothing shown"

    def flags(self, corners: Corners) -> np.ndarray:
        return np.where(corners.vertex, self.vertices, self.junctions)


class Tuning(NamedTuple):
    """A peer's settings, and the scene that they were searched on: None if set by hand."""

    settings: "PeerSettings"
    scene: SceneScan | None


class DetectorScore(NamedTuple):
    """One detector's corners, and what is said of them."""

    title: str
    xy: np.ndarray
    new: np.ndarray  # the corners that the undisturbed picture does not have
    headline: str
    details: tuple[str, ...] = ()
    settings: str = ""
    warning: str = ""
    tuning: Tuning | None = None


def detect(request: CornerRequest) -> Detection:
    # Turned, the banner would come out from under its cover.
    blank = request.anonymous or request.disturbed
    plain = _blanked(request.scan, request.frame) if blank else request.frame
    view, frame = _disturbed(plain, request.disturbance)
    source: Jigsaw | Outline
    if request.outlines:
        contour, *others = (curve for outline in request.outlines for curve in outline.curves)
        source = replace(request.outlines[0], contour=contour, others=tuple(others))
    else:
        source = plain.jigsaw(request.model)
    corners = before = camgui.find_corners(source, request.t_c, request.test)
    if frame is not plain:
        corners = camgui.find_corners(frame.jigsaw(request.model), request.t_c, request.test)
    return Detection(request, frame, corners, plain, before, view)


@functools.lru_cache(2)  # so that a step of t_c segments nothing, on either side of a split view
def _blanked(scan: Scan, frame: Frame) -> Frame:
    pixels = without_banner(scan, frame.shown)
    return frame if pixels is frame.shown else frame.showing(pixels)


@functools.lru_cache(2)
def _disturbed(frame: Frame, disturbance: Disturbance) -> "tuple[WarpedView, Frame]":
    from camgui.lab.repeatability import WarpedView, disturbed

    if not any(disturbance):
        return WarpedView(frame.shown, np.eye(3)), frame
    view = disturbed(frame.shown, *disturbance)
    return view, frame.showing(view.pixels)
