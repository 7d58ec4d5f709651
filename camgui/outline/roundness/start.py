"""The paper's automatic start: a central piece that is darker than all its neighbours."""

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.errors import CamguiError
from camgui.outline.guided.zoom import whole_pyramid
from camgui.outline.roundness.search import roundest_belief
from camgui.outline.shapes.patch import Patch

SPREAD = 0.25  # of the image's sides: how fast a piece's claim fades away from the centre
CANDIDATES = 10
CLAIM_WEIGHT = 0.03  # against the merit of the roundest path about a piece


def propose_start(jigsaw: Jigsaw) -> tuple[int, int]:
    """A pixel (x, y) well inside the largest, darkest and most central of such pieces."""
    pieces, borders, labels = jigsaw.pieces, jigsaw.borders, jigsaw.labels
    first_darker = pieces.mean[borders.first] < pieces.mean[borders.second]
    darkest = np.ones(jigsaw.count, bool)
    darkest[np.where(first_darker, borders.second, borders.first)] = False
    if jigsaw.count == 1:
        raise CamguiError("The image is all one piece, so there is nowhere to start.")

    height, width = labels.shape
    off_centre = (pieces.x / width - 0.5) ** 2 + (pieces.y / height - 0.5) ** 2
    at_rim = np.zeros(jigsaw.count, bool)
    at_rim[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = True
    darkness = 1.01 - (pieces.mean - pieces.mean.min()) / (np.ptp(pieces.mean) or 1)
    claim = np.log(pieces.size) / 2 + 3 * np.log(darkness) - off_centre / (2 * SPREAD**2)
    # A scanner's black margin is dark, large and centred on the middle, so the rim comes last.
    ranked = np.lexsort((claim, ~at_rim, darkest))[::-1][:CANDIDATES]
    peers = ranked[(darkest[ranked] == darkest[ranked[0]]) & (at_rim[ranked] == at_rim[ranked[0]])]
    # A shadow is dark as well, but has no round edge about it.
    starts = [_innermost(Patch(labels == piece).trimmed()) for piece in peers]
    merits = [roundest_belief(whole_pyramid(jigsaw), [start], ()).merit for start in starts]
    return starts[np.argmax(merits + CLAIM_WEIGHT * claim[peers])]


def _innermost(patch: Patch) -> tuple[int, int]:
    """A pixel that is among the last to go as the patch is peeled."""
    stride = 1 + min(patch.mask.shape) // 200
    if not patch.mask[::stride, ::stride].any():
        stride = 1
    core = peeled = np.pad(patch.mask[::stride, ::stride], 1)
    while peeled.any():
        core, peeled = peeled, np.zeros_like(peeled)
        peeled[1:-1, 1:-1] = (
            core[1:-1, 1:-1] & core[2:, 1:-1] & core[:-2, 1:-1] & core[1:-1, 2:] & core[1:-1, :-2]
        )
    rows, columns = np.nonzero(core[1:-1, 1:-1])
    middle = len(rows) // 2
    return patch.left + stride * int(columns[middle]), patch.top + stride * int(rows[middle])
