import hashlib
import io
import struct
import zlib

import imagecodecs
import numpy as np
import pydicom
import pytest
import tifffile
from PIL import Image, ImageOps
from pydicom import examples, uid
from pydicom.encaps import encapsulate

from camgui import CamguiError, Scan, read_scan
from camgui.io import source
from camgui.io.read.listing import list_scans
from tests.io.made import SHAPE, dicom, loop, noise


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
        assert scan.frame_times == pytest.approx([0, 0.04, 0.08, 0.12, 0.16])


def test_unusual_tiffs(tmp_path):
    path, colour = tmp_path / "a.tif", noise((*SHAPE, 3))
    tifffile.imwrite(path, colour.transpose(2, 0, 1), photometric="rgb", planarconfig="separate")
    assert np.array_equal(read_scan(path).picture(0), colour)
    tifffile.imwrite(path, noise(), photometric="miniswhite", compression="lzw")
    assert np.array_equal(read_scan(path).frame(0), 255 - noise())
    tifffile.imwrite(path, noise() >> 4, photometric="miniswhite", bitspersample=4)
    assert np.array_equal(read_scan(path).frame(0), 255 - 17 * (noise() >> 4))
    tifffile.imwrite(path, noise((5, *SHAPE)), truncate=True)
    with pytest.raises(CamguiError, match="not stored one a page"):
        read_scan(path)
    tifffile.imwrite(path, noise() / np.float32(7), byteorder=">")
    assert np.array_equal(read_scan(path).frame(0), noise() / np.float32(7))
    tifffile.imwrite(path, noise((9, 9)), append=True)
    with pytest.raises(CamguiError, match="pages differ in size"):
        read_scan(path)


def test_dicom_details_and_inverted_grey(tmp_path):
    pixels = noise(dtype=np.uint16) >> 4
    scan = read_scan(dicom(tmp_path / "IM1", pixels, photometric="MONOCHROME1", bits=12))
    assert np.array_equal(scan.frame(0), 4095 - pixels)
    negative = dicom(tmp_path / "IM2", pixels, bits=12, RescaleSlope=-1, RescaleIntercept=4095)
    assert np.array_equal(read_scan(negative).frame(0), 4095 - pixels)
    assert (scan.patient, scan.date) == ("Åberg, Zoë · ID P-4711", "2024-02-29")
    assert "berg" not in repr(scan)


def test_dicom_deflated_or_with_no_preamble(tmp_path):
    file = pydicom.dcmread(loop(tmp_path / "a"))
    file.file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    file.save_as(tmp_path / "deflated")
    del file.file_meta
    file.preamble = None
    file.save_as(tmp_path / "bare", implicit_vr=True)
    for name in ("deflated", "bare"):
        assert np.array_equal(read_scan(tmp_path / name).frame(1), noise((3, *SHAPE))[1])


@pytest.mark.parametrize(
    ("pixels", "photometric", "bits"),
    [(noise(dtype=np.uint16) >> 4, "MONOCHROME2", 12), (noise((*SHAPE, 3)), "RGB", 8)],
)
def test_jpeg_lossless_whole_and_damaged(tmp_path, pixels, photometric, bits):
    file = pydicom.dcmread(dicom(tmp_path / "a", pixels, photometric=photometric, bits=bits))
    stream = imagecodecs.jpeg8_encode(pixels, lossless=True, bitspersample=bits)
    file.file_meta.TransferSyntaxUID = uid.JPEGLosslessSV1
    for name, frame in (("whole", stream), ("damaged", stream[:9] + stream[99:])):
        file.PixelData = encapsulate([frame])
        file.save_as(tmp_path / name)
    assert np.array_equal(read_scan(tmp_path / "whole").picture(0), pixels)
    with pytest.raises(CamguiError, match="damaged"):
        read_scan(tmp_path / "damaged")


