"""From a mask's pixels to exact values: soft edges are cut, and the background becomes 0."""

from collections.abc import Iterable

import numpy as np

from camgui.errors import CamguiError
from camgui.io.masks.classes import COLOUR, is_colour

_WHITE = 255
_DISTINCT = 32  # levels nearer than this cannot be told apart after blurring or compression
_FEW_VALUES = 16
_NOT_WHOLE = "the mask's values are not all whole numbers from 0 up"


def packed(picture: np.ndarray) -> np.ndarray:
    """RGB as one number for each pixel: 0 for black, and otherwise `COLOUR` plus 0xRRGGBB."""
    colours = picture >> 8 if picture.dtype == np.uint16 else picture
    numbers = colours.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    return np.where(numbers, numbers + COLOUR, 0)


def exact_values(
    stack: np.ndarray, lossy: bool = False, usual: Iterable[int] = ()
) -> tuple[np.ndarray, bool]:
    """Frames with one whole number for each class, and whether soft edges had to be cut.

    A level that compression has moved a little goes back to the `usual` value that it is near.
    """
    fractions = False
    if stack.dtype.kind == "f":
        # A converter that rescales labels to fill their type leaves them a little off.
        if not np.isfinite(stack).all():
            raise CamguiError(_NOT_WHOLE)
        blurred = any(np.abs(frame - np.rint(frame)).max() > 0.02 for frame in stack)
        fractions, lossy = blurred and stack.max() < 1.25, lossy or blurred
        stack = np.rint(stack * _WHITE if fractions else stack)
        stack = stack.clip(0, None) if blurred else stack
    top = int(stack.max())
    if stack.min() < 0 or top >= 2**31:
        raise CamguiError(_NOT_WHOLE)
    stack = stack.astype(np.min_scalar_type(top), copy=False)
    values = np.unique(np.concatenate([np.unique(frame[frame > 0]) for frame in stack]))
    if (len(values) < 2 and not fractions) or (top < _DISTINCT and not lossy):
        return stack, False
    used = stack.any(axis=(1, 2))
    sheet = stack[used].reshape(-1, stack.shape[2])  # its frames, one below the other
    sharp = _sharpened(sheet, lossy, usual) if top >= _DISTINCT else None
    if fractions and (sharp is None or not np.isin(sharp, (0, _WHITE)).all()):
        raise CamguiError(_NOT_WHOLE)
    if sharp is not None:
        stack = np.zeros(stack.shape, sharp.dtype)
        stack[used] = (sharp // _WHITE if fractions else sharp).reshape(-1, *stack.shape[1:])
    elif lossy or (len(values) > _FEW_VALUES and _is_scattered(sheet, values)):
        raise CamguiError(
            f"the mask has {len(values)} shades, as a photograph does; "
            "save it as PNG, with one value for each class"
        )
    return stack, sharp is not None


def background_of(stack: np.ndarray, palette: bool) -> int:
    """The background's value: 0, unless a colour or a bright grey surrounds everything."""
    sides = (stack[:, 0], stack[:, -1], stack[:, :, 0], stack[:, :, -1])
    values, counts = np.unique(np.concatenate(sides, axis=1), return_counts=True)
    value, share = int(values[counts.argmax()]), counts.max() / counts.sum()
    coloured = palette or value >= COLOUR
    if not (coloured or (_DISTINCT <= value <= _WHITE and stack.min() < stack.max())):
        return 0
    return value if share == 1 or (share > 0.5 and stack.all()) else 0


def _sharpened(sheet: np.ndarray, lossy: bool, usual: Iterable[int]) -> np.ndarray | None:
    """Each pixel as the nearest of a few levels, or None unless its other shades are only blur."""
    from camgui.outline.shapes.morphology import dilated  # late: it loads OpenCV

    values, top = np.unique(sheet), int(sheet.max())
    index, tones = np.searchsorted(values, sheet), _tones(values, top)
    levels = _levels(index, tones, lossy)
    if not 2 <= len(levels) <= _FEW_VALUES:
        return None
    distances = np.linalg.norm(tones[:, None] - tones[levels], axis=2)
    nearest = distances.argmin(axis=1)
    if not lossy and len(set(np.delete(nearest, levels))) < 2:  # blur goes both ways
        return None
    chosen, step = nearest[index], np.sort(distances[levels], axis=1)[:, 1].min()
    between, flat = (distances.min(axis=1) > step / 4)[index], _is_flat(chosen)
    if np.count_nonzero(between & ~dilated(~flat, 5)) > 0.02 * np.count_nonzero(between):
        return None  # blur lies along edges
    if len(levels) > 2:  # the edge of a bright class passes through a darker one's level
        edge = ~flat & ~dilated(_is_flat(index))
        near = np.array([dilated(flat & (chosen == n), 4)[edge] for n in range(len(levels))]).T
        chosen[edge] = (distances[index[edge]] + 1e6 * ~near).argmin(axis=1)
    fitted = np.array([_snapped(int(value), top, usual) for value in values[levels]])
    if is_colour(top) and all(value % COLOUR % 0x010101 == 0 for value in fitted):
        fitted &= 0xFF  # a grey mask, saved as colour
    return fitted.astype(np.min_scalar_type(fitted.max()))[chosen]


def _snapped(value: int, top: int, usual: Iterable[int]) -> int:
    """The nearest of black, white and the `usual` values, if blur or compression could have
    moved it this far. So one class has one value in every JPEG of a set."""
    white = COLOUR + 0xFFFFFF if is_colour(top) else _WHITE
    alike = (it for it in usual if it % COLOUR >= _DISTINCT and is_colour(it) == is_colour(top))
    choices = np.array([0, *alike, white])
    misses = np.abs(_tones(np.array([value]), top) - _tones(choices, top)).max(axis=1)
    return int(choices[misses.argmin()]) if misses.min() < _DISTINCT / 2 else value


def _levels(index: np.ndarray, tones: np.ndarray, lossy: bool) -> list[int]:
    """The indices of the `tones` that are classes or the background, and not blur between them.

    `index` is the image, with each pixel as the index of its tone.
    """
    from camgui.outline.shapes.morphology import dilated

    areas = np.bincount(index.ravel())
    flats = np.bincount(index[_is_flat(index)], minlength=len(tones))
    solid = np.flatnonzero(flats >= np.maximum(4, areas / 5))
    noisy, levels = lossy or len(tones) >= 8 * len(solid), list[int]()

    def gaps() -> np.ndarray:
        return np.abs(tones[:, None] - tones[levels]).max(axis=2).min(axis=1, initial=2**31)

    for each in solid[np.argsort(-flats[solid])].tolist():
        if gaps()[each] >= _DISTINCT:
            levels.append(each)
        elif not noisy or len(levels) > _FEW_VALUES:  # these are classes, numbered closely
            return []
    # Compression leaves a small structure nowhere quite flat, and a tiny one all edge.
    while noisy and 0 < len(levels) <= _FEW_VALUES:
        inner = index[~dilated((gaps() < 2 * _DISTINCT)[index], 5)]
        if not len(inner):
            break
        misses = np.abs(tones - np.median(tones[inner], axis=0)).max(axis=1)
        if np.quantile(misses[inner], 0.8) > _DISTINCT / 2:
            break
        levels.append(int(misses.argmin()))
    return [*levels, int(gaps().argmax())] if len(levels) == 1 else levels


def _is_flat(numbers: np.ndarray) -> np.ndarray:
    """Where a pixel equals all eight of its neighbours."""
    import cv2

    square = np.ones((3, 3), np.uint8)
    return cv2.morphologyEx(numbers.astype(np.float32), cv2.MORPH_GRADIENT, square) == 0


def _tones(values: np.ndarray, top: int) -> np.ndarray:
    """Each value's red, green and blue, or its grey if the mask's `top` value is no colour."""
    values = values.astype(np.int64)[:, None]
    return values >> [16, 8, 0] & 0xFF if is_colour(top) else values


def _is_scattered(sheet: np.ndarray, values: np.ndarray) -> bool:
    """Whether most values cover no area, like the shades of a photograph."""
    here = sheet[:-1, :-1]
    inner = here[(here > 0) & (here == sheet[1:, :-1]) & (here == sheet[:-1, 1:])]
    inside, whole = (
        np.bincount(np.searchsorted(values, pixels), minlength=len(values))
        for pixels in (inner, sheet[sheet > 0])
    )
    return bool(np.median(inside / whole) < 0.2)
