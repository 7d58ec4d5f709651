"""Compile one stage's kernels into the cache, by using them as the window does.

The outline and corner stages are given their jigsaws, so that they need not wait for the engine.
"""

import sys

import numpy as np

import camgui
from camgui.samples.bars import bar_scene
from camgui.samples.polygons import curved_scene, polygon_scene


def warm_up(stage: str) -> None:
    {"engine": _engine, "outline": _outline, "corners": _corners, "models": _models}[stage]()


def _engine() -> None:
    for pixels in (polygon_scene().pixels, bar_scene()[0]):
        *_, last = camgui.segment_steps(_frame(pixels))
    assert last.jigsaw and last.jigsaw.pieces and last.jigsaw.borders


def _outline() -> None:
    from camgui.outline import model, trace
    from camgui.outline.editing import clicks, edits
    from camgui.outline.roundness import start
    from camgui.samples.speckle import speckle_phantom

    pixels = _frame(speckle_phantom(0, shape=(96, 128)).pixels)
    squares = np.arange(12 * 16).reshape(12, 16).repeat(8, axis=0).repeat(8, axis=1)
    jigsaw = _given(pixels, squares)
    x, y = start.propose_start(jigsaw)
    for method in model.METHODS:
        outline = edits.click(jigsaw, None, (x, y), method=method)
        edits.click(jigsaw, outline, (x + 5, y), include=False, method=method)
    assert outline is not None
    trace.joining_order(jigsaw, outline)
    clicks.obey(outline.mask, [(0, 0), (x, y)])
    clicks.obey(np.ones((20, 20), bool), [(5, 5)], [(10, 10)])
    camgui.propagate(camgui.Scan.from_arrays([pixels] * 2), outline)


def _corners() -> None:
    from camgui.lab.peers import SUSAN, Picture, detect

    for scene in (polygon_scene(), curved_scene()):
        camgui.find_corners(_given(_frame(scene.pixels), scene.truth))
    detect(SUSAN, Picture(scene.pixels), SUSAN.default)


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


if __name__ == "__main__":
    warm_up(sys.argv[1])
