import numpy as np
import pytest

from support.graphs import through_json
from support.music import (
    RATE,
    SAW,
    control,
    marker,
    midi,
    note,
    onsets,
    program,
    recording,
    source_of,
    tempo,
)
from support.packs import packed
from support.sounding import act, game_in, heard, orders, project
from wirework.compiler import load_game
from wirework.compiler.import_settings import check_asset
from wirework.compiler.refactoring import carry_out, move_files
from wirework.compiler.workspace import Workspace
from wirework.graphs import GraphError
from wirework.runtime.audio.midi.piece import TAIL
from wirework.runtime.packs import open_pack

# A player who drifts: the MIDI is on the left, and the recording's clicks are on the right.
CLICKS = [0.1, 0.35, 0.6, 0.9, 1.2, 1.5]
SYNC = """recording = "takes/band.wav"
sync = [{ beat = 0, at = 0.1 }, { marker = "slow", at = 0.6 }, { beat = 4, at = 1.2 }]
"""
BEATS = program(SAW) + control(0, 10, 0) + [each for beat in range(6) for each in note(beat, 0.1)]


def clicks(rate=RATE):
    samples = np.zeros((round(1.75 * rate), 2))
    for time in CLICKS:
        samples[round(time * rate) :][:20, 1] = 0.3
    return recording(samples, rate)


FILES = {
    "music/tune.mid": midi(BEATS + marker(2, "slow") + marker(3, "between")),
    "music/tune.mid.import.toml": SYNC,
    "music/takes/band.wav": clicks(44_100),
}
BRAIN = orders(
    begin=act("music", file="music/tune.mid", fade=0, bus="effects"),
    once=act("play", file="music/tune.mid", flat=True),
    seek=act("seek", name="music", time=0.8),
    hold=act("pause", name="music"),
    go_on=act("resume", name="music"),
)


def listen(game, event, seconds):
    game.send(event)
    return game.listen(seconds)


def test_sync_points_keep_the_rubato_between_them(tmp_path):
    sync = "sync = [{ beat = 0, at = 0.1 }, { beat = 2, at = 1 }]"
    sound = source_of(tmp_path, midi(tempo(1, 60), BEATS), sync).read(0, 2 * RATE)
    assert onsets(sound[:, 0]) == pytest.approx([0.1, 0.4, 1, 1.6], abs=0.001)


def test_notes_meet_a_drifting_click_track_through_loops_seeks_and_pauses(tmp_path):
    game = game_in(tmp_path, BRAIN, files=FILES)
    steps = ("begin", 2.25), ("seek", 0.35), ("hold", 0.25), ("go_on", 0.45)
    sound = np.concatenate([listen(game, *step) for step in steps])
    notes, recorded = onsets(sound[:, 0]), onsets(sound[:, 1])
    expected = [*CLICKS, 1.85, 2.1, 2.35, 2.9, 3.2]
    assert recorded - recorded[0] + CLICKS[0] == pytest.approx(expected, abs=0.001)
    assert notes == pytest.approx(recorded, abs=0.001)


def test_markers_move_with_the_notes_in_each_lap_and_after_a_restore(tmp_path):
    brain = orders(begin=act("music", file="music/tune.mid", fade=0))
    brain += (
        '\n[nodes.cued]\ntype = "on.event"\nevent = "sound.cue.between"\nthen = { to = "tick" }'
    )
    brain += '\n[nodes.tick]\ntype = "sound.play"\nfile = "sfx/a.wav"\nflat = true'
    game, times = game_in(tmp_path, brain, files=FILES), set()
    game.send("begin")
    for tick in range(170):
        game.step()
        if tick == 100:
            game.restore(through_json(game.snapshot()))
        music, *others = heard(game)
        times |= {each.began - music.began for each in others}
    assert sorted(times) == pytest.approx([0.9, 1.75 + 0.9])


def test_played_once_it_rings_out(tmp_path):
    game = game_in(tmp_path, BRAIN, files=FILES | {"music/tune.mid.import.toml": ""})
    sound = listen(game, "once", 2.7)
    assert heard(game)[0].length == pytest.approx(2.55 + TAIL)
    assert sound[round(2.58 * RATE) :].any()


def test_its_recording_follows_a_move_and_goes_into_a_pack(tmp_path):
    root = project(tmp_path / "p", BRAIN, files=FILES)
    carry_out(move_files(Workspace(root), {root / "music/takes/band.wav": root / "band.wav"}))
    assert '"../band.wav"' in (root / "music/tune.mid.import.toml").read_text()
    sound = listen(open_pack(packed(root)).game(), "begin", 0.5)
    assert len(onsets(sound[:, 1])) == 2
    assert (sound == listen(load_game(root), "begin", 0.5)).all()


def test_check_names_what_its_settings_lack(tmp_path):
    root = project(tmp_path, files=FILES | {"music/tune.mid.import.toml": 'soundfont = "gm.sf2"'})
    (fault,) = check_asset(root / "music/tune.mid")
    assert "gm.sf2: the file does not exist" in fault.message


def test_a_pack_refuses_a_recording_from_outside_the_project(tmp_path):
    (tmp_path / "band.wav").write_bytes(clicks(1000))
    outside = {"music/tune.mid.import.toml": 'recording = "../../band.wav"'}
    with pytest.raises(GraphError, match=r"band\.wav.*outside"):
        packed(project(tmp_path / "p", BRAIN, files=FILES | outside))


def test_a_loop_goes_round_at_its_last_event_and_rings_on(tmp_path):
    tune = midi(program(SAW) + note(0.5, 0.25) + marker(0.75, "end"))
    sound = listen(game_in(tmp_path, BRAIN, files={"music/tune.mid": tune}), "begin", 0.7)[:, 0]
    first, second = onsets(sound)
    assert second - first == pytest.approx(0.375, abs=1e-4)
    assert np.abs(sound[round((first + 0.135) * RATE) :][:500]).max() > 0.01
