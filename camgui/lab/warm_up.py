"""Compile one package's kernels into the cache, by using them on a small scene."""

import sys

import camgui
from camgui.lab.polygons import polygon_scene


def warm_up(stage: str) -> None:
    from camgui.engine.segment import segment_steps

    pixels = polygon_scene().pixels
    pixels.flags.writeable = False  # as a scan's frames are: numba compiles for each kind
    camgui.segment(pixels)
    if stage == "engine":
        list(segment_steps(pixels))
    if stage == "outline":
        _outline()


def _outline() -> None:
    from camgui.lab.speckle import sample_scan
    from camgui.outline import clicks, edits, model, start, trace

    scan = sample_scan()
    scan.pixels.flags.writeable = False
    jigsaw = camgui.segment(scan.pixels)
    x, y = start.propose_start(jigsaw)
    for method in model.METHODS:
        outline = edits.click(jigsaw, None, (x, y), method=method)
        edits.click(jigsaw, outline, (x + 5, y), include=False, method=method)
    trace.joining_order(jigsaw, outline)
    clicks.obey(outline.mask, [(0, 0), (x, y)])


if __name__ == "__main__":
    warm_up(sys.argv[1])
