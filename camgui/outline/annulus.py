"""A ventricle's curve: a wall from one mitral hinge to the other, and a straight line back."""

import numpy as np

from camgui.outline.edits import Landmarks, Point, Points, pixel_at
from camgui.outline.shapes import geometry
from camgui.outline.shapes.patch import Patch

REACH = 0.25  # the share of the wall that bends with a landmark


def hinges_of(landmarks: Landmarks) -> np.ndarray:
    """The hinges, ordered so that going clockwise from the first leads over the apex."""
    apex, first, second = np.array(landmarks.points)
    forward = geometry.signed_area(np.array([first, apex, second])) > 0
    return np.array([first, second] if forward else [second, first])


def wall_of(contour: np.ndarray, landmarks: Landmarks) -> np.ndarray:
    """The stretch of a contour that leads from hinge to hinge over the apex."""
    start, end = (geometry.nearest_index(contour, hinge) for hinge in hinges_of(landmarks))
    return np.roll(contour, -start, axis=0)[: (end - start - 1) % len(contour) + 2]


def closed(wall: np.ndarray) -> np.ndarray:
    """The wall and the straight line back across the annulus, which has a point at each pixel."""
    count = max(round(float(np.linalg.norm(wall[0] - wall[-1]))), 1)
    return np.concatenate([wall, np.linspace(wall[-1], wall[0], count + 1)[1:-1]])


def landmarks_of(wall: np.ndarray) -> Landmarks:
    """The ends of a wall, and its farthest point from their middle."""
    reach = np.linalg.norm(wall - (wall[0] + wall[-1]) / 2, axis=1)
    return Landmarks(wall[reach.argmax()], wall[0], wall[-1])


def seated(landmarks: Landmarks, contour: np.ndarray) -> Landmarks:
    """The landmarks, each at its nearest place on a contour."""
    return Landmarks(*np.array([geometry.nearest_point(contour, it) for it in landmarks.points]))


def bullet(landmarks: Landmarks, walls: Points = ()) -> np.ndarray:
    """A plain ventricle on the landmarks, with a round apex.

    It is a little wider than its annulus, or else as wide as a point on each of its `walls`.
    """
    first, second = hinges_of(landmarks)
    middle = (first + second) / 2
    axes = np.array([first - middle, landmarks.apex - middle])
    turn = np.linspace(0, np.pi, 97)
    up = np.sin(turn)
    across = np.cos(turn) * (1 + 0.9 * up * (1 - 0.5 * up))
    swell = np.sin(np.pi * np.minimum(up, 0.5))  # none at the hinges, and all from halfway up
    for aside, height in (np.reshape(walls, (-1, 2)) - middle) @ np.linalg.pinv(axes):
        side = across * aside > 0
        level = (np.abs(up - np.clip(height, 0.2, 0.85)) + ~side).argmin()
        across *= 1 + side * swell * max((aside / across[level] - 1) / swell[level], -0.8)
    return closed(middle + np.column_stack([across, up]) @ axes)


def fitted(contour: np.ndarray, landmarks: Landmarks) -> np.ndarray:
    """A contour bent through the landmarks, and closed straight between the hinges."""
    wall, (first, second) = wall_of(contour, landmarks), hinges_of(landmarks)
    if len(wall) < len(contour) / 3:  # the contour is of something else
        return bullet(landmarks)
    along = np.linspace(0, 1, len(wall))
    top = geometry.nearest_index(wall, landmarks.apex)
    for index, landmark in ((top, landmarks.apex), (0, first), (-1, second)):
        share = np.cos(np.pi / 2 * np.minimum(np.abs(along - along[index]) / REACH, 1)) ** 2
        wall = wall + np.outer(share, landmark - wall[index])
    inward = _towards_apex(landmarks)
    return closed(wall - np.outer(np.minimum((wall - first) @ inward, 0), inward))


def on_side_of(region: Patch, landmarks: Landmarks, point: Point) -> Patch:
    """What lies on the apex's side of the annulus, unless the point does not."""
    hinge, inward = np.array(landmarks.first_hinge), _towards_apex(landmarks)
    beyond = (np.array(pixel_at(point)) - hinge) @ inward <= 1e-6
    return region if beyond else region.on_side(hinge, inward)


def _towards_apex(landmarks: Landmarks) -> np.ndarray:
    first, second = hinges_of(landmarks)
    dx, dy = (second - first) / max(float(np.linalg.norm(second - first)), 1e-9)
    return np.array([dy, -dx])
