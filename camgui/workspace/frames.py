"""A scan's frames, decoded and segmented on demand and kept within a fixed budget."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from camgui.engine.jigsaw import T_C, Jigsaw, Step, model_for
from camgui.engine.pixels import brightness_of
from camgui.io.scan import LostFrame, Scan
from camgui.io.source import cause_of
from camgui.workspace.picture import Picture

DEFAULT_MODEL = "frequentist"
_PIXEL_BUDGET = 20_000_000
_MOST_FRAMES = 100


@dataclass(frozen=True, eq=False)
class Frame:
    index: int
    pixels: np.ndarray
    shown: np.ndarray  # with its colour, if it has any
    picture: Picture
    lost: str = ""  # why it cannot be decoded, if so: it is then black
    jigsaws: dict[str, Jigsaw] = field(default_factory=dict)
    _segmenting: threading.Lock = field(default_factory=threading.Lock)

    def showing(self, pixels: np.ndarray) -> "Frame":
        """Other pixels in this frame's place."""
        picture = Picture.of(pixels, self.picture.aspect)
        return Frame(self.index, brightness_of(pixels), pixels, picture)

    def jigsaw(self, model: str = DEFAULT_MODEL) -> Jigsaw:
        """Blocks until it is segmented, so call it from a worker thread."""
        from camgui.engine.segment import segment

        with self._segmenting:
            if model not in self.jigsaws:
                self.jigsaws[model] = segment(self.shown, model=model)
        return self.jigsaws[model]

    def steps(self, model: str, t_c: float = T_C) -> Iterator[Step]:
        """Segment step by step, on a worker thread. The frame has its own jigsaw afterwards."""
        from camgui.engine.segment import segment_steps

        if t_c != T_C:
            self.jigsaw(model)  # those steps lead to another, which must not take its place
        with self._segmenting:
            for step in segment_steps(self.shown, model, t_c):
                if step.jigsaw is not None:
                    self.jigsaws.setdefault(model, step.jigsaw)
                yield step


class Frames:
    """The most recently used frames of one scan. Any thread may call."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.usual_model = ""  # the one that suits the first frame that is decoded
        height, width = scan.shape
        self.capacity = min(max(_PIXEL_BUDGET // (height * width), 2), _MOST_FRAMES)
        self._kept: OrderedDict[int, Frame] = OrderedDict()
        self._lock = threading.Lock()

    def ready(self, index: int) -> Frame | None:
        """The frame if it is already decoded. This never blocks."""
        with self._lock:
            if index in self._kept:
                self._kept.move_to_end(index)
            return self._kept.get(index)

    def get(self, index: int) -> Frame:
        """Blocks to decode, so call it from a worker thread."""
        if frame := self.ready(index):
            return frame
        try:
            pixels, shown, lost = self.scan.frame(index), self.scan.picture(index), ""
        except LostFrame as error:
            if len(self.scan) == 1:
                raise
            pixels = shown = np.zeros(self.scan.shape, np.uint8)
            lost = cause_of(error)
        picture = Picture.of(shown, self.scan.pixel_aspect)
        self.usual_model = self.usual_model or model_for(shown)
        with self._lock:
            frame = self._kept.setdefault(index, Frame(index, pixels, shown, picture, lost))
            if len(self._kept) > self.capacity:
                self._kept.popitem(last=False)
        return frame

    def neighbours(self, index: int) -> list[int]:
        """The frames worth preparing while this one is shown, likeliest first."""
        around = dict.fromkeys((index + step) % len(self.scan) for step in (1, 2, 3, 4, -1))
        return [other for other in around if other != index][: self.capacity - 1]
