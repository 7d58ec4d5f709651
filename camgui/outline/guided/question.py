"""What the evidence network is asked: where it looks, and the channels that it is shown."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from camgui.outline.guided.polar import ANGLES, RINGS, Belief, View, directions, pooled, quarters
from camgui.outline.guided.pyramid import Pyramid

CHANNELS = 16


class Click(NamedTuple):
    x: float
    y: float
    include: bool


@dataclass(frozen=True)
class Question:
    """The clicks so far, oldest first, and the last answer if there was one.

    Until there is a correction that answer only aims the view, so the next is a second opinion.
    """

    pyramid: Pyramid
    clicks: tuple[Click, ...]
    prior: Belief | None = None

    def view(self) -> View:
        """The whole image about the first click, or a closer look about the last answer."""
        if self.prior is None:
            side = self.pyramid.side
            return View(self.clicks[0].x, self.clicks[0].y, 0.01 * side, 0.9 * side)
        x, y, radius = self.prior.disc()
        inside, (xs, ys) = self.prior.inside(), self.prior.view.points()
        extent = float(np.hypot(xs[inside] - x, ys[inside] - y).max())
        wanted = max(math.hypot(click.x - x, click.y - y) for click in self.clicks if click.include)
        radius = max(radius, 2.0)
        return View(x, y, 0.18 * radius, max(3 * radius, 1.5 * extent, 2 * wanted))

    def channels(self, view: View) -> np.ndarray:
        """The network's input, as (angle, ring, channel)."""
        fine = view.look(self.pyramid, 2)
        brightness, roughness, visible = pooled(fine)
        count = visible.sum() + 1e-3
        mean = (brightness * visible).sum() / count
        spread = np.sqrt(((brightness - mean) ** 2 * visible).sum() / count) + 0.03

        shown = np.zeros((CHANNELS, ANGLES, RINGS), np.float32)
        shown[:4] = quarters((fine[0] - mean) / spread)
        shown[4] = np.tanh((brightness - brightness[:, :8].mean()) * (2 / spread))
        shown[5] = 3 * brightness - 1
        shown[6] = np.exp(-40 * brightness)  # the black outside a sector
        shown[7] = np.log(roughness + 0.004) + 3.7
        shown[:8] *= visible
        shown[8] = 2 * (1 - visible)
        shown[9] = directions()[1]  # shadows fall downwards
        shown[10] = np.log(view.radii() / self.pyramid.side) / 1.5 + 1.3

        xs, ys = view.points()
        for click in self.clicks:
            width = 0.2 * max(math.hypot(click.x - view.x, click.y - view.y), 3 * view.inner)
            squared = (xs - float(click.x)) ** 2 + (ys - float(click.y)) ** 2
            marks = shown[11 if click.include else 12]
            np.maximum(marks, 3 / (1 + squared / width**2) ** 2, out=marks)
        if self.prior is not None and len(self.clicks) > 1:
            shown[13] = 1
            shown[14] = np.tanh(self.prior.at(xs, ys) / 2)
            # The newest click disputes at least the disc that reaches to the last outline.
            sign = 1 if self.clicks[-1].include else -1
            agreed = shown[14] * sign > 0
            if agreed.any():
                reach = squared[agreed].min() + 1e-3
                shown[15] = 3 * sign * ~agreed / (1 + (squared / (2 * reach)) ** 2)
        return np.ascontiguousarray(shown.transpose(1, 2, 0))
