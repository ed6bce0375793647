"""Animation in recordings, levels, packs and tests."""

import pytest

from support.animated_games import animated_game, at, bent, figure, orders, swung
from support.games import doing, near
from support.graphs import through_json, toml
from support.packs import packed
from support.recordings import frozen
from wirework.compiler import load_game
from wirework.compiler.refactoring import carry_out, rename_declaration, rename_node
from wirework.compiler.testing import expect
from wirework.compiler.workspace import Workspace
from wirework.runtime import SnapshotError
from wirework.runtime.packs import open_pack
from wirework.runtime.reloading import carry_over
from wirework.runtime.replay import Replay, Timeline, Trace

NODES = figure("hero", "brain", "boss", animator={"type": "moves.graph.toml", "pace": 1.0})
NODES |= {"brain": {"type": "brain.graph.toml"}, "boss": {"type": "boss.graph.toml"}}


@pytest.fixture
def game(write):
    write("cave.scene.toml", toml("scene", nodes=figure(animator=NODES["hero_moves"])))
    boss = orders(leave={"type": "level.load", "level": "cave.scene.toml"})
    brain = doing("animation.perform", motion="strike")
    return animated_game(write, NODES, brain=brain, boss=boss)


def test_any_tick_comes_back_across_a_level_and_a_trace_replays(game, tmp_path):
    line, states = Timeline(lambda: load_game(game.folder)), {}
    for tick in range(1, 61):
        if event := {20: "stop", 25: "go", 40: "leave"}.get(tick):
            line.game.send(event)
        line.game.step()
        states[tick] = frozen(line.game)
    since = (60 - line.game._levels.state.since) / 60
    assert (line.game.level, at(line.game, "hero_sword")) == ("cave.scene.toml", near(*bent(since)))
    line.write(tmp_path / "fight.trace")
    for tick in (28, 55, 3, 22):
        line.seek(tick)
        assert frozen(line.game) == states[tick]
    replay = Replay(Trace(tmp_path / "fight.trace"), lambda: load_game(game.folder))
    assert replay.run() is None and frozen(replay.game) == states[60]


def test_a_pack_plays_the_same_game(game):
    (game.folder / "wirework.toml").write_text('name = "fight"\nscene = "main.scene.toml"')
    shipped = open_pack(packed(game.folder)).game()
    for each in (game, shipped):
        each.advance(0.5)
    assert at(shipped, "hero_sword") == at(game, "hero_sword") == near(*swung(0.5))


def test_a_test_can_say_what_is_playing_with_a_scene_or_without(game, wirework):
    tested = wirework.game(game.folder)
    expect(tested.object("hero")).to_be_playing("strike")
    expect(tested, within=1).to_have_sent("hit", to="hero")
    assert tuple(tested.joint("hero", "hand")) == at(tested, "hero_sword")
    with pytest.raises(AssertionError, match="to be playing 'walk', but it is playing 'strike'"):
        expect(tested.object("hero")).to_be_playing("walk")
    with pytest.raises(LookupError, match=r"no motion 'wlak'\. Did you mean 'walk'"):
        expect(tested.object("hero")).not_to_be_playing("wlak")
    lone = wirework.graph(game.folder / "brain.graph.toml")
    expect(lone).to_be_playing("strike")
    expect(lone, within=0.1).to_be_in("done")


def test_a_save_goes_on_after_the_motion_that_it_was_performing_is_renamed(game, tmp_path):
    game.advance(0.1)
    game.save(tmp_path / "mid.save")
    for name in ("moves", "brain"):
        file = game.folder / f"{name}.graph.toml"
        file.write_text(file.read_text().replace("strike", "slash"))
    later = load_game(game.folder)
    later.load(tmp_path / "mid.save")
    later.advance(5)
    assert set(later.graphs["hero/brain"].states) == {"done"}


def test_a_save_follows_the_renamed_inputs_and_nodes_of_an_animation_graph(game, tmp_path):
    settings, graph = tmp_path / "wirework.toml", tmp_path / "moves.graph.toml"
    settings.write_text(settings.read_text() + "\nrenamed = []")
    (hero,) = game.world._systems["animation"].everyone()
    hero.cast.set(hero.row, pace=0.25)
    game.advance(0.5)
    game.save(tmp_path / "mid.save")
    carry_out(rename_declaration(Workspace(tmp_path), graph, "inputs", "pace", "gait"))
    carry_out(rename_node(Workspace(tmp_path), graph, "swing", "chop"))
    later = load_game(tmp_path)
    assert later.load(tmp_path / "mid.save") == []
    later.advance(0.25)
    (hero,) = later.world._systems["animation"].everyone()
    assert (hero.cast.get(hero.row, "gait"), at(later, "hero_sword")) == (0.25, near(*swung(0.75)))


@pytest.mark.parametrize("deed", ["destroy", "load_level"])
def test_a_damaged_state_of_a_character_that_would_come_back_changes_nothing(game, deed):
    saved = through_json(game.snapshot())
    saved["systems"]["animation"]["characters"]["hero/hero_moves"]["inputs"]["pace"] = "fast"
    getattr(game, deed)("hero" if deed == "destroy" else "cave.scene.toml")
    game.advance(0.1)
    before = game.snapshot()
    with pytest.raises(SnapshotError, match="pace"):
        game.restore(saved)
    assert game.snapshot() == before


def test_a_reload_puts_anchors_in_their_places_with_no_tick(game, write):
    game.advance(0.5)
    write(
        "main.scene.toml", toml("scene", nodes=NODES | {"hero": NODES["hero"] | {"scale": [2] * 3}})
    )
    reloaded, _ = carry_over(game, load_game(game.folder).settings)
    assert at(reloaded, "hero_sword") == near(*(2 * each for each in swung(0.5)))


def test_a_reload_may_put_the_models_own_clips_in_the_place_of_a_graph(game, write):
    plain = {"hero_moves": {"type": "scene.animation", "clip": "bend"}}
    write("main.scene.toml", toml("scene", nodes=figure() | plain))
    reloaded, _ = carry_over(game, load_game(game.folder).settings)
    reloaded.advance(0.5)
    assert at(reloaded, "hero_sword") == near(*bent(0.5))
