"""An opened image or loop. Importing this file loads no decoder."""

import functools
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from camgui.errors import CamguiError
from camgui.io.read.grid import VoxelGrid
from camgui.io.source import Source, reading
from camgui.outline.shapes.geometry import Box
from camgui.study.calibration import Scale
from camgui.study.patient import Patient

MAX_PIXELS = 8192 * 8192  # in one frame
_CACHED_PIXELS = 8_000_000  # of decoded frames, in one scan


class HoldsNoImage(CamguiError):
    """A sound DICOM file of another kind, such as a report, which a batch passes over."""


class LostFrame(CamguiError):
    """One frame cannot be decoded. The others of its loop may be sound."""


@dataclass(frozen=True, eq=False, repr=False)
class Scan:
    """Frames that decode on demand, and what the file says about them. Any thread may call.

    `read_scan` opens one from a file, and `Scan.from_arrays` makes one of pixels in memory.
    A scan can be pickled. One from a file is opened again from that file, which must be unchanged.

    Attributes
    ----------
    shape : (rows, columns)
    notices : tuple of str
        What the user should know, such as that frames are lost. They name no file or patient.
    axis : {"time", "slice", "mixed"}
        What changes from frame to frame. "mixed" is a stack of slices at each of several times.
    frame_times : tuple of float, or None
        When each frame was acquired, in seconds since the first.
    frame_rate : float or None
        Frames a second, for playing a loop that has no times. Nothing is measured by it.
    slice_spacing : float or None
        Millimetres from one slice to the next, if they are parallel and evenly spaced.
    brightness_unit : str
        The unit of `frame`, such as "HU", or "" if it has none.

    Examples
    --------
    >>> scan = Scan.from_arrays(np.zeros((3, 40, 60)), frame_times=[0, 0.04, 0.08])
    >>> scan
    <Scan of 3 frames, 60 × 40>
    >>> scan.frame(2).shape, scan.mm_per_pixel(5, 5)
    ((40, 60), None)
    """

    name: str
    shape: tuple[int, int]  # rows, columns
    count: int
    decode: Callable[[int], np.ndarray]  # (h, w) grey or (h, w, 3) RGB
    path: Path | None = None  # where the user's file was when it was opened
    scale: Scale = field(default_factory=Scale)
    frame_times: tuple[float, ...] | None = None
    frame_rate: float | None = None
    axis: Literal["time", "slice", "mixed"] = "time"
    slice_spacing: float | None = None
    sequential: bool = False  # frames are coded as changes from earlier ones, so a jump is slow
    grid: VoxelGrid | None = None  # where the frames lie in the patient, if the file says
    channels: int = 1  # of a hyperstack, which each frame shows together as colours
    brightness_unit: str = ""
    notices: tuple[str, ...] = ()
    details: Patient = field(default_factory=Patient)
    visit_key: str = ""  # the DICOM study's UID
    date: str = ""
    tissue_box: Box | None = None
    format: str = ""  # of its file, such as "PNG" or "NIfTI"
    is_dicom: bool = False
    modality: str = ""  # of a DICOM file
    orientation: int = 1  # the EXIF or TIFF turn, 1 to 8, that was applied to the stored pixels
    flipped_axis: int | None = None  # of the arrays, if a clip is mirrored after it is turned
    stored_order: tuple[int, ...] = ()  # if slices were sorted, each one's index in the file
    source: Source | None = None  # None for arrays

    @classmethod
    def from_arrays(
        cls,
        frames: Sequence[np.ndarray] | np.ndarray,
        name: str = "image",
        scale: Scale | None = None,
        frame_times: Sequence[float] | None = None,
    ) -> "Scan":
        """A scan of grey or RGB frames held in memory. Pass `[pixels]` for a still."""
        arrays = [np.array(frame) for frame in frames]
        if len({a.shape for a in arrays}) != 1 or arrays[0].ndim not in (2, 3):
            raise CamguiError("a scan needs one or more 2-D or RGB frames of the same size")
        return cls(
            name,
            (arrays[0].shape[0], arrays[0].shape[1]),
            len(arrays),
            arrays.__getitem__,
            scale=scale or Scale(),
            frame_times=None if frame_times is None else tuple(frame_times),
        )

    def __getstate__(self) -> dict:
        return {name: value for name, value in vars(self).items() if name != "_decoded"}

    def __len__(self) -> int:
        return self.count

    def __repr__(self) -> str:
        frames = "1 frame" if self.count == 1 else f"{self.count} frames"
        return f"<Scan of {frames}, {self.shape[1]} × {self.shape[0]}>"

    @property
    def patient(self) -> str:
        """The patient's name and number, or "" if the file gives neither."""
        return self.details.label

    @property
    def patient_key(self) -> str:
        """Equal for one patient's files, and empty if the file names nobody."""
        return self.details.key

    @property
    def pixel_aspect(self) -> float:
        """A pixel's height over its width."""
        return self.scale.aspect

    def frame(self, index: int = 0) -> np.ndarray:
        """Brightness, as a read-only 2-D array at the file's own depth. Frames count from 0.

        Raises `LostFrame`, a `CamguiError`, if this one frame is damaged.
        """
        return self._decoded(index)[1]

    def stored_frame(self, index: int) -> int:
        """A frame's index in the file, which differs if the slices were stored out of order."""
        return self.stored_order[index] if self.stored_order else index

    def picture(self, index: int = 0) -> np.ndarray:
        """The frame as it is shown: (h, w) if it is grey, (h, w, 3) if it has colour."""
        return self._decoded(index)[0]

    def colour_frame(self, index: int = 0) -> np.ndarray:
        """The frame as (h, w, 3) RGB. A grey frame gives three equal bands."""
        picture = self.picture(index)
        return picture if picture.ndim == 3 else np.dstack([picture] * 3)

    def mm_per_pixel(self, x: float, y: float) -> tuple[float, float] | None:
        """(dx, dy) at a point, or None where the file justifies no scale."""
        return self.scale.at(x, y).mm_per_pixel

    @property
    def panes(self) -> tuple[Box, ...]:
        """The pictures of tissue that the file marks, the smallest first."""
        # A strip or an inset may cover a pane's middle, but hardly its top edge too.
        points = [
            ((region.left + region.right) // 2, y)
            for region in self.scale.regions
            for y in (region.top, (region.top + region.bottom) // 2)
        ]
        boxes = {self.pane_at(*point) for point in points if self.scale.pane_at(*point)}
        return tuple(sorted(boxes, key=lambda box: ((box[2] - box[0]) * (box[3] - box[1]), box)))

    def pane_at(self, x: float, y: float) -> Box:
        """The picture of tissue that holds a point, or the whole image if the file marks none."""
        rows, columns = self.shape
        left, top, right, bottom = self.scale.pane_at(x, y) or (0, 0, columns, rows)
        return left, top, min(right + 1, columns), min(bottom + 1, rows)

    @property
    def fingerprint(self) -> str:
        """SHA-256 of the file's bytes. The first use reads them all: not on the GUI thread."""
        with reading(self.name):
            return self.source.fingerprint if self.source else self._hash_of_pixels

    @functools.cached_property
    def _hash_of_pixels(self) -> str:
        digest = hashlib.sha256(repr(self.shape).encode())
        for index in range(self.count):
            digest.update(self.decode(index).tobytes())
        return digest.hexdigest()

    @functools.cached_property
    def _decoded(self) -> Callable[[int], tuple[np.ndarray, np.ndarray]]:
        name, count, decode = self.name, self.count, self.decode  # no cycle through self

        @functools.lru_cache(max(2, _CACHED_PIXELS // (self.shape[0] * self.shape[1])))
        def decoded(index: int) -> tuple[np.ndarray, np.ndarray]:
            if not 0 <= index < count:
                with reading(name):
                    raise CamguiError(f"no frame at index {index}; it has {count}")
            return _with_brightness(decode(index))

        return decoded


def check_size(rows: int, columns: int) -> None:
    """Readers call this with the header's numbers, before decoding anything."""
    if rows * columns > MAX_PIXELS:
        raise too_large()
    if rows < 1 or columns < 1:
        raise CamguiError("the image has no pixels")


def too_large() -> CamguiError:
    return CamguiError(f"the image is over the limit of {MAX_PIXELS // 10**6} megapixels a frame")


def _with_brightness(picture: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    picture = brightness = np.ascontiguousarray(picture, picture.dtype.newbyteorder("="))
    if picture.ndim == 3:
        # A few rows at a time stay in the processor's cache, and colour usually shows early.
        step = max(1, 50_000 // picture.shape[1])
        strips = [picture[top : top + step] for top in range(0, len(picture), step)]
        if all((s[..., 0] == s[..., band]).all() for s in strips for band in (1, 2)):
            picture = brightness = np.ascontiguousarray(picture[..., 0])
        else:
            brightness = np.concatenate([_luma(strip) for strip in strips])
    picture.flags.writeable = brightness.flags.writeable = False
    return picture, brightness


def _luma(rgb: np.ndarray) -> np.ndarray:
    weights = np.array([0.299, 0.587, 0.114], np.float32)
    luma = weights[0] * rgb[..., 0] + weights[1] * rgb[..., 1] + weights[2] * rgb[..., 2]
    return (luma if rgb.dtype.kind == "f" else np.rint(luma)).astype(rgb.dtype)
