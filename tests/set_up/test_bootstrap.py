import re
import runpy
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def bootstrap(monkeypatch):
    """The script's own names, on a Debian that has libgl1 and records what it is told to run."""
    names = runpy.run_path(str(ROOT / "packaging" / "bootstrap.py"))["main"].__globals__
    names["commands"] = []
    names["installed_packages"] = lambda: {"libgl1"}
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr("subprocess.call", lambda words, **_: names["commands"].append(words))
    monkeypatch.setattr("os.geteuid", lambda: 1000, raising=False)
    return names


@pytest.mark.parametrize("answer", ["y", ""])
def test_a_user_is_asked_before_sudo(bootstrap, monkeypatch, answer):
    monkeypatch.setattr("builtins.input", lambda _: answer)
    bootstrap["install_system_packages"](["libgl1", "xvfb"])
    installs = [words for words in bootstrap["commands"] if "install" in words]
    assert [(words[0], words[-1]) for words in installs] == [("sudo", "xvfb")] * len(answer)
    assert all("libgl1" not in words for words in installs)


def test_nothing_runs_when_nothing_is_missing(bootstrap):
    bootstrap["install_system_packages"](["libgl1"])
    assert bootstrap["commands"] == []


def test_the_constraints_pin_every_dependency_and_hold_only_versions():
    lines = (ROOT / "packaging" / "constraints.txt").read_text().splitlines()
    pin = r'([\w-]+)==[\w.]+(; sys_platform [!=]= "win32")?'
    pins = [re.fullmatch(pin, line) for line in lines if line[0] != "#"]
    assert all(pins)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["test"]
    assert {re.match(r"[\w-]+", name)[0].lower() for name in wanted} <= {pin[1] for pin in pins}
