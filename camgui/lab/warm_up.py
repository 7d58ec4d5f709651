"""Compile the kernels, a stage at a time, into the cache, by using them as the window does.

The outline and corner stages are given their jigsaws, so that they compile beside the engine.
"""

import os
import sys

import numpy as np

import camgui
from camgui.samples.bars import bar_scene
from camgui.samples.polygons import curved_scene, polygon_scene


def warm_up(stage: str) -> None:
    _STAGES[stage]()


def compile_in_background(stage: str) -> None:
    """In a child of the window, which must not slow the user's first outline."""
    if hasattr(os, "nice"):
        os.nice(10)
    warm_up(stage)


def _engine() -> None:
    for pixels in (polygon_scene().pixels, bar_scene()[0]):
        *_, last = camgui.segment_steps(_frame(pixels))
    assert last.jigsaw and last.jigsaw.pieces and last.jigsaw.borders


def _network() -> None:
    """It has no kernel, but libraries and weights to load."""
    camgui.trace(_phantom(), [(64, 48)])


def _outline() -> None:
    squares = np.arange(12 * 16).reshape(12, 16).repeat(8, axis=0).repeat(8, axis=1)
    jigsaw = _given(_phantom(), squares)
    outline = camgui.trace(jigsaw, [camgui.propose_start(jigsaw)], method="roundness")
    camgui.alternatives(jigsaw, outline)
    camgui.similar(jigsaw, outline)
    camgui.trace(jigsaw, across=((40, 48), (88, 48)), method="roundness")


def _phantom() -> np.ndarray:
    rows, columns = np.ogrid[-48:48, -64:64]
    levels = np.where(np.hypot(rows, columns) < 24, 40, 120)
    return _frame(np.random.default_rng(0).normal(levels, 8).astype(np.uint8))


def _corners() -> None:
    from camgui.lab.peers import SUSAN, PeerImage, detect

    for scene in (polygon_scene(), curved_scene()):
        camgui.find_corners(_given(_frame(scene.pixels), scene.truth))
    camgui.find_corners(_frame(np.dstack([scene.pixels, scene.pixels[::-1], scene.pixels])))
    camgui.find_corners(camgui.outline_of(polygon_scene().truth))
    detect(SUSAN, PeerImage(scene.pixels), SUSAN.default)


def _models() -> None:
    grey = polygon_scene().pixels
    for model in camgui.MODELS:
        for pixels in (grey, np.dstack([grey, grey[::-1], grey])):
            assert camgui.segment(_frame(pixels), model).borders


def _given(pixels: np.ndarray, labels: np.ndarray) -> camgui.Jigsaw:
    return camgui.Jigsaw(pixels, labels.astype(np.int32), int(labels.max()) + 1)


def _frame(pixels: np.ndarray) -> np.ndarray:
    """Read-only, as a scan's frames are: numba would compile again for those."""
    return camgui.Scan.from_arrays([pixels]).picture()


_STAGES = {
    "network": _network,
    "engine": _engine,
    "outline": _outline,
    "corners": _corners,
    "models": _models,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or _STAGES:
        compile_in_background(name)
