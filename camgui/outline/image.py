"""The frame that is being outlined. Importing this file loads neither the compiler nor OpenCV."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine.jigsaw import Jigsaw, as_jigsaw
from camgui.engine.pixels import brightness_of
from camgui.outline.shapes.geometry import Box as Box

Value = TypeVar("Value")


class Image:
    """A frame's pixels, and what has been worked out from them. Keep one for each frame.

    `jigsaw` gives the frame's jigsaw, and is called only if pieces are needed. An outline keeps to
    the one of the `panes` that it starts in. `aspect` is a pixel's height over its width.
    Any thread may call.
    """

    def __init__(
        self,
        pixels: ArrayLike,
        jigsaw: Callable[[], Jigsaw] | None = None,
        panes: Iterable[Box] = (),
        aspect: float = 1.0,
    ) -> None:
        self._pixels, self._get_jigsaw = pixels, jigsaw
        self._derived: dict[Any, Any] = {}
        self.panes, self.aspect = tuple(panes), aspect

    @cached_property
    def brightness(self) -> np.ndarray:
        return brightness_of(self._pixels)

    @property
    def shape(self) -> tuple[int, int]:
        return self.brightness.shape[0], self.brightness.shape[1]

    @cached_property
    def jigsaw(self) -> Jigsaw:
        return self._get_jigsaw() if self._get_jigsaw else as_jigsaw(self.brightness)

    def derived(self, compute: Callable[..., Value], *arguments: Hashable) -> Value:
        """`compute(self.brightness, *arguments)`, worked out once."""
        key = (compute, *arguments)
        if key not in self._derived:
            self._derived[key] = compute(self.brightness, *arguments)
        return self._derived[key]


ImageLike = Image | Jigsaw | ArrayLike


def as_image(image: ImageLike, aspect: float = 1.0) -> Image:
    if isinstance(image, Jigsaw):
        # The jigsaw keeps the results, not the image: that would be a circle, and freed late.
        made = Image(image.brightness, lambda: image, aspect=aspect)
        made._derived = image.derived(_results)
        return made
    return image if isinstance(image, Image) else Image(image, aspect=aspect)


def _results(_: Jigsaw) -> dict[Any, Any]:
    return {}
