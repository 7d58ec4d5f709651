"""From a loop to an aggregate of pieces, and from that to a lightly smoothed region."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.edits import Click, Prompt, pixel_at
from camgui.outline.roundness.growth import Growth, grow
from camgui.outline.roundness.polar import pieces_at
from camgui.outline.roundness.search import Loop
from camgui.outline.shapes.morphology import enlarged, filled
from camgui.outline.shapes.patch import EMPTY, Patch, fill

CELLS = 128  # along a side of the grid that growth works on, so that it costs the same at any size
MARGIN = 0.5  # of the loop's radius
SPAN = 3  # points of the loop: a piece that spans so many, with no visible edge, is cut
WHOLE = 0.7  # a piece that matches the loop with this Dice is the target, and nothing is cut
RAGGED = 0.45  # the weight of log(perimeter² / area) in an aggregate's score
WEAK, FAINT = 0.86, 0.55  # the score of a click, and the contrast of a drag, that are in doubt
SMOOTHING = 0.05  # of the loop's radius


@dataclass(frozen=True, eq=False)
class Aggregate:
    """A loop, how pieces joined towards it, and the region of those that were kept.

    Of each piece in `cut`, only the part inside the loop can join.
    """

    jigsaw: Jigsaw
    loop: Loop
    cut: np.ndarray
    growth: Growth

    @cached_property
    def region(self) -> Patch:
        """The kept pieces and those that they enclose, lightly smoothed."""
        jigsaw, pieces = self.jigsaw, self.growth.order[: self.growth.kept]
        chosen = np.zeros(jigsaw.count + 1, bool)
        chosen[pieces] = True
        corners = jigsaw.derived(_boxes)[np.setdiff1d(pieces, self.cut)].reshape(-1, 2)
        blur = SMOOTHING * self.loop.radius
        box = EMPTY.around(
            np.vstack([corners, self.loop.curve]), int(3 * blur) + 1, jigsaw.labels.shape
        )
        stride = max(int(blur / 2), 1)
        cells = filled(chosen[self.labels(box, stride)]).astype(np.float32)
        smooth = cv2.GaussianBlur(cells, (0, 0), blur / stride, borderType=cv2.BORDER_REPLICATE)
        region = box._replace(mask=enlarged(smooth, stride, box.mask.shape) > 0.5)
        if not region.area:  # a thread, which any smoothing wipes out
            region = box._replace(mask=chosen[self.labels(box)])
        return region.trimmed()

    @property
    def score(self) -> float:
        """The loop's score, against the roundness of the pieces themselves."""
        return self.loop.score - RAGGED * math.log(self.growth.roundness[self.growth.kept - 1])

    def is_doubtful(self, prompt: Prompt) -> bool:
        if isinstance(prompt, Click):
            return bool(self.score < WEAK)
        return bool(np.abs(self.loop.contrast).mean() < FAINT)

    def labels(self, box: Patch, stride: int = 1) -> np.ndarray:
        """The pieces in a box. What was cut off them has the label after the last piece's."""
        return _cut_labels(self.jigsaw, self.loop, self.cut, box, stride)[0]


def aggregate(jigsaw: Jigsaw, loop: Loop, clicks: Sequence[Click] = ()) -> Aggregate:
    """Grow from the included pieces, or with none from the piece that fills most of the loop."""
    hidden = np.bincount(pieces_at(jigsaw, loop.unseen), minlength=jigsaw.count)
    cut = np.flatnonzero(hidden >= SPAN)
    wanted = [click.point for click in clicks if click.include]
    margin = int(MARGIN * loop.radius) + 2
    box = EMPTY.around(np.vstack([loop.curve, *wanted]), margin, jigsaw.labels.shape)
    stride = max(1, round(math.sqrt(box.mask.size) / CELLS))
    grid, inside = _cut_labels(jigsaw, loop, cut, box, stride)
    shares = np.bincount(grid[inside], minlength=jigsaw.count + 1) * stride**2
    sizes = np.append(jigsaw.pieces.size, np.inf)
    if (2 * shares > WHOLE * (sizes + shares.sum())).any():
        cut = cut[:0]
        grid, _ = _cut_labels(jigsaw, loop, cut, box, stride)
    sizes[cut] = shares[cut]
    votes = (2 * shares - sizes) / max(shares.sum(), 1)

    seeds = []
    for click in clicks:
        x, y = pixel_at(click.point)
        piece = jigsaw.labels[y, x]
        if click.include:
            seeds.append(piece)
            grid[(y - box.top) // stride, (x - box.left) // stride] = piece
        elif piece not in cut:
            votes[piece] = -np.inf
    seen = np.flatnonzero(np.bincount(grid.ravel()))
    seeds = [seed for seed in seeds if seed in seen] or [seen[votes[seen].argmax()]]
    votes[seeds] = 0
    return Aggregate(jigsaw, loop, cut, grow(grid, votes, seeds))


def _cut_labels(
    jigsaw: Jigsaw, loop: Loop, cut: np.ndarray, box: Patch, stride: int
) -> tuple[np.ndarray, np.ndarray]:
    """Every `stride`th label in a box, after the cuts, and which of them lie inside the loop."""
    labels = jigsaw.labels[box.window][::stride, ::stride]
    curve = (loop.curve - (box.left, box.top)) / stride
    inside = fill(curve, labels.shape).in_frame(labels.shape)
    outer = np.arange(jigsaw.count, dtype=labels.dtype)
    outer[cut] = jigsaw.count
    return np.where(inside, labels, outer[labels]), inside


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
