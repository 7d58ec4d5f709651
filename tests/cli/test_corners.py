import numpy as np
from PIL import Image

from camgui.samples.polygons import polygon_scene
from tests.cli.running import here, read, run  # noqa: F401


def test_a_clip_gives_one_table_with_track_numbers(capsys):
    scene = polygon_scene(0, 16)
    first, *rest = (Image.fromarray(np.roll(scene.pixels, step, axis=1)) for step in range(3))
    first.save("clip.tif", save_all=True, append_images=rest)
    assert run("corners clip.tif --track --csv tracks.csv") == 0
    rows = read("tracks.csv")
    assert f"in {len(scene.corners)} tracks" in capsys.readouterr().out
    assert [row["frame"] for row in rows if row["track"] == "1"] == ["1", "2", "3"]
    assert {row["vertex"] for row in rows} == {"1"}
    assert run("corners clip.tif --track --svg drawing.svg") == 1
