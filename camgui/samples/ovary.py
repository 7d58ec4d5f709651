"""A simulated ovary with known follicles."""

import numpy as np

from camgui.samples import tissue
from camgui.samples.speckle import Phantom

_SHAPE = 420, 560
_CENTRE, _RADIUS = (280, 235), 128


def ovary_phantom(seed: int = 0, follicles: int = 9, difficulty: float = 0.3) -> Phantom:
    """A sector view of an ovary with up to so many follicles, the largest first.

    Some nearly touch, and `difficulty`, from 0 to 1, fills them with haze.
    """
    rng = np.random.default_rng(seed)
    beams = tissue.sector_beams(_SHAPE, 0.85, 0.1, 0.05)
    grains = tissue.speckle(rng, beams, rng.uniform(1.3, 2), 2.0)
    image = 0.5 + tissue.layers(rng, beams, 0.6 + difficulty)
    ovary = tissue.blob(rng, _SHAPE, _CENTRE, _RADIUS, 0.08, 1.3)
    image += tissue.step(ovary, 6) * (0.38 + 0.03 * tissue.noise(rng, _SHAPE, 20, 14) - image)
    image += 0.06 * grains
    room, masks = np.where(beams.seen, ovary, 0), []
    for radius in np.sort(np.exp(rng.uniform(np.log(10), np.log(34), follicles)))[::-1]:
        places = np.argwhere(room > 1.2 * radius + 3)
        if len(places):
            y, x = places[rng.integers(len(places))]
            depth = tissue.blob(rng, _SHAPE, (x, y), radius, 0.08, rng.uniform(1, 1.35))
            fluid = 0.07 + 0.2 * difficulty * rng.uniform(0.3, 1) + 0.025 * grains
            image += tissue.step(depth, 1 + 2 * difficulty) * (fluid - image)
            room = np.minimum(room, -depth)
            masks.append(depth > 0)
    return Phantom(tissue.to_bytes(image * beams.seen), tuple(masks))
