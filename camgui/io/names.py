"""Comparing names, and making file names that Windows, macOS and Linux all accept."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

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


def without_ending(name: str) -> str:
    """A file's name less its last extension. The last number of a DICOM UID is no extension."""
    return re.sub(r"(?<=[^/])\.(?!\d+$)[^./]+$", "", name)


def unique_stems(stems: Sequence[str], names: Sequence[str]) -> list[str]:
    """A stem for each file's exports. Files that share one, as a.png and a.jpg do, keep their
    whole `names`."""
    counts = Counter(map(plain, stems))
    pairs = zip(stems, names, strict=True)
    return unique_names(name if counts[plain(stem)] > 1 else stem for stem, name in pairs)


def unique_names(names: Iterable[str]) -> list[str]:
    """Safe names, numbered where two would differ only in case. Each `/` is kept."""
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
