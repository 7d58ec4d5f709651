"""Which scan each mask belongs to, by their names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from camgui.io.names import plain
from camgui.io.read.listing import mask_stem, scan_stem

# Folders and endings that say what kind of file it is, not whose.
_KIND_OF_FOLDER = re.compile(
    r"(image|img|scan|mask|label|seg|segmentation|annotation|gt)s?(tr|ts)?"
)
_KIND_OF_FILE = re.compile(r"[-_. ](image|img|0000)$")


def match_masks(
    scans: Iterable[Path], scan_root: Path, masks: Iterable[Path], mask_root: Path
) -> tuple[dict[Path, list[Path]], dict[Path, str]]:
    """Each scan's masks, and why each of the other masks has no scan.

    A mask fits by its stem, with or without a word such as "_mask". Sub-folders tell scans of one
    name apart, and a mask never goes to a scan in a sub-folder of another name.
    """
    index: dict[str, list[Path]] = defaultdict(list)
    for scan in scans:
        stem = plain(scan_stem(scan))
        for key in {plain(scan.name), stem, _KIND_OF_FILE.sub("", stem)}:
            index[key].append(scan)
    matched: dict[Path, list[Path]] = defaultdict(list)
    problems = {}
    for mask in masks:
        own, fits = _folders(mask, mask_root), list[Path]()
        for stem in filter(None, (scan_stem(mask), mask_stem(mask))):
            named = [scan for scan in index.get(plain(stem), ()) if not _same(scan, mask)]
            fits = fits or _nearest(named, scan_root, own)
        fits = [scan for scan in fits if scan.name == mask.name] or fits
        if len(fits) == 1:
            matched[fits[0]].append(mask)
        elif fits:
            advice = (
                "put it in a sub-folder like its scan's, or add its scan's extension to its name"
            )
            problems[mask] = f"its name fits {len(fits)} scans: {advice}"
        else:
            problems[mask] = "its name fits no scan"
    for scan, found in list(matched.items()):
        # Numbered masks are a scan's several lesions. Any others are rival versions.
        if len({re.sub(r"\D", "", scan_stem(mask)) for mask in found}) < len(found):
            problems |= dict.fromkeys(matched.pop(scan), "another mask fits the same scan")
    return dict(matched), problems


def _nearest(scans: list[Path], root: Path, own: list[str]) -> list[Path]:
    places = {scan: _folders(scan, root) for scan in scans}
    exact = [scan for scan, place in places.items() if place == own]
    return exact or [s for s, p in places.items() if all(map(str.__eq__, p[::-1], own[::-1]))]


def _folders(path: Path, root: Path) -> list[str]:
    parts = map(plain, path.parent.relative_to(root).parts)
    return [part for part in parts if not _KIND_OF_FOLDER.fullmatch(part)]


def _same(first: Path, second: Path) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)
