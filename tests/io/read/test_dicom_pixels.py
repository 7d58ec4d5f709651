import imagecodecs
import numpy as np
import pydicom
import pytest
from pydicom import Dataset, uid

from camgui import CamguiError, read_scan
from camgui.io.scan import LostFrame
from tests.io.formats import ENCODERS, JPEG_XL, compressed, lossless_jpeg, rle
from tests.io.made import SHAPE, dark_disc, dicom, loop, noise, region

pytestmark = pytest.mark.filterwarnings("ignore")

FRAMES = np.stack([dark_disc(x=30 + 10 * index, seed=index) for index in range(4)])
COLOUR = np.dstack([dark_disc()] * 3)
COLOUR[20:40, 40:60] = 200, 30, 30
TO_YBR = np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]])
YBR = (COLOUR @ TO_YBR.T + (0, 128, 128)).round().astype(np.uint8)
every_codec = pytest.mark.parametrize("syntax", ENCODERS, ids=lambda syntax: syntax[-4:])
SIZED = [syntax for syntax in ENCODERS if syntax != uid.RLELossless]


def near(first, second, within=2):
    return first.shape == second.shape and np.abs(first.astype(int) - second).mean() < within


def shows(scan, frames):
    return len(scan) == len(frames) and all(near(scan.picture(i), f) for i, f in enumerate(frames))


def without(stream, marker):
    start = stream.index(marker)
    return stream[:start] + stream[start + 2 + int.from_bytes(stream[start + 2 : start + 4]) :]


@every_codec
@pytest.mark.parametrize("planar", [0, 1])
def test_a_compressed_stream_has_its_own_order_of_bands(tmp_path, syntax, planar):
    tags = {"photometric": "RGB", "PlanarConfiguration": planar}
    path = compressed(tmp_path / "a", syntax, [ENCODERS[syntax](COLOUR)], COLOUR, **tags)
    assert shows(read_scan(path), [COLOUR])


@every_codec
def test_a_stream_has_its_own_count_of_bands(tmp_path, syntax):
    encode, grey = ENCODERS[syntax], FRAMES[0]
    assert shows(read_scan(compressed(tmp_path / "a", syntax, [encode(COLOUR)], grey)), [COLOUR])
    path = compressed(tmp_path / "a", syntax, [encode(grey)], COLOUR, photometric="YBR_FULL")
    assert shows(read_scan(path), [grey])


@pytest.mark.parametrize("syntax", SIZED)
@pytest.mark.parametrize("shape", [SHAPE, (48, 64), (64, 64), (50, 601)])
def test_a_stream_of_another_size_wins_and_puts_the_scale_in_doubt(tmp_path, syntax, shape):
    pixels, regions = np.resize(FRAMES[0], shape), [region(0, 0, 39, 39)]
    stream = ENCODERS[syntax](pixels)
    scan = read_scan(compressed(tmp_path / "a", syntax, [stream], FRAMES[0].T, regions=regions))
    assert shows(scan, [pixels])
    assert scan.scale.doubtful and scan.tissue_box is None


def test_rle_of_another_size_is_refused(tmp_path):
    with pytest.raises(CamguiError, match="size that the header gives"):
        read_scan(compressed(tmp_path / "a", uid.RLELossless, [rle(FRAMES[0])], FRAMES[0, :, :90]))


def test_a_stream_over_the_limit_is_refused_before_it_is_decoded(tmp_path):
    stream = bytearray(imagecodecs.jpeg8_encode(FRAMES[0]))
    at = stream.index(b"\xff\xc0") + 5
    stream[at : at + 4] = b"\xf0\x00\xf0\x00"
    with pytest.raises(CamguiError, match="megapixels"):
        read_scan(compressed(tmp_path / "a", uid.JPEGBaseline8Bit, [stream], FRAMES[0]))


@pytest.mark.parametrize("label", ["RGB", "YBR_FULL", "YBR_FULL_422", "YBR_PARTIAL_422"])
@pytest.mark.parametrize("kind", ["JFIF", "subsampled", "Adobe", "RGB"])
def test_a_jpeg_says_its_own_colour_space(tmp_path, label, kind):
    space = {"outcolorspace": "RGB"} if kind == "RGB" else {}
    sampling = "422" if kind == "subsampled" else "444"
    stream = imagecodecs.jpeg8_encode(COLOUR, 100, subsampling=sampling, **space)
    if kind in ("subsampled", "Adobe"):
        stream = without(stream, b"\xff\xe0")
    if kind == "Adobe":
        stream = stream[:2] + b"\xff\xee\0\x0eAdobe\0d\0\0\0\0\x01" + stream[2:]
    tags = {"photometric": "RGB", "PhotometricInterpretation": label}
    path = compressed(tmp_path / "a", uid.JPEGBaseline8Bit, [stream], COLOUR, **tags)
    assert shows(read_scan(path), [COLOUR])


