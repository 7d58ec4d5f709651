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


if __name__ == "__main__":
    warm_up(sys.argv[1])
