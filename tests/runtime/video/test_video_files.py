"""Files as cameras and editors write them, and as downloads break them."""

import sys
import threading
import time
from fractions import Fraction

import numpy as np
import pytest

from support.filming import beep, film, number_in, numbered, onset
from wirework.runtime.assets import AssetError
from wirework.runtime.video import frames
from wirework.runtime.video.files import header_of
from wirework.runtime.video.projector import AHEAD, Projector
from wirework.runtime.video.track import Track

EVEN = [Fraction(n, 20) for n in range(40)]
UNEVEN = [Fraction(n * n + 9 * n, 600) for n in range(40)]
WEBM = {"form": "webm", "codec": "libvpx-vp9", "sound_codec": "libopus"}
AVI = {"form": "avi", "codec": "mpeg4", "sound_codec": "pcm_s16le"}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (path := tmp_path / "film.mp4").write_bytes(content)
        return path

    return save


def pixels_at(projector, seconds):
    return projector.picture(seconds, None, waits=True).pixels


@pytest.mark.parametrize(
    ("times", "manner"),
    [
        (EVEN, {}),
        (EVEN, WEBM),
        (EVEN, WEBM | {"live": "1"}),  # as a browser records: no length, and no index
        (EVEN, {"movflags": "frag_keyframe+empty_moov"}),
        (EVEN, AVI),
        (EVEN, {"form": "avi"}),
        (UNEVEN, {}),
        (UNEVEN, WEBM),
        ([each + 7 for each in EVEN], {}),
        ([each + 7 for each in EVEN], {"form": "matroska"}),
    ],
)
def test_pictures_match_their_times_in_any_order(saved, caplog, times, manner):
    projector = Projector(path := saved(film(times, **manner)))
    for number in [*range(40), *np.random.default_rng(1).permutation(40).tolist()]:
        seconds = float(times[number] - times[0]) + 0.001
        assert number_in(pixels_at(projector, seconds)) == number
        assert number_in(pixels_at(projector, max(seconds - 0.002, 0))) == max(number - 1, 0)
    assert number_in(pixels_at(projector, 99)) == 39
    assert header_of(path).length == pytest.approx(float(times[-1] - times[0]) + 0.05, abs=0.051)
    assert not caplog.messages


