from pathlib import Path

import pytest
from PIL import Image

from camgui.__main__ import main
from camgui.outline.guided.layers import shipped
from camgui.outline.guided.learning import teaching
from camgui.outline.guided.taught import Gain, Taught
from tests.cli.running import here, read, run  # noqa: F401
from tests.io.made import dark_disc


@pytest.fixture(autouse=True)
def labelled(here, monkeypatch):  # noqa: F811
    def quick_steps(examples):  # the learning itself has its own tests
        gain = Gain(len(list(examples)), (0.8, 0.9), (0.85, 0.92), kept=True)
        yield teaching.TeachingStep(1, Taught(shipped().weights, gain))

    monkeypatch.setattr(teaching, "teaching_steps", quick_steps)
    Path("scans").mkdir(), Path("masks").mkdir()
    for seed in range(4):
        Image.fromarray(dark_disc(seed=seed)).save(f"scans/{seed}.png")
        Image.fromarray(dark_disc(seed=seed) < 110).save(f"masks/{seed}.png")


def test_an_unnamed_class_keeps_its_network_to_its_own_folder():
    assert run("import scans --masks masks --reviewed") == run("teach scans") == 0
    options = ["--click", "50,30", "--name", "Class 255", "--csv", "t", "--jobs", "1"]
    assert main(["trace", "scans/0.png", "disc.png", *options]) == 0
    assert [row["method"] for row in read("t")] == ["taught", "guided"]


def test_a_class_is_taught_from_reviewed_masks_then_used_and_forgotten(capsys):
    Path("masks/classes.csv").write_text("value,name\n255,Cyst\n")
    run("import scans --masks masks")
    assert run("teach scans") == 1
    assert "--reviewed" in capsys.readouterr().err
    run("import scans --masks masks --reviewed")
    assert run("teach scans --class nodule") == 1
    assert "'Cyst'" in capsys.readouterr().err
    assert run("teach scans") == run("teach --list") == 0
    assert capsys.readouterr().out.count("Cyst: Learned from 4 outlines") == 2

    def method(options=""):
        run(f"trace disc.png --click 50,30 --name cyst --csv t --overwrite {options}")
        return read("t")[0]["method"]

    assert (method(), method("--method guided")) == ("taught", "guided")
    assert (run("teach --forget cyst"), run("teach --forget cyst")) == (0, 1)
    assert method() == "guided"
