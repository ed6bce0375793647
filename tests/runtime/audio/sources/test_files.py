"""Files as FFmpeg writes them."""

import av
import numpy as np
import pytest

from support.listening import LEVEL, level, tone, write_wav
from wirework.runtime.audio.sources import Clip, files, open_source
from wirework.runtime.errors import WireworkError


def encoded(path, codec, channels, rate=44_100, layout=None):
    layout = layout or ("mono", "stereo")[len(channels) - 1]
    with path.open("wb") as file, av.open(file, "w", path.suffix[1:]) as container:
        stream = container.add_stream(codec, rate=rate, layout=layout, options={"strict": "-2"})
        frame = av.AudioFrame.from_ndarray(np.float32(channels), format="fltp", layout=layout)
        frame.rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def pair(rate=44_100, seconds=0.5):
    return np.stack([tone(440, seconds, rate), tone(440, seconds, rate) / 2])


@pytest.mark.parametrize(
    ("name", "codec", "rate", "error"),
    [
        ("u8.wav", "pcm_u8", 8000, 0.01),
        ("s16.WAV", "pcm_s16le", 22_050, 1e-4),
        ("s24.wav", "pcm_s24le", 96_000, 1e-6),
        ("f32.wav", "pcm_f32le", 48_000, 1e-7),
        ("f64.wav", "pcm_f64le", 192_000, 1e-7),
        ("alaw.wav", "pcm_alaw", 8000, 0.01),
        ("mulaw.wav", "pcm_mulaw", 8000, 0.01),
        ("ima.wav", "adpcm_ima_wav", 44_100, 0.01),
        ("ms.wav", "adpcm_ms", 44_100, 0.01),
        ("足音 é.flac", "flac", 44_100, 1e-4),
        ("a.ogg", "vorbis", 44_100, 0.02),
        ("a.mp3", "libmp3lame", 32_000, 0.02),
    ],
)
def test_a_file_gives_its_samples_from_any_place(tmp_path, monkeypatch, name, codec, rate, error):
    written = pair(rate).T
    encoded(tmp_path / name.lower(), codec, written.T.copy(), rate).rename(tmp_path / name)
    with monkeypatch.context() as patch:
        patch.setattr(files, "MAX_CLIP_SECONDS", 0)
        stream = open_source(name, tmp_path)
    clip = open_source(name, tmp_path)
    assert isinstance(clip, Clip) and (clip.rate, clip.channels) == (rate, 2)
    assert 0 <= len(clip.samples) - len(written) < (1100 if "adpcm" in codec else 64)
    assert level(clip.samples[: len(written)] - written).max() < error
    for start in (3001, 100, 2500, len(clip.samples) - 50, 10**7, 0):
        assert np.array_equal(stream.read(start, 300), clip.read(start, 300))
    stream.close()


@pytest.mark.parametrize(("name", "codec"), [("a.wav", "pcm_s16le"), ("a.flac", "flac")])
def test_surround_comes_down_to_stereo_with_its_sides_kept(tmp_path, name, codec):
    channels = np.zeros((6, 13_230))
    for turn, channel in enumerate((0, 2, 5)):  # front left, centre, and back right
        channels[channel, turn * 4410 : turn * 4410 + 4410] = tone(440, 0.1, 44_100)
    encoded(tmp_path / name, codec, channels, layout="5.1")
    left, centre, right = map(level, np.split(open_source(name, tmp_path).samples, 3))
    assert left[0] > 2 * left[1] and right[1] > 2 * right[0]
    assert centre[0] == centre[1] > LEVEL / 3


def test_a_clip_is_decoded_once_until_it_is_edited_or_crowded_out(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_CACHE_BYTES", 2 * 4 * 4800)
    for name in "abc":
        write_wav(tmp_path / f"{name}.wav", tone(440, 0.1))
    a, b, again, _ = (open_source(f"{name}.wav", tmp_path) for name in "abac")
    assert a is again is open_source("a.wav", tmp_path) and open_source("b.wav", tmp_path) is not b
    write_wav(tmp_path / "b.wav", tone(440, 0.05))
    assert len(open_source("b.wav", tmp_path).samples) == 2400


def test_floats_that_are_no_sound_are_tamed(tmp_path):
    encoded(tmp_path / "a.wav", "pcm_f32le", [[np.nan, np.inf, -1e30, 0.5]])
    assert open_source("a.wav", tmp_path).samples[:, 0].tolist() == [0, 16, -16, 0.5]


@pytest.mark.parametrize("damage", ["empty", "text", "hollow", "cut"])
@pytest.mark.parametrize(("name", "codec"), [("a.flac", "flac"), ("a.mp3", "libmp3lame")])
def test_a_damaged_file_is_refused(tmp_path, name, codec, damage):
    whole = (path := encoded(tmp_path / name, codec, pair(seconds=1.0))).read_bytes()
    half = whole[: len(whole) * 2 // 3]
    harmed = {"empty": b"", "text": b"<html>" * 99, "hollow": half.ljust(len(whole), b"\0")}
    path.write_bytes(harmed.get(damage, half))
    with pytest.raises(WireworkError):
        open_source(name, tmp_path)


@pytest.mark.parametrize("place", [200, -20])
def test_one_wrong_byte_in_an_ogg_is_found_before_it_is_decoded(tmp_path, place):
    content = bytearray((path := encoded(tmp_path / "a.ogg", "vorbis", pair())).read_bytes())
    content[place] ^= 0x40
    path.write_bytes(content)
    with pytest.raises(WireworkError, match="checksum"):
        open_source("a.ogg", tmp_path)


def test_a_wav_that_is_cut_short_is_refused_but_not_one_that_was_written_to_a_pipe(tmp_path):
    whole = (path := write_wav(tmp_path / "a.wav", tone(440, 0.1))).read_bytes()
    path.write_bytes(whole[:5000])
    with pytest.raises(WireworkError, match="cut short"):
        open_source("a.wav", tmp_path)
    path.write_bytes(whole[:4] + b"\xff" * 4 + whole[8:40] + b"\xff" * 4 + whole[44:])
    assert len(open_source("a.wav", tmp_path).samples) == 4800
