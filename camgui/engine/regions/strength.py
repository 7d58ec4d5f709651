"""How firmly a border parts two regions, from sums that add up when regions join.

`ends` has the two regions of each border. `along` has its length, and the sum of each kind of edge
along it. `within` has each region's histograms of the kinds of class, side by side.
"""

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.engine.regions.cues import CLASS_COUNTS, picture_cues

# The odds that people would part two regions of a photograph are a product of powers, fitted by
# logistic regression: of the mean edges, of the histograms' distances, and of size and exposure.
# Lightness counts against the palette, as a change of lightness alone is often a shadow.
_EDGE_POWERS = np.array([1.34, 1.53])
_CLASS_POWERS = np.array([0.88, -0.31, 0.21, 0.26])
_SIZE_POWER, _EXPOSURE_POWER, _BASE = 0.41, 0.32, 1.2
# A region with less than this share of the picture is a speck, however distinct.
_SPECK = 0.001
# Among this few regions a mistake costs its area, to this power.
_FEW, _STAKE_POWER = 30, 0.3
# Smaller edges and distances than this are all alike.
_NEGLIGIBLE = 0.03
_FIRST_BINS = np.cumsum([0, *CLASS_COUNTS[:-1]])


def border_strengths(ends: np.ndarray, along: np.ndarray, within: np.ndarray) -> np.ndarray:
    """A number for each border: the lowest should go first."""
    (a, b), length = ends.T, along[:, 0]
    size = within[:, : CLASS_COUNTS[0]].sum(axis=1)
    roots = np.sqrt(within / size[:, None])
    hellinger = np.add.reduceat(np.square(roots[a] - roots[b]), _FIRST_BINS, axis=1)
    # A region that its neighbour mostly surrounds is likely to be part of it.
    perimeter = np.bincount(ends.ravel(), length.repeat(2))
    bulk = size[a] * size[b] / ((size[a] + size[b]) * size.sum())
    log_odds = (
        np.log(along[:, 1:] / length[:, None] + _NEGLIGIBLE) @ _EDGE_POWERS
        + np.log(hellinger + _NEGLIGIBLE) @ _CLASS_POWERS
        + _SIZE_POWER * np.log(bulk)
        + _EXPOSURE_POWER * np.log(np.minimum(perimeter[a], perimeter[b]) / length)
        + np.log(np.minimum(bulk / _SPECK, 1))
        + _BASE
    )
    if len(size) >= _FEW:
        return log_odds
    # So of the pairs that probably belong together the largest joins first, and of the others the
    # smallest. Where all borders are faint, as in ultrasound, the firmest third count as real.
    even = min(0.0, float(np.sort(log_odds)[2 * len(log_odds) // 3]))
    return np.tanh((log_odds - even) / 2) * bulk**_STAKE_POWER


def region_sums(jigsaw: Jigsaw) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`ends`, `along` and `within`, with each piece a region."""
    cues, labels = picture_cues(jigsaw), jigsaw.labels
    (height, width), (working_height, working_width, _) = labels.shape, cues.edges.shape
    rows = np.arange(height) * working_height // height
    columns = np.arange(width) * working_width // width
    ends, edges, working = [], [], cues.edges.reshape(-1, 2)
    a_pixel = np.zeros(jigsaw.count, int)  # of each piece, in the working picture
    for down, right in ((1, 0), (0, 1)):
        differ = labels[: height - down, : width - right] != labels[down:, right:]
        y, x = np.divmod(np.flatnonzero(differ), max(width - right, 1))
        y, x = np.stack([y, y + down], axis=1), np.stack([x, x + right], axis=1)
        places = rows[y] * working_width + columns[x]
        ends.append(labels.take(y * width + x))
        edges.append(working.take(places[:, 0], axis=0) + working.take(places[:, 1], axis=0))
        a_pixel[ends[-1]] = places
    along = np.insert(np.concatenate(edges) / 2, 0, 1, axis=1)
    # The histograms take the working picture's pixels, and one of each piece, so none is empty.
    seen = labels.take(np.searchsorted(rows, np.arange(working_height)), axis=0)
    seen = seen.take(np.searchsorted(columns, np.arange(working_width)), axis=1).astype(np.int64)
    within = []
    for classes, count in zip(cues.classes, CLASS_COUNTS, strict=True):
        counts = np.bincount((seen * count + classes).ravel(), minlength=count * jigsaw.count)
        within.append(counts.reshape(-1, count))
        within[-1][np.arange(jigsaw.count), classes.take(a_pixel)] += 1
    return *pooled(np.concatenate(ends), along), np.hstack(within).astype(np.float32)


def pooled(ends: np.ndarray, along: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One border for each pair of different regions."""
    apart = ends[:, 0] != ends[:, 1]
    a, b = ends.T.astype(np.int64)
    keys = np.minimum(a, b) << 32 | np.maximum(a, b)
    order = np.flatnonzero(apart)
    order = order[keys[order].argsort()]
    keys = keys[order]
    first = np.ones(len(keys), bool)
    first[1:] = keys[1:] != keys[:-1]
    starts = np.flatnonzero(first)
    return ends.take(order[starts], axis=0), np.add.reduceat(along.take(order, axis=0), starts)
