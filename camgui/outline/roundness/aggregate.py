"""From a loop to an aggregate of whole pieces, and from that to a lightly smoothed region."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.edits import Click, Prompt, pixel_at
from camgui.outline.roundness.growth import Growth, grow
from camgui.outline.roundness.search import Loop
from camgui.outline.shapes.morphology import enlarged, filled
from camgui.outline.shapes.patch import EMPTY, Patch, fill

CELLS = (
    128  # along a side of the grid that growth is worked on, so its cost is the same at any size
)
MARGIN = 0.5  # of the loop's radius
EDGE_SHARE = 0.07  # people draw a little outside the steepest point
RAGGED = 0.25  # of log(perimeter² / area), against a contrast that is 1 at best
WEAK, WEAK_BY_CLICK = -0.62, -0.35  # scores; a click leaves a choice of size, so should do better
SMOOTHING = 0.05  # of the aggregate's radius


@dataclass(frozen=True, eq=False)
class Aggregate:
    """A loop, how pieces joined towards it, and the region of those that were kept."""

    jigsaw: Jigsaw
    loop: Loop
    growth: Growth

    @cached_property
    def region(self) -> Patch:
        return region_of(self.jigsaw, self.growth.order[: self.growth.kept])

    @property
    def score(self) -> float:
        """The loop's contrast, against the roundness of the pieces themselves."""
        return self.loop.score - RAGGED * math.log(self.growth.roundness[self.growth.kept - 1])

    def is_doubtful(self, prompt: Prompt) -> bool:
        return self.score < (WEAK_BY_CLICK if isinstance(prompt, Click) else WEAK)


def aggregate(jigsaw: Jigsaw, loop: Loop, clicks: Sequence[Click] = ()) -> Aggregate:
    """Grow from the included pieces, or with none from the piece that fills most of the loop."""
    labels, shape = jigsaw.labels, jigsaw.labels.shape
    points = loop.centre + (loop.points - loop.centre) * (1 + EDGE_SHARE)
    curve = np.column_stack([points.real, points.imag])
    wanted = [click.point for click in clicks if click.include]
    box = EMPTY.around([*curve, *wanted], int(MARGIN * loop.radius) + 2, shape)
    stride = _stride(box)
    grid = labels[box.window][::stride, ::stride].copy()
    inside = fill((curve - (box.left, box.top)) / stride, grid.shape)
    shares = np.bincount(grid[inside.window][inside.mask], minlength=jigsaw.count) * stride**2
    votes = (2 * shares - jigsaw.pieces.size) / max(shares.sum(), 1)

    seeds = []
    for click in clicks:
        x, y = pixel_at(click.point)
        if click.include:
            seeds.append(labels[y, x])
            grid[(y - box.top) // stride, (x - box.left) // stride] = labels[y, x]
        else:
            votes[labels[y, x]] = -np.inf
    seen = np.unique(grid)
    seeds = [seed for seed in seeds if seed in seen] or [seen[votes[seen].argmax()]]
    votes[seeds] = 0
    growth = grow(grid, votes, seeds)
    return Aggregate(jigsaw, loop, growth)


def region_of(jigsaw: Jigsaw, pieces: np.ndarray) -> Patch:
    """The pixels of some pieces and of those that they enclose, lightly smoothed."""
    chosen = np.zeros(jigsaw.count, np.uint8)
    chosen[pieces] = 1
    boxes = jigsaw.derived(_boxes)[pieces]
    corners = [boxes[:, :2].min(0), boxes[:, 2:].max(0)]
    blur = SMOOTHING * math.sqrt(jigsaw.pieces.size[pieces].sum() / math.pi)
    box = EMPTY.around(corners, int(3 * blur) + 1, jigsaw.labels.shape)
    stride = max(int(blur / 2), 1)
    cells = filled(chosen[jigsaw.labels[box.window][::stride, ::stride]] > 0).astype(np.float32)
    smooth = cv2.GaussianBlur(cells, (0, 0), blur / stride, borderType=cv2.BORDER_REPLICATE)
    region = box._replace(mask=enlarged(smooth, stride, box.mask.shape) > 0.5)
    if not region.area:  # a thread, which any smoothing wipes out
        region = box._replace(mask=chosen[jigsaw.labels[box.window]] > 0)
    return region.trimmed()


def _stride(box: Patch) -> int:
    return max(1, round(math.sqrt(box.mask.size) / CELLS))


def _boxes(jigsaw: Jigsaw) -> np.ndarray:
    """Each piece's least and greatest x and y."""
    labels = jigsaw.labels
    changes = np.ones((labels.shape[0], labels.shape[1] + 1), bool)
    changes[:, 1:-1] = labels[:, 1:] != labels[:, :-1]
    boxes = np.zeros((4, jigsaw.count), np.intp)
    boxes[:2] = labels.size
    for ends, extreme, row in ((changes[:, :-1], np.minimum, 0), (changes[:, 1:], np.maximum, 2)):
        places = np.flatnonzero(ends)
        owners = labels.ravel()[places]
        extreme.at(boxes[row], owners, places % labels.shape[1])
        extreme.at(boxes[row + 1], owners, places // labels.shape[1])
    return boxes.T
