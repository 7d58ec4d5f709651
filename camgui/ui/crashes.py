"""Unexpected errors: a dialog, and a log that can be sent on without leaking anything."""

import platform
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QWidget

from camgui.errors import CamguiError
from camgui.folders import data_folder
from camgui.release import version
from camgui.ui.dialogs import show_error

_LOG_BYTES = 1_000_000


def log_path() -> Path:
    return data_folder() / "errors.log"


def report(window: QWidget, error: BaseException) -> None:
    if isinstance(error, CamguiError):
        show_error(window, str(error))
        return
    entry = describe(error)
    print(entry, end="", file=sys.stderr)
    logged = ""
    with suppress(OSError):
        _append(entry)
        logged = f"\n\nThe details are in {log_path()}. They name no patient and no file."
    show_error(window, f"camgui met an unexpected error. Your work is kept.{logged}", entry)


def describe(error: BaseException) -> str:
    """The error's kind and place. Its message is left out: it can quote a name, a tag or a path."""
    lines = [
        f"{datetime.now():%Y-%m-%d %H:%M:%S} camgui {version()}, "
        f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    ]
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    for link in chain:
        lines.append(type(link).__name__)
        lines += [
            f"  {frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(link.__traceback__)
        ]
    return "\n".join(lines) + "\n\n"


def _append(entry: str) -> None:
    path = log_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.stat().st_size > _LOG_BYTES:
        path.replace(path.with_suffix(".old.log"))
    with path.open("a", encoding="utf-8") as log:
        log.write(entry)
