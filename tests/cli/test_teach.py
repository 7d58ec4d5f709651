from pathlib import Path

from PIL import Image

from camgui.outline.guided.layers import shipped
from camgui.outline.guided.learning import teaching
from camgui.outline.guided.taught import Gain, Taught
from tests.cli.running import here, read, run  # noqa: F401
from tests.io.made import dark_disc


def test_a_class_is_taught_from_reviewed_masks_then_used_and_forgotten(monkeypatch, capsys):
    def quick_steps(examples):  # the learning itself has its own tests
        gain = Gain(len(list(examples)), (0.8, 0.9), (0.85, 0.92), kept=True)
        yield teaching.Progress(1, Taught(shipped().weights, gain))

    monkeypatch.setattr(teaching, "teaching_steps", quick_steps)
    Path("scans").mkdir(), Path("masks").mkdir()
    Path("masks/classes.csv").write_text("value,name\n255,Cyst\n")
    for seed in range(4):
        Image.fromarray(dark_disc(seed=seed)).save(f"scans/{seed}.png")
        Image.fromarray(dark_disc(seed=seed) < 110).save(f"masks/{seed}.png")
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
