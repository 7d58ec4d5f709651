"""Comparing names, and making file names that Windows, macOS and Linux all accept."""

import re
import unicodedata
from collections.abc import Iterable

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]|[. ]$')
_DEVICE = re.compile(r"^(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³])(?= *(\.|$))", re.I)
_LONGEST = 220  # bytes of the 255 that a name may have, which leaves room for an ending


def plain(name: str) -> str:
    """A name without its letter case or Unicode form, for comparing it with another."""
    return unicodedata.normalize("NFKC", name).casefold()


def windows_forbids(name: str) -> bool:
    return bool(_FORBIDDEN.search(name) or _DEVICE.match(name))


def safe_name(name: str) -> str:
    """One file or folder name with `_` in place of what Windows forbids, cut if it is too long."""
    encoded = name.encode(errors="surrogateescape")
    if len(encoded) > _LONGEST:
        name = encoded[:_LONGEST].decode(errors="ignore")
    return _DEVICE.sub(r"\1_", _FORBIDDEN.sub("_", name)) or "_"


def unique_names(names: Iterable[str]) -> list[str]:
    """Safe names, numbered where two would differ only in case. `/` parts folders."""
    safe = ["/".join(map(safe_name, name.split("/"))) for name in names]
    wanted, given, unique = set(map(plain, safe)), set(), []
    for name in safe:
        free, number = name, 1
        while plain(free) in given or (number > 1 and plain(free) in wanted):
            number += 1
            free = f"{name} ({number})"
        given.add(plain(free))
        unique.append(free)
    return unique
