"""Lines in games, with a stand-in for piper."""

import re
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from support.games import alone, doing, thing
from support.graphs import through_json
from support.packs import packed, put
from support.recordings import frozen
from support.sounding import act, game_in, heard, orders, project, tell
from support.speaking import head, stand_in, start_afresh
from wirework.compiler import load_game
from wirework.compiler.assets.uses import uses_of
from wirework.compiler.packing import pack_project
from wirework.compiler.refactoring import carry_out, move_files
from wirework.compiler.testing import expect
from wirework.compiler.workspace import Workspace
from wirework.graphs import GraphError
from wirework.nodes.library.speech_mouths import line, mouth
from wirework.runtime.animation import poses
from wirework.runtime.audio.speech import store, synthesis
from wirework.runtime.packs import open_pack
from wirework.runtime.reloading import carry_over
from wirework.runtime.replay import Replay, Timeline, Trace

BRAIN = "hero/brain"


@pytest.fixture(autouse=True)
def spoken(monkeypatch, tmp_path):
    return stand_in(monkeypatch, tmp_path / "cache")


@pytest.fixture
def root(tmp_path):
    return tmp_path / "game"


def saying(root, text="aamaa...oo", morphs=("jawOpen",), mouth=None, **ports):
    head(root / "head.glb", *morphs)
    nodes = {"face": thing(*["mouth"] * bool(mouth), model="head.glb")}
    nodes |= {"mouth": {"type": "scene.mouth", **mouth}} if mouth else {}
    return game_in(root, doing("speech.say", text=text, **ports), nodes, children=["face"])


def lose_piper(monkeypatch, tmp_path):
    monkeypatch.undo()
    start_afresh(monkeypatch, tmp_path / "another machine")
    monkeypatch.setattr(synthesis, "has_extra", lambda: False)


def morphs(game):
    [posed] = game.view().poses.values()
    return posed.morphs[0].tolist()


def jaw(game, morph="jawOpen"):
    return game.world._systems["animation"].laid(game.world.find("hero/face"), morph, "weight")[0]


def read(node, game, **ports):
    return node(game.graphs[BRAIN].context, **ports)


def test_a_line_is_heard_shown_and_mouthed_and_then_is_done(root):
    (game := saying(root, flat=True)).step()
    sound, jaws = [], []
    assert read(line, game) == (True, "aamaa...oo", "hero", 0, 1)
    for _ in range(59):
        sound.append(game.listen(1 / 60))
        jaws.append(jaw(game))
        assert read(mouth, game).open == pytest.approx(jaws[-1], abs=1e-6)
    at = [jaws[round(seconds * 60) - 1] for seconds in (0.1, 0.25, 0.4, 0.65, 0.9)]
    assert at == pytest.approx([1, 0, 1, 0, 0.7], abs=1e-6)
    assert np.abs(np.diff(jaws)).max() < 0.7
    peaks = np.abs(np.array(sound)).max(axis=(1, 2))
    assert peaks[3:28] == pytest.approx(0.5, abs=0.02) and peaks[33:46].max() < 1e-3
    assert game.graphs[BRAIN].states == ["busy"] and heard(game)[0].sound.bus == "voice"
    game.step()
    assert game.graphs[BRAIN].states == ["done"] and read(line, game).text == ""
    assert not {"speech", "animation"} & game.snapshot()["systems"].keys()


def test_leaving_its_state_stops_a_line_and_eases_the_mouth_shut(root):
    (game := saying(root, "aaaaaaaa")).advance(0.3)
    tell(game, "stop")
    jaws = [jaw(game)] + [game.step() or jaw(game) for _ in range(6)]
    assert jaws == sorted(jaws, reverse=True) and jaws[0] > jaws[2] > jaws[-1] == 0
    assert not heard(game)


def test_a_pause_holds_a_line_and_a_speaker_with_no_face_loads_no_animation(root):
    (game := saying(root, morphs=())).advance(0.25)
    before = read(line, game), read(mouth, game)
    game.pause()
    game.advance(2)
    assert (read(line, game), read(mouth, game)) == before and before[1].viseme == "PP"
    assert "animation" not in game.world._systems.loaded


def test_an_objects_next_line_interrupts_its_last(root):
    first = act("speech.say", text="aaaaaaaa", interrupted={"to": "cut"})
    cut = act("sound.set_mixer", input="cut", value=1)
    game = game_in(root, orders(first=first, cut=cut, second=act("speech.say", text="oooooo")))
    for event in "first", "second":
        tell(game, event)
        game.advance(0.2)
    assert read(line, game).text == "oooooo" and read(mouth, game).viseme == "oh"
    assert len(heard(game)) == 1 and game.soundscape().mixer_inputs == {"cut": 1}


