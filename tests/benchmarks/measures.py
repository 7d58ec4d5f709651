"""The accuracy of the measures, and of carrying an outline through a loop.

python -m tests.benchmarks.measures [DATA_FOLDER [SHEET.png]]

With the data folder, ejection fractions are checked on the masks of `ventricle`, and the left
ventricle of DIRW0007 is carried and drawn on SHEET.png.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.ndimage import binary_dilation
from scipy.special import ellipe

import camgui
from camgui.lab.cases import read_cases
from camgui.lab.scores import dice
from camgui.outline.shapes import geometry
from camgui.samples.speckle import beating_cavity
from camgui.study.visit import examine
from tests.benchmarks.timing import HEADING, row
from tests.outline.shapes import disc, ellipse_mask, outline_of

# Model-labelled, on the first frame.
VENTRICLE = [(260, 110), (286, 87), (325, 118), (348, 170), (354, 225), (343, 264), (279, 268)]
VENTRICLE += [(268, 220), (260, 160)]


def ellipse_errors(spacing, count=200):
    """The worst error of each measure, in percent, on semi-axes of 40 to 120 px."""
    rng, errors = np.random.default_rng(0), []
    for _ in range(count):
        minor, major = np.sort(rng.uniform(40, 120, 2)) * max(spacing)
        centre, angle = rng.uniform(199, 201, 2), rng.uniform(0, np.pi)
        mask = ellipse_mask((400, 400), centre, (major, minor), angle, spacing)
        got = camgui.measure(outline_of(mask), mm_per_pixel=spacing)
        circumference = 4 * major * ellipe(1 - (minor / major) ** 2)
        ratios = [
            got.area / (np.pi * major * minor),
            got.perimeter / circumference,
            got.longest_diameter / (2 * major),
            got.perpendicular_diameter / (2 * minor),
            got.ellipse_circumference / circumference,
            got.volume / (4 / 3 * np.pi * major * minor**2),
        ]
        errors.append(100 * np.abs(np.array(ratios) - 1))
    return np.max(errors, axis=0)


def counted_volume(ventricle, atrium):
    """Twenty discs from the middle of the annulus to the apex, by counting parts of pixels."""
    points = np.argwhere(ventricle)
    base = np.argwhere(ventricle & binary_dilation(atrium)).mean(axis=0)
    axis = points[np.linalg.norm(points - base, axis=1).argmax()] - base
    parts = points[:, None] + np.indices((4, 4)).reshape(2, -1).T / 4
    counts, levels = np.histogram(parts @ (axis / np.linalg.norm(axis)), 20)
    return np.pi / 4 * ((counts / 16) ** 2).sum() / (levels[1] - levels[0])


def ejection_errors(data):
    """The Heart exam's ejection fraction less that of the counted discs, for each beat."""
    masks = {(case.source, case.image_path.stem): case.mask for case in read_cases(data)}
    for beat in (name[:-2] for kind, name in masks if kind == "ventricle" and name.endswith("ED")):
        full, empty = (masks["ventricle", beat + phase]() for phase in ("ED", "ES"))
        study = camgui.Study().with_outlines(1, {0: outline_of(full), 1: outline_of(empty)})
        ours = examine(study, camgui.Scan.from_arrays([full, empty]), "heart")["ef_percent"]
        largest = counted_volume(full, masks["atrium", beat + "ED"]())
        yield ours - 100 * (1 - counted_volume(empty, masks["atrium", beat + "ES"]()) / largest)


def cavity_dice(seed):
    loop = beating_cavity(seed)
    first = camgui.trace(loop[0].pixels, include=[loop[0].click])
    outlines = camgui.propagate([frame.pixels for frame in loop], first)
    return [dice(outlines[index].mask, frame.mask) for index, frame in enumerate(loop)]


def ventricle(data, sheet):
    """The areas through the loop, and the Dice after carrying to its end and back again."""
    scan = camgui.read_scan(data / "dicom" / "DIRW0007")
    first = camgui.Outline(geometry.spline(np.array(VENTRICLE, float)), scan.shape)
    outlines = camgui.propagate(scan, first)
    returned = camgui.propagate(scan, outlines[len(scan) - 1], len(scan) - 1)[0]
    if sheet:
        tiles = []
        for index, outline in outlines.items():
            tile = Image.fromarray(scan.frame(index)).convert("RGB")
            ImageDraw.Draw(tile).polygon(outline.contour.ravel().tolist(), outline="yellow")
            tiles.append(np.array(tile)[70:310, 230:390])
        rows = [np.hstack(tiles[start : start + 13]) for start in range(0, len(tiles), 13)]
        Image.fromarray(np.vstack(rows)).save(sheet)
    areas = [camgui.measure(outline, scan, index).area for index, outline in outlines.items()]
    return areas, dice(returned.mask, first.mask)


def real_loop(data):
    """Dice at end-systole, and the ejection fractions of the carried and the expert's outlines."""
    loop, labels = (
        camgui.read_scan(data / "loops" / f"camus-2CH{end}.nii.gz") for end in ("", "_gt")
    )
    full, empty = (outline_of(labels.frame(index) == 1) for index in (0, len(loop) - 1))
    carried = camgui.propagate(loop, full)[len(loop) - 1]
    volumes = np.array([camgui.measure(it).volume for it in (full, carried, empty)])
    return dice(carried.mask, empty.mask), 100 * (1 - volumes[1:] / volumes[0])


def main(data=None, sheet=None):
    print(HEADING)
    names = ("Area", "Perimeter", "Longest diameter", "Perpendicular", "Ellipse circumference")
    errors = ellipse_errors((1, 1)), ellipse_errors((0.2, 0.3))
    for name, square, oblong in zip((*names, "Volume"), *errors, strict=True):
        row(f"{name}, worst: square / 2:3 pixels", f"{square:.2f}% / {oblong:.2f}%")
    scores = [camgui.measure(disc((80.3, 60.1), radius)).roundness for radius in range(10, 56)]
    worst = 100 * np.abs(np.array(scores) / (4 * np.pi) - 1).max()
    row("Roundness of a disc against 4π, radius 10 to 55, worst", f"{worst:.2f}%")
    loops = np.array([cavity_dice(seed) for seed in range(10)])
    row("Beating cavity: Dice on the clicked frame", f"{loops[:, 0].mean():.3f}")
    for name, each in (("mean", loops.mean(axis=1)), ("last frame", loops[:, -1])):
        row(f"Beating cavity: Dice, {name}", f"{each.mean():.3f} (worst loop {each.min():.3f})")
    if data:
        off = np.abs(list(ejection_errors(Path(data))))
        figure = f"Ejection fraction against counted discs, {len(off)} beats: mean / worst"
        row(figure, f"{off.mean():.2f} / {off.max():.2f} points")
        score, (ours, theirs) = real_loop(Path(data))
        row("CAMUS ventricle carried to end-systole: Dice", f"{score:.3f}")
        row("Its ejection fraction, carried / the expert's", f"{ours:.0f}% / {theirs:.0f}%")
        areas, returned = ventricle(Path(data), sheet)
        row("DIRW0007 ventricle: area", f"{min(areas):.0f} to {max(areas):.0f} mm²")
        row("DIRW0007 ventricle: Dice after carrying there and back", f"{returned:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
