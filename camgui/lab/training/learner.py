"""The network's layers in PyTorch, with their loss and optimiser."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from camgui.outline.guided.network import forward
from camgui.outline.guided.polar import ANGLES, RINGS
from camgui.outline.guided.question import CHANNELS

MATRIX_RATE, OTHER_RATE, DECAY, MOMENTUM = 0.009, 0.004, 0.03, 0.92


class _Wrap(torch.autograd.Function):
    """One more angle on each side. PyTorch's circular padding is several times slower."""

    @staticmethod
    def forward(_: Any, x: Tensor) -> Tensor:
        x = x.permute(0, 2, 3, 1)
        return torch.cat([x[:, -1:], x, x[:, :1]], 1).permute(0, 3, 1, 2)

    @staticmethod
    def backward(_: Any, gradient: Tensor) -> Tensor:
        gradient[:, :, 1] += gradient[:, :, -1]
        gradient[:, :, -2] += gradient[:, :, 0]
        return gradient[:, :, 1:-1]


class TorchLayers(nn.Module):
    """Trainable layers, each made when the network first names it."""

    def __init__(self) -> None:
        super().__init__()
        self.linear, self.norms = nn.ModuleDict(), nn.ModuleDict()
        self(np.zeros((2, ANGLES, RINGS, CHANNELS), np.float32))
        self.to(memory_format=torch.channels_last)

    def forward(self, channels: np.ndarray) -> Tensor:
        return forward(self, torch.from_numpy(channels).permute(0, 3, 1, 2))[:, 0]

    def convolve(self, name: str, x: Tensor, width: int) -> Tensor:
        if name not in self.linear:
            self.linear[name] = nn.Conv2d(x.shape[1], width, 3, padding=(0, 1), bias=False)
            self.norms[name] = nn.BatchNorm2d(width, momentum=0.02)
        return self.norms[name](self.linear[name](_Wrap.apply(x))).relu_()

    def mix(self, name: str, x: Tensor, width: int) -> Tensor:
        if name not in self.linear:
            self.linear[name] = nn.Linear(x.shape[1], width)
        return self.linear[name](x.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)

    def halve(self, x: Tensor) -> Tensor:
        return functional.max_pool2d(x, 2)

    def double(self, x: Tensor) -> Tensor:
        return functional.interpolate(x, scale_factor=2)

    def context(self, x: Tensor) -> Tensor:
        rings = x.mean(2, keepdim=True)
        return torch.cat([rings, rings.mean(3, keepdim=True).expand_as(rings)], 1)

    @torch.no_grad()
    def export(self) -> dict[str, np.ndarray]:
        """Weights for `NumpyLayers`, with the normalisation folded in."""
        weights = {}
        for name, layer in self.linear.items():
            if name in self.norms:
                norm = self.norms[name]
                gain = norm.weight / (norm.running_var + norm.eps).sqrt()
                weights[name] = layer.weight.permute(2, 3, 1, 0) * gain
                weights[name + "_bias"] = norm.bias - norm.running_mean * gain
            else:
                weights[name], weights[name + "_bias"] = layer.weight.T, layer.bias
        return {name: array.contiguous().half().numpy() for name, array in weights.items()}


class Learner:
    """Muon (momentum, orthogonalised) for the convolutions, and Adam for the rest."""

    def __init__(self, seed: int) -> None:
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # the sums' order, and so the weights, depend on the threads
        torch.set_flush_denormal(True)
        self.layers = TorchLayers()
        parameters = list(self.layers.parameters())
        self.kernels = [(p, torch.zeros_like(p)) for p in parameters if p.ndim == 4]
        self.adam = torch.optim.AdamW(
            [p for p in parameters if p.ndim < 4], betas=(0.9, 0.98), fused=True
        )

    def learn(
        self, channels: np.ndarray, truth: np.ndarray, areas: np.ndarray, pace: float
    ) -> tuple[np.ndarray, float]:
        """One step at `pace` times the full rate. Returns the log odds and their mean soft Dice."""
        odds = self.layers(channels)
        target, area, chance = torch.from_numpy(truth), torch.from_numpy(areas), odds.sigmoid()
        dice = 2 * (chance * target * area).sum((1, 2)) / ((chance + target) * area).sum((1, 2))
        self.layers.zero_grad()
        (1.5 * functional.binary_cross_entropy_with_logits(odds, target) - dice.mean()).backward()
        nn.utils.clip_grad_norm_(self.layers.parameters(), 1.0)
        self.adam.param_groups[0]["lr"] = OTHER_RATE * pace
        self.adam.step()
        with torch.no_grad():
            for kernel, momentum in self.kernels:
                momentum.lerp_(kernel.grad, 1 - MOMENTUM)
                direction = kernel.grad.lerp(momentum, MOMENTUM).reshape(len(kernel), -1)
                kernel.mul_(1 - MATRIX_RATE * pace * DECAY)
                kernel.sub_(_orthogonalised(direction).view(kernel.shape), alpha=MATRIX_RATE * pace)
        return odds.detach().numpy(), dice.mean().item()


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
