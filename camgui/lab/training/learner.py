"""The network's layers in PyTorch, with their optimiser."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from camgui.outline.guided.layers import Network, forward
from camgui.outline.guided.learning.user import Minibatch, loss_gradient

MATRIX_RATE, OTHER_RATE, DECAY, MOMENTUM = 0.007, 0.002, 0.03, 0.92
KERNEL_NORM = 1.3  # about where the rate and the decay balance


class _Wrap(torch.autograd.Function):
    """One more angle on each side. PyTorch's circular padding is several times slower."""

    @staticmethod
    def forward(_: Any, x: Tensor) -> Tensor:
        return torch.cat([x[:, -1:], x, x[:, :1]], 1)

    @staticmethod
    def backward(_: Any, gradient: Tensor) -> Tensor:
        gradient[:, 1] += gradient[:, -1]
        gradient[:, -2] += gradient[:, 0]
        return gradient[:, 1:-1]


class TorchLayers(nn.Module):
    """Trainable layers, each made when the network first names it.

    They start at random, or so that they do to the examples `shown` what the network `start` does.
    """

    def __init__(self, shown: np.ndarray, start: Network | None = None) -> None:
        super().__init__()
        self.linear, self.norms = nn.ModuleDict(), nn.ModuleDict()
        self.start = {k: torch.tensor(v) for k, v in start.weights.items()} if start else {}
        with torch.no_grad():
            self(shown)
        self.to(memory_format=torch.channels_last)

    def forward(self, shown: np.ndarray) -> Tensor:
        return forward(self, torch.from_numpy(shown))

    def convolve(self, name: str, x: Tensor, width: int) -> Tensor:
        x = _Wrap.apply(x).permute(0, 3, 1, 2)
        if name not in self.linear:
            self.linear[name] = nn.Conv2d(x.shape[1], width, 3, padding=(0, 1), bias=False)
            self.norms[name] = nn.BatchNorm2d(width, momentum=0.02)
            if self.start:
                self._unfold(name, x)
        return self.norms[name](self.linear[name](x)).relu_().permute(0, 2, 3, 1)

    def mix(self, name: str, x: Tensor, width: int) -> Tensor:
        if name not in self.linear:
            self.linear[name] = layer = nn.Linear(x.shape[3], width)
            if self.start:
                layer.weight.copy_(self.start[name].T)
                layer.bias.copy_(self.start[name + "_bias"])
        return self.linear[name](x)

    def halve(self, x: Tensor) -> Tensor:
        return functional.max_pool2d(x.permute(0, 3, 1, 2), 2).permute(0, 2, 3, 1)

    def double(self, x: Tensor) -> Tensor:
        return functional.interpolate(x.permute(0, 3, 1, 2), scale_factor=2).permute(0, 2, 3, 1)

    @torch.no_grad()
    def export(self) -> Network:
        """The network, with the normalisation folded in."""
        weights = {}
        for name, layer in self.linear.items():
            if name in self.norms:
                norm = self.norms[name]
                gain = norm.weight / (norm.running_var + norm.eps).sqrt()
                weights[name] = layer.weight.permute(2, 3, 1, 0) * gain
                weights[name + "_bias"] = norm.bias - norm.running_mean * gain
            else:
                weights[name], weights[name + "_bias"] = layer.weight.T, layer.bias
        return Network({name: array.detach().numpy() for name, array in weights.items()})

    def _unfold(self, name: str, x: Tensor) -> None:
        """Part a convolution of `start` into a kernel of the usual size and a normalisation."""
        layer, norm, kernel = self.linear[name], self.norms[name], self.start[name]
        gain = kernel.square().sum((0, 1, 2)).sqrt() / KERNEL_NORM + 1e-8
        layer.weight.copy_((kernel / gain).permute(3, 2, 0, 1))
        variance, mean = torch.var_mean(layer(x), (0, 2, 3), correction=0)
        norm.running_mean.copy_(mean)
        norm.running_var.copy_(variance)
        norm.weight.copy_(gain * (variance + norm.eps).sqrt())
        norm.bias.copy_(gain * mean + self.start[name + "_bias"])


class Learner:
    """Muon (momentum, orthogonalised) for the convolutions, and Adam for the rest."""

    def __init__(self, seed: int, shown: np.ndarray, start: Network | None = None) -> None:
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # the sums' order, and so the weights, depend on the threads
        torch.set_flush_denormal(True)
        self.layers = TorchLayers(shown, start)
        parameters = list(self.layers.parameters())
        self.kernels = [(p, torch.zeros_like(p)) for p in parameters if p.ndim == 4]
        self.adam = torch.optim.AdamW(
            [p for p in parameters if p.ndim < 4], betas=(0.9, 0.98), fused=True
        )

    def learn(self, batch: Minibatch, pace: float) -> tuple[np.ndarray, np.ndarray]:
        """One step at `pace` times the full rate. Returns the log odds and their soft Dice."""
        odds = self.layers(batch.shown)
        gradient, dice = loss_gradient(odds.detach().numpy(), batch)
        self.layers.zero_grad()
        odds.backward(torch.from_numpy(gradient))
        nn.utils.clip_grad_norm_(self.layers.parameters(), 1.0)
        self.adam.param_groups[0]["lr"] = OTHER_RATE * pace
        self.adam.step()
        with torch.no_grad():
            for kernel, momentum in self.kernels:
                momentum.lerp_(kernel.grad, 1 - MOMENTUM)
                direction = kernel.grad.lerp(momentum, MOMENTUM).reshape(len(kernel), -1)
                kernel.mul_(1 - MATRIX_RATE * pace * DECAY)
                kernel.sub_(_orthogonalised(direction).view(kernel.shape), alpha=MATRIX_RATE * pace)
        return odds.detach().numpy(), dice


def _orthogonalised(matrix: Tensor) -> Tensor:
    """A wide matrix with its singular values brought near 1, by Newton-Schulz steps."""
    matrix = matrix / (matrix.norm() + 1e-12)
    # The steps act on the small Gram matrix, and are applied to the wide one only once.
    gram, identity = matrix @ matrix.T, torch.eye(len(matrix))
    total = identity
    for _ in range(5):
        factor = 3.4445 * identity - 4.775 * gram + 2.0315 * gram @ gram
        total, gram = factor @ total, factor @ gram @ factor
    return total @ matrix
