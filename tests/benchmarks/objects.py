"""How well `similar` finds objects from one example: python -m tests.benchmarks.objects DATA"""

import sys
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage import data as photographs
from skimage import filters, segmentation

import camgui
from camgui.lab.scores import object_counts
from camgui.outline.shapes.geometry import longest_diameter
from camgui.samples.ovary import ovary_phantom


def masks_of(labels):
    return sorted((labels == value for value in np.unique(labels)[1:]), key=np.sum)


def coins(_):
    """The true coins come from the watershed in scikit-image's own tutorial."""
    pixels = photographs.coins()
    markers = np.select([pixels < 30, pixels > 150], [1, 2])
    found = ndimage.binary_fill_holes(segmentation.watershed(filters.sobel(pixels), markers) == 2)
    masks = masks_of(ndimage.label(ndimage.binary_opening(found, iterations=5))[0])
    yield pixels, masks, masks


def nuclei(data):
    """Typical nuclei are every second one of the middle three fifths by area."""
    pixels, labels = (
        camgui.read_scan(data / "objects" / name).frame(0)
        for name in ("nuclei.tif", "nuclei_mask.tif")
    )
    masks = masks_of(labels)
    yield pixels, masks, masks[len(masks) // 5 : -len(masks) // 5 : 2]


def ovaries(_):
    """The largest, the middle and the smallest follicle of each are the examples."""
    for seed in range(100, 108):
        phantom = ovary_phantom(seed, difficulty=0.2 * (1 + seed % 4))
        masks = phantom.masks
        yield phantom.pixels, masks, (masks[0], masks[len(masks) // 2], masks[-1])


def main(data):
    print("| Objects | Examples | Found | Right | Mean F1 | Lowest F1 |\n|---|---|---|---|---|---|")
    for scenes in (coins, nuclei, ovaries):
        counts = []
        for pixels, masks, examples in scenes(Path(data)):
            jigsaw = camgui.segment(pixels)
            for mask in examples:
                example = camgui.outline_of(mask)
                if len(counts) % 2:
                    example = camgui.trace(jigsaw, across=longest_diameter(example.contour))
                found = [it.mask for it in (example, *camgui.similar(jigsaw, example))]
                counts.append(object_counts(found, masks))
        hits, found, true = np.transpose(counts)
        f1 = 2 * hits / (found + true)
        shares = f"{hits.sum() / true.sum():.0%} | {hits.sum() / found.sum():.0%}"
        print(f"| {scenes.__name__} | {len(f1)} | {shares} | {f1.mean():.2f} | {f1.min():.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
