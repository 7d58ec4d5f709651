"""What a mask file holds, whatever its format, and the choices with which it is imported."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from camgui.errors import CamguiError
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
    rows, columns = np.nonzero(whole.mask)
    labels = labels[whole.window]
    order = np.argsort(labels[rows, columns], kind="stable")
    rows, columns = rows[order], columns[order]
    values, starts = np.unique(labels[rows, columns], return_index=True)
    if len(values) > MOST_VALUES:
        raise CamguiError(f"the mask has {len(values):,} objects, and the limit is {MOST_VALUES:,}")
    regions = {}
    for value, ys, xs in zip(
        values.tolist(), np.split(rows, starts[1:]), np.split(columns, starts[1:]), strict=False
    ):
        left, top = int(xs.min()), int(ys[0])
        inside = labels[top : ys[-1] + 1, left : xs.max() + 1] == value
        regions[value] = Patch(inside, whole.left + left, whole.top + top)
    return regions
