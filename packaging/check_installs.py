"""Install camgui in each way, and open every sample and every format in it.

    .venv/bin/python packaging/check_installs.py [wheel] [sdist] [git] [lowest] [app] [installer]

`git` installs the last commit. `lowest` also runs the tests on the oldest libraries that
pyproject.toml allows. `app` checks the one already built in dist/, and on Windows `installer`
installs it, checks it and removes it. Each takes some minutes.
"""

import os
import subprocess
import sys
import tempfile
import time
import tomllib
import venv
from pathlib import Path

from bootstrap import CONSTRAINTS, ROOT, TOOLS, version

KINDS = ("wheel", "sdist", "git", "lowest", "app")
COMMANDS = (
    "segment scan.png --regions 5 --labels labels.tif",
    "trace scan.png --click 385,215 --method roundness --mask mask.png",
    "trace scan.dcm --across 34,30,66,30 --rois rois.zip --report report.dcm",
    "corners scan.png --svg corners.svg",
)


def environment(folder, *requirements):
    venv.create(folder, with_pip=True)
    python = folder / TOOLS.name / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
    return python


def check(program, self_check, scratch):
    sys.path.insert(0, str(ROOT))
    from PIL import Image

    from camgui.samples.catalogue import speckle_sample
    from tests.io.formats import every_format
    from tests.io.made import dark_disc, dicom

    (scratch / "formats").mkdir()
    Image.fromarray(speckle_sample().frame(0)).save(scratch / "scan.png")
    dicom(scratch / "scan.dcm", dark_disc())
    fresh = {"CAMGUI_DATA": str(scratch / "data"), "CAMGUI_CACHE": str(scratch / "cache")}
    variables = os.environ | fresh | {"QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": ""}
    jobs = [[*self_check, *every_format(scratch / "formats")]]
    for job in jobs + [[program, *command.split()] for command in COMMANDS]:
        subprocess.run(
            job, cwd=scratch, env=variables, check=True, timeout=1200, stdout=subprocess.DEVNULL
        )
    for command in COMMANDS:
        assert (scratch / command.split()[-1]).stat().st_size


def check_installer(scratch):
    """Use it only where camgui is not installed: it ends by uninstalling."""
    import winreg

    from camgui.folders import data_folder

    home = Path(os.environ["LOCALAPPDATA"], "Programs", "camgui")
    entry = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/camgui.lnk")
    if home.exists():
        sys.exit("camgui is installed here, and this check would remove it.")
    subprocess.run([ROOT / "dist" / f"camgui-{version()}-setup.exe", "/S"], check=True)
    assert entry.is_file() and (home / "THIRD-PARTY-NOTICES.txt").is_file()
    file_type = winreg.QueryValue(winreg.HKEY_CURRENT_USER, r"Software\Classes\.camgui")
    opens = rf"Software\Classes\{file_type}\shell\open\command"
    assert winreg.QueryValue(winreg.HKEY_CURRENT_USER, opens) == f'"{home / "camgui.exe"}" "%1"'
    check(home / "camgui-cli.exe", [home / "camgui-cli.exe", "--self-check"], scratch)
    data_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data_folder()) as saved_work:
        subprocess.run([home / "uninstall.exe", "/S"], check=True)
        deadline = time.monotonic() + 120  # the uninstaller hands over to a copy of itself
        while (home.exists() or entry.exists()) and time.monotonic() < deadline:
            time.sleep(1)
        assert not home.exists() and not entry.exists() and Path(saved_work).is_dir()


def install(kind, scratch):
    """The Python of a new environment that has camgui."""
    if kind == "lowest":
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        oldest = [each.split(",")[0].replace(">=", "==") for each in project["dependencies"]]
        return environment(scratch / "environment", "--only-binary=:all:", *oldest, f"{ROOT}[test]")
    source = f"git+{ROOT.as_uri()}"
    if kind != "git":
        builder = environment(scratch / "builder", "build")
        build = [builder, "-m", "build", f"--{kind}", "--outdir", scratch / "built", ROOT]
        subprocess.run(build, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        (source,) = (scratch / "built").iterdir()
    return environment(scratch / "environment", "--constraint", CONSTRAINTS, source)


def main(kinds):
    for kind in kinds or KINDS:
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            if kind == "app":
                program = ROOT / "dist" / "camgui" / "camgui"
                check(program, [program, "--self-check"], scratch)
            elif kind == "installer":
                check_installer(scratch)
            else:
                python = install(kind, scratch)
                script = ROOT / "packaging" / "self_check.py"
                check(python.with_name("camgui"), [python, "-P", script], scratch)
            if kind in ("app", "installer"):
                assert not (scratch / "cache").exists(), "the app had to compile a kernel"
            if kind == "lowest":
                subprocess.run([python, "-m", "pytest", "-q"], cwd=ROOT, check=True)
        print(f"{kind}: installs and runs", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
