"""The paper's automatic start: a central piece that is darker than all its neighbours."""

from __future__ import annotations  # or help() spells ArrayLike out

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine.jigsaw import Jigsaw, as_jigsaw
from camgui.errors import CamguiError
from camgui.outline.edits import Click
from camgui.outline.image import as_image
from camgui.outline.roundness.method import first_aggregate
from camgui.outline.shapes.morphology import deepest
from camgui.outline.shapes.patch import Patch

SPREAD = 0.25  # of the image's sides: how fast a piece's claim fades away from the centre
CANDIDATES = 10
CLAIM_WEIGHT = 0.03  # against the merit of the aggregate about a piece


def propose_start(jigsaw: Jigsaw | ArrayLike) -> tuple[int, int]:
    """Where to click, if nobody does: in a central piece that is darker than all its neighbours.

    Of the largest, darkest and most central such pieces, it takes the one with the best round edge
    about it. This is the start of Basman, Lasenby and Cipolla's Creep-and-Merge paper.

    Parameters
    ----------
    jigsaw : Jigsaw or array
        The frame.

    Returns
    -------
    (x, y)
        The deepest pixel of that piece.

    Examples
    --------
    >>> pixels = np.full((100, 100), 200)
    >>> pixels[40:61, 30:51] = 40
    >>> propose_start(pixels)
    (40, 50)
    """
    jigsaw = as_jigsaw(jigsaw)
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
    starts = [deepest(Patch(labels == piece).trimmed()) for piece in peers]
    merits = [first_aggregate(as_image(jigsaw), Click(start)).score for start in starts]
    return starts[np.argmax(merits + CLAIM_WEIGHT * claim[peers])]
