"""What ten outlines teach, scored on other patients: python -m tests.benchmarks.teaching DATA"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

import camgui
from camgui.lab.cases import UNSEEN, read_cases
from camgui.lab.scores import dice
from camgui.outline.model import NothingToOutline


def score(case, **prompt):
    try:
        return dice(camgui.trace(case.pixels(), **prompt).mask, case.mask())
    except NothingToOutline as error:
        print(case.image_path.name, prompt, error, file=sys.stderr)
        return 0


def scores(cases, method):
    """Mean Dice by one click, by one drag and by two."""
    return (
        np.mean([score(case, include=[case.click], method=method) for case in cases]),
        np.mean([score(case, across=case.drag, method=method) for case in cases]),
        np.mean([score(it, across=it.drag, crossing=it.crossing, method=method) for it in cases]),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", choices=UNSEEN, default=["ventricle", "nodule"])
    arguments = parser.parse_args()
    print("| Set | Kept | One click | One drag | Two drags | Processor time |\n" + "|---" * 6 + "|")
    for source in arguments.sets:
        cases = [case for case in read_cases(arguments.data) if case.source == source]
        own = [case for case in cases if case.use == "validate"]
        lesson = [own[i] for i in np.linspace(0, len(own) - 1, 10).astype(int)]
        start = time.process_time()
        taught = camgui.teach([(case.pixels(), case.mask()) for case in lesson])
        seconds = time.process_time() - start
        others = [case for case in cases if case.use == "test"]
        pairs = zip(scores(others, "guided"), scores(others, taught), strict=True)
        cells = " | ".join(f"{before:.3f} to {after:.3f}" for before, after in pairs)
        print(f"| `{source}` | {taught.kept} | {cells} | {seconds:.0f} s |")
        print(taught.summary, file=sys.stderr)


if __name__ == "__main__":
    main()
