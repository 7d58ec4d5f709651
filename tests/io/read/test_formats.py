import contextlib
import hashlib
import pickle
import struct
import warnings
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps
from pydicom import examples

from camgui import CamguiError, Scan, read_scan
from camgui.io import source
from camgui.io.read.counts import ScanNotice
from camgui.io.source import cause_of
from tests.io.formats import every_format
from tests.io.made import SHAPE, dark_disc, dicom, loop, noise


@pytest.mark.parametrize(
    ("name", "frames", "mm"),
    [
        ("OBXXXX1A.dcm", 1, 0.2623),
        ("OBXXXX1A_rle_2frame.dcm", 2, 0.2623),
        ("DIRW0007", 65, 0.5248),
        ("gdcm-US-ALOKA-16.dcm", 1, 0.3827),
        ("JPGLosslessP14SV1_1s_1f_8b.dcm", 1, 0.2548),
        ("US-YBR_FULL_422-EVRLE.dcm", 1, 0.0616),
        ("GH364.dcm", 1, None),
        ("US1_J2KI.dcm", 1, None),
        ("color-pl.dcm", 1, None),
        ("US-PAL-8-10x-echo", 10, None),
    ],
)
def test_scanner_files_give_their_known_answers(data, name, frames, mm):
    scan = read_scan(data / "dicom" / name)
    x, y = scan.shape[1] // 2, scan.shape[0] // 2
    assert len(scan) == frames
    assert scan.frame(frames - 1).shape == scan.shape
    assert scan.mm_per_pixel(x, y) == (mm and pytest.approx((mm, mm), abs=1e-4))
    tissue = scan.colour_frame(0)[y - 50 : y + 50, x - 100 : x + 100].astype(int)
    assert tissue.max() > 60
    assert np.median(np.ptp(tissue, axis=2)) < 20, "tissue is grey"


def test_the_printed_caliper_and_the_ecg_strip(data):
    scan = read_scan(data / "dicom/OBXXXX1A.dcm")
    assert np.hypot(39, 11) * scan.mm_per_pixel(460, 291)[0] == pytest.approx(10.6, abs=0.05)
    assert scan.mm_per_pixel(400, 550) is None


def test_uneven_frame_times(data):
    times = read_scan(data / "dicom/DIRW0007").frame_times
    assert times[:3] == pytest.approx((0, 0.033333, 0.083333))


def test_png_suite_and_exif_photographs(data):
    for path in (data / "formats").glob("basn*.png"):
        scan = read_scan(path)
        assert scan.frame(0).dtype == (np.uint16 if path.stem.endswith("16") else np.uint8)
        assert scan.picture(0).shape == ((32, 32) if path.stem[4] in "04" else (32, 32, 3))
        assert np.ptp(scan.frame(0)) > 0
    one, six = (read_scan(data / f"formats/Landscape_{n}.jpg").frame(0) for n in (1, 6))
    assert np.median(np.abs(one.astype(int) - six)) < 3


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "BMP"])
@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P"])
def test_content_decides_and_grey_is_the_same_however_it_is_stored(tmp_path, kind, mode):
    Image.fromarray(noise()).convert(mode).save(tmp_path / "Übung 左.JPG", kind)
    scan = read_scan(tmp_path / "Übung 左.JPG")
    assert np.array_equal(scan.picture(0), noise())
    assert scan.mm_per_pixel(5, 5) is None


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_sixteen_bits_are_kept_and_dpi_is_no_scale(tmp_path, name):
    Image.fromarray(noise(dtype=np.uint16)).save(tmp_path / name, dpi=(300, 300))
    scan = read_scan(tmp_path / name)
    assert np.array_equal(scan.frame(0), noise(dtype=np.uint16))
    assert scan.mm_per_pixel(5, 5) is None


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(noise()).save(tmp_path / "a.png", exif=exif)
    tifffile.imwrite(tmp_path / "a.tif", noise(), extratags=[(0x0112, "H", 1, orientation)])
    with Image.open(tmp_path / "a.png") as image:
        expected = np.array(ImageOps.exif_transpose(image))
    for name in ("a.png", "a.tif"):
        assert np.array_equal(read_scan(tmp_path / name).frame(0), expected)


