"""Handing a prompt or a correction to the chosen method. Each loads only when it is first used."""

from collections.abc import Sequence

from camgui.errors import CamguiError
from camgui.outline import learned
from camgui.outline.edits import Click, Prompt
from camgui.outline.guided.layers import Network
from camgui.outline.image import Image
from camgui.outline.model import METHODS
from camgui.outline.shapes.boundary import edges
from camgui.outline.shapes.patch import Patch

Method = str | Network

STRAYED = 0.85  # the Dice below which the network has outlined something else than an aggregate


def name_of(method: Method) -> str:
    """The value of `Outline.method`."""
    if isinstance(method, Network):
        return "taught"
    if not isinstance(method, str) or method not in METHODS:
        choices = ", ".join(METHODS)
        raise CamguiError(f"There is no method {method!r}: choose {choices} or what `teach` gave.")
    return method


def first_region(image: Image, prompt: Prompt, method: Method) -> tuple[Patch, bool]:
    """What a method takes a prompt to mean, and whether it is in doubt."""
    if name_of(method) != "roundness":
        return learned.first_region(image, prompt, _network(method))
    from camgui.outline.roundness.method import first_aggregate

    found = first_aggregate(image, prompt)
    return found.region, found.is_doubtful(prompt)


def next_region(
    image: Image, region: Patch, prompt: Prompt | None, clicks: Sequence[Click], method: Method
) -> Patch:
    """The whole target as a method sees it, given its region and the clicks since the prompt."""
    if name_of(method) != "roundness":
        return learned.next_region(image, region, prompt, clicks, _network(method))
    from camgui.outline.roundness.method import next_aggregate

    first = [prompt] if isinstance(prompt, Click) else []
    return next_aggregate(image, edges(region)[0], [*first, *clicks]).region


def finished_aggregate(
    image: Image, region: Patch, doubtful: bool, method: Method
) -> tuple[Patch, bool]:
    """An aggregate of pieces as a method would have it, and whether it is in doubt."""
    if name_of(method) != "roundness":
        refined, unsure = learned.refined(image, edges(region)[0], _network(method))
        if refined.dice(region) > STRAYED:
            return refined, unsure
    return region, doubtful


def _network(method: Method) -> Network | None:
    return method if isinstance(method, Network) else None
