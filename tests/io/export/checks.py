"""Shapes that are hard to export, and a validator that is not ours."""

import shutil
import subprocess

import numpy as np
import pytest

from tests.io.made import SHAPE
from tests.outline.shapes import disc_mask


def tangled_labels(values=(1, 2, 7), dtype=np.uint8):
    """A ring with another class in its hole, and a class of several parts, some of one pixel."""
    labels = np.zeros(SHAPE, dtype)
    labels[disc_mask((30, 30), 22, SHAPE)] = values[0]
    labels[disc_mask((30, 30), 14, SHAPE)] = 0
    labels[disc_mask((32, 30), 12, SHAPE)] = values[1]
    labels[disc_mask((32, 30), 3, SHAPE)] = values[0]
    labels[:10, 90:] = labels[40:50, 60:75] = labels[0, 0] = labels[50, 75] = values[2]
    return labels


def dicom_faults(path):
    if not shutil.which("dciodvfy"):
        pytest.skip("needs dciodvfy, from dicom3tools")
    lines = subprocess.run(["dciodvfy", path], capture_output=True, errors="replace").stderr
    return [line for line in lines.splitlines() if "Error" in line]
