"""The ellipse on the outer edge of a fetal skull or abdomen."""

import numpy as np

from camgui.outline.image import Image
from camgui.outline.shapes.geometry import Ellipse, fit_ellipse


def outer_ellipse(image: Image, contour: np.ndarray) -> Ellipse:
    """The ellipse of a contour that runs round a skull or an abdomen."""
    return fit_ellipse(contour)