def test_a_resized_file_offers_its_scale_but_does_not_use_it():
    scan = read_scan(examples.get_path("ybr_color"))
    assert scan.mm_per_pixel(160, 120) is None
    assert scan.scale.doubtful
    assert scan.tissue_box is None


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "BMP", "GIF", "DICOM"])
@pytest.mark.parametrize("kept", [0, 0.02, 0.5, 0.9])
def test_a_file_cut_short_is_one_line_with_its_name(tmp_path, kind, kept):
    path = tmp_path / "cut"
    first, *rest = map(Image.fromarray, noise((3, *SHAPE)))
    pages = {"save_all": True, "append_images": rest} if kind == "TIFF" else {}
    loop(path) if kind == "DICOM" else first.save(path, kind, **pages)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(CamguiError, match=r"^cut: .*(empty|cut short)$"):
        read_scan(path)


def test_other_bad_files_name_their_cause(tmp_path):
    (tmp_path / "notes.png").write_text("BMI 23")
    dicom(tmp_path / "blank", PixelData=None)
    dicom(tmp_path / "endless", NumberOfFrames=2_000_000_000, FrameTime=40)
    causes = {"notes.png": "not a DICOM", "blank": "no pixels", "gone": "No such", "": "a folder"}
    causes["endless"] = "the limit is 100,000"
    for name, cause in causes.items():
        with pytest.raises(CamguiError, match=cause):
            read_scan(tmp_path / name)


@pytest.mark.parametrize(
    ("syntax", "name"),
    [
        (uid.MPEG4HP41, "MPEG"),
        ("1.2.840.10008.1.2.4.112", "JPEG XL"),
        (uid.JPEGExtended12Bit, "12-bit JPEG"),
    ],
)
def test_undecodable_compression_is_named(tmp_path, syntax, name):
    file = pydicom.dcmread(dicom(tmp_path / "a", noise(dtype=np.uint16) >> 4, bits=12))
    file.file_meta.TransferSyntaxUID, file.PixelData = syntax, encapsulate([b"00"])
    file["PixelData"].is_undefined_length = True
    file.save_as(tmp_path / "a", implicit_vr=False, little_endian=True, force_encoding=True)
    with pytest.raises(CamguiError, match=name):
        read_scan(tmp_path / "a")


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


def encoded(pixels, syntax):
    if syntax == uid.JPEGLosslessSV1:
        return imagecodecs.jpeg8_encode(pixels, lossless=True)
    if syntax in (uid.RLELossless, uid.JPEGLSLossless):
        file = pydicom.Dataset()
        file.set_pixel_data(pixels, "MONOCHROME2", 8)
        return pydicom.pixels.get_encoder(syntax).encode(file)
    stream = io.BytesIO()
    kind = "JPEG" if syntax == uid.JPEGBaseline8Bit else "JPEG2000"
    Image.fromarray(pixels).save(stream, kind, no_jp2=True, quality=100)
    return stream.getvalue()


@pytest.mark.parametrize("kept", [0.3, 0.97])
@pytest.mark.parametrize(
    "syntax",
    [
        uid.JPEGBaseline8Bit,
        uid.JPEGLosslessSV1,
        uid.JPEGLSLossless,
        uid.JPEG2000Lossless,
        uid.RLELossless,
    ],
)
def test_a_frame_cut_short_is_refused_whatever_its_codec(tmp_path, syntax, kept):
    frames = noise((3, *SHAPE))
    file = pydicom.dcmread(loop(tmp_path / "a"))
    file.file_meta.TransferSyntaxUID = syntax
    first, middle, last = (encoded(frame, syntax) for frame in frames)
    file.PixelData = encapsulate([first, middle[: int(kept * len(middle))], last])
    file.save_as(tmp_path / "a")
    scan = read_scan(tmp_path / "a")
    assert np.abs(scan.frame(2).astype(int) - frames[2]).max() <= 2
    with pytest.raises(CamguiError, match=r"^a: .*cut short$"):
        scan.frame(1)
    (tmp_path / "b").write_bytes((tmp_path / "a").read_bytes()[: -int((1 - kept) * len(last))])
    with pytest.raises(CamguiError, match=r"^b: .*cut short$"):
        read_scan(tmp_path / "b")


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


def test_a_folder_lists_images_in_natural_order(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("IM10", "im2", "sub/IM1", "DICOMDIR", "._IM10"):
        dicom(tmp_path / name)
    (tmp_path / "notes.txt").write_text("hello")
    (tmp_path / "broken.PNG").touch()
    assert [path.name for path in list_scans(tmp_path)] == ["broken.PNG", "im2", "IM10", "IM1"]
