"""How many frames a file may have, and what the user is told of those that are lost."""

from collections.abc import Sequence

from camgui.errors import CamguiError

_MOST_FRAMES = 100_000
_MOST_NAMED = 8


class ScanNotice(UserWarning):
    """One of `Scan.notices`, for scripts that never look at them."""


def check_count(count: int) -> None:
    if count > _MOST_FRAMES:
        raise CamguiError(f"it has {count:,} frames, and the limit is {_MOST_FRAMES:,}")
    if count < 1:
        raise EOFError


def missing_frames(count: int, declared: int) -> tuple[str, ...]:
    """A notice, if a file holds fewer frames than its header gives."""
    if count >= declared:
        return ()
    return (f"The file is cut short: {declared - count:,} of its {declared:,} frames are missing.",)


def cut_short(count: int) -> tuple[str, ...]:
    return (f"The file is cut short: whatever followed frame {count:,} is lost.",)


def lost_frames(indices: Sequence[int]) -> tuple[str, ...]:
    """A notice, if any frames are there but cannot be decoded."""
    if len(indices) < 2:
        return tuple(
            f"Frame {index + 1} is damaged or cut short, and is lost." for index in indices
        )
    *others, last = (str(index + 1) for index in indices)
    if len(indices) > _MOST_NAMED:
        return (f"{len(indices):,} frames, from {others[0]} to {last}, are damaged and lost.",)
    return (f"Frames {', '.join(others)} and {last} are damaged or cut short, and are lost.",)