@pytest.mark.parametrize(
    ("names", "rows", "weights"),
    [
        (["jawOpen", "viseme_aa", "viseme_O", "viseme_PP"], None, [0, 0, 1, 0]),
        (["vrc.v_oh", "vrc.v_aa"], None, [1, 0]),
        (["blink", "JawOpen", "mouthPucker"], None, [0, 0.7, 0.7]),
        (["jawOpen", "Gape"], [{"morph": "Gape"}, {"shape": "oh", "morph": "Gape"}], [0, 0.85]),
    ],
)
def test_morphs_are_found_by_name_or_by_a_mapping(root, names, rows, weights):
    game = saying(root, "oooo", names, rows and {"morphs": rows, "strength": 0.5})
    game.advance(0.2)
    assert morphs(game) == pytest.approx(weights)


def test_a_misspelt_morph_is_told_once(root, caplog):
    saying(root, morphs=["Gape"], mouth={"morphs": [{"morph": "Gap"}]}).advance(0.2)
    assert caplog.messages == [
        "A scene.mouth finds no morph 'Gap' in head.glb: did you mean 'Gape'?"
    ]


def test_a_line_is_spoken_once_unless_its_take_is_damaged(root, spoken, tmp_path):
    def length(*arguments, **ports):
        (game := saying(root, *arguments, **ports)).step()
        return read(line, game).length

    assert [length("é a"), length(" e\u0301\n a"), len(spoken)] == [0.3, 0.3, 1]
    [file] = tmp_path.glob("cache/speech/*.speech")
    file.write_bytes(file.read_bytes()[:-9] + b"bad" + file.read_bytes()[-6:])
    assert [length("é a"), length("é a"), length("é a", speed=2), len(spoken)] == [0.4, 0.4, 0.3, 3]


def test_a_rewind_and_a_replay_with_no_piper_meet_the_same_mouth(root, monkeypatch, tmp_path):
    timeline, states = Timeline(game := saying(root)), {}
    tell(game, "stop", "go")
    for tick in range(2, 70):
        game.step()
        states[tick] = frozen(game), jaw(game)
    timeline.write(tmp_path / "a.trace")
    lose_piper(monkeypatch, tmp_path)
    for tick in 50, 2, 14, 68:
        timeline.seek(tick)
        assert (frozen(timeline.game), jaw(timeline.game)) == states[tick]
    replay = Replay(Trace(tmp_path / "a.trace"), lambda: load_game(root))
    assert replay.run() is None and frozen(replay.game) == states[69][0]


@pytest.mark.parametrize("ticks", [0, 20])
def test_a_snapshot_goes_on_in_another_game(root, ticks):
    (game := saying(root)).advance(ticks / 60)
    (other := load_game(root)).restore(through_json(game.snapshot()))
    for _ in range(65):
        assert game.step() == other.step() and frozen(game) == frozen(other)


def test_a_reload_keeps_swaps_and_ends_a_line(root):
    (game := saying(root, "aaaaaaaa")).advance(0.25)
    (game := carry_over(game, saying(root, "aaaaaaaa").settings)[0]).step()
    assert read(line, game).time == pytest.approx(0.25) and jaw(game) == 1
    (game := carry_over(game, saying(root, "oooo").settings)[0]).advance(0.2)
    assert read(line, game).text == "oooo" and len(heard(game)) == 1
    quiet = game_in(root, None, {"face": thing(model="head.glb")}, children=["face"])
    (game := carry_over(game, quiet.settings)[0]).step()
    assert not heard(game) and jaw(game) == 0


def test_the_game_goes_on_while_a_thread_waits_for_the_voice(root, monkeypatch):
    gate, speak = threading.Event(), synthesis.synthesize
    monkeypatch.setattr(synthesis, "synthesize", lambda order: gate.wait(10) and speak(order))
    (game := saying(root)).threaded = True
    game.advance(2)
    assert game.graphs[BRAIN].states == ["busy"] and not heard(game)
    gate.set()
    for _ in range(2000):
        if game.step() or heard(game):
            break
        time.sleep(0.005)
    assert read(line, game).length == 1


def test_with_no_extra_lines_are_shown_in_silence(root, monkeypatch, tmp_path, caplog, cli):
    lose_piper(monkeypatch, tmp_path)
    game = saying(root, "Halt, pal")
    for _ in range(2):
        assert not game.listen(0.2).any()
        assert read(line, game).text == "Halt, pal" and jaw(game) > 0.5
        game.advance(1.5)
        assert game.graphs[BRAIN].states == ["done"]
        game.send("go")
    [message] = caplog.messages
    assert "wirework[speech]" in message and "wirework[speech]" in cli("check", root).err
    with pytest.raises(GraphError, match=r"node 'it': its line can't be packed: .*\[speech\]"):
        packed(root)


