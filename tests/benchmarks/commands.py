"""The command line's start-up, and a batch on two cores against one.

python -m tests.benchmarks.commands DATA_FOLDER [--files N]
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from tests.benchmarks.timing import HEADING, hc18_frames, median_ms, row

# With the settings that `camgui.__main__` gives a command.
BARE = """
import atexit, gc, os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)
atexit.register(gc.freeze)

import numba

@numba.njit(cache=True)
def double(x):
    return 2 * x

double(1)
"""


def run(*words, cores=None):
    pin = cores and (lambda: os.sched_setaffinity(0, cores))
    started = time.perf_counter()
    subprocess.run([sys.executable, *words], check=True, capture_output=True, preexec_fn=pin)
    return time.perf_counter() - started


def make_folder(folder, frames, count):
    """`count` different files: the frames, shifted a little more on each round."""
    folder.mkdir()
    rounds = ((shift, frame) for shift in itertools.count() for frame in frames)
    for number, (shift, frame) in enumerate(itertools.islice(rounds, count)):
        Image.fromarray(np.roll(frame, shift, 1)).save(folder / f"{number}.png", compress_level=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--files", type=int, default=1000)
    arguments = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as name:
        scratch, options = Path(name), {"trace": ["--click", "400,270"]}
        make_folder(scratch / "scans", hc18_frames(arguments.data, 100), arguments.files)
        (scratch / "bare.py").write_text(BARE)

        def command(name, path, cores=None):
            return run("-m", "camgui", name, path, *options.get(name, []), cores=cores)

        times = median_ms(
            {"bare": lambda _: run(scratch / "bare.py")}
            | {n: lambda path, n=n: command(n, path) for n in ("trace", "segment", "corners")},
            [scratch / f"scans/{number}.png" for number in range(min(6, arguments.files))],
        )
        bare = times.pop("bare")
        for name, ms in times.items():
            figure = f"`camgui {name}` on one file, against a bare numba script"
            rows.append((figure, f"{ms / bare:.2f} x ({ms:.0f} ms, {bare:.0f} ms)"))
        cores = sorted(os.sched_getaffinity(0))[:2]
        for name in times:
            one, two = (command(name, scratch / "scans", cores[:count]) for count in (1, 2))
            figure = f"`camgui {name}` on {arguments.files} files, two cores against one"
            measured = f"{one / two:.2f} x faster ({two:.1f} s, {one:.1f} s)"
            rows.append((figure, measured))
    print(HEADING)
    for cells in rows:
        row(*cells)


if __name__ == "__main__":
    main()
