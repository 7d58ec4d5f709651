"""What a mask file holds, whatever its format, and the choices with which it is imported."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.outline.shapes.patch import Patch

MOST_VALUES = 2000  # in one frame

DrawnOn = Literal["", "shown", "stored"]


@dataclass(frozen=True)
class ImportOptions:
    """The keywords of `import_masks`, which describes them."""

    reviewed: bool = False
    replace: bool = False
    pattern: str = ""
    objects: str = ""
    fill: bool = False
    drawn_on: DrawnOn = ""


class Request(NamedTuple):
    """What a format's reader may need beside its file.

    `frame` is the one on screen, if any. `usual` are the values that other masks have had.
    """

    scan: Scan
    frame: int | None
    drawn_on: DrawnOn
    usual: Sequence[int]


@dataclass
class Segment:
    """One structure in a mask: its pixels on each frame, and its class as far as the file says."""

    regions: dict[int, Patch]
    value: int = 0  # 0 if the file gives none
    name: str = ""


@dataclass
class Mask:
    """The segments of a mask that has `count` frames of one `shape`.

    It is `as_shown` if its frames are known to be turned and ordered as camgui shows the scan's.
    `empty` are the frames that it marks "nothing here", if its format can say so.
    """

    segments: list[Segment]
    shape: tuple[int, int]
    count: int = 1
    as_shown: bool = False
    empty: frozenset[int] | None = None
    notices: list[str] = field(default_factory=list)


def regions_of(labels: np.ndarray) -> dict[int, Patch]:
    """The pixels of each value but 0, in order of value."""
    whole = Patch(labels != 0).trimmed()
    labels = labels[whole.window]
    inside = labels[whole.mask]
    if len(inside) and inside.min() == inside.max():  # the usual mask needs no sorting
        return {inside[0].item(): whole._replace(mask=whole.mask.copy())}
    rows, columns = np.nonzero(whole.mask)
    order = np.argsort(inside, kind="stable")
    rows, columns = rows[order], columns[order]
    values, starts = np.unique(labels[rows, columns], return_index=True)
    if len(values) > MOST_VALUES:
        raise CamguiError(f"the mask has {len(values):,} objects, and the limit is {MOST_VALUES:,}")
    regions = {}
    for value, ys, xs in zip(
        values.tolist(), np.split(rows, starts[1:]), np.split(columns, starts[1:]), strict=False
    ):
        left, top = int(xs.min()), int(ys[0])
        mask = labels[top : ys[-1] + 1, left : xs.max() + 1] == value
        regions[value] = Patch(mask, whole.left + left, whole.top + top)
    return regions
