"""Taught networks in the user's data folder, by class name. They hold no pixels and no pickle."""

import contextlib
import hashlib
import json
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from camgui.errors import CamguiError
from camgui.folders import data_folder
from camgui.io.store.places import write_private
from camgui.outline.guided.layers import shipped
from camgui.outline.guided.taught import Gain, Taught


def save_taught(name: str, taught: Taught) -> None:
    """Keep it for a class, in place of any before. One that was not `kept` changes nothing."""
    if taught.kept:
        about = json.dumps({"name": name, "gain": asdict(taught.gain)})
        write_private(_path(name), taught.packed(about=about), overwrite=True)


def load_taught(name: str) -> Taught | None:
    """The network of a class, whatever the letter case of its name, if it has one."""
    if not _path(name).exists():
        return None
    with _opened(_path(name), name) as archive:
        return Taught({key: archive[key] for key in shipped().weights}, _about(archive)[1])


def list_taught() -> dict[str, Gain]:
    """What teaching gained for each class whose network can be read."""
    found = []
    for path in _folder().glob("*.npz"):
        with contextlib.suppress(CamguiError), _opened(path, path.name) as archive:
            found.append(_about(archive))
    return dict(sorted(found, key=lambda entry: entry[0].casefold()))


def forget_taught(name: str) -> bool:
    """Delete the network of a class. Returns whether it had one."""
    try:
        _path(name).unlink()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise CamguiError(f"cannot forget {name!r}: {error.strerror}") from error
    return True


@contextlib.contextmanager
def _opened(path: Path, name: str) -> Iterator[Any]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            yield archive
    except (OSError, EOFError, ValueError, TypeError, KeyError, zipfile.BadZipFile) as error:
        raise CamguiError(
            f"What was learned for {name!r} cannot be read: teach it again."
        ) from error


def _about(archive: Any) -> tuple[str, Gain]:
    about = json.loads(str(archive["about"]))
    gain = about["gain"]
    return about["name"], Gain(gain["outlines"], tuple(gain["click"]), tuple(gain["drag"]), True)


def _folder() -> Path:
    return data_folder() / "taught"


def _path(name: str) -> Path:
    key = unicodedata.normalize("NFC", name).strip().casefold()
    return _folder() / f"{hashlib.sha256(key.encode(errors='replace')).hexdigest()}.npz"