def test_a_voice_in_a_folder_goes_by_its_content(root, spoken, caplog, cli):
    saying(root, voice="voices/ann").step()
    assert "'voices/ann' is neither a name" in caplog.text
    assert "'voices/ann' is neither a name" in cli("check", root).err
    for model in "one", "one", "another":
        put(root, {"voices/ann/a.onnx": model, "voices/ann/a.onnx.json": "{}"})
        load_game(root).step()
    assert [Path(each.model).name for each in spoken] == ["a.onnx"] * 2


@pytest.mark.parametrize(("text", "exit"), [("a" * 501, "refused"), (" \n", "done")], ids=len)
def test_what_is_too_long_or_blank_never_reaches_the_voice(root, spoken, text, exit):
    (game := saying(root, text)).step()
    assert game.graphs[BRAIN].states == [exit] and not spoken


def test_a_pack_needs_neither_piper_nor_the_voice(root, monkeypatch, tmp_path, caplog):
    put(root, {"ann.onnx": "model", "ann.onnx.json": "{}"})
    wired = act("speech.say", text={"expr": "'oo' + 'ooo'"}, voice="ann.onnx", flat=True)
    typed = act("speech.say", text="aaa", voice="ann.onnx", flat=True)
    project(root, orders(wired=wired, typed=typed))
    [warning] = pack_project(root, file := tmp_path / "a.wwpack").warnings
    assert "node 'wired'" in str(warning) and "speech.prepare" in str(warning)
    ready = act("speech.prepare", texts=["ooooo"], voice="ann.onnx")
    project(root, orders(wired=wired, typed=typed, ready=ready))
    assert not pack_project(root, file).warnings
    lose_piper(monkeypatch, tmp_path)
    game = open_pack(file).game()
    for event, length in ("typed", 0.3), ("wired", 0.5):
        tell(game, "ready", event)
        assert game.listen(0.2).max() > 0.45 and read(line, game).length == length
        game.advance(0.5)
    assert not caplog.messages and not store.takes_folder().exists()


def test_a_voice_is_followed_as_a_folder_and_as_a_file(root):
    put(root, {"voices/ann/a.onnx": "model", "voices/ann/a.onnx.json": "{}"})
    whole = act("speech.say", text="aa", voice="voices/ann")
    file = act("speech.prepare", texts=["aa"], voice="voices/ann/a.onnx")
    project(root, orders(whole=whole, file=file))
    for old, new in ("voices/ann/a.onnx", "voices/ann/b.onnx"), ("voices", "cast"):
        carry_out(move_files(Workspace(root), {root / old: root / new}))
    uses = uses_of(Workspace(root), root / "cast")
    assert {e.text for e in uses if e.is_certain} == {"cast/ann", "cast/ann/b.onnx"}
    assert (root / "cast/ann/b.onnx.json").is_file()


def test_a_voices_path_may_have_backslashes(root, spoken):
    put(root, {"voices/ann/a.onnx": "model", "voices/ann/a.onnx.json": "{}"})
    saying(root, voice="voices\\ann").step()
    assert [Path(each.model).name for each in spoken] == ["a.onnx"]


def test_a_face_with_no_animation_is_shown_without_machine_code(root, monkeypatch):
    monkeypatch.setitem(vars(poses._place), "compiled", None)
    (game := saying(root)).advance(0.1)
    assert morphs(game)[0] > 0.5


def test_outside_a_game_a_line_only_takes_time(write, spoken):
    (graph := alone(write, "speech.say", text="Who goes there?")).advance(1)
    assert graph.states == ["busy"]
    graph.advance(1)
    assert graph.states == ["done"] and not spoken


def test_a_crowds_agents_speak(root):
    herd = {"type": "scene.crowd", "count": 2, "children": ["mind"]}
    mind = {"mind.graph.toml": doing("speech.say", text="aa")}
    with pytest.warns(UserWarning, match="agent by agent"):
        game = game_in(root, None, {"herd": herd, "mind": {"type": "mind.graph.toml"}}, mind)
    game.advance(0.1)
    assert len(heard(game)) == 2
    game.advance(0.2)
    assert [each.states for each in game.crowds["herd/mind"]._singles] == [["done"]] * 2


def test_the_manuals_head_talks_with_subtitles(root, cli, wirework):
    page = (Path(__file__).parents[4] / "docs/speech.md").read_text("utf-8")
    files = dict(re.findall(r"(?s)```toml\n# (\S+)\n(.*?)```", page))
    head(project(root, files=files) / "head.glb", "jawOpen")
    assert cli("check", root).err == ""
    (game := wirework.game(root)).advance(0.15)
    assert game.ui.read("words") == "Halt! Who goes there?" and morphs(game)[0] > 0.5
    game.advance(2.1)
    assert game.ui.read("words") == "Show me your papers."
    expect(game).to_have_played("speech:Halt*")
