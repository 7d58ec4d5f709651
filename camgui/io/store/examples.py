"""The user's reviewed outlines of one class, for the network to learn from."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.source import fingerprint
from camgui.io.store.saved_work import saved_study, study_of
from camgui.outline.model import Outline
from camgui.study.model import Study

_MOST_FRAMES = 12  # of one loop, whose neighbours would add little
_MOST = 200
_SMALLEST = 40  # pixels: a speck teaches nothing


def reviewed_examples(paths: Iterable[Path], name: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each frame's brightness and mask, file by file. A structure in no class goes by its name.

    Files that cannot be read are passed over, and so is a copy of one that was already taken.
    """
    seen, count = set(), 0
    for path in paths:
        with contextlib.suppress(CamguiError):
            if (key := fingerprint(path)) in seen or not _outlines(study_of(key), name):
                continue
            seen.add(key)
            scan = read_scan(path)
            outlines = _outlines(saved_study(scan), name)
            for frame in sorted(outlines)[:: -(-len(outlines) // _MOST_FRAMES)]:
                yield scan.frame(frame), np.any([each.mask for each in outlines[frame]], axis=0)
                count += 1
        if count >= _MOST:
            return


def _outlines(study: Study, name: str) -> dict[int, list[Outline]]:
    found: dict[int, list[Outline]] = {}
    for item in study.structures:
        if (item.label or item).name.casefold() == name.casefold():
            for frame, outline in item.outlines.items():
                if outline.settled and outline.patch.mask.sum() >= _SMALLEST:
                    found.setdefault(frame, []).append(outline)
    return found
