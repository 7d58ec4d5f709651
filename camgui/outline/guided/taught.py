"""A network that has been tuned on a user's outlines, with what that gained."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from camgui.outline.guided.layers import Network


@dataclass(frozen=True)
class Gain:
    """Mean Dice before and after teaching, on outlines that were left out to check it."""

    outlines: int
    click: tuple[float, float]
    drag: tuple[float, float]
    kept: bool

    def __str__(self) -> str:
        figures = (
            f"agreement (Dice) went from {self.click[0]:.2f} to {self.click[1]:.2f} for a click"
            f" and from {self.drag[0]:.2f} to {self.drag[1]:.2f} for a drag"
        )
        if self.kept:
            return (
                f"Learned from {self.outlines} outlines. On those left out as a check, {figures}."
            )
        return (
            f"Nothing was kept: {self.outlines} outlines gave no gain."
            f" On those left out as a check, {figures}."
        )


class Taught(Network):
    """What `teach` gives, for `trace(..., method=)`. Unless it was `kept`, it is as shipped."""

    def __init__(self, weights: Mapping[str, np.ndarray], gain: Gain) -> None:
        super().__init__(weights)
        self.gain = gain

    @property
    def kept(self) -> bool:
        return self.gain.kept

    @property
    def summary(self) -> str:
        """What teaching gained, in a sentence or two."""
        return str(self.gain)

    def __repr__(self) -> str:
        return f"<Taught on {self.gain.outlines} outlines, {'kept' if self.kept else 'not kept'}>"
