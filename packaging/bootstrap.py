"""Install camgui into .venv, then open the window or run every check.

    python3 packaging/bootstrap.py [FILE or FOLDER]    open the window
    python3 packaging/bootstrap.py test                ruff, mypy, import-linter and pytest
    python3 packaging/bootstrap.py app                 build the self-contained app in dist/

On Windows, write `py` for `python3`; there `app` also makes the installer. It needs only Python
3.11 or later, and repeats no step that is already done.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

# What Qt's wheels expect to find on Debian and Ubuntu.
QT_PACKAGES = [
    "fontconfig",
    "libdbus-1-3",
    "libegl1",
    "libgl1",
    "libglib2.0-0",
    "libx11-xcb1",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-image0",
    "libxcb-keysyms1",
    "libxcb-randr0",
    "libxcb-render-util0",
    "libxcb-shape0",
    "libxcb-shm0",
    "libxcb-sync1",
    "libxcb-xfixes0",
    "libxcb-xkb1",
    "libxkbcommon-x11-0",
]
EXTRA_PACKAGES = {
    "test": ["dicom3tools", "poppler-utils", "xauth", "xdotool", "xvfb"],
    "app": ["binutils"],
}
COMMANDS = {
    "test": [
        ["ruff", "format", "--check"],
        ["ruff", "check"],
        # The Qt that is tested on Windows describes its own operators wrongly.
        *([] if os.name == "nt" else [["mypy"]]),
        ["lint-imports"],
        ["pytest"],
        ["NUMBA_BOUNDSCHECK=1", "pytest", "-m", "kernels"],
        ["NUMBA_DISABLE_JIT=1", "pytest", "-m", "small"],
    ],
    "app": [["pyinstaller", "--noconfirm", "packaging/camgui.spec"]],
}


def main(words):
    if sys.version_info < (3, 11):  # noqa: UP036 (this file must explain itself on old Pythons)
        sys.exit("camgui needs Python 3.11 or later.")
    if words[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    extra = words[0] if words and words[0] in COMMANDS else None
    install_system_packages(QT_PACKAGES + EXTRA_PACKAGES.get(extra, []))
    install_python_packages(extra)
    if extra is None:
        return subprocess.call([TOOLS / "camgui", *words])
    makensis = find_nsis() if extra == "app" and os.name == "nt" else None
    for command in COMMANDS[extra]:
        variables = dict(word.split("=") for word in command if "=" in word)
        tool, *arguments = command[len(variables) :]
        run(TOOLS / tool, *arguments, **variables)
    if makensis:
        run(makensis, "-V2", f"-DVERSION={version()}", "packaging/camgui.nsi")
    return 0


def find_nsis():
    """The program that makes the Windows installer. Its own set-up does not put it on PATH."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    found = shutil.which("makensis") or shutil.which("makensis", path=usual)
    return found or sys.exit("The installer is made by NSIS. To get it: winget install NSIS.NSIS")


def version():
    import tomllib  # not in the old Pythons that this script must still start on

    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def install_system_packages(packages):
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    if find_spec("ensurepip") is None:  # Debian ships it apart from Python
        packages = [*packages, f"python3.{sys.version_info.minor}-venv"]
    present = installed_packages()
    missing = [name for name in packages if name not in present]
    if not missing:
        return
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    if os.geteuid() != 0:
        print("camgui needs these system packages:", *missing)
        if not (shutil.which("sudo") and agreed("Install them with sudo?")):
            print("Going on without them. To add them, run as root: apt-get install", *missing)
            return
        apt.insert(0, "sudo")
    subprocess.call([*apt, "update", "-qq"])  # one broken source need not stop the install
    run(*apt, "install", "-y", "-qq", "--no-install-recommends", *missing)


def installed_packages():
    """The names of the installed packages, and the names that they stand in for."""
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    listing = subprocess.run(query, capture_output=True, text=True).stdout
    lines = (line.replace(",", " ").split() for line in listing.splitlines())
    return {name for line in lines if line[0] == "installed" for name in line[1:]}


def agreed(question):
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def install_python_packages(extra):
    wanted = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + bytes(ROOT)
    stamp = VENV / f"installed-{extra or 'window'}-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if stamp.exists():
        return
    if not shutil.which("pip", path=TOOLS):
        run(sys.executable, "-m", "venv", VENV)
    project = f".[{extra}]" if extra else "."
    install = [TOOLS / "python", "-m", "pip", "install", "--quiet", "--editable", project]
    print("Installing camgui and its libraries into .venv. This takes a minute or two.", flush=True)
    if subprocess.call([*install, "--constraint", CONSTRAINTS, "--prefer-binary"], cwd=ROOT):
        print("The tested versions do not install here. Trying the newest that do.", flush=True)
        run(*install)
    run(TOOLS / "python", "-m", "compileall", "-q", "camgui")  # as any but an editable install does
    stamp.touch()


def run(*command, **variables):
    print("+", *variables, Path(command[0]).name, *command[1:], flush=True)
    if status := subprocess.call(command, cwd=ROOT, env=os.environ | variables):
        sys.exit(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
