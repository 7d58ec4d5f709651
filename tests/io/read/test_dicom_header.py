import numpy as np
import pytest
from pydicom import Dataset, uid
from pydicom.tag import Tag

from camgui import read_scan
from tests.io.made import SHAPE, dicom, noise, region

pytestmark = pytest.mark.filterwarnings("ignore")

CAPTURE = {"SOPClassUID": uid.SecondaryCaptureImageStorage}
CT = {"SOPClassUID": uid.CTImageStorage, "Modality": "CT"}
TISSUE = region(0, 0, 99, 59, cm=0.02)
FIFTH = {"PixelSpacing": [0.2, 0.2]}
FRAMES = noise((4, *SHAPE))


def item(**tags):
    dataset = Dataset()
    dataset.update(tags)
    return dataset


def groups(sequence, keyword, values):
    return [item(**{sequence: [item(**{keyword: value})]}) for value in values]


def enhanced(path, sequence, keyword, values, orientation=(1, 0, 0, 0, 1, 0)):
    shared = item(
        PixelMeasuresSequence=[item(PixelSpacing=[0.4, 0.3], SliceThickness=9)],
        PlaneOrientationSequence=[item(ImageOrientationPatient=list(orientation))],
    )
    each = groups(sequence, keyword, values)
    tags = {"SharedFunctionalGroupsSequence": [shared], "PerFrameFunctionalGroupsSequence": each}
    return read_scan(dicom(path, FRAMES, **tags))


@pytest.mark.parametrize(
    ("tags", "mm"),
    [
        ({"PixelSpacing": [1, 1], **CT}, 1),
        ({"PixelSpacing": [1, 1], "regions": [TISSUE]}, 0.2),
        ({**FIFTH, "regions": [TISSUE]}, 0.2),
        ({**FIFTH, "regions": [region(0, 0, 99, 59, 0, layout=0, data=0, units=(0, 0))]}, 0.2),
        ({**FIFTH, "Modality": "DX", "ImagerPixelSpacing": [0.25, 0.25]}, 0.2),
        (
            {**FIFTH, "ImagerPixelSpacing": [0.2, 0.2], "PixelSpacingCalibrationType": "FIDUCIAL"},
            0.2,
        ),
        ({"regions": [TISSUE], "DerivationDescription": "Grayscale, JPEG compressed"}, 0.2),
        (
            {
                **FIFTH,
                **CT,
                "DerivationDescription": "resampled",
                "ImagePositionPatient": [0, 0, 0],
            },
            0.2,
        ),
    ],
)
def test_spacings_in_the_patient(tmp_path, tags, mm):
    assert read_scan(dicom(tmp_path / "a", **tags)).mm_per_pixel(5, 5) == pytest.approx((mm, mm))


@pytest.mark.parametrize(
    ("tags", "reason"),
    [
        ({"PixelSpacing": [1, 1], "Modality": "US"}, "placeholder"),
        ({"PixelSpacing": [1, 1], "Modality": "CT", **CAPTURE}, "placeholder"),
        (
            {
                "SharedFunctionalGroupsSequence": groups(
                    "PixelMeasuresSequence", "PixelSpacing", [[1, 1]]
                )
            },
            "placeholder",
        ),
        ({"PixelSpacing": [0.264583, 0.264583], **CAPTURE}, "screen"),
        ({**FIFTH, "NominalScannedPixelSpacing": [0.2, 0.2]}, "paper"),
        ({**FIFTH, "ConversionType": "DF"}, "film"),
        ({**FIFTH, "ImagerPixelSpacing": [0.2, 0.2]}, "detector"),
        ({**FIFTH, "Modality": "CR"}, "detector"),
        ({"PixelSpacing": [0.16, 0.16], "regions": [TISSUE]}, "disagree"),
        ({"regions": [TISSUE], "DerivationDescription": "Scaled image"}, "resized"),
        ({**FIFTH, "DerivationDescription": "down-sampled for e-mail"}, "resized"),
        ({**FIFTH, "DerivationCodeSequence": [item(CodeValue="113085")]}, "resized"),
    ],
)
def test_spacings_that_are_not(tmp_path, tags, reason):
    scan = read_scan(dicom(tmp_path / "a", **tags))
    assert scan.mm_per_pixel(5, 5) is None and reason in scan.scale.reason


@pytest.mark.parametrize("tags", [{"regions": [TISSUE]}, {**FIFTH, "regions": []}])
@pytest.mark.parametrize(
    ("layout", "data", "units"), [(0, 3, (0, 0)), (0, 0, (4, 3)), (2, 1, (3, 3))]
)
def test_any_sign_of_a_strip_takes_the_scale_away(tmp_path, tags, layout, data, units):
    regions = [*tags["regions"], region(0, 40, 99, 59, layout=layout, data=data, units=units)]
    scan = read_scan(dicom(tmp_path / "a", **tags | {"regions": regions}))
    assert scan.mm_per_pixel(5, 39) and not scan.mm_per_pixel(5, 40)
    assert scan.pane_at(5, 5) == (0, 0, 100, 40)