@pytest.mark.parametrize(("label", "stored"), [("RGB", COLOUR), ("YBR_FULL", YBR)])
def test_the_header_decides_where_the_stream_says_nothing(tmp_path, label, stored):
    plain = {"colorspace": "YCbCr", "outcolorspace": "YCbCr"}
    jpeg = imagecodecs.jpeg8_encode(stored, 100, subsampling="444", **plain)
    numbered = without(lossless_jpeg(stored), b"\xff\xee")
    numbered = numbered.replace(b"R\x11\0G\x11\0B", b"\1\x11\0\2\x11\0\3", 1)
    numbered = numbered.replace(b"\3R\0G\0B", b"\3\1\0\2\0\3", 1)
    for syntax, stream in {
        uid.JPEGBaseline8Bit: without(jpeg, b"\xff\xe0"),
        uid.JPEGLosslessSV1: numbered,
        uid.JPEGLSLossless: imagecodecs.jpegls_encode(stored),
        uid.JPEG2000Lossless: imagecodecs.jpeg2k_encode(stored, codecformat="j2k", mct=False),
        uid.RLELossless: rle(stored),
    }.items():
        path = compressed(tmp_path / "a", syntax, [stream], stored, photometric=label)
        assert shows(read_scan(path), [COLOUR]), syntax.name


@pytest.mark.parametrize("label", ["RGB", "YBR_FULL", "YBR_RCT"])
@pytest.mark.parametrize("wrapper", ["j2k", "jp2"])
def test_jpeg_2000_undoes_its_own_colour_transform_once(tmp_path, label, wrapper):
    stream = imagecodecs.jpeg2k_encode(COLOUR, codecformat=wrapper, mct=True)
    tags = {"photometric": "RGB", "PhotometricInterpretation": label}
    path = compressed(tmp_path / "a", uid.JPEG2000Lossless, [stream], COLOUR, **tags)
    assert np.array_equal(read_scan(path).picture(), COLOUR)


@pytest.mark.parametrize("syntax", list(ENCODERS)[1:])
@pytest.mark.parametrize("signed", [False, True])
def test_twelve_bits_keep_their_values_and_sign(tmp_path, syntax, signed):
    pixels = noise(dtype=np.uint16) >> 4
    pixels = pixels.astype(np.int16) - 2048 if signed else pixels
    stream = ENCODERS[syntax](pixels.view(np.uint16) & 0xFFF)
    path = compressed(tmp_path / "a", syntax, [stream], pixels, bits=12)
    assert np.array_equal(read_scan(path).frame(), pixels)


def test_the_stream_chooses_the_codec_and_an_unknown_one_is_named(tmp_path):
    stream = ENCODERS[JPEG_XL](FRAMES[0])
    assert shows(
        read_scan(compressed(tmp_path / "a", uid.JPEG2000, [stream], FRAMES[0])), FRAMES[:1]
    )
    with pytest.raises(CamguiError, match=r"cannot decode 1\.2\.3"):
        read_scan(compressed(tmp_path / "a", uid.UID("1.2.3"), [b"00"], FRAMES[0]))


@every_codec
@pytest.mark.parametrize(
    ("declared", "fragments", "table"),
    [(None, 1, False), (2, 2, False), (2, 1, True), (4, 3, False), (8, 1, False), (8, 2, True)],
)
def test_every_compressed_frame_opens(tmp_path, syntax, declared, fragments, table):
    streams = map(ENCODERS[syntax], FRAMES)
    path = tmp_path / "a"
    compressed(path, syntax, streams, FRAMES, fragments, table, NumberOfFrames=declared)
    scan = read_scan(path)
    assert shows(scan, FRAMES)
    assert bool(scan.notices) == (declared != 4)


@every_codec
@pytest.mark.parametrize("table", [False, True])
@pytest.mark.parametrize("bad", [(0,), (1, 2), (3,)])
@pytest.mark.parametrize("harm", ["blank", "cut"])
def test_a_bad_frame_loses_only_itself(tmp_path, syntax, table, bad, harm):
    streams = [ENCODERS[syntax](frame) for frame in FRAMES]
    for index in bad:
        streams[index] = bytes(400) if harm == "blank" else streams[index][:-200]
    scan = read_scan(compressed(tmp_path / "a", syntax, streams, FRAMES, 1, table, FrameTime=40))
    assert len(scan) == len(scan.frame_times) == (3 if 3 in bad else 4)
    for index in range(len(scan)):
        if index in bad:
            with pytest.raises(LostFrame, match=f"^a: frame {index + 1} is lost"):
                scan.frame(index)
        else:
            assert near(scan.frame(index), FRAMES[index])
    if harm == "blank":
        assert str(bad[0] + 1) in scan.notices[0]


@pytest.mark.parametrize("harm", ["size", "header"])
def test_an_odd_first_frame_does_not_speak_for_the_loop(tmp_path, harm):
    first, *rest = map(imagecodecs.jpeg8_encode, [FRAMES[0, :9], *FRAMES[1:]])
    first = first if harm == "size" else first[:9] + first[200:]
    scan = read_scan(compressed(tmp_path / "a", uid.JPEGBaseline8Bit, [first, *rest], FRAMES))
    assert (len(scan), scan.shape) == (4, SHAPE)
    with pytest.raises(LostFrame):
        scan.frame(0)


