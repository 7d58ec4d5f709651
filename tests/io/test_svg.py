import xml.etree.ElementTree as ET

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

import camgui
from camgui.__main__ import main
from camgui.io.export.svg import svg_text
from camgui.samples.polygons import cloud_scene, curved_scene

SHAPES = [curved_scene(1, 8, "half disc"), curved_scene(2, 8, "ellipse"), cloud_scene(0)]
PIXELS = np.hstack([scene.pixels for scene in SHAPES])


def inked(text, group):
    """The x and y of the pixels that one group paints."""
    image = QImage(*PIXELS.shape[::-1], QImage.Format.Format_ARGB32)
    image.fill(0)
    root = ET.fromstring(text)
    root[:] = [each for each in root if each.get("id") == group]
    ET.register_namespace("", "http://www.w3.org/2000/svg")
    with QPainter(image) as painter:
        QSvgRenderer(ET.tostring(root)).render(painter)
    alpha = np.frombuffer(image.constBits(), np.uint8).reshape(*PIXELS.shape, 4)[..., 3]
    return np.argwhere(alpha > 20)[:, ::-1]


def test_every_kind_is_drawn_where_it_lies():
    jigsaw = camgui.segment(PIXELS)
    corners = camgui.find_corners(jigsaw)
    text = svg_text(jigsaw, corners)
    paths = corners.polylines() | {"corners": [corners.xy], "borders": [SHAPES[0].outlines[0]]}
    for group, each in paths.items():
        gaps = np.linalg.norm(np.vstack(each)[:, None] - inked(text, group), axis=2)
        assert gaps.min(axis=1).max() < (2 if group == "borders" else 1), group


def test_the_command_draws_but_never_replaces_unasked(tmp_path, capsys):
    Image.fromarray(SHAPES[0].pixels).save(tmp_path / "half.png")
    words = ["corners", str(tmp_path / "half.png"), "--svg", str(tmp_path / "half.svg")]
    assert main(words) == 0
    counts = {group.get("id"): len(group) for group in ET.parse(tmp_path / "half.svg").getroot()}
    assert counts == {"borders": 1, "lines": 1, "arcs": 1, "splines": 0, "corners": 2}
    assert main(words) == 1
    assert "--overwrite" in capsys.readouterr().err
