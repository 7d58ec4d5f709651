import os
import pickle
import re
import socket
import struct

import numpy as np
import pytest
from pydicom import uid

from camgui import CamguiError, Scan, read_scan
from camgui.io import source
from camgui.io.scan import LostFrame
from tests.io.formats import clip, compressed

pytestmark = pytest.mark.filterwarnings("ignore")

COUNT = 90


def numbered(index):
    """A frame that shows its own number as a row of bits."""
    bits = np.array([220 if index >> bit & 1 else 30 for bit in range(8)], np.uint8)
    return np.tile(bits.repeat(16), (48, 1))


def number(frame):
    return sum(int(level > 128) << bit for bit, level in enumerate(frame[24, 8::16]))


FRAMES = [numbered(index) for index in range(COUNT)]
ANY_ORDER = [*np.random.default_rng(0).integers(0, COUNT, 25).tolist(), *range(COUNT - 1, -1, -1)]


def is_exact(scan):
    return len(scan) == COUNT and [number(scan.decode(i)[..., 1]) for i in ANY_ORDER] == ANY_ORDER


def with_box(movie, name, content):
    """An MP4, whose index is last, with other content in one box of its only track."""
    movie = bytearray(movie)
    index = movie.rindex(b"moov")
    at = movie.index(name, index) - 4
    old = int.from_bytes(movie[at : at + 4])
    movie[at + 8 : at + old] = content
    for parent in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"stbl", name):
        start = movie.index(parent, index) - 4
        size = int.from_bytes(movie[start : start + 4])
        if start <= at < start + size:
            movie[start : start + 4] = (size + 8 + len(content) - old).to_bytes(4)
    return bytes(movie)


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        *[("a.mp4", "mp4v"), ("a.mov", "mp4v"), ("a.avi", "MJPG"), ("a.avi", "XVID")],
        *[("a.mkv", "mp4v"), ("a.mkv", "FFV1"), ("a.wmv", "WMV2")],
    ],
)
def test_exact_frames_in_any_order(tmp_path, name, codec):
    scan = read_scan(clip(tmp_path / name, FRAMES, codec).rename(tmp_path / "Übung 左"))
    assert is_exact(scan) and not scan.notices
    assert scan.frame_times == pytest.approx(np.arange(COUNT) / 25)


@pytest.mark.parametrize("ticks", [(128, 896), (896, 128)])
def test_a_variable_rate(tmp_path, ticks):
    path = clip(tmp_path / "a.mp4", FRAMES)  # of 12,800 ticks a second
    runs = struct.pack(">6I", 0, 2, 45, ticks[0], 45, ticks[1])
    path.write_bytes(with_box(path.read_bytes(), b"stts", runs))
    scan = read_scan(path)
    assert is_exact(scan)
    assert np.diff(scan.frame_times) == pytest.approx(np.repeat(ticks, 45)[:-1] / 12800)


def test_a_clip_from_a_phone_held_upright(tmp_path):
    movie = bytearray(clip(tmp_path / "a.mp4", FRAMES).read_bytes())
    at = movie.rindex(b"tkhd") + 44
    movie[at : at + 20] = struct.pack(">5i", 0, 65536, 0, -65536, 0)
    (tmp_path / "a.mp4").write_bytes(movie)
    scan = read_scan(tmp_path / "a.mp4")
    assert scan.shape == (128, 48) and number(np.rot90(scan.frame(37))) == 37


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "mp4v"), ("a.ts", "mpg2"), ("a.mpg", "mpg2"), ("a.m2v", "mpg2")]
)
def test_mpeg_dicom(tmp_path, name, codec):
    stream, like = clip(tmp_path / name, FRAMES, codec).read_bytes(), np.stack(FRAMES)
    path = compressed(
        tmp_path / "a", uid.MPEG2MPML, [stream], like, 3, PixelSpacing=[0.2, 0.2], FrameTime=20
    )
    scan = read_scan(path)
    assert is_exact(scan)
    assert (scan.frame_times[1], scan.mm_per_pixel(5, 5), scan.is_dicom) == (0.02, (0.2, 0.2), True)


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [
        ((-1, 0, 0, 1), np.fliplr),
        ((1, 0, 0, -1), np.flipud),
        ((0, 1, 1, 0), np.transpose),
        ((0, -1, -1, 0), lambda frame: frame[::-1, ::-1].T),
    ],
)
def test_a_mirrored_clip_is_shown_as_players_show_it(tmp_path, matrix, shown):
    frame = numbered(37)
    frame[:16] = 128
    movie = bytearray(clip(tmp_path / "a.mp4", [frame] * 3).read_bytes())
    at, (a, b, c, d) = movie.rindex(b"tkhd") + 44, np.multiply(matrix, 65536)
    movie[at : at + 20] = struct.pack(">5i", a, b, 0, c, d)
    (tmp_path / "a.mp4").write_bytes(movie)
    assert np.abs(read_scan(tmp_path / "a.mp4").frame(1) - shown(frame).astype(int)).max() < 20


