"""Playing sounds from logic: the ticks of their events, and what they outlive."""

import math
import re
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.games import alone, doing
from support.graphs import through_json, toml
from support.packs import put
from support.sounding import (
    FILES,
    act,
    cues,
    emitter,
    game_in,
    heard,
    names,
    orders,
    project,
    tell,
    wav,
)
from wirework.compiler import load
from wirework.compiler.testing import expect
from wirework.runtime.audio.lengths import Facts
from wirework.runtime.audio.playbacks import Marker, Sound
from wirework.runtime.hosting import Runner, World3D

STEPS = ["sfx/a.wav", "sfx/b.wav", "sfx/c.wav"]
BRAIN = (
    orders(
        line=act("play", file="sfx/cued.wav", name="line", marks=[{"event": "beat", "at": 0.25}]),
        step=act("play", files=STEPS, pitch_variation=0.1),
        hum=act("play", file="sfx/two.wav", loop=True, name="hum", fade=1.0),
        click=act("play", file="sfx/one.wav", bus="interface"),
        blast=act("play", file="sfx/one.wav", point=[3, 0, 0], delay=0.5),
        lost=act("play", file="sfx/lost.wav", name="lost", loop=True),
        hold=act("pause", name="line"),
        carry_on=act("resume"),
        rewind=act("seek", name="line", time=0.25),
        faster=act("set_pitch", pitch=2),
        softer=act("set_volume", volume=0.5, fade=1),
        hush=act("stop", object="*", fade=0.5),
        calm=act("music", file="sfx/two.wav"),
        fight=act("music", file="sfx/one.wav", in_step=True),
        quiet=act("music"),
        duck=act("set_mixer", input="depth", value=0.5),
        leave=act("level.load", level="cave.scene.toml"),
        ring=act("start", name="bell"),
        linger=act("wait", name="line", done={"to": "step"}),
        read=act("event.send", event="where", delay={"from": "state.time"}),
    )
    + '[nodes.state]\ntype = "sound.state"\nname = "line"\n'
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    bell = emitter(autoplay=False, marks=[{"event": "dong", "at": 0.5}])
    files = {"sfx/cued.wav": wav(1, cues((510, "word"))), "cave.scene.toml": toml("scene")}
    return project(tmp_path_factory.mktemp("playing"), BRAIN, {"bell": bell}, files, ["bell"])


@pytest.fixture
def game(root, wirework):
    return wirework.game(root)


def sent(game, name):
    return [each.tick for each in game.history if (each.verb, each.name) == ("sent", name)]


def test_marks_and_the_end_come_on_their_ticks(game):
    tell(game, "line", "linger", "ring")
    game.advance(0.5)
    tell(game, "read")
    game.advance(0.6)
    events = "beat", "sound.cue.word", "sound.ended.line", "dong", "sound.ended.bell", "where"
    assert [sent(game, each) for each in events] == [[16], [32], [61], [31], [61], [63]]
    expect(game).to_have_sent("sound.ended.line", to="hero", file="sfx/cued.wav", stopped=False)
    expect(game, ticks=(61, 61)).to_have_played("?.wav")  # which had waited


def test_they_follow_pauses_seeks_and_pitch(game):
    tell(game, "line")
    for tick, order in (11, "hold"), (21, "carry_on"), (31, "rewind"), (37, "faster"):
        game.at(tick - 1)
        tell(game, order)
    game.advance(1)
    # At tick 37 the cue is 0.16 s away, and the end 0.65 s, at twice the pace.
    assert sent(game, "beat") == [26, 32]
    assert sent(game, "sound.cue.word") + sent(game, "sound.ended.line") == [37 + 5, 37 + 20]


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return game_in(tmp_path_factory.mktemp("bare"))


HUNDREDTHS = st.integers(0, 20).map(lambda each: Fraction(each, 100))
ORDERS = st.one_of(
    st.tuples(st.just("set_pitch"), st.sampled_from([Fraction(1, 3), 1, Fraction(3, 2), 16])),
    st.tuples(st.just("seek"), HUNDREDTHS.filter(lambda each: each < Fraction(1, 5))),
    st.tuples(st.sampled_from(["pause", "resume", "resume", "restore"]), st.none()),
)


@settings(max_examples=25)
@given(st.sets(HUNDREDTHS, min_size=1, max_size=3), st.dictionaries(st.integers(1, 40), ORDERS))
def test_a_loop_sends_what_a_playhead_of_fractions_passes(bare, marks, told):
    length, back, system = Fraction(1, 5), Fraction(1, 20), bare.world._systems["sounds"]
    system.plan_restore({})()
    facts = Facts(float(length), tuple(Marker(float(e), f"m{e}") for e in marks), float(back))
    serial, posted = system.play(Sound("key:", loop=True), facts=facts), []
    bare.world._post = posted.append
    laps = [e + n * (length - back) for e in marks for n in range(80) if not n or e >= back]
    place, pitch, is_paused, is_fresh = Fraction(0), 1, False, True
    for tick in range(1, 41):
        bare.step()
        passed = []
        if not is_paused:
            before, place = place, place + Fraction(pitch) / 60
            passed = [e for e in laps if before < e <= place or (is_fresh and e == before)]
            is_fresh = False
        assert len(posted) == len(passed)
        posted.clear()
        order, value = told.get(tick, ("", None))
        if order == "restore":
            system.plan_restore(through_json(system.snapshot()))()
        elif order:
            getattr(system, order)(serial, *[] if value is None else [float(value)])
        pitch = value if order == "set_pitch" else pitch
        place, is_fresh = (value, True) if order == "seek" else (place, is_fresh)
        is_paused = {"pause": True, "resume": False}.get(order, is_paused)


def test_footsteps_vary_and_never_repeat(game):
    for _ in range(60):
        tell(game, "step")
    played = [each for each in game.history if each.verb == "played"]
    files, pitches = [each.name for each in played], [each.fields["pitch"] for each in played]
    assert set(files) == set(STEPS) and all(map(str.__ne__, files, files[1:]))
    assert 1 / 1.1 <= min(pitches) < 0.94 and 1.06 < max(pitches) <= 1.1


def test_volumes_fade_from_where_they_are(game):
    def volume():
        return heard(game)[0].volume(game.soundscape().world_time)

    tell(game, "hum")
    game.advance(0.8 - 1 / 60)
    tell(game, "softer")
    game.advance(0.5 - 1 / 60)
    tell(game, "softer")  # which doesn't begin the same fade again
    assert volume() == pytest.approx(0.65)
    tell(game, "hush")
    game.advance(0.25)
    assert volume() == pytest.approx(0.645 / 2)
    expect(game, within=0.25).to_have_sent("sound.ended.hum", stopped=True)
    assert game.sounds() == []


def test_a_one_shot_outlives_its_object_and_a_loop_does_not(game):
    game.object("hero").position = 1, 2, 3
    tell(game, "line", "hum", "ring", "blast")
    game.destroy("hero")
    game.advance(0.9)
    assert names(game) == ["cued", "one", "one"] and heard(game)[2].began == 31 / 60
    assert game.soundscape().positions[-2:].tolist() == [[1, 2, 3], [3, 0, 0]]
    game.advance(2)
    assert not game.soundscape().spatial and not sent(game, "beat")


def test_the_worlds_sounds_hold_in_a_pause_and_the_interfaces_go_on(game):
    tell(game, "line", "click")
    game.pause()
    game.advance(1.5)
    scape = game.soundscape()
    assert game.sounds() == ["sfx/cued.wav"] and scape.is_held(line := scape.spatial[0])
    assert line.position(scape.time_of(line)) == 0 and not scape.is_held(scape.flat[0])
    game.resume()
    game.advance(1)
    assert sent(game, "sound.ended")[0] == 61 and sent(game, "sound.ended.line") == [151]


def test_music_cross_fades_at_one_power_and_outlives_its_level(game):
    tell(game, "calm", "hum", "duck")
    game.advance(1.25)
    tell(game, "calm")
    assert names(game) == ["two", "two"]
    tell(game, "fight")
    era = game.soundscape().era
    tell(game, "leave")
    game.advance(0.3)
    (old, new), scape = heard(game), game.soundscape()
    assert (game.level, scape.era, scape.mixer_inputs) == ("cave.scene.toml", era, {"depth": 0.5})
    assert math.hypot(old.volume(scape.time), new.volume(scape.time)) == pytest.approx(1)
    assert old.position(scape.time) - 1 == pytest.approx(new.position(scape.time))
    expect(game, within=1).to_have_sent("sound.ended.music", file="sfx/two.wav")
    assert names(game) == ["one"]


def test_a_missing_file_is_named_once_and_the_game_goes_on(game, caplog):
    for _ in range(2):
        tell(game, "lost")
        assert not game.soundscape().spatial
    expect(game, within=0.1).to_have_sent("sound.ended.lost", times=2)
    [message] = caplog.messages
    assert "lost.wav: the file does not exist" in message


def test_a_test_says_what_was_played(game):
    tell(game, "click", "line")
    expect(game).to_have_played("one.wav", "sfx/cued.wav")
    expect(game.graph("hero")).to_have_played("one.wav", bus="interface", object="hero", times=1)
    expect(game, during=0.1).not_to_have_played("two.wav")
    with pytest.raises(AssertionError, match=r"There was tick 1: hero/brain played sfx/one\.wav"):
        expect(game).to_have_played("one.wav", loop=True)
    with pytest.raises(LookupError, match=r"no sound 'tow\.wav'\. Did you mean 'two\.wav'"):
        expect(game).not_to_have_played("tow.wav")
    game.forget()
    expect(game).not_to_have_played()


def test_a_performance_is_waited_for_in_sleep_and_stops_with_its_state(tmp_path):
    brain = doing("sound.perform", file="sfx/one.wav", pitch=2, fade_out=0.1)
    game = game_in(tmp_path, brain)
    graph, system = game.graphs["hero/brain"], game.world._systems["sounds"]
    game.advance(29 / 60)
    assert graph.states == ["busy"] and not game._schedule._calendar
    game.step()
    assert graph.states == ["done"]
    tell(game, "go", "stop")
    assert heard(game)[0].stops == pytest.approx(31 / 60 + 0.1)
    tell(game, "go")
    system.stop(system.count)
    game.step()
    assert graph.states == ["interrupted"]


def test_with_no_game_a_performance_takes_as_long_and_the_rest_do_nothing(root, tmp_path, write):
    put(tmp_path, FILES)
    graph, runner = alone(write, "sound.perform", file="sfx/one.wav", pitch=2), Runner(World3D())
    hosted = runner.add(type(graph))
    for ticks, state in (29, "busy"), (1, "done"):
        graph.advance(ticks / 60)
        runner.step(ticks)
        assert graph.states == hosted.states == [state]
    brain = load(root / "brain.graph.toml")
    for each in brain(), runner.add(brain):
        for event in "line", "step", "calm", "hush", "duck", "ring", "read", "linger":
            each.send(event)
        assert not each.finished


def test_a_crowds_agents_each_have_their_own(tmp_path):
    herd = {"type": "scene.crowd", "count": 3, "children": ["mind"]}
    mind = {"mind.graph.toml": doing("sound.perform", file="sfx/a.wav")}
    with pytest.warns(UserWarning, match="agent by agent"):
        game = game_in(tmp_path, None, {"herd": herd, "mind": {"type": "mind.graph.toml"}}, mind)
    agents = game.crowds["herd/mind"]
    assert game.soundscape().positions.tolist() == agents.positions.tolist()
    game.advance(0.1)
    assert [each.states for each in agents._singles] == [["done"]] * 3
    tell(game, "go")
    assert len(heard(game)) == 3
    game.destroy("herd")
    game.step()
    assert not heard(game)


def test_the_manuals_example_passes_its_test(tmp_path, wirework, cli):
    page = (Path(__file__).parents[3] / "docs/sound.md").read_text("utf-8")
    scene, operator, settings, test = re.findall(r"(?s)```\w+\n(.*?)```", page)
    files = {f"sounds/{name}.wav": wav(1) for name in ("hum", "siren", "rattle_1", "rattle_2")}
    files |= {"main.scene.toml": scene, "operator.graph.toml": operator, "theme.wav": wav(9)}
    project(tmp_path, files=files | {"theme.wav.import.toml": settings})
    assert cli("check", tmp_path, tmp_path / "theme.wav").err == ""
    exec(test, names := {"expect": expect})  # noqa: S102
    names["test_the_generator_shuts_down"](SimpleNamespace(game=lambda: wirework.game(tmp_path)))
