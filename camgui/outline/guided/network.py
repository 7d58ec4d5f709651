"""The evidence network: a small U-Net on a polar grid, written once for numpy and for training."""

import functools
from typing import Any, Protocol

import numpy as np

from camgui.folders import RESOURCES
from camgui.outline.guided.convolution import convolve

WEIGHTS = RESOURCES / "evidence.npz"
WIDTHS = (16, 32, 56, 88)


class Layers(Protocol):
    """The operations that the network is made of. Angles wrap round; rings do not."""

    def convolve(self, name: str, x: Any, width: int) -> Any:
        """A 3x3 convolution to `width` channels, rectified."""

    def mix(self, name: str, x: Any, width: int) -> Any:
        """A linear map of each cell's channels."""

    def halve(self, x: Any) -> Any: ...

    def double(self, x: Any) -> Any: ...

    def context(self, x: Any) -> Any:
        """For each ring, its channels' means beside those of the whole grid."""


def forward(layers: Layers, x: Any) -> Any:
    """The log odds that each cell belongs to the target."""
    skips = [layers.convolve("in", x, WIDTHS[0])]
    for level, width in enumerate(WIDTHS[1:], 1):
        x = layers.convolve(f"down{level}", layers.halve(skips[-1]), width)
        skips.append(layers.convolve(f"across{level}", x, width))
    x = skips.pop()
    for turn in range(2):
        whole = layers.mix(f"context{turn}", layers.context(x), WIDTHS[-1])
        x = x + layers.convolve(f"bottom{turn}", x + whole, WIDTHS[-1])
    for level, width in reversed(list(enumerate(WIDTHS[:-1]))):
        x = layers.double(layers.mix(f"narrow{level}", x, width)) + skips[level]
        x = layers.convolve(f"up{level}", x, width)
    return layers.mix("out", x, 1)


class NumpyLayers:
    """Trained layers over arrays of (angle, ring, channel)."""

    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = {
            name: array.astype(np.float32, order="C") for name, array in weights.items()
        }

    def convolve(self, name: str, x: np.ndarray, width: int) -> np.ndarray:
        return convolve(x, self.weights[name], self.weights[name + "_bias"])

    def mix(self, name: str, x: np.ndarray, width: int) -> np.ndarray:
        # One product an angle: each is too small for BLAS to start threads.
        return x @ self.weights[name] + self.weights[name + "_bias"]

    def halve(self, x: np.ndarray) -> np.ndarray:
        x = np.maximum(x[::2], x[1::2])
        return np.maximum(x[:, ::2], x[:, 1::2])

    def double(self, x: np.ndarray) -> np.ndarray:
        return x.repeat(2, 1).repeat(2, 0)

    def context(self, x: np.ndarray) -> np.ndarray:
        rings = x.mean(0, keepdims=True)
        return np.concatenate(np.broadcast_arrays(rings, rings.mean(1, keepdims=True)), 2)


@functools.cache
def shipped() -> NumpyLayers:
    with np.load(WEIGHTS) as archive:
        return NumpyLayers(dict(archive))
