"""From an array and a model's name to the statistics that the engine runs on."""

import numpy as np

from camgui.engine import gaussian
from camgui.engine.colour import colour_model
from camgui.engine.noise import standardise
from camgui.engine.pixels import one_band
from camgui.engine.statistics import Model

_DIFFER = {"": gaussian.BOTH, "mean": gaussian.MEANS, "variance": gaussian.VARIANCES}


def pixel_model(pixels: np.ndarray, name: str) -> Model:
    """The named model of checked pixels, with one cell a pixel."""
    if name == "colour":
        return colour_model(standardise(np.atleast_3d(pixels)))
    paradigm, _, differ = name.partition("-")
    values = standardise(one_band(pixels))
    return gaussian.gaussian_model(values, _DIFFER[differ], paradigm == "bayesian")
