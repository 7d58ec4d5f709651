"""PNG, JPEG, GIF, BMP and WebP, through Pillow."""

import threading

import numpy as np
from PIL import ExifTags, Image

from camgui.io.scan import Scan, check_size, too_large
from camgui.io.source import Source

_PNG_DEPTH, _PNG_COLOUR_TYPE = 24, 25  # byte offsets in the header


def open_picture(source: Source, kind: str) -> Scan:
    try:
        image = Image.open(source.open())
    except Image.DecompressionBombError:
        raise too_large() from None
    check_size(image.height, image.width)
    head = source.open().read(_PNG_COLOUR_TYPE + 1)
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    # A camera's JPEG may hold further pictures, but they are previews and depth maps.
    count = 1 if kind == "JPEG" else getattr(image, "n_frames", 1)
    deep = kind == "PNG" and count == 1 and head[_PNG_DEPTH] == 16 and head[_PNG_COLOUR_TYPE]
    lock = threading.Lock()

    def decode(index: int) -> np.ndarray:
        nonlocal image
        if deep:  # Pillow would keep only the top 8 bits
            import imagecodecs

            return upright(without_alpha(imagecodecs.png_decode(source.open().read())), orientation)
        with lock:
            if index < image.tell():  # Pillow loses its place when it rewinds an animated PNG
                image = Image.open(source.open())
            image.seek(index)
            return upright(without_alpha(_to_array(image)), orientation)

    shape = upright_shape(image.height, image.width, orientation)
    return Scan(kind, shape, count, decode, frame_times=_frame_times(image, count))


def upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """Apply an EXIF or TIFF orientation, 1 to 8."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    return pixels[::-1] if orientation in (3, 4, 7, 8) else pixels


def upright_shape(rows: int, columns: int, orientation: int) -> tuple[int, int]:
    return (columns, rows) if orientation in (5, 6, 7, 8) else (rows, columns)


def without_alpha(pixels: np.ndarray) -> np.ndarray:
    """Grey or RGB. Opacity is dropped, unless it is all there is: one ink on a clear sheet."""
    if pixels.ndim == 2 or pixels.shape[2] == 3:
        return pixels
    ink, alpha = pixels[..., 0] if pixels.shape[2] < 3 else pixels[..., :3], pixels[..., -1]
    if alpha.min() < alpha.max() and (ink == ink[0, 0]).all():
        return alpha if ink.any() else alpha.max() - alpha
    return ink


def _to_array(image: Image.Image) -> np.ndarray:
    if image.mode == "1":
        return np.array(image.convert("L"))
    if image.mode in ("P", "PA", "CMYK", "YCbCr"):
        return np.array(image.convert("RGBA"))
    return np.asarray(image)


def _frame_times(image: Image.Image, count: int) -> tuple[float, ...] | None:
    if count == 1:
        return None
    times = [0.0]
    for index in range(count - 1):
        image.seek(index)
        image.load()
        times.append(times[-1] + image.info.get("duration", 0) / 1000)
    return tuple(times) if (np.diff(times) > 0).all() else None
