"""Reading uncompressed DICOM pixels, and checking that they fit their header."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import BinaryIO

import numpy as np
from pydicom import Dataset

from camgui.errors import CamguiError
from camgui.io.read.counts import check_count
from camgui.io.read.dicom import number_of, text_of
from camgui.io.scan import Scan

_RGB_OF_YBR = np.array([[1, 1, 1], [0, -0.344136, 1.772], [1.402, -0.714136, 0]], np.float32)
_CLEARLY_SMOOTHER = 0.8
_LINES_COMPARED = 512


@dataclass(frozen=True)
class Layout:
    """How the header says that the samples of a frame are stored."""

    shape: tuple[int, int]
    bands: int
    allocated: int  # bits to a sample
    bits: int  # of those, the ones in use
    shift: int  # unused bits below them
    dtype: np.dtype
    photometric: str
    planar: bool
    swapped: bool  # bytes, in pairs, as when 8-bit samples are stored as big-endian words

    @classmethod
    def of(cls, header: Dataset, order: str, floats: bool, words: bool) -> "Layout":
        allocated = int(number_of(header, "BitsAllocated") or 8)
        bits = min(int(number_of(header, "BitsStored") or allocated), allocated)
        top = int(number_of(header, "HighBit") or 0) + 1
        kind = "f" if floats else "i" if number_of(header, "PixelRepresentation") else "u"
        width = next(width for width in (1, 2, 4, 8) if 8 * width >= allocated)
        return cls(
            (header.Rows, header.Columns),
            int(number_of(header, "SamplesPerPixel") or 1),
            allocated,
            bits,
            top - bits if bits < top <= allocated else 0,
            np.dtype(f"{order}{kind}{width}"),
            text_of(header, "PhotometricInterpretation").upper(),
            bool(number_of(header, "PlanarConfiguration")),
            order == ">" and words and allocated == 8,
        )

    @property
    def is_ybr(self) -> bool:
        return self.photometric.startswith(("YBR_FULL", "YBR_PARTIAL"))

    @property
    def subsampled(self) -> bool:
        """Whether two pixels share each sample of colour."""
        return self.bands == 3 and self.photometric.endswith("_422")

    @property
    def frame_bits(self) -> int:
        return (
            self.shape[0] * self.shape[1] * (2 if self.subsampled else self.bands) * self.allocated
        )

    @property
    def frame_bytes(self) -> int:
        return -(-self.frame_bits // 8)

    def pixels(self, stored: bytes | np.ndarray) -> np.ndarray:
        """The bytes of one uncompressed frame, as grey or RGB."""
        samples = np.frombuffer(stored, self.dtype, self.frame_bits // self.allocated)
        if self.subsampled:
            samples = samples.reshape(-1, 4)[:, [0, 2, 3, 1, 2, 3]]
        elif self.planar:
            samples = samples.reshape(self.bands, -1).T
        return self.finished(samples.reshape(*self.shape, self.bands))

    def finished(self, samples: np.ndarray) -> np.ndarray:
        """Stored samples of shape (h, w, bands) as grey or RGB, less any unused bits."""
        samples = samples.astype(samples.dtype.newbyteorder("="), copy=False)
        if self.dtype.kind != "f" and self.bits < 8 * self.dtype.itemsize:
            samples = with_bits(samples >> self.shift, self.bits, self.dtype.kind == "i")
        if samples.shape[2] == 1:
            return samples[..., 0]
        if self.is_ybr:
            return rgb_of_ybr(samples, self.bits, partial="PARTIAL" in self.photometric)
        return samples


def with_bits(samples: np.ndarray, bits: int, signed: bool) -> np.ndarray:
    """Each sample cut to its lowest `bits`. The others may hold an overlay, or nothing."""
    spare = 8 * samples.itemsize - bits
    return (samples << spare).view(f"{'i' if signed else 'u'}{samples.itemsize}") >> spare


def rgb_of_ybr(samples: np.ndarray, bits: int, partial: bool = False) -> np.ndarray:
    """YCbCr as RGB (PS3.3 C.7.6.3.1.2). A `partial` range has black at 16 and white at 235."""
    zero = np.array([16 if partial else 0, 128, 128], np.float32) * 2.0 ** (bits - 8)
    gains = np.array([[255 / 219], [255 / 224], [255 / 224]], np.float32) if partial else 1
    rgb = (samples - zero).reshape(-1, 3) @ (gains * _RGB_OF_YBR)
    return np.rint(rgb).clip(0, 2**bits - 1).astype(samples.dtype).reshape(samples.shape)


def uncompressed_frames(
    body: Callable[[], BinaryIO], start: int, length: int, layout: Layout, declared: int
) -> Scan:
    def read(offset: int, count: int) -> np.ndarray:
        file, odd = body(), offset % 2
        file.seek(start + offset - odd)
        stored = np.frombuffer(file.read(count + odd + (count + odd) % 2), np.uint8)
        if layout.swapped:
            stored = stored.reshape(-1, 2)[:, ::-1].ravel()
        return stored[odd : odd + count]

    def decode(index: int) -> np.ndarray:
        offset, skipped = divmod(index * layout.frame_bits, 8)
        if layout.allocated > 1:
            return layout.pixels(read(offset, layout.frame_bytes))
        return layout.pixels(
            np.unpackbits(read(offset, layout.frame_bytes + 1), bitorder="little")[skipped:]
        )

    _check_supported(layout)
    if layout.subsampled:  # a converter that decompresses a JPEG often leaves its 4:2:2 label
        full = replace(layout, photometric=layout.photometric.removesuffix("_422"))
        if _frames_that_fit(length, full, declared) == declared or not _frames_that_fit(
            length, layout, declared
        ):
            layout = full
    count = _frames_that_fit(length, layout, declared)
    if count != declared:
        padded = not count and _is_padded(read, length, layout, declared)
        if not (count or padded) or _row_length_is_wrong(read, length, layout, declared):
            raise CamguiError(
                f"its pixel data is {length:,} bytes long, and its header implies"
                f" {declared * layout.frame_bytes:,}"
            )
        count = count or declared
    present = 8 * (body().seek(0, os.SEEK_END) - start) // layout.frame_bits
    check_count(count := min(count, present))
    return Scan("DICOM", layout.shape, count, decode)


def _check_supported(layout: Layout) -> None:
    if layout.allocated not in (1, 8 * layout.dtype.itemsize):
        raise CamguiError(f"camgui cannot read samples that are packed in {layout.allocated} bits")
    known = ("RGB", "YBR_FULL", "YBR_PARTIAL_422", "YBR_RCT", "YBR_ICT")  # the last two are stale
    if layout.bands != 1 and not (layout.bands == 3 and layout.photometric.startswith(known)):
        raise CamguiError(f"camgui cannot read {layout.bands} bands of {layout.photometric} colour")


def _frames_that_fit(length: int, layout: Layout, declared: int) -> int:
    """How many frames fill the data exactly, but for a byte that makes it even; or else 0."""
    for count in (declared, 8 * length // layout.frame_bits):
        needed = -(-count * layout.frame_bits // 8)
        if length in (needed, needed + needed % 2):
            return count
    return 0


def _is_padded(
    read: Callable[[int, int], np.ndarray], length: int, layout: Layout, declared: int
) -> bool:
    """Whether a little follows the last frame, and it is all zeros."""
    needed = declared * layout.frame_bytes
    little = needed < length <= needed + layout.frame_bytes // 16
    return little and not read(needed, length - needed).any()


def _row_length_is_wrong(
    read: Callable[[int, int], np.ndarray], length: int, layout: Layout, declared: int
) -> bool:
    """Whether it is the header's width, bands or depth that is wrong, and not its count of frames.

    Three frames of grey take as many bytes as one of colour. But each row of a picture is like
    the next, so the bytes repeat at the length of the true row.
    """
    row = layout.frame_bytes // layout.shape[0]
    other, rest = divmod(length, declared * layout.shape[0])
    if rest or not 0 < row <= 4 * other <= 16 * row:
        return False
    stored = read(0, min(length, _LINES_COMPARED * max(row, other))).astype(np.int16)

    def roughness(lag: int) -> float:
        return float(np.abs(stored[lag:] - stored[:-lag]).mean()) if lag < len(stored) else np.inf

    sample = layout.dtype.itemsize * layout.bands
    wider = other % row == 0 and sample == 1  # then the next pixel may be further along, too
    return roughness(other) < _CLEARLY_SMOOTHER * roughness(row) or (
        wider and roughness(other // row) < _CLEARLY_SMOOTHER * roughness(1)
    )
