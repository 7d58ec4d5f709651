"""The jigsaw forming, as an animated GIF."""

import io
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

from camgui.engine.jigsaw import Step
from camgui.io.stamp import STAMP
from camgui.io.writing import FilePath, write_file

_SIDE = 720
_STEP_MS, _LAST_MS = 250, 2500
_CAPTION = 28  # pixels below the picture
_BORDER, _PAPER, _INK = 253, 254, 255
_OWN_COLOURS = [0x56, 0xB4, 0xE9, 0, 0, 0, 255, 255, 255]


def write_animation(
    target: FilePath, picture: np.ndarray, aspect: float, steps: Iterable[Step], overwrite: bool
) -> None:
    """One frame for each step: its borders over the 8-bit `picture`, and its operation."""
    rows, columns = picture.shape[:2]
    scale = _SIDE / max(columns, rows * aspect)
    width, height = max(round(columns * scale), 1), max(round(rows * aspect * scale), 1)
    resized = Image.fromarray(picture).convert("RGB").resize((width, height))
    ground = resized.quantize(_BORDER)
    palette = np.resize(ground.getpalette() or 0, 3 * _BORDER).tolist() + _OWN_COLOURS
    ys = ((np.arange(height) + 0.5) * rows / height).astype(int)
    xs = ((np.arange(width) + 0.5) * columns / width).astype(int)
    frames = []
    for step in steps:
        labels, drawn = step.grid[ys // step.cell][:, xs // step.cell], np.array(ground)
        drawn[:, 1:][labels[:, 1:] != labels[:, :-1]] = _BORDER
        drawn[1:][labels[1:] != labels[:-1]] = _BORDER
        frame = Image.fromarray(np.pad(drawn, ((0, _CAPTION), (0, 0)), constant_values=_PAPER))
        frame.putpalette(palette)
        caption = f"{step.operation.capitalize()}, on {step.cell} px cells"
        if step.jigsaw:
            caption = f"Pieces: {step.jigsaw.count:,}"
        ImageDraw.Draw(frame).text((10, height + 4), caption, _INK, font_size=17)
        frames.append(frame)
    content, durations = io.BytesIO(), [_STEP_MS] * (len(frames) - 1) + [_LAST_MS]
    frames[0].info["comment"] = STAMP
    frames[0].save(
        content, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )
    write_file(target, content.getvalue(), overwrite)
