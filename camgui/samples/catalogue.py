"""Built-in scans that need no download. The welcome page lists them, so makers import late."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from camgui.folders import RESOURCES
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan

if TYPE_CHECKING:
    from camgui.samples.polygons import Scene


@dataclass(frozen=True, eq=False, kw_only=True)
class SceneScan(Scan):
    """A polygon scene as a scan, with what is truly in it."""

    scene: "Scene"
    seed: int
    snr: float


@dataclass(frozen=True)
class Sample:
    name: str
    description: str
    mode: str  # the title of the mode that shows it best
    make: Callable[[], Scan]
    exam: str = "general"  # in place of the one that the user chose last
    demonstration: bool = False  # whether its mode plays a demonstration as it opens


def speckle_sample() -> Scan:
    from camgui.samples.speckle import sample_scan

    return Scan.from_arrays([sample_scan().pixels], name="Simulated scan")


def section_5_sample() -> Scan:
    from camgui.samples.speckle import speckle_phantom

    phantom = speckle_phantom(0, "mixed", size=0.24, difficulty=0.55, sector=True)
    return Scan.from_arrays([phantom.pixels], name="The paper's method")


def ovary_sample() -> Scan:
    from camgui.samples.ovary import ovary_phantom

    return Scan.from_arrays([ovary_phantom().pixels], name="Simulated ovary")


def echo_sample() -> Scan:
    import pydicom

    loop = Path(pydicom.__file__).parent / "data" / "test_files" / "examples_ybr_color.dcm"
    return replace(read_scan(loop), name="Echo loop", path=None)


def cavity_sample() -> Scan:
    from camgui.samples.speckle import beating_cavity

    frames = [phantom.pixels for phantom in beating_cavity(frames=48)]
    times = [index / 25 for index in range(len(frames))]
    return Scan.from_arrays(frames, name="Simulated heartbeat", frame_times=times)


def polygon_sample(seed: int = 0, snr: float = 4) -> SceneScan:
    from camgui.samples.polygons import polygon_scene

    scene = polygon_scene(seed, snr)
    shape = scene.pixels.shape[0], scene.pixels.shape[1]
    return SceneScan("Polygons", shape, 1, lambda _: scene.pixels, scene=scene, seed=seed, snr=snr)


def faint_sample() -> Scan:
    return Scan.from_arrays([polygon_sample(1, snr=1).frame()], name="Shapes in heavy noise")


def photograph_sample() -> Scan:
    """By Lav Varshney, who gave it to the public domain (CC0), as scikit-image's `camera`."""
    return Scan.from_arrays(
        [read_scan(RESOURCES / "samples" / "photograph.png").picture()], name="Photograph"
    )


def bar_sample() -> Scan:
    from camgui.samples.bars import bar_scene

    return Scan.from_arrays([bar_scene()[0]], name="Narrowing bars")


SAMPLES = (
    Sample(
        "The paper's method",
        "Watch pieces join into an outline",
        "Contour",
        section_5_sample,
        demonstration=True,
    ),
    Sample("Simulated scan", "Drag across a lesion for its size", "Contour", speckle_sample),
    Sample(
        "Simulated ovary",
        "Outline one follicle, and find the others",
        "Contour",
        ovary_sample,
        "follicles",
    ),
    Sample("Simulated heartbeat", "Carry an outline through a loop", "Contour", cavity_sample),
    Sample("Echo loop", "A real heart, from pydicom's files", "Contour", echo_sample, "heart"),
    Sample("Shapes in heavy noise", "Watch the jigsaw find them", "Jigsaw", faint_sample),
    Sample("Narrowing bars", "Lines down to one pixel wide", "Jigsaw", bar_sample),
    Sample("Polygons", "Find corners, as in the paper", "Corners", polygon_sample),
    Sample("Photograph", "Turn it and add noise. Lav Varshney, CC0", "Corners", photograph_sample),
)
