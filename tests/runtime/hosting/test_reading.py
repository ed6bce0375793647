"""A user's nodes read the host's own objects, and the past is still shown as it was."""

import enum
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from support.graphs import toml, wire
from support.hosted_game import Compiling, Studio
from wirework.compiler import load
from wirework.runtime.hosting import Runner, SpriteWorld
from wirework.runtime.hosting.debugging import reloader, session

SOURCE = "spy.graph.toml"
NODES = '''
import pygame
from wirework.nodes import Context, action, node

def weight(thing):
    return thing.stats.weight + thing.bag["gold"] + int(thing.trail.sum())

@node("spy.report")
def report(context: Context) -> str:
    """All that it can see."""
    me, player = context.object, context.world.find("player")
    gap = pygame.Vector2(me.rect.center).distance_to(player.rect.center)
    seen = me.rect.colliderect(player.rect), me.target is player, me.target.health, me.is_hurt
    kinds = isinstance(me, pygame.sprite.Sprite), getattr(me, "wings", 0), me.mood.name
    return str((gap, weight(me), seen, kinds, context.world.player.health))

@action("spy.step")
def step(context: Context) -> None:
    """Reads what it has just changed."""
    me = context.object
    me.rect.x += 2
    me.health -= 1
    me.stats.weight = me.rect.x + me.health
    if me.is_careless:
        me.drink()
        me.mood = me.mood if me.health > 0 else None
'''
GRAPH = toml(
    "statechart",
    initial="spying",
    variables={"notes": {"default": ""}},
    nodes={
        "spying": {
            "type": "chart.state",
            "tick": {"to": "step"},
            "transitions": [{"if": wire("is_done"), "to": "home"}],
        },
        "home": {"type": "chart.state"},
        "step": {"type": "spy.step", "then": {"to": "note"}},
        "report": {"type": "spy.report"},
        "note": {"type": "variable.set", "variable": "notes", "value": wire("report")},
        "is_done": {"type": "math.expression", "expression": "r == ''", "r": wire("report")},
    },
)
Mood = enum.Enum("Mood", "CALM CROSS")


class Figure(pygame.sprite.Sprite):
    def __init__(self, x):
        super().__init__()
        self.rect, self.health, self.mood = pygame.Rect(x, 0, 10, 10), 100, Mood.CALM
        self.stats, self.bag, self.trail = SimpleNamespace(weight=1), {"gold": 0}, np.zeros(2)
        self.target, self.is_careless = self, False

    @property
    def is_hurt(self):
        return self.health < 95

    def drink(self):
        self.health += 50


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("spy").resolve()
    (root / "nodes").mkdir()
    files = {"wirework.toml": 'name = "spying"', "nodes/spy.py": NODES, SOURCE: GRAPH}
    for name, text in files.items():
        (root / name).write_text(text, "utf-8")
    return root, load(root / SOURCE)


@pytest.fixture
def game(project, monkeypatch):
    monkeypatch.setattr(reloader, "Compiler", Compiling)
    monkeypatch.setattr(session, "PERIOD", 0)
    world, spy, player = SpriteWorld(), Figure(0), Figure(25)
    world.player = spy.target = player
    world.add(player, "player")
    runner = Runner(world)
    game = SimpleNamespace(runner=runner, spy=spy, player=player, mind=runner.add(project[1], spy))
    game.studio = Studio(game, project[0])
    return game


def test_each_tick_of_the_past_reads_what_the_objects_had_then(game):
    notes = {}

    def each_frame():
        notes[game.runner.tick] = game.mind.notes
        game.player.health -= 3
        game.spy.bag["gold"] += 7
        game.spy.trail += 1
        game.spy.mood = list(Mood)[game.runner.tick % 2]

    def script():
        yield 12
        present = game.spy.rect.copy(), game.spy.health, game.spy.stats.weight
        assert len(set(notes.values())) >= 12
        for tick in (9, 2, 3, 11):
            yield {"do": "seek", "tick": tick}
            assert (game.runner.tick, game.mind.notes) == (tick, notes[tick])
        yield {"do": "why", "source": SOURCE, "node": "spying", "transition": 0}
        assert repr(notes[11]) in game.studio.last("why")["values"].values()
        yield {"do": "release"}
        assert (game.spy.rect, game.spy.health, game.spy.stats.weight) == present
        assert not game.studio.said().partition("Attach to Game.")[2]

    game.studio.play(script(), each_frame)


def test_what_a_method_may_have_changed_is_refused_and_not_guessed(game):
    def script():
        game.spy.is_careless = True
        yield 5
        yield {"do": "seek", "tick": 3}
        assert "Figure.1.health" in game.studio.last("refused")["text"]
        assert game.runner.tick == 5

    game.studio.play(script())


def test_many_graphs_that_lose_a_state_are_told_of_once(game, project):
    def script():
        for x in range(3):
            game.runner.add(project[1], Figure(x))
        yield game.studio.edit("spying", "prying", SOURCE)
        [note] = [line for line in game.studio.said().splitlines() if "restarted" in line]
        assert "'spying' is gone" in note and "3 more" in note

    game.studio.play(script())


def test_a_graph_whose_file_has_gone_is_named(game, project, capsys):
    def script():
        file = project[0] / SOURCE
        moved = file.rename(file.with_suffix(".old"))
        try:
            yield {"do": "edit", "texts": {str(project[0] / "another"): ""}}
        finally:
            moved.rename(file)
        assert f"{SOURCE} is gone" in capsys.readouterr().err

    game.studio.play(script())
