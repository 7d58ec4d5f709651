"""The examples in docs/command-line-and-api.md run as they are written."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from camgui.__main__ import main
from tests.io.made import dark_disc, dicom

PAGE = (Path(__file__).parents[2] / "docs/command-line-and-api.md").read_text("utf-8")


def examples(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.S))


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scans").mkdir()
    for name in ("scan.png", "scans/a.png", "scans/b.png"):
        Image.fromarray(dark_disc()).save(name)
    dicom("loop.dcm", np.array([dark_disc(seed=seed) for seed in range(3)]), PixelSpacing=[1, 1])
    Path("clicks.csv").write_text(examples("csv"))


def test_the_commands_and_their_columns():
    for line in examples("sh").splitlines():
        assert main([*shlex.split(line)[1:], "--jobs", "1"]) == 0, line
    for table in Path().glob("*.csv"):
        for column in table.read_text().splitlines()[0].split(","):
            assert f"`{column}`" in PAGE, f"{column} of {table} is not documented"


def test_the_python():
    names = {}
    exec(examples("python"), names)
    assert (names["result"].area, names["result"].unit) == (pytest.approx(804, rel=0.1), "mm")
    assert names["study"].frames() == [0, 1, 2]