def test_mpeg_dicom_keeps_the_shape_of_its_pixels(tmp_path):
    stream = bytearray(clip(tmp_path / "a.m2v", FRAMES, "mpg2").read_bytes())
    for header in re.finditer(rb"\0\0\x01\xb3", stream):
        stream[header.end() + 3] += 0x10  # from square pixels to a picture of 4:3
    scan = read_scan(compressed(tmp_path / "a", uid.MPEG2MPML, [stream], np.stack(FRAMES)))
    assert 48 * scan.pixel_aspect / 128 == pytest.approx(3 / 4)


def test_frames_stamped_in_the_order_that_they_are_stored_in(tmp_path):
    movie = clip(tmp_path / "a.mov", FRAMES, "mpg2").read_bytes()
    assert b"ctts" in movie  # the table that puts them in the order that they are shown in
    (tmp_path / "a.mov").write_bytes(movie.replace(b"ctts", b"free").replace(b"edts", b"free"))
    assert is_exact(read_scan(tmp_path / "a.mov"))


def test_an_avi_that_repeats_its_last_frame_is_sound(tmp_path):
    movie = bytearray(clip(tmp_path / "a.avi", FRAMES, "MJPG").read_bytes())
    movie += struct.pack("<4s3I", b"00dc", 0, 4, 0) * 2
    index = movie.rindex(b"idx1")
    for at, more in ((4, 32), (index + 4, 32), (movie.index(b"strh") + 40, 2)):
        struct.pack_into("<I", movie, at, struct.unpack_from("<I", movie, at)[0] + more)
    (tmp_path / "a.avi").write_bytes(movie)
    scan = read_scan(tmp_path / "a.avi")
    assert not scan.notices and scan.frame_times == pytest.approx(np.arange(COUNT) / 25)


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "MJPG"), ("a.wmv", "WMV2")])
def test_other_containers_say_that_they_are_cut_short(tmp_path, name, codec):
    path = clip(tmp_path / name, FRAMES * 3, codec)
    os.truncate(path, path.stat().st_size * 6 // 10)
    scan = read_scan(path)
    assert "cut short" in scan.notices[0] and number(scan.frame(30)) == 30


def test_a_scan_can_be_pickled(tmp_path):
    scan = read_scan(clip(tmp_path / "a.mp4", FRAMES))
    in_memory = Scan.from_arrays(FRAMES, frame_times=scan.frame_times)
    for original in (scan, in_memory):
        original.frame(0)
        copy = pickle.loads(pickle.dumps(original))
        assert number(copy.frame(37)) == 37 and copy.frame_times == scan.frame_times
    pickled = pickle.dumps(scan)
    clip(tmp_path / "a.mp4", FRAMES[::-1])
    with pytest.raises(CamguiError, match="has changed"):
        pickle.loads(pickled)


def test_a_clip_cut_short(tmp_path):
    for path in (clip(tmp_path / "a.avi", FRAMES, "MJPG"), clip(tmp_path / "a.mp4", FRAMES)):
        os.truncate(path, path.stat().st_size * 6 // 10)
    scan = read_scan(tmp_path / "a.avi")
    assert 30 < len(scan) < COUNT and "cut short" in scan.notices[0]
    assert np.abs(scan.frame(len(scan) - 1) - FRAMES[len(scan) - 1].astype(int)).max() < 20
    with pytest.raises(CamguiError, match=r"^a\.mp4: the clip is cut short"):
        read_scan(tmp_path / "a.mp4")


@pytest.mark.parametrize("bad", [0, 40])
def test_a_blank_frame_loses_only_itself(tmp_path, bad):
    movie = bytearray(clip(tmp_path / "a.avi", FRAMES, "MJPG").read_bytes())
    start, end = list(re.finditer(rb"\xff\xd8\xff.*?\xff\xd9", movie, re.S))[bad].span()
    movie[start:end] = bytes(end - start)
    (tmp_path / "a.avi").write_bytes(movie)
    scan = read_scan(tmp_path / "a.avi")
    for index in [*ANY_ORDER, *range(COUNT)]:
        if index == bad:
            with pytest.raises(LostFrame):
                scan.decode(index)
        else:
            assert number(scan.decode(index)[..., 1]) == index


def test_an_avi_with_a_hole_says_so_and_gives_no_wrong_times(tmp_path):
    movie = bytearray(clip(tmp_path / "a.avi", FRAMES, "MJPG").read_bytes())
    starts = [match.start() - 8 for match in re.finditer(rb"\xff\xd8\xff", movie)]
    movie[starts[40] : starts[43]] = bytes(starts[43] - starts[40])
    (tmp_path / "a.avi").write_bytes(movie)
    scan = read_scan(tmp_path / "a.avi")
    assert "3 of its frames" in scan.notices[0] and scan.frame_times is None
    assert [number(scan.frame(index)) for index in (70, 39, 40)] == [73, 39, 43]


def test_a_clip_that_is_rewritten_while_open(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "COPIED_BYTES", 0)
    scan = read_scan(clip(tmp_path / "a.avi", FRAMES, "MJPG"))
    clip(tmp_path / "a.avi", FRAMES[::-2], "MJPG")
    with pytest.raises(source.FileChanged):
        scan.frame(3)


@pytest.mark.parametrize("target", ["file", "server"])
def test_a_playlist_or_a_reference_opens_nothing_else(tmp_path, monkeypatch, target):
    monkeypatch.chdir(tmp_path)
    movie = clip(tmp_path / "other.mp4", FRAMES).read_bytes()
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/other.mp4"
        other = b"other.mp4" if target == "file" else url.encode()
        link = struct.pack(">I4sI", 13 + len(other), b"url ", 0) + other + b"\0"
        start, end = movie.index(b"mdat") + 4, movie.rindex(b"moov") - 4
        hollow = movie[:start] + bytes(end - start) + movie[end:]
        for content in (
            b"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n%s\n#EXT-X-ENDLIST\n" % other,
            b"ffconcat version 1.0\nfile %s\n" % other,
            with_box(hollow, b"dref", struct.pack(">II", 0, 1) + link),
        ):
            (tmp_path / "a.mp4").write_bytes(content)
            compressed(tmp_path / "a.dcm", uid.MPEG4HP41, [content], FRAMES[0])
            for name in ("a.mp4", "a.dcm"):
                with pytest.raises(CamguiError):
                    read_scan(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["clip.mp4", "clip.avi", "h264.dcm"])
def test_clips_from_another_encoder(data, name):
    forward, backward = (read_scan(data / "odd" / name) for _ in range(2))
    frames = [forward.frame(index) for index in range(len(forward))]
    assert len(frames) == 30
    assert all(np.array_equal(backward.frame(i), frames[i]) for i in range(29, -1, -1))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("loops/box.mp4", 455),
        *[(f"joins/webm-mkv-wmv/a.{kind}", 10) for kind in ("webm", "mkv", "wmv")],
        *[(f"joins/avi-repeat-frames/{where}.avi", 10) for where in ("middle", "end")],
    ],
)
def test_sound_clips_open_whole(data, name, count):
    scan = read_scan(data / name)
    assert len(scan) == len(scan.frame_times) == count and not scan.notices
    assert all(scan.frame(index).any() for index in range(count))
