"""Printing results, remarks and progress."""

import contextlib
import sys
import time
from collections.abc import Iterable

from camgui.io.progress import Progress, Tally

_BAR = 24  # characters


def show(text: str) -> None:
    if sys.stdout:
        print(text, end="", flush=True)


def say(line: str, end: str = "\n") -> None:
    """Print a remark. Work goes on even if nobody is there to read it."""
    if sys.stderr:
        with contextlib.suppress(OSError):
            wipe = f"\r{'':{_BAR + 32}}\r" if sys.stderr.isatty() else ""  # the progress bar
            print(wipe + line, end=end, file=sys.stderr, flush=True)


class Bar:
    """Progress on standard error: live on a terminal, and now and then in a log."""

    def __init__(self) -> None:
        self._live = bool(sys.stderr and sys.stderr.isatty())
        self._started = self._shown = time.monotonic()

    def update(self, done: int, total: int) -> None:
        now = time.monotonic()
        if done >= total and self._live:
            say("", end="")
        elif done and now - self._shown > (0.1 if self._live else 10):
            self._shown = now
            minutes, seconds = divmod(round((now - self._started) * (total / done - 1)), 60)
            bar = ("#" * (_BAR * done // total)).ljust(_BAR, ".")
            say(f"[{bar}] {done}/{total}, {minutes}:{seconds:02d} left", "" if self._live else "\n")


def follow(steps: Iterable[Progress], advice: dict[str, str], counted: bool = True) -> Tally:
    """Run a job to its end, and print each notice and failure. With `counted`, print the totals.

    `advice` has a hint, such as an option to add, for each cause or notice that may be reported.
    """
    tally, bar = Tally(), Bar()
    try:
        for step in steps:
            tally.add(step)
            where = f"camgui: {step.path}: " if step.path else "camgui: "
            failure = [step.cause] if step.outcome == "failed" else []
            for text in [*step.notices, *failure]:
                hints = (hint for cause, hint in advice.items() if cause in text)
                say(where + "; ".join([text, *hints]))
            bar.update(step.done, step.total)
    except KeyboardInterrupt:
        if counted:
            say(f"{tally}. Stopped: the same command will finish.")
        raise
    if counted:
        say(str(tally))
    return tally
