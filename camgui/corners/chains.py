"""Following the jigsaw's borders into chains of points, and keeping the parts that are edges.

`levels` is the image with each pixel set to the mean of its piece. A chain runs with the brighter
side on its left. Where several borders meet, the strongest one in goes on as the strongest one
out, so a weak border that ends on a strong one does not break it.
"""

import numpy as np

from camgui.jit import bare_helper, bare_kernel, kernel

SHORTEST_CHAIN = 16  # pixel edges

# Arms of a pixel corner: east, south, west, north.
_STEP_X = np.array([1, 0, -1, 0])
_STEP_Y = np.array([0, 1, 0, -1])

_SLIVER_WIDTH = 3  # px: a piece this narrow, between a darker and a brighter, is their mixture
_RAMP_WIDTH = 12  # and so is one this wide, if its own pixels climb

_LONGEST_GAP = 8  # weak points that a strong part may cross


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


@bare_kernel
def dissolve_slivers(levels: np.ndarray, pixels: np.ndarray) -> None:
    """Along each row of piece means, turn a staircase into one step, at half its height."""
    for y in range(len(levels)):
        row, greys = levels[y], pixels[y]
        x = 1
        while x < len(row):
            if row[x] != row[x - 1]:
                x = _dissolve(row, greys, x)
            x += 1


@bare_helper
def _dissolve(row: np.ndarray, greys: np.ndarray, x: int) -> int:
    """Deal with the staircase that starts at x, and return where its last stair now starts."""
    before, rising = row[x - 1], row[x] > row[x - 1]
    top, ahead = x, x + 1
    while ahead < len(row) and ahead - top <= _RAMP_WIDTH:
        if row[ahead] != row[top]:
            rise = row[ahead] - row[top - 1]
            climbs = (greys[ahead - 1] - greys[top]) * rise > 0.25 * rise * rise
            if (row[ahead] > row[top]) != rising or not (climbs or ahead - top <= _SLIVER_WIDTH):
                break
            top = ahead
        ahead += 1
    after = row[top]
    middle = (before + after) / 2
    while x < top and (greys[x] < middle) == rising:
        row[x] = before
        x += 1
    for rest in range(x, top):
        row[rest] = after
    return top


@bare_kernel
def keep_strong_parts(
    points: np.ndarray, chains: np.ndarray, kept: np.ndarray, parts: np.ndarray
) -> int:
    """Copy the chains' strong parts to the points `kept` and the chains `parts`; return how many.

    A loop that is strong all round starts at its outermost point, which is a corner if it has any.
    """
    count = used = 0
    for chain in chains:
        own = points[chain.start : chain.stop]
        first = _after_gap(own) if chain.closed else 0
        if first < 0:
            first = _outermost(own)
        turned = kept[used : used + len(own)]  # its parts then move down, behind what is read
        for i in range(len(own)):
            turned[i] = own[(first + i) % len(own)]
        done = start = 0
        while start < len(own):
            stop = _strong_until(turned, start, len(own))
            if stop - start >= SHORTEST_CHAIN:
                if start - done <= _LONGEST_GAP:
                    start = done
                if len(own) - stop <= _LONGEST_GAP:
                    stop = len(own)
                for i in range(stop - start):
                    kept[used + i] = turned[start + i]
                parts[count] = chain
                part = parts[count]
                part.start, part.stop = used, used + stop - start
                part.closed = chain.closed and stop - start == len(own)
                count, used, done = count + 1, part.stop, stop
            start = stop + 1
    return count


@bare_helper
def _strong_until(points: np.ndarray, start: int, limit: int) -> int:
    stop = start
    for i in range(start, limit):
        if points[i].strong:
            stop = i + 1
        elif stop == start or i - stop >= _LONGEST_GAP:
            break
    return stop


@bare_helper
def _after_gap(loop: np.ndarray) -> int:
    """A point in a long run of weak ones, or -1 if the loop is strong all round."""
    gap = 0
    for i in range(len(loop) + 2 * _LONGEST_GAP):
        gap = 0 if loop[i % len(loop)].strong else gap + 1
        if gap > _LONGEST_GAP and loop[(i + 1) % len(loop)].strong:
            return (i + 1) % len(loop)
    return -1


@bare_helper
def _outermost(loop: np.ndarray) -> int:
    x = y = 0.0
    for point in loop:
        x, y = x + point.x / len(loop), y + point.y / len(loop)
    best, farthest = 0, 0.0
    for i in range(len(loop)):
        distance = (loop[i].x - x) ** 2 + (loop[i].y - y) ** 2
        if distance > farthest:
            best, farthest = i, distance
    return best
