"""The text in an exported image's metadata that says camgui made it, and what its values mean."""

import contextlib
import gzip
import json
import zlib
from pathlib import Path
from typing import Any

STAMP = "made by camgui"

_NEAR_START, _LONGEST = 4096, 2**22  # bytes


def stamp_with(facts: dict[str, Any]) -> str:
    """One line of ASCII, which any format can hold."""
    return f"{STAMP} {json.dumps(facts, separators=(',', ':'))}"


def read_stamp(path: Path) -> dict[str, Any] | None:
    """The facts in a file's stamp, which may be none, or None if it has no stamp."""
    with contextlib.suppress(OSError, EOFError, zlib.error), path.open("rb") as stored:
        packed = stored.read(2) == b"\x1f\x8b"
        stored.seek(0)
        file = gzip.GzipFile(fileobj=stored) if packed else stored
        _, stamp, rest = file.read(_NEAR_START).partition(STAMP.encode())
        if stamp:
            with contextlib.suppress(ValueError):
                text = (rest + file.read(_LONGEST)).decode("latin-1")
                return json.JSONDecoder().raw_decode(text, 1)[0] if text[1:2] == "{" else {}
            return {}
    return None
