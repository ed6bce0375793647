"""Sounds through snapshots, rewinds, replays, saves and reloads."""

import pytest

from support.games import doing
from support.graphs import through_json, toml
from support.packs import put
from support.recordings import frozen
from support.sounding import act, emitter, game_in, heard, names, orders, tell, wav
from wirework.compiler import load_game
from wirework.compiler.refactoring import carry_out, rename_node
from wirework.compiler.workspace import Workspace
from wirework.runtime import SnapshotError
from wirework.runtime.reloading import carry_over
from wirework.runtime.replay import Replay, Timeline, Trace

BRAIN = orders(
    beat=act("play", files=["sfx/a.wav", "sfx/b.wav", "sfx/c.wav"], pitch_variation=0.2),
    line=act("perform", file="sfx/one.wav", done={"to": "calm"}),
    calm=act("music", file="sfx/two.wav"),
    duck=act("set_mixer", input="depth", value=2),
)


def humming(root, **ports):
    hum = emitter(loop=True, marks=[{"event": "beat", "at": 0.3}]) | ports
    return game_in(root, BRAIN, {"hum": hum}, children=["hum"])


def reloaded(game, edited):
    new, notes = carry_over(game, edited.settings)
    assert notes == []
    return new


def test_a_rewind_and_a_replay_play_the_same(tmp_path):
    line, states = Timeline(game := humming(tmp_path)), {}
    tell(game, "line", "duck")
    for tick in range(2, 101):
        game.step()
        states[tick] = frozen(game), heard(game)
    assert names(game) == ["two", "one"]
    line.write(tmp_path / "a.trace")
    era = game.soundscape().era
    for tick in 80, 20, 61, 60:
        line.seek(tick)
        assert (frozen(line.game), heard(line.game)) == states[tick]
    assert line.game.soundscape().era is not era
    replay = Replay(Trace(tmp_path / "a.trace"), lambda: load_game(tmp_path))
    assert replay.run() is None and frozen(replay.game) == states[100][0]
    saved = through_json(replay.game.snapshot())
    for key, value in ("pitch", 0), ("sound", 9), ("start", "soon"):
        saved["systems"]["sounds"]["playbacks"][0][key] = value
        with pytest.raises(SnapshotError, match=r"playback|sounds"):
            replay.game.restore(saved)
        saved = through_json(replay.game.snapshot())


def test_a_scenes_sound_follows_edits_and_starts_again_only_for_another_file(tmp_path):
    (game := humming(tmp_path)).advance(0.75)
    game = reloaded(game, humming(tmp_path, volume=0.5, range=9, pitch=2))
    [hum] = heard(game)
    assert (hum.position(0.85), hum.volume(0.75), hum.sound.space.range) == (0.95, 0.5, 9)
    put(tmp_path, {"sfx/long.wav": wav(3)})
    game = reloaded(game, humming(tmp_path, file="sfx/long.wav"))
    assert [(each.length, each.began) for each in heard(game)] == [(3, 0.75)]
    put(tmp_path, {"sfx/long.wav": wav(4)})
    game = reloaded(game, load_game(tmp_path))
    assert [(each.length, each.began) for each in heard(game)] == [(4, 0.75)]
    (game := reloaded(game, game_in(tmp_path, BRAIN))).step()
    assert not game.world._systems["sounds"].playbacks


def test_a_reload_keeps_swaps_and_ends_a_performance(tmp_path):
    def singing(file, **ports):
        return game_in(tmp_path, doing("sound.perform", file=file, **ports))

    (game := singing("sfx/one.wav")).advance(0.5)
    game = reloaded(game, singing("sfx/one.wav", range=9))
    assert [each.began for each in heard(game)] == [0]
    (game := reloaded(game, singing("sfx/two.wav"))).advance(1.99)
    assert names(game) == ["two"] and game.graphs["hero/brain"].states == ["busy"]
    assert not heard(reloaded(game, game_in(tmp_path)))
    game.step()
    assert game.graphs["hero/brain"].states == ["done"]


def test_a_graph_that_a_reload_adds_is_heard(tmp_path):
    nodes = {"go": {"type": "on.start", "then": {"to": "it"}}, "it": act("music", file="sfx/a.wav")}
    (game := game_in(tmp_path)).advance(0.5)
    (game := reloaded(game, game_in(tmp_path, toml("activity", nodes=nodes)))).step()
    assert names(game) == ["a"]


def test_a_save_goes_on_after_a_rename(tmp_path):
    tell(game := humming(tmp_path), "line")
    game.advance(0.5)
    game.save(tmp_path / "a.save")
    put(tmp_path, {"wirework.toml": (tmp_path / "wirework.toml").read_text() + "\nrenamed = []"})
    carry_out(rename_node(Workspace(tmp_path), tmp_path / "main.scene.toml", "hero", "heroine"))
    game = load_game(tmp_path)
    assert game.load(tmp_path / "a.save") == []
    assert [(e.owner, e.began) for e in heard(game)] == [("heroine/hum", 0), ("heroine", 1 / 60)]
    game.advance(0.5)
    assert names(game) == ["two", "one"]
