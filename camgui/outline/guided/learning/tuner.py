"""Tuning a trained network with `autograd`, which differentiates the numpy layers."""

from typing import Any

import numpy as np
from autograd import make_vjp
from autograd.extend import defvjp, primitive

from camgui.outline.guided import layers
from camgui.outline.guided.layers import Network, forward
from camgui.outline.guided.learning.loss import loss_gradient
from camgui.outline.guided.learning.user import Batch

RATE = 0.008  # of each array's typical weight, a step
MOMENTUM, MEMORY = 0.9, 0.99


class Tuner:
    """Adam, from the weights of `start`."""

    def __init__(self, start: Network) -> None:
        self.weights = {name: array.copy() for name, array in start.weights.items()}
        self._rates = {name: RATE * np.sqrt(np.mean(a**2)) for name, a in self.weights.items()}
        self._moments = {name: np.zeros((2, *a.shape), "f4") for name, a in self.weights.items()}
        self._steps = 0

    def learn(self, batch: Batch, pace: float) -> tuple[np.ndarray, np.ndarray]:
        """One step at `pace` times the full rate. Returns the log odds and their soft Dice."""
        backward, odds = make_vjp(lambda w: forward(TunableLayers(w), batch.shown))(self.weights)
        of_odds, dice = loss_gradient(odds, batch)
        self._steps += 1
        pace *= (1 - MEMORY**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
        for name, gradient in backward(of_odds).items():
            mean, square = self._moments[name]
            mean += (1 - MOMENTUM) * (gradient - mean)
            square += (1 - MEMORY) * (gradient**2 - square)
            self.weights[name] -= pace * self._rates[name] * mean / (np.sqrt(square) + 1e-8)
        return odds, dice


class TunableLayers:
    """The layers in numpy, over weights that autograd follows."""

    def __init__(self, weights: Any) -> None:
        self.weights = dict(weights.items())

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
_rectified = primitive(lambda x: np.maximum(x, 0))


def _by_kernel(x: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    width = gradient.shape[3]
    return (layers.neighbourhoods(x).T @ gradient.reshape(-1, width)).reshape(3, 3, -1, width)


defvjp(
    _convolved,
    lambda _, x, kernel: lambda g: layers.convolved(g, kernel[::-1, ::-1].swapaxes(2, 3)),
    lambda _, x, kernel: lambda g: _by_kernel(x, g),
)
defvjp(_rectified, lambda _, x: lambda g: g * (x > 0))
defvjp(_halved, lambda most, x: lambda g: layers.doubled(g) * (layers.doubled(most) == x))
defvjp(_doubled, lambda _, x: lambda g: sum(g[:, a::2, r::2] for a in (0, 1) for r in (0, 1)))