def test_black_ink_on_a_clear_sheet_is_not_all_black(tmp_path):
    Image.fromarray(np.dstack([np.zeros((*SHAPE, 3), np.uint8), noise()])).save(tmp_path / "a.png")
    assert np.array_equal(read_scan(tmp_path / "a.png").frame(0), noise().max() - noise())


def test_tiff_pages_and_animations_are_loops(tmp_path):
    frames = noise((5, *SHAPE))
    details = {"axes": "TYX", "finterval": 0.04}
    tifffile.imwrite(tmp_path / "a.tif", frames, imagej=True, metadata=details)
    first, *rest = map(Image.fromarray, frames)
    for name in ("a.gif", "a.png", "a.webp"):
        first.save(tmp_path / name, append_images=rest, save_all=True, duration=40, lossless=True)
    for name in ("a.tif", "a.gif", "a.png", "a.webp"):
        scan = read_scan(tmp_path / name)
        assert all(np.array_equal(scan.frame(i), frames[i]) for i in (3, 1, 4, 0))
        if name == "a.tif":
            assert scan.frame_times == pytest.approx([0, 0.04, 0.08, 0.12, 0.16])
        else:
            assert (scan.frame_times, scan.frame_rate) == (None, 25), "delays are for playback"


@pytest.mark.parametrize("kind", ["GIF", "PNG", "TIFF", "DICOM"])
def test_a_loop_cut_anywhere_keeps_its_whole_frames_and_says_so(tmp_path, kind):
    path, frames = tmp_path / "cut", noise((3, 12, 20))
    first, *rest = map(Image.fromarray, frames)
    dicom(path, frames) if kind == "DICOM" else first.save(
        path, kind, save_all=True, append_images=rest
    )
    whole, counts = path.read_bytes(), set()
    for length in range(1, len(whole) - 20, 7):
        path.write_bytes(whole[:length])
        with contextlib.suppress(CamguiError), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            scan = read_scan(path)
            assert all(np.array_equal(scan.frame(i), frames[i]) for i in range(len(scan)))
            if len(scan) < 3:
                assert "cut short" in scan.notices[0], length
                assert any(issubclass(warning.category, ScanNotice) for warning in caught)
            counts.add(len(scan))
    assert {1, 2} <= counts


def test_unusual_tiffs(tmp_path):
    path, colour = tmp_path / "a.tif", noise((*SHAPE, 3))
    tifffile.imwrite(path, colour.transpose(2, 0, 1), photometric="rgb", planarconfig="separate")
    assert np.array_equal(read_scan(path).picture(0), colour)
    tifffile.imwrite(path, noise(), photometric="miniswhite", compression="lzw")
    assert np.array_equal(read_scan(path).frame(0), 255 - noise())
    tifffile.imwrite(path, noise() >> 4, photometric="miniswhite", bitspersample=4)
    assert np.array_equal(read_scan(path).frame(0), 255 - 17 * (noise() >> 4))
    tifffile.imwrite(path, noise((5, *SHAPE)), truncate=True)
    assert np.array_equal(read_scan(path).frame(4), noise((5, *SHAPE))[4])
    tifffile.imwrite(path, noise() / np.float32(7), byteorder=">")
    assert np.array_equal(read_scan(path).frame(0), noise() / np.float32(7))
    tifffile.imwrite(path, noise((9, 9)), append=True)
    with pytest.raises(CamguiError, match="pages differ in size"):
        read_scan(path)


def test_a_resized_file_offers_its_scale_but_does_not_use_it():
    scan = read_scan(examples.get_path("ybr_color"))
    assert scan.mm_per_pixel(160, 120) is None
    assert scan.scale.doubtful
    assert scan.tissue_box is None


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "BMP", "GIF", "DICOM"])
@pytest.mark.parametrize("kept", [0, 0.02, 0.5, 0.9])
def test_a_file_cut_short_is_one_line_with_its_name(tmp_path, kind, kept):
    path = tmp_path / "cut"
    dicom(path) if kind == "DICOM" else Image.fromarray(noise()).save(path, kind)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(CamguiError, match=r"^cut: .*(empty|cut short)$") as caught:
        read_scan(path)
    assert f"cut: {cause_of(pickle.loads(pickle.dumps(caught.value)))}" == str(caught.value)


