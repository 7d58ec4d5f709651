"""PNG, JPEG, GIF, BMP and WebP, through Pillow."""

import contextlib
import struct

import numpy as np
from PIL import ExifTags, Image

from camgui.errors import CamguiError
from camgui.io.read.counts import check_count, cut_short
from camgui.io.scan import Scan, check_size, too_large
from camgui.io.source import Source

_PNG_DEPTH, _PNG_COLOUR_TYPE = 24, 25  # byte offsets in the header
_MOST_ANIMATED = 2 * 10**9  # pixels in all


def open_picture(source: Source, kind: str) -> Scan:
    try:
        image = Image.open(source.open())
    except Image.DecompressionBombError:
        raise too_large() from None
    check_size(image.height, image.width)
    head = source.open().read(_PNG_COLOUR_TYPE + 1)
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    # A camera's JPEG may hold further pictures, but they are previews and depth maps.
    count = 1 if kind == "JPEG" else _count(image)
    deep = kind == "PNG" and count == 1 and head[_PNG_DEPTH] == 16 and head[_PNG_COLOUR_TYPE]
    shape = upright_shape(image.height, image.width, orientation)
    if count > 1 or kind == "GIF":
        # Pillow takes the end of the file for the end of a GIF.
        ended = kind != "GIF" or source.open().read().rstrip(b"\0\r\n ").endswith(b"\0;")
        return _animation(image, shape, orientation, count, ended)
    if deep:  # Pillow would keep only the top 8 bits
        import imagecodecs

        pixels = imagecodecs.png_decode(source.open().read())
    else:
        pixels = _to_array(image)
    shown = upright(without_alpha(pixels), orientation)
    return Scan(kind, shape, 1, lambda _: shown, orientation=orientation)


def _count(image: Image.Image) -> int:
    try:
        return getattr(image, "n_frames", 1)
    except (IndexError, struct.error):  # a GIF that ends within the header of a frame
        count = image.tell() + 1
        image.seek(0)
        return count


def _animation(
    image: Image.Image, shape: tuple[int, int], orientation: int, declared: int, ended: bool
) -> Scan:
    """An animation as a loop. Each frame builds on the last, so all are decoded now and packed."""
    import imagecodecs

    check_count(declared)
    if declared * shape[0] * shape[1] > _MOST_ANIMATED:
        raise CamguiError(
            f"the animation is over the limit of {_MOST_ANIMATED // 10**6:,} megapixels"
        )
    frames, delays = [], []
    with contextlib.suppress(EOFError, IndexError, OSError, SyntaxError, struct.error):
        for index in range(declared):
            image.seek(index)
            pixels = upright(without_alpha(_to_array(image)), orientation)
            frames.append(
                (imagecodecs.zstd_encode(pixels.tobytes(), level=1), pixels.dtype, pixels.shape)
            )
            delays.append(image.info.get("duration", 0))
    check_count(len(frames))

    def decode(index: int) -> np.ndarray:
        packed, dtype, sizes = frames[index]
        return np.frombuffer(imagecodecs.zstd_decode(packed), dtype).reshape(sizes)

    # The delays are for showing it: they are rounded, and whoever made it chose them freely.
    rate = 1000 * len(delays) / sum(delays) if sum(delays) else None
    notices = () if ended and len(frames) == declared else cut_short(len(frames))
    return Scan("animation", shape, len(frames), decode, frame_rate=rate, notices=notices)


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
    """The pixels as grey or RGB. Opacity is dropped, unless it is the only band that varies."""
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
