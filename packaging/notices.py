"""Gather the licences of everything that the self-contained app carries."""

import functools
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

_PREFACE = """\
Third-party notices for camgui
==============================

camgui is under the MIT licence (see LICENSE). This app also carries the software listed below,
each under its own licence, and unmodified but for the removal of debugging symbols.

Qt, PySide6 and Shiboken are used under the GNU Lesser General Public License, version 3, and
FFmpeg and some system libraries under version 2.1. The texts are below. All are separate shared
libraries in this folder, which you may replace with your own builds.

Offer of source: for three years from the day on which you received this app, whoever gave it to
you will give anyone the complete source of those libraries, at no more than the cost of copying.
It is also at https://download.qt.io/official_releases/ and https://ffmpeg.org/releases/, and in
the source packages of the system libraries named below.

The app's launcher is PyInstaller's, whose licence lets it be shipped with any program. On Windows,
the installer is made with NSIS (Copyright (C) 1999 onwards by its contributors, zlib licence), and
Microsoft's C runtime is carried under the terms for Visual Studio's distributable code.

The sample photograph is by Lav Varshney (CC0).
"""
_HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
# For each package manager: the package that owns a file, and that package's files.
_MANAGERS = {
    "dpkg-query": (["--search"], ["--listfiles"]),
    "rpm": (["--query", "--queryformat", "%{NAME}", "--file"], ["--query", "--list"]),
    "pacman": (["--query", "--quiet", "--owns"], ["--query", "--quiet", "--list"]),
}


def notices(sources):
    """The notices for a bundle made of these files, named by where they were collected from."""
    sources = {Path(source) for source in sources if source}
    sections = [_PREFACE, _training_data(), _python()]
    sections += [_section(path.stem, _read([path])) for path in sorted(_HERE.glob("licences/*"))]
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = [Path(package.locate_file(file)) for file in package.files or []]
        if package.name != "camgui" and sources.intersection(files):
            named = package.metadata.get("License-Expression") or package.metadata.get("License")
            title = f"{package.name} {package.version}"
            sections.append(_section(title, [named or "", *_licences_among(files)]))
    owners = dict(system_licence(path) for path in sorted(sources) if is_of_the_system(path))
    return "\n".join(sections + [_section(*owner) for owner in owners.items()])


def refuse_gpl_ffmpeg(sources):
    """Some OpenCV wheels hold an FFmpeg that would put the whole app under the GPL."""
    for path in (Path(source) for source in sources if source):
        is_ffmpeg = re.search("avutil|ffmpeg", path.name) and path.is_file()  # links are relative
        if is_ffmpeg and re.search(rb"libavutil license: (GPL|nonfree)", path.read_bytes()):
            sys.exit(f"{path.name} is not under the LGPL. Install a newer opencv-python-headless.")


def is_of_the_system(path):
    """A library that came with neither Python nor one of its packages."""
    return (
        sys.platform == "linux"
        and ".so" in path.suffixes
        and not path.name.startswith("libpython")
        and not any(path.is_relative_to(home) for home in sys.path if home)
    )


@functools.cache
def system_licence(path):
    """The name of a library's package, and its licence texts if this system has them."""
    for manager, (owns, holds) in _MANAGERS.items():
        if shutil.which(manager):
            # Debian lists some libraries under /lib and others under /usr/lib.
            asked = f"*/{path.name}" if manager == "dpkg-query" else path.resolve()
            if found := _lines(manager, *owns, asked):
                owner = found[0].split(": ")[0]
                return owner, _licences_among(map(Path, _lines(manager, *holds, owner)))
    return path.name, []


def _lines(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    return [] if done.returncode else done.stdout.splitlines()


def _section(title, texts):
    return "\n".join(["", "=" * 79, title, "=" * 79, *texts])


def _read(paths):
    return [path.read_text("utf-8", "replace") for path in paths if path.is_file()]


def _licences_among(files):
    files = [file for file in files if not file.suffix.startswith(".py")]
    files += [file / "copyright" for file in files if file.is_symlink() and file.is_dir()]
    return _read(file for file in files if _LICENCE_FILE.search(f"{file.parent.name}/{file.name}"))


def _python():
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    # On Windows this file also holds the licences of the libraries that come with Python.
    texts = _read(folder / "LICENSE.txt" for folder in folders)
    return _section(f"Python {sys.version.split()[0]}", texts[:1] or ["PSF License Agreement"])


def _training_data():
    """The credits stand once, in the manual's table."""
    page = (_HERE.parent / "docs" / "network.md").read_text("utf-8")
    rows = [line for line in page.splitlines() if line.startswith("|") and "CC BY 4.0" in line]
    return _section("The scans that the outline network was trained on", rows)
