"""A clip's packets, through OpenCV's FFmpeg.

FFmpeg is handed an open stream and no path, and only one that starts as a clip does: given a
playlist, it would open whatever that names.
"""

import io
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO, NamedTuple, TypeVar

import cv2
import numpy as np

from camgui.errors import CamguiError
from camgui.io.read.counts import check_count
from camgui.io.read.video.containers import Container

OpenStream = Callable[[], BinaryIO]
T = TypeVar("T")

_MOST_FAILURES = 1000  # in a row, before the rest is taken for lost


class _Quiet(io.BufferedIOBase):
    """OpenCV crashes if its stream raises, so a file that fails seems to it to have ended."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def read(self, size: int | None = -1) -> bytes:
        try:
            return self._file.read(-1 if size is None else size)
        except (CamguiError, MemoryError, OSError):
            return b""

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, OverflowError, ValueError):
            return -1


def uninterrupted(work: Callable[..., T], *arguments: Any) -> T:
    """Ctrl+C would be raised inside the stream too, but it reaches only the main thread."""
    if threading.current_thread() is not threading.main_thread():
        return work(*arguments)
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work, *arguments).result()


def open_capture(opener: OpenStream, *settings: int) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(_Quiet(opener()), cv2.CAP_FFMPEG, list(settings))  # type: ignore[call-overload]
    if not capture.isOpened():
        raise EOFError
    return capture


def failures_before_frame(capture: cv2.VideoCapture, left: float) -> int | None:
    """Step to the next frame that can be read, of so many that are left. None if there is none."""
    tries = int(min(max(left, 1), _MOST_FAILURES))
    return next((failures for failures in range(tries) if capture.grab()), None)


class PacketIndex(NamedTuple):
    times: np.ndarray  # of each frame, in ms
    keys: list[int]
    spoiled: set[int]  # frames that are coded as changes from a lost one
    lost: int  # frames that have no place here
    true_times: bool


def read_index(opener: OpenStream, container: Container, cut: bool) -> PacketIndex:
    """From the packets alone: none is decoded."""
    capture = open_capture(opener, cv2.CAP_PROP_FORMAT, -1)
    declared, lost, spoiled = capture.get(cv2.CAP_PROP_FRAME_COUNT), 0, False
    packets: list[tuple[float, bool, bool]] = []
    while (failures := failures_before_frame(capture, declared - len(packets))) is not None:
        key = bool(capture.get(cv2.CAP_PROP_LRF_HAS_KEY_FRAME))
        lost, spoiled = lost + failures, not key and (spoiled or failures > 0)
        packets.append((capture.get(cv2.CAP_PROP_POS_MSEC), key, spoiled))
        check_count(len(packets))
    if cut and packets:  # the last packet is partial, and a decoder would make up the rest of it
        end = packets.pop()[0]
        packets = [packet for packet in packets if packet[0] < end]
    # A clip that was trimmed keeps, before time 0, the frames that its first ones depend on.
    shown = sorted((packet for packet in packets if packet[0] >= 0), key=lambda packet: packet[0])
    check_count(len(shown))
    times, keys, spoilt = np.array(shown).T
    reached = round(times[-1] * capture.get(cv2.CAP_PROP_FPS) / 1000) + 1 + container.last_repeats
    uncounted = max(int(declared) - reached, 0) if container.counted and not cut else 0
    return PacketIndex(
        times - times[0],
        [0, *np.flatnonzero(keys).tolist()],
        {*np.flatnonzero(spoilt).tolist()},
        lost + uncounted,
        true_times=not uncounted,
    )