@pytest.mark.parametrize("declared", [None, 0, 1, 2, 8, 2_000_000_000])
def test_every_uncompressed_frame_opens(tmp_path, declared):
    scan = read_scan(dicom(tmp_path / "a", FRAMES, NumberOfFrames=declared))
    assert shows(scan, FRAMES) and scan.notices


@pytest.mark.parametrize(
    ("stored", "tags"),
    [
        (FRAMES[0], {"Columns": 99}),
        (FRAMES[0], {"Columns": 101}),
        (FRAMES[0], {"Rows": 50}),
        (FRAMES[0], {"Columns": 50}),
        (FRAMES[0], {"Rows": 30, "Columns": 50}),
        (COLOUR, {"photometric": "RGB", "SamplesPerPixel": 1}),
        (FRAMES[:3], {"SamplesPerPixel": 3, "PhotometricInterpretation": "RGB"}),
        (FRAMES[0] * np.uint16(9), {"bits": 16, "BitsAllocated": 8, "BitsStored": 8}),
    ],
)
def test_uncompressed_data_of_the_wrong_length_is_refused(tmp_path, stored, tags):
    with pytest.raises(CamguiError, match="its header implies"):
        read_scan(dicom(tmp_path / "a", stored, **tags))


def test_uncompressed_colour_in_every_arrangement(tmp_path):
    pairs = YBR.reshape(-1, 2, 3)
    halved = np.column_stack([pairs[:, 0, 0], pairs[:, 1, 0], pairs[:, 0, 1:]])
    partial = (halved - np.array([0, 0, 128, 128])) * [219, 219, 224, 224] / 255 + [
        16,
        16,
        128,
        128,
    ]
    for label, planar, stored in [
        ("RGB", 1, COLOUR.transpose(2, 0, 1)),
        ("YBR_FULL", 0, YBR),
        ("YBR_FULL", 1, YBR.transpose(2, 0, 1)),
        ("YBR_FULL_422", 0, halved),
        ("YBR_FULL_422", 0, YBR),
        ("YBR_PARTIAL_422", 0, partial.round().astype(np.uint8)),
    ]:
        tags = {"PhotometricInterpretation": label, "PlanarConfiguration": planar}
        path = tmp_path / "a"
        dicom(path, np.stack([COLOUR] * 2), None, "RGB", PixelData=2 * stored.tobytes(), **tags)
        assert shows(read_scan(path), [COLOUR] * 2), (label, planar)


def test_other_encodings_of_the_header(tmp_path):
    file = pydicom.dcmread(loop(tmp_path / "a"))
    file.save_as(
        tmp_path / "mislabelled", implicit_vr=True, little_endian=True, force_encoding=True
    )
    file = pydicom.dcmread(tmp_path / "a")
    file.file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    file.save_as(tmp_path / "deflated")
    del file.file_meta
    file.preamble = None
    file.save_as(tmp_path / "bare", implicit_vr=True)
    for name in ("mislabelled", "deflated", "bare"):
        assert np.array_equal(read_scan(tmp_path / name).frame(1), noise((3, *SHAPE))[1])


def test_unused_bits_single_bits_and_floats(tmp_path):
    deep, path = noise(dtype=np.uint16), tmp_path / "a"
    assert np.array_equal(
        read_scan(dicom(path, deep, bits=16, BitsStored=12, HighBit=11)).frame(), deep & 0xFFF
    )
    bits = noise((3, 5, 7)) & 1
    packed = np.packbits(bits, bitorder="little").tobytes()
    dicom(path, bits, BitsAllocated=1, BitsStored=1, HighBit=0, PixelData=packed)
    assert np.array_equal(read_scan(path).frame(2), bits[2])
    floats = noise() / np.float32(7)
    dicom(path, BitsAllocated=32, PixelData=None, FloatPixelData=floats.tobytes())
    assert np.array_equal(read_scan(path).frame(), floats)


def test_brightness_is_rescaled_and_inverted(tmp_path):
    pixels, path = noise(dtype=np.uint16) >> 4, tmp_path / "a"
    for tags, expected, unit in [
        ({"photometric": "MONOCHROME1"}, 4095 - pixels, ""),
        ({"RescaleSlope": -1, "RescaleIntercept": 4095}, 4095 - pixels, ""),
        ({"Modality": "CT", "RescaleSlope": 1, "RescaleIntercept": -1024}, pixels - 1024.0, "HU"),
        ({"RescaleSlope": 0.25, "RescaleIntercept": 0, "Units": "BQML"}, pixels / 4, "Bq/ml"),
    ]:
        scan = read_scan(dicom(path, pixels, bits=12, **tags))
        assert np.array_equal(scan.frame(), expected) and scan.brightness_unit == unit
    table = Dataset()
    table.add_new("LUTDescriptor", "US", [256, 0, 16])
    table.add_new("LUTData", "US", list(range(0, 768, 3)))
    scan = read_scan(dicom(path, ModalityLUTSequence=[table]))
    assert np.array_equal(scan.frame(), 3 * noise().astype(int))