def test_other_bad_files_name_their_cause(tmp_path):
    (tmp_path / "notes.png").write_text("BMI 23")
    dicom(tmp_path / "blank", PixelData=None)
    dicom(tmp_path / "endless", np.zeros((100_001, 1, 2), np.uint8))
    causes = {"notes.png": "not a DICOM", "blank": "no pixels", "": "a folder"}
    causes["gone"] = "No such|not found|cannot find"  # in the system's own words
    causes["endless"] = "the limit is 100,000"
    for name, cause in causes.items():
        with pytest.raises(CamguiError, match=cause):
            read_scan(tmp_path / name)


@pytest.mark.parametrize("side", [8193, 60000])
def test_size_is_refused_from_the_header_alone(tmp_path, side):
    dicom(tmp_path / "a.dcm", Rows=side, Columns=side)
    Image.new("L", (1, 1)).save(tmp_path / "a.png")
    png = bytearray((tmp_path / "a.png").read_bytes())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "a.png").write_bytes(png)
    for name in ("a.dcm", "a.png"):
        with pytest.raises(CamguiError, match="limit of 67 megapixels"):
            read_scan(tmp_path / name)


@pytest.mark.parametrize("copied", [0, 2**20])
@pytest.mark.parametrize("kind", ["DICOM", "TIFF", "GIF"])
def test_a_loop_survives_being_moved_while_open(tmp_path, monkeypatch, kind, copied):
    monkeypatch.setattr(source, "COPIED_BYTES", copied)
    path, frames = tmp_path / "a", noise((3, *SHAPE))
    first, *rest = map(Image.fromarray, frames)
    loop(path) if kind == "DICOM" else first.save(path, kind, save_all=True, append_images=rest)
    scan = read_scan(path)
    moved = path.rename(tmp_path / "b")
    path.write_bytes(b"another file")
    assert np.array_equal(scan.frame(1), frames[1])
    assert scan.fingerprint == hashlib.sha256(moved.read_bytes()).hexdigest()


def test_frames_never_come_from_a_file_that_was_rewritten(tmp_path, monkeypatch):
    copied = read_scan(loop(tmp_path / "a"))
    monkeypatch.setattr(source, "COPIED_BYTES", 0)
    held = read_scan(tmp_path / "a")
    dicom(tmp_path / "a", noise((4, *SHAPE), seed=1))
    assert np.array_equal(copied.frame(1), noise((3, *SHAPE))[1])
    for action in (lambda: held.frame(1), lambda: held.fingerprint):
        with pytest.raises(CamguiError, match=r"^a: .*changed"):
            action()


def test_brightness_of_colour_is_its_luma():
    colour = noise((700, 300, 3))
    colour[:600] = colour[:600, :, :1]
    scan = Scan.from_arrays([colour])
    assert np.array_equal(scan.picture(0), colour)
    assert np.abs(scan.frame(0) - colour @ [0.299, 0.587, 0.114]).max() < 0.501


def test_a_scan_of_arrays():
    scan = Scan.from_arrays([noise(), noise(seed=1)])
    assert np.array_equal(scan.frame(1), noise(seed=1))
    assert scan.fingerprint != Scan.from_arrays([noise(), noise()]).fingerprint
    with pytest.raises(CamguiError, match="no frame"):
        scan.frame(2)


def test_every_format_opens(tmp_path):
    for path, count in every_format(tmp_path).items():
        scan = read_scan(path)
        assert (len(scan), scan.shape, scan.notices) == (count, SHAPE, ()), path.name
        assert np.abs(scan.frame(count - 1) - dark_disc().astype(int)).mean() < 8, path.name
