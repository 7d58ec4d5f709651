"""The three detectors side by side, as a PNG."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from camgui.io.writing import write_file
from camgui.ui import theme
from camgui.ui.corners.scoreboard import COLOURS, LOST, Score

_SIDE, _GAP, _CAPTION = 640, 12, 76
_FINER = 2  # drawn this much larger and then shrunk, which smooths the marks


def write_panels(
    path: Path, picture: np.ndarray, aspect: float, scores: dict[str, Score], overwrite: bool
) -> None:
    rows, columns = picture.shape[:2]
    across = _FINER * _SIDE / max(columns, rows * aspect)
    scale = np.array([across, across * aspect])
    width, height = np.maximum(scale * (columns, rows), 1).astype(int).tolist()
    gap, step = _FINER * _GAP, _FINER * (_SIDE + _GAP)
    size = gap + len(scores) * step, gap + height + _FINER * _CAPTION
    sheet = Image.new("RGB", size, theme.PANEL)
    photograph, pen = Image.fromarray(picture).resize((width, height)), ImageDraw.Draw(sheet)
    for place, (name, score) in enumerate(scores.items()):
        middle = gap + place * step + _FINER * _SIDE // 2
        origin = middle - width // 2, gap
        sheet.paste(photograph, origin)
        for (x, y), kept in zip((score.xy + 0.5) * scale + origin, score.kept, strict=True):
            if kept:
                pen.circle((x, y), 4 * _FINER, COLOURS[name], "black", _FINER)
            else:
                for arm in (-3 * _FINER, 3 * _FINER):
                    pen.line((x - arm, y - abs(arm), x + arm, y + abs(arm)), LOST, 2 * _FINER)
        top = gap + height + 10 * _FINER
        pen.text((middle, top), name, COLOURS[name], anchor="ma", font_size=24 * _FINER)
        caption = ": ".join(filter(None, (score.headline, score.detail)))
        pen.text(
            (middle, top + 32 * _FINER), caption, theme.TEXT, anchor="ma", font_size=18 * _FINER
        )
    content = io.BytesIO()
    sheet.reduce(_FINER).save(content, "PNG")
    write_file(path, content.getvalue(), overwrite)
