import io
import random
import struct

import mido
import pytest

from support.music import BEAT, control, marker, message, midi, note, source_of, tempo
from support.sounding import chunk
from wirework.runtime.assets import AssetError
from wirework.runtime.audio.lengths import facts_of
from wirework.runtime.audio.midi.events import MAX_BYTES
from wirework.runtime.audio.midi.piece import TAIL, Piece

TUNE = midi(tempo(0, 60) + marker(1, "Höhe"), note(0) + note(1, key=72))
END = b"\0\xff\x2f\0"


def raw(track, division=96, form=0, count=1, before=b""):
    header = b"MThd" + struct.pack(">IHHh", 6, form, count, division)
    return header + before + b"MTrk" + struct.pack(">I", len(track)) + track


@pytest.fixture
def facts(tmp_path):
    def read(content, settings="", name="tune.mid"):
        (tmp_path / name).write_bytes(content)
        (tmp_path / f"{name}.import.toml").write_text(settings, "utf-8")
        return facts_of(tmp_path / name)

    return read


def test_messages_and_their_times_are_those_that_mido_reads(tmp_path):
    draw = random.Random(1).randrange
    tracks = [[each for beat in range(0, 40, 3) for each in tempo(beat, draw(40, 240))]]
    for channel in range(3):
        tracks.append(track := [])
        for beat in (draw(40 * BEAT) / BEAT for _ in range(30)):
            track += note(beat, key=draw(128), channel=channel)
            track += message(beat, "aftertouch", value=draw(128), channel=channel)
            track += message(beat + 0.5, "sysex", data=[1, 2, 3])
    (path := tmp_path / "tune.mid").write_bytes(content := midi(*tracks))
    now, times, messages = 0.0, [], []
    for each in mido.MidiFile(file=io.BytesIO(content)):
        now += each.time
        if hasattr(each, "channel"):
            times.append(now)
            messages.append((*each.bytes(), 0)[:3])
    piece = Piece(path)
    assert [each[1:] for each in piece.events.messages] == messages
    assert piece.seconds([each[0] for each in piece.events.messages]) == pytest.approx(times)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tune.KAR", TUNE),
        ("padded.mid", TUNE + b"\x1a" * 100),
        ("tune.rmi", chunk(b"RIFF", b"RMID" + chunk(b"DISP", b"odd") + chunk(b"data", TUNE))),
    ],
    ids=["karaoke", "padded", "riff"],
)
def test_wrappers_change_nothing(facts, name, content):
    assert facts(content, name=name) == (2 + TAIL, ((1.0, "sound.cue.Höhe"),), 0, 2)


@pytest.mark.parametrize(
    "content",
    [
        raw(b"\x60\xff\x08\1A" + END),  # a program's name
        raw(b"\x60\xff\x59\2\x63\7" + END),  # a key of 99 sharps
        raw(b"\0\x90\x45\x40\0\xff\1\0\x60\x45\0" + END),  # running status across a text
        raw(b"\x60\x90\x45\x40"),  # no end
        raw(b"\x60\x90\x45\x40" + END + b"\0\0"),
        raw(b"\x60\x90\x45\x40" + END, before=b"XFIH\0\0\0\1x"),
    ],
)
def test_the_quirks_of_real_files_keep_their_time(facts, content):
    assert facts(content).loop_end == 0.5


@pytest.mark.parametrize(("frames", "seconds"), [(25, 3 / 25), (29, 3 / 29.97)])
def test_smpte_ticks_take_no_notice_of_the_tempo(facts, frames, seconds):
    content = raw(b"\0\xff\x51\3\1\0\0\x78\x90\x45\x40" + END, division=-frames << 8 | 40)
    assert facts(content).loop_end == pytest.approx(seconds, rel=1e-5)


def test_a_file_may_mark_its_own_loop(facts):
    assert facts(midi(note(0, 8) + marker(2, "loopStart") + marker(6, "Loop End")))[2:] == (1, 3)
    assert facts(midi(note(0, 8) + control(4, 111, 0)))[2:] == (2, 4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>", "not a MIDI file"),
        (TUNE[:-3], "cut short"),
        (raw(END, form=1, count=60_000), "track 2 of 60000 is missing"),
        (raw(END, form=2, count=2), "type 2"),
        (raw(END, division=0), "how long a tick is"),
        (raw(b"\0\x45\x40"), "track 1 is damaged"),
        (raw(b"\0\xff\x51\3\0\0\0"), "tempo at beat 0"),
        (raw(b"\xff\xff\xff\x7f\x90\x45\x40"), "388.4 hours"),
        (TUNE + bytes(MAX_BYTES), "2 MiB"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_damaged_or_absurd_file_is_named(facts, content, cause):
    with pytest.raises(AssetError, match=rf"tune\.mid: .*{cause}"):
        facts(content)


def test_a_changed_byte_is_played_or_refused(tmp_path):
    draw, refused = random.Random(2).randrange, 0
    for at in range(len(TUNE)):
        try:
            source = source_of(tmp_path, TUNE[:at] + bytes([draw(256)]) + TUNE[at + 1 :])
            assert abs(source.read(0, 500)).max() < 1
        except AssetError:
            refused += 1
    assert 20 < refused < len(TUNE)


@pytest.mark.parametrize(
    ("sync", "cause"),
    [
        ('{ marker = "Hohe", at = 1 }', "no marker 'Hohe'.*Did you mean 'Höhe'"),
        ('{ beat = 2, at = 1 }, { marker = "Höhe", at = 2 }', "point 2 is no later in the music"),
        ("{ beat = 0, at = 1 }, { beat = 1, at = 1 }", r"toml:1: .*order of time.* point 2"),
        ("{ bar = 0, at = 1 }", "either `beat` or `marker`"),
        ('{ beat = 0, at = "0:01" }', "each a number"),
        ("{ beat = 0, at = 0 }, { beat = 0.001, at = 100 }", "hours"),
    ],
)
def test_faulty_sync_points_are_explained(facts, sync, cause):
    with pytest.raises(AssetError, match=cause):
        facts(TUNE, f"sync = [{sync}]")
