"""Tuning a trained network with `autograd`, which differentiates the numpy layers."""

from typing import Any

import numpy as np
from autograd import make_vjp
from autograd.extend import SparseObject, defvjp, primitive, vspace

from camgui.outline.blas import one_blas_thread
from camgui.outline.guided import layers
from camgui.outline.guided.layers import Network, forward
from camgui.outline.guided.learning.user import Minibatch, loss_gradient

RATE = 0.008  # of each array's typical weight, a step
MOMENTUM, MEMORY = 0.9, 0.99


class Tuner:
    """Adam, from the weights of `start`, which it holds as one vector."""

    def __init__(self, start: Network) -> None:
        arrays = start.weights.values()
        self._start, self._vector = start, np.concatenate([array.ravel() for array in arrays])
        typical = np.repeat([np.sqrt(np.mean(a**2)) for a in arrays], [a.size for a in arrays])
        self._rates, self._steps = RATE * typical, 0
        self._mean, self._square = np.zeros((2, len(self._vector)), np.float32)

    @one_blas_thread()
    def learn(self, batch: Minibatch, pace: float) -> tuple[np.ndarray, np.ndarray]:
        """One step at `pace` times the full rate. Returns the log odds and their soft Dice."""
        backward, odds = make_vjp(lambda v: forward(TunableLayers(self._parts(v)), batch.shown))(
            self._vector
        )
        of_odds, dice = loss_gradient(odds, batch)
        gradient = backward(of_odds)
        self._steps += 1
        pace *= (1 - MEMORY**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
        self._mean += (1 - MOMENTUM) * (gradient - self._mean)
        self._square += (1 - MEMORY) * (gradient**2 + 1e-16 - self._square)
        self._vector -= pace * self._rates * self._mean / np.sqrt(self._square)
        return odds, dice

    def network(self) -> Network:
        return Network(self._parts(self._vector))

    def _parts(self, vector: Any) -> dict[str, Any]:
        parts, first = {}, 0
        for name, array in self._start.weights.items():
            parts[name] = _part(vector, slice(first, first + array.size)).reshape(array.shape)
            first += array.size
        return parts


class TunableLayers:
    """The layers in numpy, over weights that autograd follows."""

    def __init__(self, weights: Any) -> None:
        self.weights = weights

    def convolve(self, name: str, x: Any, width: int) -> Any:
        return _rectified(_convolved(x, self.weights[name]) + self.weights[name + "_bias"])

    def mix(self, name: str, x: Any, width: int) -> Any:
        mixed = x.reshape(-1, x.shape[3]) @ self.weights[name] + self.weights[name + "_bias"]
        return mixed.reshape(*x.shape[:3], width)

    def halve(self, x: Any) -> Any:
        return _halved(x)

    def double(self, x: Any) -> Any:
        return _doubled(x)


# autograd cannot see through strided views, and its own rules for the rest are slow.
_convolved, _halved, _doubled = map(primitive, (layers.convolved, layers.halved, layers.doubled))
_part = primitive(lambda vector, where: vector[where])
_rectified = primitive(lambda x: np.maximum(x, 0))


def _by_kernel(x: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    cells = gradient.reshape(len(x), -1, gradient.shape[3])
    parts = [(rows.swapaxes(1, 2) @ cells).sum(axis=0) for rows in layers.neighbourhoods(x)]
    return np.reshape(parts, (3, 3, x.shape[3], -1))


def _by_vector(vector: np.ndarray, where: slice, gradient: np.ndarray) -> SparseObject:
    def add_to(total: np.ndarray) -> np.ndarray:
        total[where] += gradient
        return total

    return SparseObject(vspace(vector), add_to)


defvjp(_part, lambda _, vector, where: lambda g: _by_vector(vector, where, g))
defvjp(
    _convolved,
    lambda _, x, kernel: lambda g: layers.convolved(g, kernel[::-1, ::-1].swapaxes(2, 3)),
    lambda _, x, kernel: lambda g: _by_kernel(x, g),
)
defvjp(_rectified, lambda _, x: lambda g: g * (x > 0))
defvjp(_halved, lambda most, x: lambda g: layers.doubled(g) * (layers.doubled(most) == x))
defvjp(_doubled, lambda _, x: lambda g: sum(g[:, a::2, r::2] for a in (0, 1) for r in (0, 1)))
