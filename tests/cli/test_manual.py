"""The examples in docs/command-line-and-api.md run as they are written."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from camgui.__main__ import main
from camgui.cli import workers
from camgui.study.exams.catalogue import EXAMS
from tests.io.made import dark_disc, dicom

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "command-line-and-api.md").read_text("utf-8")
TABLES = PAGE + "".join((DOCS / name).read_text("utf-8") for name in ("exports.md", "exams.md"))


def examples(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.S))


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scans").mkdir()
    for seed, name in enumerate(("scan.png", "scans/a.png", "scans/b.png")):
        Image.fromarray(dark_disc(seed=seed)).save(name)
    dicom(
        "loop.dcm", np.array([dark_disc(seed=seed) for seed in range(3)]), PixelSpacing=[0.5, 0.5]
    )
    Path("clicks.csv").write_text(examples("csv"))


def test_the_commands_and_their_columns(monkeypatch):
    monkeypatch.setattr(workers, "core_count", lambda: 1)
    for line in examples("sh").splitlines():
        assert main(shlex.split(line)[1:]) == 0, line
    for table in Path().glob("*.csv"):
        for column in table.read_text().splitlines()[0].split(","):
            assert f"`{column}`" in TABLES, f"{column} of {table} is not documented"


def test_the_python():
    names = {}
    exec(examples("python"), names)
    assert (names["result"].area, names["result"].unit) == (pytest.approx(201, rel=0.1), "mm")
    assert names["study"].frames() == [0, 1, 2]


@pytest.mark.parametrize("exam", EXAMS.values(), ids=EXAMS)
def test_every_exams_columns_are_documented(exam):
    assert all(f"`{column}`" in TABLES for column in exam.columns)