def test_the_pane_of_a_point(tmp_path):
    flow, inset = region(10, 10, 20, 20, data=2), region(30, 40, 45, 55, cm=0.005)
    regions = [flow, region(0, 5, 49, 59), region(50, 5, 100, 60), inset]
    scan = read_scan(dicom(tmp_path / "a", regions=regions))
    panes = [scan.pane_at(*point) for point in [(15, 15), (70, 15), (35, 45), (5, 2)]]
    assert panes == [(0, 5, 50, 60), (50, 5, 100, 60), (30, 40, 46, 56), (0, 0, 100, 60)]
    assert scan.panes == (panes[2], panes[0], panes[1])
    assert read_scan(dicom(tmp_path / "a")).panes == ()


BOTH = {"FrameTime": 50, "FrameTimeVector": [0, 10, 30, 20]}


@pytest.mark.parametrize(
    ("pointer", "tags", "ms"),
    [
        ("FrameTime", BOTH, [0, 50, 100, 150]),
        ("FrameTimeVector", BOTH, [0, 10, 40, 60]),
        (None, BOTH, [0, 10, 40, 60]),
        ("FrameTimeVector", {"FrameTime": 50}, [0, 50, 100, 150]),
        ("FrameTimeVector", {"FrameTimeVector": [0, 100, 0, 500]}, [0, 100, 100, 600]),
        (
            "FrameTimeVector",
            {"FrameTimeVector": [0, 1, 2, 3, 4], "NumberOfFrames": 5},
            [0, 1, 3, 6],
        ),
        ("FrameTimeVector", {"FrameTimeVector": [0, 10], "FrameTime": 50}, None),
        ("FrameTimeVector", {"FrameTimeVector": [0, 10, -5, 10]}, None),
        ("PageNumberVector", {"FrameTime": 50}, None),
        (None, {"FrameTime": 0}, None),
    ],
)
def test_times_follow_the_pointer(tmp_path, pointer, tags, ms):
    tags = tags | ({"FrameIncrementPointer": Tag(pointer)} if pointer else {})
    times = read_scan(dicom(tmp_path / "a", FRAMES, **tags)).frame_times
    assert times == (ms and pytest.approx(np.divide(ms, 1000)))


@pytest.mark.parametrize("keyword", ["RecommendedDisplayFrameRate", "CineRate"])
def test_a_playback_rate_is_no_time(tmp_path, keyword):
    scan = read_scan(dicom(tmp_path / "a", FRAMES, **{keyword: 30}))
    assert (scan.frame_times, scan.frame_rate) == (None, 30)


@pytest.mark.parametrize(
    ("xs", "axis", "gap"),
    [([9, 7, 5, 3], "slice", 2), ([0, 2, 4, 9], "slice", None), ([0, 2, 0, 2], "mixed", None)],
)
def test_enhanced_slices(tmp_path, xs, axis, gap):
    places = [[x, x / 2, 0] for x in xs]  # sagittal, and sliding sideways as under a tilted gantry
    where = "PlanePositionSequence", "ImagePositionPatient"
    scan = enhanced(tmp_path / "a", *where, places, orientation=(0, 1, 0, 0, 0, -1))
    assert (scan.axis, scan.slice_spacing, scan.frame_times) == (axis, gap, None)
    assert scan.mm_per_pixel(5, 5) == (0.3, 0.4)


def test_enhanced_times_scales_and_brightness(tmp_path):
    path = tmp_path / "a"
    moments = ["20240229235959.9", "20240301000000.0", "20240301000000.25", "20240301000001"]
    scan = enhanced(path, "FrameContentSequence", "FrameReferenceDateTime", moments)
    assert scan.axis == "time" and scan.frame_times == pytest.approx([0, 0.1, 0.35, 1.1])
    scan = enhanced(path, "PixelValueTransformationSequence", "RescaleSlope", [1, 2, 0.5, 4])
    assert np.array_equal(scan.frame(2), FRAMES[2] / 2)
    scan = enhanced(path, "PixelMeasuresSequence", "PixelSpacing", [[0.1, 0.1], [0.2, 0.2]] * 2)
    assert scan.scale.varies and scan.mm_per_pixel(5, 5) is None


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Åberg^Zoë", "Åberg, Zoë"),
        ("=山田^太郎", "山田 太郎"),
        ("^^==やまだ", "やまだ"),
        ("Yamada=山田", "Yamada"),
    ],
)
def test_a_name_is_shown_from_whichever_group_holds_it(tmp_path, name, shown):
    scan = read_scan(dicom(tmp_path / "a", SpecificCharacterSet="ISO_IR 192", PatientName=name))
    assert (scan.patient, scan.date) == (f"{shown} · ID P-4711", "2024-02-29")
    assert shown not in repr(scan)


def test_one_patient_has_one_key(tmp_path):
    def key(**tags):
        return read_scan(dicom(tmp_path / "a", **tags)).patient_key

    assert key() == key(PatientName="ÅBERG^ZOË^^")
    assert len({key(), key(PatientID="P-4712"), key(PatientName="Other")}) == 3
    assert key(PatientID=None, PatientName=None) == ""


def test_a_date_that_never_was_is_passed_over(tmp_path):
    assert read_scan(dicom(tmp_path / "a", AcquisitionDate="00000000")).date == "2024-02-29"
