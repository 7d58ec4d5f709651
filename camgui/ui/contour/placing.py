"""Finding a free place for each label. Boxes are (left, top, right, bottom) on the screen."""

from collections.abc import Iterable

Box = tuple[float, float, float, float]

_GAP = 5
# Where a label may go, from the middle of what it names, and how much less each place is liked.
_SIDES = (
    (0, -1, 0.0),
    (0, 1, 0.05),
    (1, 0, 0.1),
    (-1, 0, 0.1),
    (0, 0, 0.15),
    *((x, y, 0.6) for y in (-1, 1) for x in (1, -1)),
)


class Placer:
    """Plain floats: for a few boxes they are ten times quicker than arrays."""

    def __init__(self, screen: Box) -> None:
        self.screen = screen
        self.shapes: list[Box] = []  # covered only for want of a better place
        self.labels: list[Box] = []  # never covered

    def place(self, box: Box, width: float, height: float) -> Box | None:
        """Above, below, beside or on what is seen of a box: whichever hides least."""
        first_x, first_y, last_x, last_y = self.screen
        left, top = max(box[0], first_x), max(box[1], first_y)
        right, bottom = min(box[2], last_x), min(box[3], last_y)
        if left > right or top > bottom:
            return None
        best, least = None, float("inf")
        for across, down, reluctance in _SIDES:
            if reluctance >= least:
                break
            x = (left + right - width + across * (right - left + width + 2 * _GAP)) / 2
            y = (top + bottom - height + down * (bottom - top + height + 2 * _GAP)) / 2
            x, y = max(min(x, last_x - width), first_x), max(min(y, last_y - height), first_y)
            place = x, y, x + width, y + height
            if not _shared(place, self.labels):
                cost = reluctance + _shared(place, self.shapes) / (width * height)
                if cost < least:
                    best, least = place, cost
        if best:
            self.labels.append(best)
        return best


def _shared(box: Box, others: Iterable[Box]) -> float:
    left, top, right, bottom = box
    return sum(
        (min(right, x1) - max(left, x0)) * (min(bottom, y1) - max(top, y0))
        for x0, y0, x1, y1 in others
        if x0 < right and left < x1 and y0 < bottom and top < y1
    )
