"""Labels as NIfTI or NRRD, which lie on their scan in 3D Slicer and ITK-SNAP."""

import gzip
import io
import re
from typing import Any

import numpy as np

from camgui.errors import CamguiError
from camgui.io.export.images import PixelSize
from camgui.io.read.grid import LPS, VoxelGrid
from camgui.io.read.volumes import nifti_image
from camgui.io.scan import Scan


def nifti_bytes(
    frames: np.ndarray, scan: Scan, size: PixelSize, note: str, stamp: str, packed: bool
) -> bytes:
    import nibabel

    grid = _grid(scan, size)
    voxels = grid.to_voxels(frames)
    image: Any
    if scan.format == "NIfTI" and scan.source:  # programs read its two positions differently
        own = nifti_image(scan.source)
        image = type(own)(voxels.reshape(own.shape[:4]), None, own.header, dtype=voxels.dtype)
        image.header.extensions.clear()
        for text in {"aux_file", "db_name", "data_type"} & {*image.header}:  # may name the patient
            image.header[text] = b""
        image.header["cal_min"] = image.header["cal_max"] = 0
    else:
        image = nibabel.Nifti1Image(voxels, None, dtype=voxels.dtype)
        axes = grid.affine[:3, :3] / np.linalg.norm(grid.affine[:3, :3], axis=0)
        square = np.allclose(axes.T @ axes, np.eye(3), atol=1e-3)  # a qform cannot be sheared
        image.set_qform(grid.affine, "scanner" if square else "unknown")
        image.set_sform(grid.affine, "scanner")
        step = time_step(scan)
        image.header.set_xyzt_units("mm" if size else "unknown", "sec" if step else "unknown")
        image.header["pixdim"][4] = step or 1
    image.header.set_intent("label")
    image.header["descrip"] = note.encode()
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", stamp.encode()))
    content = image.to_bytes()
    return gzip.compress(content, 3, mtime=0) if packed else content


def nrrd_bytes(frames: np.ndarray, scan: Scan, size: PixelSize, note: str, stamp: str) -> bytes:
    import nrrd

    grid = _grid(scan, size)
    voxels, placed = grid.to_voxels(frames), grid.itk_affine[:3].T * LPS + 0.0
    times = voxels.ndim - 3
    header: dict[str, Any] = {
        "space": "left-posterior-superior",
        "space directions": np.vstack([placed[:3], np.full((times, 3), np.nan)]),
        "space origin": placed[3],
        "kinds": ["domain"] * 3 + ["list"] * times,
        "software": stamp,
    }
    if times and (step := time_step(scan)):
        header |= {"spacings": [np.nan] * 3 + [step], "units": ["", "", "", "s"]}
    header |= {"space units": ["mm"] * 3} if size else {}
    header |= {"content": note} if note else {}
    content = io.BytesIO()
    nrrd.write(content, voxels, header, compression_level=3)
    head, gap, body = content.getvalue().partition(b"\n\n")
    # Without the comment that dates it, the same labels give the same file.
    return re.sub(rb"\n#.*", b"", head) + gap + body


def time_step(scan: Scan) -> float | None:
    """Seconds from each of a scan's times to the next, if they are evenly spaced."""
    steps = np.diff(np.unique(scan.frame_times or ()))
    return float(steps.mean()) if len(steps) and np.ptp(steps) <= 0.05 * steps.mean() else None


def _grid(scan: Scan, size: PixelSize) -> VoxelGrid:
    """Where the labels lie: on the scan's own grid, or with none at the origin, as in ITK."""
    if scan.grid and scan.grid.uneven is not None:
        raise CamguiError(
            "its slices are not evenly spaced and in order, so NIfTI and NRRD cannot place them: "
            "export a DICOM segmentation or a TIFF"
        )
    sides = np.array([*(size or (1, 1)), scan.slice_spacing or 1])
    return scan.grid or VoxelGrid(np.diag([*(sides * LPS), 1]))
