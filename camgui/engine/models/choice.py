"""From an array and a model's name to the statistics that the engine runs on."""

import numpy as np

from camgui.engine.models.colour import colour_model
from camgui.engine.models.gaussian import BOTH, MEANS, VARIANCES, gaussian_model
from camgui.engine.models.noise import standardise
from camgui.engine.models.shaded import shaded_model
from camgui.engine.models.statistics import Model
from camgui.engine.pixels import one_band

_DIFFER = {"": BOTH, "mean": MEANS, "variance": VARIANCES}


def pixel_model(pixels: np.ndarray, name: str, t_c: float) -> Model:
    """The named model of checked pixels, with one cell a pixel."""
    if name == "colour" and pixels.ndim == 3:
        return colour_model(standardise(pixels), t_c)
    values = standardise(one_band(pixels))
    if name == "shaded":
        return shaded_model(values, t_c)
    paradigm, _, differ = name.partition("-")
    return gaussian_model(values, t_c, _DIFFER[differ], paradigm == "bayesian")
