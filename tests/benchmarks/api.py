"""The API's speed beside OpenCV's segmenters, and how it grows with the image.

python -m tests.benchmarks.api DATA_FOLDER
"""

import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import camgui
from camgui.lab.cases import read_cases
from tests.benchmarks import timing
from tests.benchmarks.timing import HEADING, SIZES, hc18_frames, median_ms, mosaic, row

PEERS = {
    "Graph segmentation": timing.graph,
    "SLIC": timing.slic,
    "SEEDS": timing.seeds,
    "ScanSegment": timing.scan_segment,
}


def features():
    """Calls on (pixels, x, y), in an order in which each finds what it needs."""
    last = {}

    def segment(pixels, *_):
        last["jigsaw"] = camgui.segment(pixels)
        return last["jigsaw"]

    def trace(*clicks, **options):
        last["outline"] = camgui.trace(last["jigsaw"], *clicks, **options)
        return last["outline"].mask

    def corners(**options):
        last["corners"] = camgui.find_corners(last["jigsaw"], **options)
        return last["corners"]

    calls = {
        "`segment`": segment,
        "First click on a frame": lambda _, x, y: trace([(x, y)]),
        "Click or hover at a new point": lambda _, x, y: trace([(x + 23, y)]),
        "A click and a correction": lambda _, x, y: trace([(x + 23, y)], [(x + 23, y - 40)]),
        "Its alternatives": lambda *_: camgui.alternatives(last["jigsaw"], last["outline"]),
        "A step of a drag": lambda _, x, y: trace(across=((x - 90, y - 20), (x + 90, y + 20))),
        "A step of a second drag": lambda _, x, y: trace(
            across=((x - 90, y - 20), (x + 90, y + 20)),
            crossing=((x + 12, y - 55), (x - 12, y + 55)),
        ),
        "Click by `roundness`": lambda _, x, y: trace([(x, y)], method="roundness"),
        "`similar`, on that outline": lambda *_: camgui.similar(last["jigsaw"], last["outline"]),
        "`regions`, first time": lambda *_: camgui.regions(last["jigsaw"], 10),
        "`regions` at a new count": lambda *_: camgui.regions(last["jigsaw"], 20),
        "Corners from pixels": lambda pixels, *_: camgui.find_corners(segment(pixels)).xy,
        "A t_c step at a new value": lambda *_: corners(t_c=-47).xy,
        "`match`, with those corners": lambda *_: camgui.match(last["corners"], corners()),
    }
    return {name: lambda item, call=call: call(*item) for name, call in calls.items()}


def beside_peers(data):
    heads = [(case.pixels(), *case.click) for case in read_cases(data) if case.source == "hc18"]
    peers = {name: lambda item, peer=peer: peer(item[0]) for name, peer in PEERS.items()}
    ms = median_ms(features() | peers, [h for h in heads if h[0].shape == (540, 800)][::3])
    print(HEADING)
    for name in features():
        row(f"{name}, over SEEDS", f"{ms[name] / ms['SEEDS']:.2f} x ({ms[name]:.1f} ms)")
    for name in PEERS:
        ratio = ms["`segment`"] / ms[name]
        row(f"`segment` over {name}, which takes {ms[name]:.1f} ms", f"{ratio:.2f} x")


def many_clicks(frames):
    def correct(count):
        turns = np.arange(count) * 2.4  # spread evenly round the middle of the frame
        ring = np.column_stack([np.cos(turns), np.sin(turns)])
        points = (400, 270) + ring * np.where(np.arange(count) % 2, 90, 130)[:, None]
        drag = (290, 250), (510, 290)
        return lambda pixels: camgui.trace(pixels, points[::2], points[1::2], across=drag).mask

    ms = median_ms({count: correct(count) for count in (3, 30)}, frames)
    row("Thirty correction clicks in `trace`, over three", f"{ms[30] / ms[3]:.1f} x")


def on_a_busy_machine(frames):
    """Two other processes keep both cores busy."""
    drag = (290, 250), (510, 290)
    outline = camgui.trace(frames[0], across=drag)
    loop = [np.roll(frames[0], shift, axis=1) for shift in range(8)]
    calls = {
        "trace": lambda pixels: camgui.trace(pixels, across=drag).mask,
        "propagate": lambda _: camgui.propagate(loop, outline),
    }
    others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    try:
        for name, call in calls.items():
            ms = median_ms({"usual": call, "one": threadpool_limits.wrap(1, "blas")(call)}, frames)
            ratio = ms["usual"] / ms["one"]
            row(f"`{name}` on a busy machine, over its time with one BLAS thread", f"{ratio:.2f} x")
    finally:
        for other in others:
            other.kill()
            other.wait()


def peak_bytes(pixels):
    """The engine's kernels allocate nothing, so numpy's account is complete."""
    tracemalloc.start()
    camgui.segment(pixels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth(frames):
    """`segment`'s time and memory for each pixel, with the sizes taken in turn."""
    scenes = [
        {size: mosaic(frames, shape, start) for size, shape in SIZES.items()}
        for start in range(0, len(frames), 12)
    ]
    ms = median_ms({s: lambda scene, s=s: camgui.segment(scene[s]) for s in SIZES}, scenes)
    time = {size: ms[size] / image.size for size, image in scenes[0].items()}
    memory = {size: peak_bytes(image) / image.size for size, image in scenes[0].items()}
    for name, figures in (("Time", time), ("Memory", memory)):
        ratio = figures["16 MP"] / figures["1920×1080"]
        row(f"{name} a pixel, 16 MP over 1920×1080", f"{ratio:.2f} x")
    row("Peak memory of `segment`, bytes a pixel", f"{max(memory.values()):.0f}")


def by_size(frames):
    ms = {}
    for size, shape in SIZES.items():
        starts = range(0, len(frames), 30 if size == "16 MP" else 8)
        images = [mosaic(frames, shape, start) for start in starts]
        ms[size] = median_ms(features(), [(i, shape[1] // 2, shape[0] // 2) for i in images])
    print("\n| Milliseconds |", " | ".join(SIZES), "|\n" + "|---" * (len(SIZES) + 1) + "|")
    for name in features():
        row(name, *(f"{ms[size][name]:.1f}" for size in SIZES))


def main(data):
    beside_peers(Path(data))
    frames = hc18_frames(Path(data), 120)
    many_clicks(frames[:12])
    on_a_busy_machine(frames[:24])
    growth(frames)
    by_size(frames)


if __name__ == "__main__":
    main(*sys.argv[1:])
