"""What a tracing method must answer, and the choice between the network and roundness."""

from collections.abc import Sequence
from typing import Protocol

from camgui.errors import CamguiError
from camgui.outline.edits import Click, Crossing, Prompt
from camgui.outline.guided.layers import Network
from camgui.outline.guided.method import Guided
from camgui.outline.image import Image
from camgui.outline.model import METHODS
from camgui.outline.shapes.patch import Patch

Method = str | Network


class RegionFinder(Protocol):
    """A tracing method. Where there are two drags, `prompt` is the longer."""

    def first_region(
        self, image: Image, prompt: Prompt, crossing: Crossing | None
    ) -> tuple[Patch, bool]:
        """The region that a gesture means, and whether it is in doubt."""

    def next_region(
        self,
        image: Image,
        region: Patch,
        prompt: Prompt | None,
        crossing: Crossing | None,
        clicks: Sequence[Click],
    ) -> Patch:
        """The whole target, given its region so far and the clicks made since the gesture."""

    def finished(self, image: Image, region: Patch, doubtful: bool) -> tuple[Patch, bool]:
        """An aggregate of jigsaw pieces as the method would draw it, and whether it is in doubt."""


def name_of(method: Method) -> str:
    """The value of `Outline.method`."""
    if isinstance(method, Network):
        return "taught"
    if not isinstance(method, str) or method not in METHODS:
        choices = ", ".join(METHODS)
        raise CamguiError(f"There is no method {method!r}: choose {choices} or what `teach` gave.")
    return method


def finder_of(method: Method) -> RegionFinder:
    if name_of(method) != "roundness":
        return Guided(method if isinstance(method, Network) else None)
    from camgui.outline.roundness.method import Roundness  # it loads the compiler

    return Roundness()
