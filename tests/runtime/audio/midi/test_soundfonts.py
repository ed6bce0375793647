import io
import sys

import av
import numpy as np
import pytest

from support.music import (
    RATE,
    cut,
    message,
    midi,
    note,
    onsets,
    pitch,
    soundfont,
    source_of,
)
from wirework.compiler.import_settings import check_asset
from wirework.runtime.audio.midi.soundfont_excerpts import Strike, excerpt_of

FONT = 'soundfont = "sine.sf2"'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "sine.sf2").write_bytes(soundfont())
    return tmp_path


def test_a_soundfont_plays_in_time_and_bends_seeks_and_loops(folder):
    pytest.importorskip("tinysoundfont")
    content = midi(note(1, 7) + message(2, "pitchwheel", pitch=-8192))
    source = source_of(folder, content, FONT)
    sound = source.read(0, 3 * RATE // 2)
    assert onsets(sound[:, 0]) == pytest.approx([0.5], abs=0.003)
    assert pitch(cut(sound, 0.6, 1)) == pytest.approx(880, rel=1e-3)
    lowered = pytest.approx(880 / 2 ** (2 / 12), rel=1e-3)
    assert pitch(cut(sound, 1.1, 1.5)) == lowered
    assert pitch(source.read(round(3.5 * RATE), 9000)) == lowered
    source.loop(0, 4 * RATE)
    second_lap = source.read(4 * RATE, RATE)
    assert pitch(cut(second_lap, 0, 0.2)) == lowered  # the tail of the first
    assert pitch(cut(second_lap, 0.6, 1)) == pytest.approx(880, rel=1e-3)


def vorbis(wave):
    with av.open(content := io.BytesIO(), "w", "ogg") as container:
        stream = container.add_stream("vorbis", 44_100, layout="stereo", options={"strict": "-2"})
        frame = av.AudioFrame.from_ndarray(np.float32([wave] * 2), format="fltp", layout="stereo")
        frame.rate, frame.pts = 44_100, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return content.getvalue()


def test_compressed_samples_play_and_a_damaged_one_is_named(folder, caplog):
    pytest.importorskip("tinysoundfont")
    ogg = vorbis(np.sin(2 * np.pi * np.arange(4000) / 50) / 2)
    for name, sample, hertz in ("good.sf3", ogg, 880), ("bad.sf3", ogg[:-9] + bytes(9), 440):
        (folder / name).write_bytes(soundfont(sample))
        sound = source_of(folder, midi(note(0)), f'soundfont = "{name}"').read(0, 20_000)
        assert pitch(sound) == pytest.approx(hertz, rel=2e-3)
    (line,) = caplog.messages
    assert "bad.sf3: the SoundFont is damaged" in line


def test_only_the_samples_that_a_piece_plays_are_loaded(folder):
    def size(*strike):
        return len(excerpt_of(folder / "sine.sf2", [Strike(*strike)]))

    empty = len(excerpt_of(folder / "sine.sf2", []))
    assert size(0, False, 100, 64) == size(0, True, 36, 64) == empty + 2 * (1050 + 46)
    assert size(0, False, 101, 64) == size(1, False, 60, 64) == empty


@pytest.mark.parametrize(
    ("size", "cause"), [(None, "pip install --no-deps"), (999, "cut short"), (5, "not a SoundFont")]
)
def test_without_one_the_synthesiser_plays_after_one_line(folder, monkeypatch, caplog, size, cause):
    monkeypatch.setitem(sys.modules, "tinysoundfont._tinysoundfont", None)
    (folder / "sine.sf2").write_bytes(soundfont()[:size])
    for _ in range(2):
        sound = source_of(folder, midi(note(0)), FONT).read(0, 20_000)
        assert pitch(sound) == pytest.approx(440, rel=1e-3)
    (line,) = caplog.messages
    assert "sine.sf2" in line and cause in line


@pytest.mark.parametrize(
    ("table", "at"), [("phdr", 63), ("pbag", 5), ("pgen", 3), ("igen", 15), ("shdr", 27)]
)
def test_a_table_that_points_past_another_is_refused(folder, table, at):
    path = folder / "sine.sf2"
    assert check_asset(path) == []
    content = bytearray(soundfont())
    content[content.index(table.encode()) + 8 + at] = 99
    path.write_bytes(content)
    (fault,) = check_asset(path)
    assert f"damaged, in its `{table}` chunk" in fault.message
