import itertools
import os

import nibabel
import nrrd
import numpy as np
import pytest
import SimpleITK

from camgui import CamguiError, read_scan
from tests.io.made import noise

SLICES = noise((4, 6, 8))  # as a radiologist sees them, from the feet up
AFFINE = np.diag([-0.5, -0.7, 2, 1])


def frames(scan):
    return np.stack([scan.picture(index) for index in range(len(scan))])


def nifti(path, voxels, affine=AFFINE, units=(), zooms=None, kind=nibabel.Nifti1Image):
    image = kind(voxels, affine)
    image.header.set_xyzt_units(*units)
    if zooms:
        image.header.set_zooms(zooms)
    nibabel.save(image, path)
    return read_scan(path)


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz", "a.nrrd", "a.nhdr"])
@pytest.mark.parametrize("order", ["LPS", "RAS", "LAI", "SLP", "PIR"])
def test_a_volume_is_the_same_however_its_axes_are_stored(tmp_path, name, order):
    image = SimpleITK.GetImageFromArray(SLICES)
    image.SetSpacing((0.5, 0.7, 2))
    image = SimpleITK.DICOMOrient(image, order)
    SimpleITK.WriteImage(image, tmp_path / name)
    scan = read_scan(tmp_path / name)
    assert np.array_equal(frames(scan), SLICES)
    assert scan.mm_per_pixel(1, 1) == pytest.approx((0.5, 0.7))
    assert (scan.axis, scan.slice_spacing, scan.frame_times) == ("slice", pytest.approx(2), None)
    assert np.array_equal(scan.grid.to_voxels(SLICES).T, SimpleITK.GetArrayFromImage(image))
    place = np.multiply(image.TransformIndexToPhysicalPoint((1, 2, 3)), (-1, -1, 1))
    assert (scan.grid.affine @ (1, 2, 3, 1))[:3] == pytest.approx(place)


@pytest.mark.parametrize(("across", "through"), [(0, 1), (1, 0)])
def test_coronal_and_sagittal_slices_have_the_head_at_the_top(tmp_path, across, through):
    for right, up in itertools.product((1, -1), repeat=2):
        affine = np.diag([0.0, 0, 0, 1])
        affine[across, 0], affine[2, 1], affine[through, 2] = -0.5 * right, -0.5 * up, -3
        scan = nifti(tmp_path / "a.nii", SLICES[:, ::up, ::right].T, affine)
        assert np.array_equal(frames(scan), SLICES) and scan.slice_spacing == 3


def test_nifti_units_scaling_and_versions(tmp_path):
    path = tmp_path / "a.nii"
    assert nifti(path, SLICES.T, units=["micron"]).slice_spacing == pytest.approx(0.002)
    assert np.array_equal(frames(nifti(path, SLICES.T, kind=nibabel.Nifti2Image)), SLICES)
    assert np.array_equal(frames(nifti(path, SLICES[0].T)), SLICES[:1])
    assert np.array_equal(frames(nifti(path, SLICES.T, None, zooms=(2, 2, 3))), SLICES)
    image = nibabel.Nifti1Image(SLICES.T, AFFINE)
    image.header.set_slope_inter(2, -100)
    nibabel.save(image, path)
    assert np.array_equal(frames(read_scan(path)), 2.0 * SLICES - 100)


def test_spacings_that_are_no_scale(tmp_path):
    assert "placeholder" in nifti(tmp_path / "a.nii", SLICES.T, np.eye(4)).scale.reason
    assert nifti(tmp_path / "a.nii", SLICES.T, np.eye(4), ["mm"]).slice_spacing == 1
    scan = nifti(tmp_path / "a.nii", SLICES.T, zooms=(3, 3, 3))
    assert scan.scale.doubtful and scan.slice_spacing is None
    nrrd.write(str(tmp_path / "a.nrrd"), SLICES.T)
    scan = read_scan(tmp_path / "a.nrrd")
    assert np.array_equal(frames(scan), SLICES)
    assert (scan.mm_per_pixel(1, 1), scan.slice_spacing) == (None, None)


def test_times_are_not_slices(tmp_path):
    timed = {"units": ("mm", "msec"), "zooms": (0.5, 0.7, 2, 40)}
    scan = nifti(tmp_path / "a.nii", SLICES.T[:, :, None], **timed)
    assert (scan.axis, scan.slice_spacing) == ("time", None)
    assert scan.frame_times == pytest.approx([0, 0.04, 0.08, 0.12])
    voxels = SLICES.reshape(2, 2, 6, 8).T
    scan = nifti(tmp_path / "a.nii", voxels, **timed)
    assert scan.axis == "mixed" and scan.frame_times == pytest.approx([0, 0, 0.04, 0.04])
    assert np.array_equal(frames(scan), SLICES)
    assert np.array_equal(scan.grid.to_voxels(SLICES), voxels)
    told = {
        "kinds": ["space", "space", "time"],
        "spacings": [1, 2, 40],
        "units": ["cm", "cm", "ms"],
    }
    nrrd.write(str(tmp_path / "a.nrrd"), SLICES.T, told)
    scan = read_scan(tmp_path / "a.nrrd")
    assert (scan.axis, scan.frame_times[1], scan.mm_per_pixel(1, 1)) == ("time", 0.04, (10, 20))


@pytest.mark.parametrize("name", ["a.nii", "a.nrrd"])
@pytest.mark.parametrize("shape", [(4, 6, 8, 3), (6, 8, 3)])
def test_colour(tmp_path, name, shape):
    SimpleITK.WriteImage(SimpleITK.GetImageFromArray(noise(shape), isVector=True), tmp_path / name)
    assert np.array_equal(frames(read_scan(tmp_path / name)), noise(shape).reshape(-1, 6, 8, 3))


def test_a_detached_header_reads_only_raw_voxels_beside_it(tmp_path):
    (inside := tmp_path / "inside").mkdir()
    for path in (tmp_path / "far.raw", inside / "notes.txt", inside / "a.raw"):
        path.write_bytes(SLICES.tobytes())
    if os.name != "nt":  # where making a link needs an administrator
        (inside / "link.raw").symlink_to(tmp_path / "far.raw")

    def opened(name, lines=""):
        fields = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 8 6 4\nencoding: raw\n"
        (inside / "a.nhdr").write_text(f"{fields}{lines}data file: {name}\n")
        return read_scan(inside / "a.nhdr")

    for name in ("../far.raw", tmp_path / "far.raw", "notes.txt", "link.raw", "gone.raw"):
        for lines in ("", "#" * 70_000 + "\n"):
            with pytest.raises(CamguiError):
                opened(name, lines)
    first = opened("a.raw").fingerprint
    (inside / "a.raw").write_bytes(SLICES[::-1].tobytes())
    assert opened("a.raw").fingerprint != first, "work is not shared by volumes with one header"


@pytest.mark.parametrize("name", ["a.nii", "a.nii.gz", "a.nrrd"])
def test_a_volume_cut_short_is_refused(tmp_path, name):
    path = tmp_path / name
    SimpleITK.WriteImage(SimpleITK.GetImageFromArray(noise((9, 30, 30))), path)
    path.write_bytes(path.read_bytes()[:-999])
    with pytest.raises(CamguiError, match="cut short"):
        read_scan(path)
