import csv
import sys

from PIL import Image

from camgui.__main__ import main


def test_a_figure_is_printed_and_saved_but_never_replaced_unasked(tmp_path, capsys):
    words = ["experiment", "11", "12", "--scenes", "1", "--out", str(tmp_path)]
    assert main(words) == 0
    assert "Figure 11" in capsys.readouterr().out
    rows = list(csv.DictReader((tmp_path / "figure-11.csv").read_text("utf-8-sig").splitlines()))
    quality = {row["detector"]: float(row["quality_percent"]) for row in rows}
    assert quality["CAM"] == 100
    assert min(quality["Harris"], quality["SUSAN"]) > 60  # the peers get a fair chance
    with Image.open(tmp_path / "figure-12.png") as picture:
        assert picture.width > 600
    assert main(words) == 1
    assert "--overwrite" in capsys.readouterr().err


def test_without_matplotlib_the_tables_are_still_written(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert main(["experiment", "12", "--scenes", "1", "--out", str(tmp_path)]) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["figure-12.csv"]
    (line,) = capsys.readouterr().err.splitlines()
    assert "camgui[plots]" in line


def test_an_unknown_figure_is_refused(capsys):
    assert main(["experiment", "3"]) == 1
    assert "no Figure 3" in capsys.readouterr().err
