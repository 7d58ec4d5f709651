"""What a frame costs in a long loop, against a short one: python -m tests.benchmarks.reading"""

import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from pydicom import uid

from camgui import read_scan
from camgui.io.read.catalogue import by_patient, describe
from camgui.io.read.listing import list_scans
from tests.io.formats import ENCODERS, clip, compressed
from tests.io.made import dicom, noise

SHAPE, ROUNDS = (120, 160), 5


def frames(count):
    """Smooth speckle that drifts sideways."""
    speckle = np.array(Image.fromarray(noise((30, 40))).resize(SHAPE[::-1]))
    return np.stack([np.roll(speckle, index, axis=1) for index in range(count)])


def jpeg_dicom(path, pixels):
    compressed(path, uid.JPEGBaseline8Bit, map(ENCODERS[uid.JPEGBaseline8Bit], pixels), pixels)


def gif(path, pixels):
    first, *rest = map(Image.fromarray, pixels)
    first.save(path, save_all=True, append_images=rest, duration=40)


def anywhere(count):
    return np.random.default_rng(0).permutation(count - 1)[:300].tolist()


def backward(count):
    return range(count - 2, -1, -1)


CASES = [
    ("JPEG DICOM with no offset table, any frame", ".dcm", jpeg_dicom, (500, 5000), anywhere),
    (
        "LZW TIFF, any frame",
        ".tif",
        partial(tifffile.imwrite, compression="lzw"),
        (500, 5000),
        anywhere,
    ),
    ("Uncompressed TIFF, any frame", ".tif", tifffile.imwrite, (500, 5000), anywhere),
    ("GIF, a step back", ".gif", gif, (50, 500), backward),
    ("MP4, a step back", ".mp4", clip, (200, 2000), backward),
]


def costs(path, order):
    """Processor milliseconds to open the file, and for each frame, none of which is asked twice."""
    start = time.process_time()
    scan = read_scan(path)
    indices, opened = order(len(scan)), time.process_time()
    for index in indices:
        scan.frame(index)
    return 1000 * (opened - start), 1000 * (time.process_time() - opened) / len(indices)


def main(folder):
    print("| Loop | Frames | To open, ms | A frame, ms | Ratio |\n|---|---|---|---|---|")
    for name, suffix, write, counts, order in CASES:
        paths = [folder / f"{count}{suffix}" for count in counts]
        for path, count in zip(paths, counts, strict=True):
            write(path, frames(count))
        short, long = np.min(
            [[costs(path, order) for path in paths] for _ in range(ROUNDS)], axis=0
        )
        print(
            f"| {name} | {counts[0]:,}; {counts[1]:,} | {short[0]:.0f}; {long[0]:.0f}"
            f" | {short[1]:.3f}; {long[1]:.3f} | {long[1] / short[1]:.2f} |"
        )
    (export := folder / "export").mkdir()
    for number in range(1000):
        shutil.copy(export / "0", export / str(number)) if number else dicom(export / "0")
    start = time.process_time()
    by_patient(map(describe, list_scans(export)))
    print(f"\n1,000 DICOM files are listed by patient in {time.process_time() - start:.2f} s.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
