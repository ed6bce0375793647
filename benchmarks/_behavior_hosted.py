"""What a `Runner` adds to graphs that walk a host's objects, and what `debug` adds to that."""

import importlib
import sys
import time
from pathlib import Path
from typing import Any

from _measure import Scorecard, Times

from wirework.cli.building import compile_graphs
from wirework.runtime import Clock, Context
from wirework.runtime.hosting import Runner, World2D

ENEMIES = 100
ENEMY = """
kind = "statechart"
initial = "patrol"

[nodes]
patrol = { type = "chart.state", entry = { to = "walk" }, transitions = [
    { if = { from = "sees" }, to = "chase" },
] }
walk = { type = "move.patrol", points = [[540, 100], [540, 380], [100, 380]], speed = 80 }
sees = { type = "physics.can_see", target = "player", reach = 200, angle = 120 }
chase = { type = "chart.state" }
"""


class Thing:
    """One of the host's objects."""

    def __init__(self, x: float, y: float) -> None:
        self.at = x, y


class Field(World2D):
    """It has no walls."""

    def position_of(self, thing: Thing) -> tuple[float, float]:
        return thing.at

    def set_position(self, thing: Thing, position: tuple[float, float]) -> None:
        thing.at = position


def field() -> tuple[Field, list[Thing]]:
    """The player is out of sight, so every enemy walks and looks in every tick."""
    world, things = Field(), [Thing(number, 100) for number in range(ENEMIES)]
    world.add(Thing(-1000, -1000), "player")
    for thing in things:
        world.add(thing)
    return world, things


def hosted(card: Scorecard, folder: Path) -> None:
    """Beside a loop that calls each graph's `update`. No studio is attached."""
    (folder / "enemy.graph.toml").write_text(ENEMY, "utf-8")
    compile_graphs(folder / "enemy.graph.toml", output=folder / "hosted_brains")
    sys.path.append(str(folder))
    enemy: Any = importlib.import_module("hosted_brains.enemy").Enemy
    (world, things), clock = field(), Clock()
    graphs = [enemy(Context(world=world, object=each, clock=clock)) for each in things]

    def bare() -> None:
        clock.tick += 1
        for graph in graphs:
            graph.update()

    (plain_world, plain_things), (debug_world, debug_things) = field(), field()
    with Runner(plain_world) as plain, Runner(debug_world) as debugged:
        for runner, own in (plain, plain_things), (debugged, debug_things):
            for thing in own:
                runner.add(enemy, thing)
        builds: list[type] = []
        debugged.follow(enemy, builds.append)
        debugged.debug(project=folder)
        deadline = time.monotonic() + 60
        while not builds:
            assert time.monotonic() < deadline
            debugged.advance(0)
            time.sleep(0.02)
        work = {"bare": bare, "runner": plain.step, "debug": debugged.step}
        times = Times({name: (tick, 30) for name, tick in work.items()}, rounds=15)
    places = [[each.at for each in own] for own in (things, plain_things, debug_things)]
    assert places[0] == places[1] == places[2] and places[0][0] != (0, 100)
    for name, title in ("runner", "a Runner's tick"), ("debug", "the same under debug()"):
        detail = f"{times.of(name) * 1e3:.2f} ms for {ENEMIES} enemies"
        card.note(f"{title}, over a bare update loop", times.ratio(name, "bare"), detail)
