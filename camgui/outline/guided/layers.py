"""The network: a small U-Net on a log-polar grid, written once for every back end."""

import functools
import hashlib
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from camgui.folders import RESOURCES

WEIGHTS = RESOURCES / "network.npz"
CHANNELS = 28
WIDTHS = (16, 32, 56, 88)


class Backend(Protocol):
    """Operations on arrays of (example, angle, ring, channel). Angles wrap round; rings do not."""

    def convolve(self, name: str, x: Any, width: int) -> Any:
        """A 3x3 convolution to `width` channels, rectified."""

    def mix(self, name: str, x: Any, width: int) -> Any:
        """A linear map of each cell's channels."""

    def halve(self, x: Any) -> Any:
        """The largest of each two by two cells."""

    def double(self, x: Any) -> Any: ...


def forward(layers: Backend, x: Any) -> Any:
    """The log odds that each sample belongs to the target, as (example, angle, ring)."""
    skips = [layers.convolve("in", x, WIDTHS[0])]
    for level, width in enumerate(WIDTHS[1:], 1):
        x = layers.convolve(f"down{level}", layers.halve(skips[-1]), width)
        x = layers.convolve(f"across{level}", x, width)
        skips.append(x + layers.convolve("deeper", x, width) if level == 2 else x)
    x = skips.pop()
    for turn in range(3):
        rings = x.mean(axis=1, keepdims=True)
        context = layers.mix(f"ring{turn}", rings, WIDTHS[-1])
        context += layers.mix(f"whole{turn}", rings.mean(axis=2, keepdims=True), WIDTHS[-1])
        x = x + layers.convolve(f"bottom{turn}", x + context, WIDTHS[-1])
    for level, width in reversed(list(enumerate(WIDTHS[:-1]))):
        x = layers.double(layers.mix(f"narrow{level}", x, width)) + skips[level]
        x = layers.convolve(f"up{level}", x, width)
        if level == 2:
            x = x + layers.convolve("further", x, width)
    count, angles, rings, _ = x.shape
    x = layers.mix("out", x, 4).reshape(count, angles, rings, 2, 2)
    return x.swapaxes(2, 3).reshape(count, 2 * angles, 2 * rings)


class Network:
    """Trained weights, and the layers in numpy. `name` tells one set of weights from another."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        # Half precision, as on disk, so that a network is the same after it is saved.
        self.weights = {
            name: np.ascontiguousarray(weights[name].astype(np.float16), np.float32)
            for name in sorted(weights)
        }
        # A network from camgui 0.2 lacks the last channels, and so pays them no heed.
        lacking = CHANNELS - self.weights["in"].shape[2]
        self.weights["in"] = np.pad(self.weights["in"], ((0, 0), (0, 0), (0, lacking), (0, 0)))

    @staticmethod
    def load(file: Path) -> "Network":
        with np.load(file, allow_pickle=False) as archive:
            return Network(dict(archive))

    def packed(self, **notes: str) -> bytes:
        """The weights, and any notes, as an `.npz` file."""
        halves = {name: array.astype(np.float16) for name, array in self.weights.items()}
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **halves, **notes)
        return file.getvalue()

    @functools.cached_property
    def name(self) -> str:
        return hashlib.sha256(b"".join(a.tobytes() for a in self.weights.values())).hexdigest()[:12]

    def __repr__(self) -> str:
        return f"<Network {self.name}>"

    def convolve(self, name: str, x: np.ndarray, width: int) -> np.ndarray:
        total = convolved(x, self.weights[name])
        total += self.weights[name + "_bias"]
        return np.maximum(total, 0, out=total)

    def mix(self, name: str, x: np.ndarray, width: int) -> np.ndarray:
        return x @ self.weights[name] + self.weights[name + "_bias"]

    def halve(self, x: np.ndarray) -> np.ndarray:
        return halved(x)

    def double(self, x: np.ndarray) -> np.ndarray:
        return doubled(x)


@functools.cache
def shipped() -> Network:
    return Network.load(WEIGHTS)


def neighbourhoods(x: np.ndarray) -> list[np.ndarray]:
    """For the angle before each cell, its own and the next: the channels of three rings there.

    Each is (example, cell, 3 x channel). They share their memory, which keeps it in the cache.
    """
    count, angles, rings, channels = x.shape
    padded = np.zeros((count, angles + 2, rings + 2, channels), np.float32)
    padded[:, 1:-1, 1:-1], padded[:, 0, 1:-1], padded[:, -1, 1:-1] = x, x[:, -1], x[:, 0]
    shape = count, angles + 2, rings, 3 * channels
    windows: np.ndarray = np.ndarray(shape, np.float32, padded, strides=padded.strides)
    rows = windows.reshape(count, -1, 3 * channels)
    return [rows[:, step * rings : (step + angles) * rings] for step in range(3)]


def convolved(x: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """The convolution of (example, angle, ring, channel) by a kernel of (3, 3, channel, width)."""
    pairs = zip(neighbourhoods(x), kernel.reshape(3, -1, kernel.shape[3]), strict=True)
    total, *others = (rows @ weights for rows, weights in pairs)
    for other in others:
        total += other
    return total.reshape(*x.shape[:3], -1)


def halved(x: np.ndarray) -> np.ndarray:
    x = np.maximum(x[:, ::2], x[:, 1::2])
    return np.maximum(x[:, :, ::2], x[:, :, 1::2])


def doubled(x: np.ndarray) -> np.ndarray:
    return x.repeat(2, 2).repeat(2, 1)
