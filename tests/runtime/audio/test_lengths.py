"""Lengths from headers, against what the decoder gives, and the markers in and beside a file."""

import struct

import av
import miniaudio
import numpy as np
import pytest

from support.sounding import chunk, cues, wav
from wirework.runtime.assets import AssetError
from wirework.runtime.audio.lengths import facts_of

NOISE = np.random.default_rng(0).uniform(-0.3, 0.3, (2, 9001)).astype(np.float32)


def encoded(path, codec, rate, layout="stereo", **options):
    with av.open(str(path), "w", options=options) as file:
        stream = file.add_stream(codec, rate, {"strict": "-2"}, layout=layout)
        frame = av.AudioFrame.from_ndarray(NOISE[: 1 + (layout == "stereo")], "fltp", layout)
        frame.rate, frame.pts = rate, 0
        file.mux([*stream.encode(frame), *stream.encode()])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "rate", "options"),
    [
        ("a.wav", "pcm_s24le", 96_000, {}),
        ("a.wav", "pcm_f32le", 44_100, {"rf64": "always"}),
        ("a.wav", "pcm_mulaw", 8000, {"layout": "mono"}),
        ("a.wav", "adpcm_ima_wav", 22_050, {}),
        ("a.wav", "adpcm_ms", 22_050, {"layout": "mono"}),
        ("a.flac", "flac", 48_000, {}),
        ("a.ogg", "vorbis", 44_100, {}),
        ("a.mp3", "libmp3lame", 44_100, {}),
        ("a.mp3", "libmp3lame", 22_050, {"layout": "mono"}),
        ("a.mp3", "libmp3lame", 8000, {}),
        ("a.mp3", "libmp3lame", 44_100, {"write_xing": "0", "write_id3v1": "1"}),
    ],
)
def test_a_length_is_what_the_decoder_gives(tmp_path, name, codec, rate, options):
    path = encoded(tmp_path / name, codec, rate, **options)
    frames = miniaudio.decode(path.read_bytes(), sample_rate=rate).num_frames
    assert frames >= 9001 and facts_of(path).length * rate == pytest.approx(frames)
    assert facts_of(path.rename(tmp_path / "MISNAMED.WAV")).length * rate == pytest.approx(frames)


def test_markers_come_from_cue_points_and_from_import_settings(tmp_path):
    loop = chunk(b"smpl", struct.pack("<28xI4x8xII8x", 1, 400, 999))
    path = tmp_path / "a.wav"
    path.write_bytes(wav(1, cues((750, "drop"), (250, None), (500, " *:é..x ")), loop))
    inside = [(0.25, "sound.cue"), (0.5, "sound.cue.:é.x"), (0.75, "sound.cue.drop")]
    assert facts_of(path) == (1.0, tuple(inside), 0.4, None)
    (tmp_path / "a.wav.import.toml").write_text("loop_start = 0\nmarks = { beat = [0.9, 0] }")
    assert facts_of(path) == (1.0, ((0, "beat"), *inside, (0.9, "beat")), 0, None)


def test_a_loop_can_end_before_its_file_does(tmp_path):
    path, loop = tmp_path / "a.wav", chunk(b"smpl", struct.pack("<28xI4x8xII8x", 1, 400, 799))
    path.write_bytes(wav(1, loop))
    assert facts_of(path) == (1.0, (), 0.4, 0.8)
    for written, end in (0.6, 0.6), (7, 1.0), (0.3, 0.8):
        (tmp_path / "a.wav.import.toml").write_text(f"loop_end = {written}")
        assert facts_of(path) == (1.0, (), 0.4, end)


def test_a_wav_from_a_pipe_ends_with_its_file(tmp_path):
    unknown = b"\xff" * 4
    (path := tmp_path / "a.wav").write_bytes(
        b"RIFF" + unknown + wav(1)[8:40] + unknown + bytes(500)
    )
    assert facts_of(path).length == 0.25


def test_a_damaged_file_is_named_with_its_cause(tmp_path):
    opus = encoded(tmp_path / "opus.ogg", "libopus", 48_000).read_bytes()
    ogg = encoded(tmp_path / "a.ogg", "vorbis", 48_000).read_bytes()
    for content, cause in {
        ogg[:39] + b"\x06" + ogg[40:]: "OGG in 5.1",
        b"": "is empty",
        wav(0): "holds no sound",
        wav(0)[:30]: "damaged or cut short",
        wav(1)[:600]: "it has 600 bytes of 2,044",
        b"<html>Not found</html>": "is not WAV, OGG",
        b"version https://git-lfs.github.com/spec/v1": "git lfs pull",
        opus: "holds Opus. Export it as OGG Vorbis",
    }.items():
        (tmp_path / "a.ogg").write_bytes(content)
        with pytest.raises(AssetError, match=rf"a\.ogg: .*{cause}"):
            facts_of(tmp_path / "a.ogg")


def test_no_damage_to_a_header_raises_anything_else(tmp_path):
    kinds = {"a.flac": "flac", "a.ogg": "vorbis", "a.mp3": "libmp3lame"}
    files = [encoded(tmp_path / name, codec, 44_100).read_bytes() for name, codec in kinds.items()]
    random, path, refused = np.random.default_rng(0), tmp_path / "a.wav", 0
    for content in [*files, wav(0.005, cues((1, "a")))] * 100:
        damaged = bytearray(content[: random.choice([random.integers(200), 2000])])
        for place in random.integers(max(min(len(damaged), 128), 1), size=3):
            damaged[place : place + 1] = [random.choice([0, 255, random.integers(256)])]
        path.write_bytes(damaged)
        try:
            assert facts_of(path).length > 0
        except AssetError:
            refused += 1
    assert 50 < refused < 350
