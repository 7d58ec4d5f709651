"""Gather the licences of everything that the self-contained app carries."""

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
unmodified, each under its own licence.

Qt, PySide6 and Shiboken are used under the GNU Lesser General Public License, version 3. They are
separate shared libraries in this folder, which you may replace with your own builds. Their source
is at https://download.qt.io/official_releases/ and the licence is at
https://www.gnu.org/licenses/lgpl-3.0.html.

The outline model was trained on BrEaST (Pawłowska et al., doi:10.7937/9WKK-Q141) and HC18
(van den Heuvel et al., doi:10.5281/zenodo.1327317), both under CC BY 4.0.
"""
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def notices(sources):
    """The notices for a bundle made of these files, named by where they were collected from."""
    sources = {Path(source) for source in sources if source}
    sections = [_PREFACE, _python()]
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = [Path(package.locate_file(file)) for file in package.files or []]
        if package.name != "camgui" and sources.intersection(files):
            sections.append(_package(package, files))
    return "\n".join(sections + _system_libraries(sources))


def _section(title, texts):
    return "\n".join(["", "=" * 79, title, "=" * 79, *texts])


def _read(paths):
    return [path.read_text("utf-8", "replace") for path in paths if path.is_file()]


def _python():
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = _read(folder / "LICENSE.txt" for folder in folders)
    return _section(f"Python {sys.version.split()[0]}", texts[:1] or ["PSF License Agreement"])


def _package(package, files):
    named = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
    kept = [
        file
        for file in files
        if _LICENCE_FILE.search(f"{file.parent.name}/{file.name}")
        and not file.suffix.startswith(".py")
    ]
    return _section(f"{package.name} {package.version}", [named, *_read(kept)])


def _system_libraries(sources):
    """On Debian and Ubuntu, the copyright files of the libraries taken from the system."""
    names = [f"*/{path.name}" for path in sources if path.parts[1:2] in (("usr",), ("lib",))]
    if not (names and shutil.which("dpkg-query")):
        return []
    found = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True)
    owners = sorted({line.split(":")[0] for line in found.stdout.splitlines()})
    texts = {owner: [Path("/usr/share/doc", owner, "copyright")] for owner in owners}
    for licence in ("LGPL-2.1", "LGPL-3", "GPL-3"):  # the LGPL-3 is a supplement to the GPL-3
        texts[f"Licence text: {licence}"] = [Path("/usr/share/common-licenses", licence)]
    return [_section(title, _read(paths)) for title, paths in texts.items()]
