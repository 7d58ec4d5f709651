"""From a mask to a smooth, sub-pixel contour that encloses exactly its pixels."""

from collections.abc import Sequence

import numpy as np

from camgui.outline.shapes.boundary import edges
from camgui.outline.shapes.geometry import perimeter, resample, signed_area
from camgui.outline.shapes.patch import Patch, winding

SLIDE = 0.48  # pixels: the most that a point leaves the side of its pixel


def curves_of(region: Patch, shape: tuple[int, ...]) -> list[np.ndarray]:
    """Smooth curves round exactly a region's pixels: the largest part's first, holes' last."""
    limits = np.array(shape[1::-1]) - 0.5
    return [_relaxed(edge, limits) for edge in edges(region.trimmed())]


def untangled(curves: Sequence[np.ndarray], shape: tuple[int, ...]) -> list[np.ndarray]:
    """Curves as an outline may hold them: inside the frame, and not crossing. There may be none."""
    turns = winding(curves, shape)
    region = turns._replace(mask=turns.mask > 0)
    points = np.concatenate(curves)
    in_frame = (points >= -0.5).all() and (points <= np.array(shape[1::-1]) - 0.5).all()
    if in_frame and region.area and np.array_equal(turns.mask, region.mask):
        return list(curves)
    return curves_of(region, shape)


def smooth(curve: np.ndarray, smoothing: float) -> np.ndarray:
    """A closed curve, evenly sampled and low-pass filtered so that it does not shrink."""
    length = perimeter(curve)
    count = 1 << int(np.ceil(np.log2(max(length / max(smoothing / 3, 1), 16))))
    points = resample(curve, count).view(complex)[:, 0]
    cycles = np.fft.fftfreq(count, 1 / count)
    lost = 1 - np.exp(-2 * (np.pi * cycles * min(smoothing / length, 1 / 30)) ** 2)
    return np.fft.ifft(np.fft.fft(points) * (1 - lost**2)).view(float).reshape(-1, 2)


def _relaxed(edge: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """Slide each point between the two pixel centres that it separates, onto a smooth curve.

    No point passes a centre, so the mask stays the same and the curve cannot cross itself. Each
    stretch takes the widest filter that its pixels allow: arcs lose their steps, corners stay.
    """
    count, points = len(edge), edge.view(complex)[:, 0]
    sideways = edge[:, 0] % 1 != 0
    rails = np.where(sideways, 1, 1j)
    reaches = np.array([[reach] for reach in (1, 2, 4, 8) if reach == 1 or reach * 24 < count])
    cycles = np.fft.fftfreq(count)
    blurs = (np.sinc(cycles * (2 * reaches + 1)) / np.sinc(cycles)) ** 3  # three box filters
    smoothed = np.fft.ifft(np.fft.fft(points) * blurs * (2 - blurs))  # gives back what they shrink
    normals = -1j * (np.roll(smoothed, -1, 1) - np.roll(smoothed, 1, 1))
    normals = normals.conj() / (np.abs(normals) + 1e-9)
    gaps, slopes = (normals * (smoothed - points)).real, (normals * rails).real
    slides = (gaps * slopes / (slopes**2 + 1e-3)).clip(-SLIDE, SLIDE)
    trusts = 1.5 - 60 * np.fft.ifft(np.fft.fft(np.abs(gaps - slides * slopes)) * blurs).real
    trusts[0] = (count / 24) ** 3  # even the narrowest filter would shrink a few pixels to nothing
    slide = np.zeros(count)
    for wider, trust in zip(slides, trusts.clip(0, 1), strict=True):
        slide += trust * (wider - slide)

    # Cut corners lose area, which matters to a small part: push the whole curve out to regain it.
    places = np.where(sideways, edge[:, 0], edge[:, 1])
    low = np.maximum(-SLIDE, -0.5 - places)
    high = np.minimum(SLIDE, np.where(sideways, *limits) - places)
    pixels = signed_area(edge) + np.sign(signed_area(edge)) / 2
    for _ in range(2):
        curve = points + slide.clip(low, high) * rails
        gains = (0.5j * (np.roll(curve, -1) - np.roll(curve, 1)).conj() * rails).real
        lost = pixels - signed_area(curve.view(float).reshape(-1, 2))
        slide = slide.clip(low, high) + gains * lost / (gains @ gains)
    return (points + slide.clip(low, high) * rails).view(float).reshape(-1, 2).round(3)
