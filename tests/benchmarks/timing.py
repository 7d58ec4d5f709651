"""The OpenCV peers, and timing calls in turn so that ratios survive a busy machine.

The peers need opencv-contrib-python-headless: see docs/benchmarks/speed.md.
"""

import time

import numpy as np
from PIL import Image

HEADING = "| Figure | Measured |\n|---|---|"
SIZES = {
    "256²": (256, 256),
    "800×540": (540, 800),
    "1920×1080": (1080, 1920),
    "16 MP": (4000, 4000),
}


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def mosaic(frames, shape, start):
    """Real scans side by side, cut to a size."""
    rows, columns = -(-shape[0] // 540), -(-shape[1] // 800)
    tiles = (frames[index % len(frames)] for index in range(start, start + rows * columns))
    whole = np.block([[next(tiles) for _ in range(columns)] for _ in range(rows)])
    top, left = (whole.shape[0] - shape[0]) // 2, (whole.shape[1] - shape[1]) // 2
    return whole[top : top + shape[0], left : left + shape[1]]


def hc18_frames(data, count=30):
    paths = sorted(p for p in (data / "ultrasound/hc18").glob("*.png") if "mask" not in p.name)
    frames = (np.array(Image.open(path).convert("L")) for path in paths)
    return [frame for frame in frames if frame.shape == (540, 800)][:count]


def graph(pixels):
    from cv2 import ximgproc

    return ximgproc.segmentation.createGraphSegmentation(0.8, 100, 20).processImage(pixels)


def slic(pixels, region_size=16):
    from cv2 import ximgproc

    peer = ximgproc.createSuperpixelSLIC(pixels, region_size=region_size)
    peer.iterate(10)
    return peer.getLabels()


def seeds(pixels):
    from cv2 import ximgproc

    peer = ximgproc.createSuperpixelSEEDS(pixels.shape[1], pixels.shape[0], 1, 1500, 4)
    peer.iterate(pixels, 4)
    return peer.getLabels()


def scan_segment(pixels):
    import cv2

    peer = cv2.ximgproc.createScanSegment(pixels.shape[1], pixels.shape[0], 1500, 2, True)
    peer.iterate(cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR))
    return peer.getLabels()


def median_ms(calls, inputs):
    """Each named call's median time over the inputs. The first input only warms up."""
    times = {name: [] for name in calls}
    for item in inputs:
        for name, call in calls.items():
            start = time.perf_counter()
            call(item)
            times[name].append(time.perf_counter() - start)
    return {name: 1000 * float(np.median(taken[1:])) for name, taken in times.items()}
