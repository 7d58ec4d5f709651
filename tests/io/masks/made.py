"""Scans and masks in the folders `scans` and `masks`, and what was imported from them."""

from pathlib import Path

import numpy as np
from PIL import Image
from pydicom import Dataset, uid

import camgui
from camgui.io.store.saved_work import saved_study
from tests.io.made import dicom, noise


def save(name, pixels, **options):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(name, **options)


def scans(*names):
    for name in names:
        save(f"scans/{name}", noise(seed=list(name.encode())))


def imported(path):
    """Each structure's name, and its mask on every frame of the scan."""
    scan = camgui.read_scan(path)
    blank = np.zeros(scan.shape, bool)
    return {
        item.name: np.array(
            [item.outlines[k].mask if k in item.outlines else blank for k in range(len(scan))]
        )
        for item in saved_study(scan).structures
    }


def causes(tally):
    return {path.name: cause for path, cause in tally.problems}


def item(**values):
    made = Dataset()
    made.update(values)
    return made


def dicom_volume(path, frames, places, across, down, spacing, thickness=None):
    """`places` are each frame's first pixel in LPS, and `spacing` is (dx, dy)."""

    def decimals(numbers):
        return [f"{number:.8f}" for number in numbers]

    measures = item(PixelSpacing=decimals(spacing[::-1]), SliceThickness=thickness)
    plane = item(ImageOrientationPatient=decimals([*across, *down]))
    positions = (item(ImagePositionPatient=decimals(place)) for place in places)
    return dicom(
        path,
        frames,
        Modality="MR",
        SOPClassUID=uid.EnhancedMRImageStorage,
        FrameOfReferenceUID="1.2.3.5",
        SharedFunctionalGroupsSequence=[
            item(PlaneOrientationSequence=[plane], PixelMeasuresSequence=[measures])
        ],
        PerFrameFunctionalGroupsSequence=[item(PlanePositionSequence=[it]) for it in positions],
    )
