"""What counts as an image, and its brightness. Importing this file loads no compiler."""

import numpy as np
from numpy.typing import ArrayLike

from camgui.errors import CamguiError

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_MOST_BANDS = 16


def brightness_of(pixels: ArrayLike) -> np.ndarray:
    """Grey as it is, or the luma of RGB. Refuses what is not an image. May share its input."""
    return one_band(checked_pixels(pixels))


def checked_pixels(pixels: ArrayLike, any_bands: bool = False) -> np.ndarray:
    """Grey [row, column] or RGB [row, column, 3], without its opaque alpha. May share its input.

    With `any_bands`, the caller has said that the last axis holds bands, whatever their number.
    """
    if np.ma.is_masked(pixels):
        raise CamguiError("The image has masked pixels: crop them off, or use pixels.filled(0).")
    try:
        image = np.asarray(pixels)
    except ValueError:
        raise CamguiError("The image's rows differ in length.") from None
    if image.ndim not in (2, 3) or image.size == 0 or image.dtype.kind not in "buif":
        raise CamguiError(
            "An image is a non-empty array of real numbers, [row, column] or [row, column, band], "
            f"not {image.dtype} of shape {image.shape}."
        )
    if image.dtype.kind == "f" and not np.isfinite(image).all():
        raise CamguiError("The image holds NaN or infinity: replace them with numbers first.")
    return image if image.ndim == 2 else _checked_bands(image, any_bands)


def one_band(image: np.ndarray) -> np.ndarray:
    """The brightness of checked pixels. Bands that are not RGB are averaged. Integers stay so."""
    if image.ndim == 2:
        return image
    band = image[..., :3] @ _LUMA if image.shape[2] in (3, 4) else image.mean(axis=2)
    return np.rint(band, out=band).astype(image.dtype) if image.dtype.kind in "ui" else band


def frozen_copy(array: np.ndarray, dtype: type | None = None) -> np.ndarray:
    """Even a read-only array may be a view of a buffer that its owner will reuse."""
    copy = np.array(array, dtype or array.dtype.newbyteorder("="), order="C")
    copy.flags.writeable = False
    return copy


def _checked_bands(image: np.ndarray, any_bands: bool) -> np.ndarray:
    rows, columns, bands = image.shape
    if bands > 4 and not (any_bands and bands <= min(_MOST_BANDS, rows - 1, columns - 1)):
        if rows <= 4:
            advice = "if its bands come first, use np.moveaxis(pixels, 0, -1)"
        else:
            advice = f"give one slice of a volume, or up to {_MOST_BANDS} bands with model='colour'"
        raise CamguiError(f"An array of shape {image.shape} is not one image: {advice}.")
    if bands in (2, 4):
        if image[..., -1].min() == image[..., -1].max():
            image = image[..., :-1]
        elif not any_bands:
            raise CamguiError(
                f"The last of the image's {bands} bands is read as alpha, and it varies: lay the "
                "image on a background, use pixels[..., :-1], or choose model='colour' for bands."
            )
    return image[..., 0] if image.shape[2] == 1 else image
