"""A clip as a Scan, with exact frames in any order."""

import bisect
import functools
import threading

import cv2
import numpy as np

from camgui.errors import CamguiError
from camgui.io.read.counts import cut_short
from camgui.io.read.units import times_from
from camgui.io.read.video.containers import read_container
from camgui.io.read.video.packets import (
    OpenStream,
    PacketIndex,
    failures_before_frame,
    open_capture,
    read_index,
    uninterrupted,
)
from camgui.io.scan import Scan, check_size
from camgui.study.calibration import Scale

_SEEK_MARGIN = 16  # frames: OpenCV seeks to the last key frame at least this far back
_KEPT_BYTES, _FEWEST_KEPT = 128 * 2**20, 48  # of the frames before a step back
_SAME_TIME = 1e-3  # ms
_PROBED_FRAMES = 32  # enough to meet a frame that is stored out of order, if there are any


def open_video(opener: OpenStream, cut: bool = False) -> Scan:
    container = read_container(opener())
    cut = cut or container.cut_short
    index = uninterrupted(read_index, opener, container, cut)
    clip = uninterrupted(_Clip, opener, index, container.mirrored)
    count = len(clip.times)
    # A clip that was trimmed may keep frames past its end, which the decoder passes over.
    shown = int(np.searchsorted(clip.times, container.milliseconds - _SAME_TIME))
    if 0 < shown < count:
        count = next((frame for frame in (shown - 1, shown) if not clip.has(frame)), count)
    notices = cut_short(count) if cut else ()
    if lost := index.lost + len(index.spoiled):
        notices += (
            f"The clip is damaged: {lost:,} of its frames are lost, and more may be marred.",
        )
    timed = container.timed and index.true_times
    return Scan(
        "video",
        clip.shape,
        count,
        clip.decode,
        scale=Scale(reason="a video gives no scale", aspect=clip.aspect),
        frame_times=times_from(clip.times / 1000, count) if timed else None,
        frame_rate=clip.rate or None,
        sequential=clip.sequential,
        flipped_axis=clip.flipped_axis,
        notices=notices,
    )


class _Clip:
    """Any thread may call.

    OpenCV seeks as if the frame rate were steady, so where it lands is told by the frame's own
    time. If the times cannot tell, frames are counted from the start.
    """

    def __init__(self, opener: OpenStream, index: PacketIndex, mirrored: bool) -> None:
        self._opener, self._lock = opener, threading.Lock()
        self.times, self._keys, self._spoiled = index.times, index.keys, index.spoiled
        self._kept: dict[int, np.ndarray] = {}
        self._asked = 0
        self.sequential = len({*self._keys}) < len(self.times)
        self._rewind()
        get = self._capture.get
        self.shape = int(get(cv2.CAP_PROP_FRAME_HEIGHT)), int(get(cv2.CAP_PROP_FRAME_WIDTH))
        check_size(*self.shape)
        self.rate = get(cv2.CAP_PROP_FPS)
        width, height = get(cv2.CAP_PROP_SAR_NUM), get(cv2.CAP_PROP_SAR_DEN)
        if on_its_side := bool(get(cv2.CAP_PROP_ORIENTATION_META) % 180):
            width, height = height, width
        # OpenCV turns a frame until its rows run the right way. A mirror reverses their order.
        self.flipped_axis = int(on_its_side) if mirrored else None
        self.aspect = height / width if min(width, height) > 0 else 1.0
        if (first := failures_before_frame(self._capture, len(self.times))) is None:
            raise CamguiError("its video is damaged, or in a codec that camgui cannot decode")
        self._at, self._first_time = first, get(cv2.CAP_PROP_POS_MSEC) - self.times[first]
        self._distinct = index.true_times and bool((np.diff(self.times) > 2 * _SAME_TIME).all())

    def decode(self, index: int) -> np.ndarray:
        if index in self._spoiled:
            raise EOFError
        with self._lock:
            stepping_back, self._asked = 0 < self._asked - index <= _SEEK_MARGIN, index
            if index not in self._kept:
                # A step back decodes the frames before it anyway, and they will be wanted next.
                first = self._block_start(index) if stepping_back else index
                self._kept = {}
                self._kept = uninterrupted(self._frames, first, index)
            if index not in self._kept:
                raise EOFError
            return self._kept[index]

    def has(self, index: int) -> bool:
        try:
            self.decode(index)
        except EOFError:
            return False
        return True

    @functools.cached_property
    def _timed(self) -> bool:
        """Whether a decoded frame's time says which it is.

        Some files stamp frames in the order that they are stored in, not that they are shown in.
        """
        if not (self._distinct and self.sequential):
            return self._distinct
        capture = open_capture(self._opener)
        times = [
            capture.get(cv2.CAP_PROP_POS_MSEC) for _ in range(_PROBED_FRAMES) if capture.grab()
        ]
        stamped = np.trim_zeros(times)  # the last frames may have no time, which reads 0
        return stamped == sorted(stamped)

    def _frames(self, first: int, last: int) -> dict[int, np.ndarray]:
        frames = {}
        try:
            self._go_before(first)
            while self._at <= last:
                if self._at >= first:
                    frames[self._at] = self._pixels()
                if self._at == last or not self._advance():
                    break
        finally:
            self._opener().read(1)  # raises what OpenCV was not told of
        return frames

    def _block_start(self, index: int) -> int:
        """As far back as the seek must go, or as memory allows."""
        room = _KEPT_BYTES // (3 * self.shape[0] * self.shape[1])
        key = self._key_before(index - _FEWEST_KEPT - _SEEK_MARGIN)
        return max(key and key + _SEEK_MARGIN + 1, index - room, 0)

    def _key_before(self, index: int) -> int:
        return self._keys[max(bisect.bisect_right(self._keys, index) - 1, 0)]

    def _go_before(self, index: int) -> None:
        """Stand on this frame or an earlier one from which it is quickly reached."""
        if self._at <= index and (
            self._key_before(index - _SEEK_MARGIN) <= self._at or not self._timed
        ):
            return
        target, back = index, 1
        while self._timed and target > _SEEK_MARGIN:
            self._capture.set(cv2.CAP_PROP_POS_MSEC, self.times[target])
            landed = self._index_now() if self._capture.grab() else None
            if landed is not None and landed <= index:
                self._at = landed
                return
            target, back = target - back, 4 * back
        self._rewind()
        self._advance()

    def _advance(self) -> bool:
        failures = failures_before_frame(self._capture, len(self.times) - self._at - 1)
        if failures is None:
            self._at = len(self.times)
            return False
        now = self._index_now() if self._timed else None
        self._at = now or self._at + 1 + failures  # a frame with no time of its own reads 0
        return True

    def _index_now(self) -> int | None:
        time = self._capture.get(cv2.CAP_PROP_POS_MSEC) - self._first_time
        index = int(np.searchsorted(self.times, time - _SAME_TIME))
        found = index < len(self.times) and self.times[index] <= time + _SAME_TIME
        return index if found else None

    def _rewind(self) -> None:
        self._capture, self._at = open_capture(self._opener), -1
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)

    def _pixels(self) -> np.ndarray:
        decoded, pixels = self._capture.retrieve()
        if not decoded:
            raise EOFError
        if self.flipped_axis is not None:
            pixels = cv2.flip(pixels, self.flipped_axis)
        return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB, dst=pixels)
