"""From an array and a model's name to the statistics that the engine runs on."""

import numpy as np

from camgui.engine import gaussian
from camgui.engine.colour import colour_model
from camgui.engine.jigsaw import MODELS, brightness_of
from camgui.engine.noise import standardise
from camgui.engine.statistics import Model
from camgui.errors import CamguiError

_DIFFER = {"": gaussian.BOTH, "mean": gaussian.MEANS, "variance": gaussian.VARIANCES}


def pixel_model(pixels: np.ndarray, name: str) -> Model:
    """The named model with one cell a pixel. Refuses what is not an image."""
    if name not in MODELS:
        raise CamguiError(f"There is no model {name!r}: choose from {', '.join(MODELS)}.")
    if pixels.ndim not in (2, 3) or pixels.size == 0 or pixels.dtype.kind not in "buif":
        raise CamguiError(
            "An image is a non-empty array of real numbers, [row, column] or [row, column, band], "
            f"not {pixels.dtype} of shape {pixels.shape}."
        )
    if pixels.dtype.kind == "f" and not np.isfinite(pixels).all():
        raise CamguiError("The image holds NaN or infinity: replace them with numbers first.")
    if name == "colour":
        return colour_model(standardise(np.atleast_3d(pixels)))
    paradigm, _, differ = name.partition("-")
    values = standardise(brightness_of(pixels))
    return gaussian.gaussian_model(values, _DIFFER[differ], paradigm == "bayesian")
