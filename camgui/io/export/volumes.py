"""Labels as NIfTI or NRRD, which lie on their scan in 3D Slicer and ITK-SNAP."""

import gzip
import io
import re

import numpy as np

from camgui.io.export.images import PixelSize
from camgui.io.read.grid import Grid
from camgui.io.scan import Scan

_TO_LPS = np.array([-1, -1, 1])  # from RAS, and back


def nifti_bytes(frames: np.ndarray, scan: Scan, size: PixelSize, note: str, packed: bool) -> bytes:
    import nibabel

    grid = _grid(scan, size)
    image = nibabel.Nifti1Image(grid.to_voxels(frames), grid.affine)
    image.header.set_xyzt_units("mm" if size else "unknown")
    image.header.set_intent("label")
    image.header["descrip"] = note.encode()
    content = image.to_bytes()
    return gzip.compress(content, 3, mtime=0) if packed else content


def nrrd_bytes(frames: np.ndarray, scan: Scan, size: PixelSize, note: str) -> bytes:
    import nrrd

    grid = _grid(scan, size)
    voxels, placed = grid.to_voxels(frames), grid.affine[:3].T * _TO_LPS + 0.0
    times = voxels.ndim - 3
    header = {
        "space": "left-posterior-superior",
        "space directions": np.vstack([placed[:3], np.full((times, 3), np.nan)]),
        "space origin": placed[3],
        "kinds": ["domain"] * 3 + ["list"] * times,
    }
    header |= {"space units": ["mm"] * 3} if size else {}
    header |= {"content": note} if note else {}
    content = io.BytesIO()
    nrrd.write(content, voxels, header, compression_level=3)
    head, gap, body = content.getvalue().partition(b"\n\n")
    # Without the comment that dates it, the same labels give the same file.
    return re.sub(rb"\n#.*", b"", head) + gap + body


def _grid(scan: Scan, size: PixelSize) -> Grid:
    """A volume's own. Any other scan lies as ITK lays a picture, at the origin."""
    sides = np.array([*(size or (1, 1)), scan.slice_spacing or 1])
    return scan.grid or Grid(np.diag([*(sides * _TO_LPS), 1]))
