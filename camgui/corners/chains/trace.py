"""Following the jigsaw's borders into chains.

`levels` is the image with each pixel set to the mean of its piece. A chain runs
with the brighter side on its left, and at a junction the strongest border in goes on as the
strongest border out, so a weak border that ends on a strong one does not break it.
"""

import numpy as np

from camgui.jit import bare_helper, kernel

SHORTEST_CHAIN = 8  # pixel edges

# Arms of a pixel corner: east, south, west, north.
_STEP_X = np.array([1, 0, -1, 0])
_STEP_Y = np.array([0, 1, 0, -1])


@kernel
def trace_chains(
    levels: np.ndarray, faintest: float, points: np.ndarray, chains: np.ndarray
) -> int:
    """Fill `points` with a record for each pixel edge and `chains` with their spans.

    Steps no higher than `faintest` are not borders. Returns the number of chains.
    """
    height, width = levels.shape
    seen = np.zeros((height + 1, width + 1), np.uint8)  # one bit for each arm
    count = used = 0
    for row in range(1, height):
        for column in range(1, width):
            here = levels[row, column]
            if here == levels[row - 1, column] and here == levels[row, column - 1]:
                continue
            for first_arm in range(2):
                left, right = _sides(levels, column, row, first_arm)
                if abs(left - right) <= faintest or seen[row, column] >> first_arm & 1:
                    continue
                x, y, arm = column, row, first_arm
                if left < right:
                    x, y, arm = x + _STEP_X[arm], y + _STEP_Y[arm], arm + 2
                x, y, arm, closed = _rewind(levels, faintest, x, y, arm)
                stop = _walk(levels, faintest, x, y, arm, seen, points, used)
                if stop - used >= SHORTEST_CHAIN:
                    chain = chains[count]
                    chain.start, chain.stop, chain.closed = used, stop, closed
                    count, used = count + 1, stop
    return count


@bare_helper
def _sides(levels: np.ndarray, x: int, y: int, arm: int) -> tuple[float, float]:
    """The levels left and right of an arm that leaves the top left corner of pixel (x, y)."""
    if arm == 0:
        return levels[y - 1, x], levels[y, x]
    if arm == 1:
        return levels[y, x], levels[y, x - 1]
    if arm == 2:
        return levels[y, x - 1], levels[y - 1, x - 1]
    return levels[y - 1, x - 1], levels[y - 1, x]


@bare_helper
def _partner(levels: np.ndarray, faintest: float, x: int, y: int, arm: int) -> int:
    """The arm that has the same rank among those that flow the other way, or -1."""
    if not (0 < y < levels.shape[0] and 0 < x < levels.shape[1]):
        return -1
    a, b, c, d = levels[y - 1, x], levels[y, x], levels[y, x - 1], levels[y - 1, x - 1]
    flows = (a - b, b - c, c - d, d - a)
    sign = 1.0 if flows[arm] > 0 else -1.0
    own = sign * flows[arm]
    rank, best, second = 0, -1, -1
    best_flow = second_flow = faintest
    for other in range(4):
        flow = sign * flows[other]
        if flow > own or (flow == own and other < arm):
            rank += 1
        elif -flow > best_flow:
            second, second_flow, best, best_flow = best, best_flow, other, -flow
        elif -flow > second_flow:
            second, second_flow = other, -flow
    return best if rank == 0 else second if rank == 1 else -1


@bare_helper
def _rewind(
    levels: np.ndarray, faintest: float, x: int, y: int, arm: int
) -> tuple[int, int, int, bool]:
    """The first edge of the chain through this one, and whether the chain is a loop."""
    x0, y0, arm0 = x, y, arm
    while True:
        back = _partner(levels, faintest, x, y, arm)
        if back < 0:
            return x, y, arm, False
        x, y, arm = x + _STEP_X[back], y + _STEP_Y[back], (back + 2) & 3
        if x == x0 and y == y0 and arm == arm0:
            return x, y, arm, True


@bare_helper
def _walk(
    levels: np.ndarray,
    faintest: float,
    x: int,
    y: int,
    arm: int,
    seen: np.ndarray,
    points: np.ndarray,
    used: int,
) -> int:
    while arm >= 0 and not seen[y, x] >> arm & 1:
        point = points[used]
        point.x, point.y = x + _STEP_X[arm] / 2 - 0.5, y + _STEP_Y[arm] / 2 - 0.5
        point.bright, point.dark = _sides(levels, x, y, arm)
        used += 1
        seen[y, x] |= 1 << arm
        x, y, back = x + _STEP_X[arm], y + _STEP_Y[arm], (arm + 2) & 3
        seen[y, x] |= 1 << back
        arm = _partner(levels, faintest, x, y, back)
    return used
