"""Checks on the arrays that callers pass: images and labels. Importing this loads no compiler."""

import numpy as np
from numpy.typing import ArrayLike

from camgui.errors import CamguiError

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_MOST_BANDS = 16
_COLOUR_SAMPLE = 20_000
# In a photograph more than these shares of the detail are not grey, and are not the tint that is
# usual at their brightness.
_COLOURED, _UNTINTED = 0.7, 0.35


def brightness_of(pixels: ArrayLike) -> np.ndarray:
    """Grey as it is, or the luma of RGB. Refuses what is not an image. May share its input."""
    return one_band(checked_pixels(pixels))


def checked_pixels(pixels: ArrayLike, any_bands: bool = False) -> np.ndarray:
    """Grey [row, column] or RGB [row, column, 3], without its opaque alpha. May share its input.

    With `any_bands`, the caller has said that the last axis holds bands, whatever their number.
    """
    image = _real_array(pixels, "image")
    if image.ndim not in (2, 3):
        raise CamguiError(
            f"An image is [row, column] or [row, column, band], not of shape {image.shape}."
        )
    return image if image.ndim == 2 else _checked_bands(image, any_bands)


def checked_labels(labels: ArrayLike, shape: tuple[int, ...]) -> tuple[np.ndarray, int]:
    """Any whole-number labels as 4-connected pieces numbered from 0, and the count of those.

    The pieces keep the order of their labels. The kernels check no bounds, and rely on all this.
    """
    from camgui.engine.runs import find_runs, label_components, relabel

    given = _real_array(labels, "label image")
    if given.shape != shape:
        raise CamguiError(f"The labels have shape {given.shape}, but the image has {shape}.")
    runs = find_runs(given)
    if given.dtype.kind == "f" and (runs.piece % 1).any():
        raise CamguiError("Labels are whole numbers, but some of these are fractions.")
    ranks = np.unique(runs.piece, return_inverse=True)[1].astype(np.int32)
    runs = runs._replace(piece=ranks.copy())
    rank_of_piece = np.empty(label_components(runs), np.int32)
    rank_of_piece[runs.piece] = ranks
    numbers = rank_of_piece.argsort(kind="stable").argsort().astype(np.int32)
    pieces = np.empty(shape, np.int32)
    relabel(runs, numbers, pieces.ravel())
    return pieces, len(numbers)


def is_colour_photograph(image: np.ndarray) -> bool:
    """Whether most of an image's detail is in colour.

    That is not so for a grey scan with coloured marks or Doppler, nor for one that is only tinted.
    """
    if image.shape[2:] != (3,) or image.shape[1] < 2:
        return False
    step = max(1, round((image.size / _COLOUR_SAMPLE) ** 0.5))
    pairs = np.stack([image[::step, :-1:step], image[::step, 1::step]]).reshape(2, -1, 3)
    pairs = pairs.astype(np.float32) - float(pairs.min())
    pairs *= 255 / (pairs.max() or 1)
    # Flat margins and backgrounds have no say, and a sharp edge has no more than a texture.
    detail = np.abs(pairs[0] - pairs[1]).max(axis=1).clip(max=8)
    level = pairs.mean(axis=2)
    hue = pairs - level[..., None]
    band = (level // 8).astype(int)
    tint = np.zeros((32, 3))
    for index in np.unique(band):
        tint[index] = np.median(hue[band == index], axis=0)
    coloured, untinted = (np.abs(off).max(axis=(0, 2)) > 2 for off in (hue, hue - tint[band]))
    total = detail.sum()
    return bool(detail @ coloured > _COLOURED * total and detail @ untinted > _UNTINTED * total)


def one_band(image: np.ndarray) -> np.ndarray:
    """The brightness of checked pixels. Bands that are not RGB are averaged. Integers stay so."""
    if image.ndim == 2:
        return image
    band = image[..., :3] @ _LUMA if image.shape[2] in (3, 4) else image.mean(axis=2)
    return np.rint(band, out=band).astype(image.dtype) if image.dtype.kind in "ui" else band


def frozen_copy(array: np.ndarray, dtype: type | None = None) -> np.ndarray:
    """A read-only copy. Even a read-only array may be a view of a buffer that will be reused."""
    copy = np.array(array, dtype or array.dtype.newbyteorder("="), order="C")
    copy.flags.writeable = False
    return copy


def _real_array(values: ArrayLike, noun: str) -> np.ndarray:
    if np.ma.is_masked(values):
        raise CamguiError(f"The {noun} has masked pixels: crop them off, or use its filled(0).")
    try:
        array = np.asarray(values)
    except ValueError:
        raise CamguiError(f"The {noun}'s rows differ in length.") from None
    if array.size == 0 or array.dtype.kind not in "buif":
        raise CamguiError(
            f"The {noun} must be a non-empty array of real numbers, "
            f"not {array.dtype} of shape {array.shape}."
        )
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise CamguiError(f"The {noun} holds NaN or infinity: replace them with numbers first.")
    return array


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