def test_an_edit_list_cuts_off_what_is_before_it(saved):
    projector = Projector(path := saved(film([each - Fraction(3, 20) for each in EVEN])))
    assert [number_in(pixels_at(projector, at)) for at in (0, 1.001, 0.051, 0)] == [3, 23, 4, 3]
    assert header_of(path).length == pytest.approx(1.85)


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_a_phones_video_is_upright(saved, degrees):
    def lying(_):
        return np.rot90(numbered(13), -degrees // 90).copy()

    path = saved(film(EVEN[:2], lying, adjust=lambda each: each.set_display_rotation(degrees)))
    assert (header_of(path).size, number_in(pixels_at(Projector(path), 0))) == ((48, 32), 13)


def test_odd_sizes_and_wide_pixels(saved):
    path = saved(film(EVEN[:2], lambda _: numbered(45, (49, 31)), **WEBM))
    pixels = pixels_at(Projector(path), 0)
    assert (pixels.shape, number_in(pixels)) == ((31, 49, 4), 45)

    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    assert header_of(saved(film(EVEN[:2], adjust=widen))).size == (64, 32)


@pytest.mark.parametrize(
    ("tag", "red", "blue", "is_full", "height"),
    [
        (1, 0.2126, 0.0722, False, 16),
        (1, 0.2126, 0.0722, True, 16),
        (6, 0.299, 0.114, False, 592),
        (6, 0.299, 0.114, True, 16),
        (9, 0.2627, 0.0593, False, 16),
        (2, 0.299, 0.114, False, 16),  # with no tag, it goes by the size
        (2, 0.2126, 0.0722, False, 592),
    ],
)
def test_colours_are_as_the_standards_have_them(saved, tag, red, blue, is_full, height):
    rgb = np.array([200, 60, 110]) / 255
    luma = rgb @ (red, 1 - red - blue, blue)
    chroma = (rgb[[2, 0]] - luma) / (2 * (1 - np.array([blue, red])))
    yuv = [255 * luma, *128 + 255 * chroma] if is_full else [16 + 219 * luma, *128 + 224 * chroma]

    def tagged(stream):
        stream.codec_context.colorspace, stream.codec_context.color_range = tag, 1 + is_full

    planes = np.rint(yuv).astype(np.uint8)[:, None, None] + np.zeros((3, height, 16), np.uint8)
    path = saved(film(EVEN[:1], lambda _: planes, adjust=tagged, given="yuv444p"))
    assert pixels_at(Projector(path), 0)[8, 8] == pytest.approx([200, 60, 110, 255], abs=3)


@pytest.mark.parametrize(
    "manner", [WEBM | {"pixels": "yuva420p"}, {"form": "mov", "codec": "qtrle", "pixels": "argb"}]
)
def test_alpha_is_kept(saved, manner):
    path = saved(film(EVEN[:14], lambda n: np.full((16, 16, 4), 18 * n, np.uint8), **manner))
    projector = Projector(path)
    assert header_of(path).has_alpha
    alphas = [int(pixels_at(projector, at)[8, 8, 3]) for at in (0.62, 0.12)]
    assert alphas == pytest.approx([18 * 12, 18 * 2], abs=3)


@pytest.mark.parametrize(
    ("start", "manner"), [(0, {}), (0, WEBM), (7, {}), (7, {"form": "matroska"}), (0, AVI)]
)
def test_the_sound_is_where_it_was_put_however_it_is_read(saved, caplog, start, manner):
    track = Track(saved(film([start + each for each in EVEN], sound=beep(1.5), **manner)))
    whole = np.concatenate([track.read(at, 16384) for at in range(0, 110_000, 16384)])
    assert (len(whole), onset(whole)) == (96_000, pytest.approx(1.5, abs=0.002))
    for seconds in (1.4, 0, 1.49):
        assert onset(track.read(round(seconds * 48_000), 80_000)) == pytest.approx(
            1.5 - seconds, abs=0.002
        )
    track.close()
    assert not caplog.messages


@pytest.mark.parametrize("manner", [{"movflags": "faststart"}, WEBM])
def test_a_file_that_is_cut_short_plays_as_far_as_it_goes(saved, caplog, manner):
    noise = np.random.default_rng(1).integers(0, 255, (40, 8, 48, 4), np.uint8)
    content = film(EVEN, lambda n: np.vstack([numbered(n)[:24], noise[n]]), **manner)
    projector = Projector(path := saved(content[: len(content) * 2 // 3]))
    numbers = [number_in(pixels_at(projector, n / 20 + 0.01)) for n in (39, 5, 6, 39)]
    assert numbers[1:3] == [5, 6] and 6 < numbers[0] == numbers[3] < 39
    assert header_of(path).length < 1.7
    assert len(caplog.messages) == 1 and str(path) in caplog.text


def test_damage_in_the_middle_is_passed_over(saved, caplog):
    content = bytearray(film())
    middle = (content.index(b"mdat") + 700 + content.index(b"moov")) // 2
    content[middle : middle + 120] = b"\xff" * 120
    projector = Projector(path := saved(content))
    numbers = [number_in(pixels_at(projector, n / 20 + 0.01)) for n in range(40)]
    assert (numbers[:5], numbers[-5:]) == ([*range(5)], [*range(35, 40)])
    assert len(caplog.messages) == 1 and str(path) in caplog.text


def test_what_is_no_video_is_named(saved, tmp_path, monkeypatch):
    (tmp_path / "real.mp4").write_bytes(content := film(EVEN[:2]))
    for bad in (b"", content[:200], b"ffconcat version 1.0\nfile real.mp4\n"):
        with pytest.raises(AssetError, match=r"film\.mp4: the file is damaged"):
            header_of(saved(bad))
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(AssetError, match=r"real\.mp4: .* 'wirework\[media\]'"):
        header_of(tmp_path / "real.mp4")


def test_play_never_waits_and_the_queue_stays_short(saved, monkeypatch):
    gate, made, real = threading.Event(), [], frames.Frames.at

    def slowly(self, seconds):
        gate.wait(10)
        made.append(seconds)
        return real(self, seconds)

    monkeypatch.setattr(frames.Frames, "at", slowly)
    projector = Projector(saved(film()))
    assert projector.picture(1.91, (0, 2), waits=False) is None
    gate.set()
    deadline = time.monotonic() + 10
    while len(projector._queue.pictures) < AHEAD and time.monotonic() < deadline:
        time.sleep(0.002)
    gate.clear()
    # The loop's start is ready before it is asked for.
    assert number_in(projector.picture(0.01, (0, 2), waits=False).pixels) == 0
    assert made == pytest.approx([1.91, 1.95, 0, 0.05])
    gate.set()
    projector.close()
