import csv
import os
import sys

import pytest
from PIL import Image

from camgui.__main__ import main
from tests.io.made import dark_disc


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.chdir(tmp_path)
    Image.fromarray(dark_disc()).save("disc.png")


def run(line):
    return main(line.split())


def read(name):
    with open(name, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file))
