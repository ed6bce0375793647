"""One chosen agent of a crowd gives the records, and the answers, that its single instance does."""

import contextlib
import math
import random
import sys

import pytest

from support.charts import state, to
from support.crowds import NAME, CallTwins, ChartTwins, running
from support.graphs import toml, wire
from support.random_games import game_chart, plain_chart, play, saved
from support.tracing import CALLED, RULES
from wirework.compiler import load
from wirework.runtime import Event, RunawayError, World, explaining, trace
from wirework.runtime.crowds import uncompiled
from wirework.runtime.crowds.following import CrowdAgent

CHOSEN = f"{NAME}#1"


@contextlib.contextmanager
def both_sides(kinds=trace.ALL):
    """The twins share their names, so the records are told apart by who is at work."""

    single, crowd = [], []

    def note(record):
        frame = sys._getframe()
        while frame and not frame.f_globals["__name__"].startswith("wirework.runtime.crowds"):
            frame = frame.f_back
        (crowd if frame else single).append(record)

    with trace.listen(note, kinds, CHOSEN):
        yield single, crowd


def gist(value):
    if isinstance(value, trace.Tried):
        parts = [(part.text, holds) for part, holds in value.deciding]
        return value.transition, value.held, gist(value.seen), parts
    if isinstance(value, Event):
        return value.name
    if isinstance(value, dict):
        return {key: gist(each) for key, each in value.items()}
    if isinstance(value, list | tuple) or hasattr(value, "to_list"):
        return [*map(gist, value)]
    is_amount = isinstance(value, float) and not math.isnan(value)
    return pytest.approx(value, rel=1e-4, abs=1e-4) if is_amount else value


def assert_same(single, crowd):
    assert [each._replace(value=None) for each in crowd] == [
        each._replace(value=None) for each in single
    ]
    for found, wanted in zip(crowd, single, strict=True):
        assert gist(wanted.value) == unwrapped(gist(found.value)), wanted


def unwrapped(value):
    if isinstance(value, dict):
        return {key: unwrapped(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(unwrapped, value))
    return getattr(value, "expected", value)


@pytest.mark.parametrize(("maker", "seed"), [(plain_chart, 3), (game_chart, 2), (game_chart, 3)])
def test_an_agent_of_a_random_chart(maker, seed, tmp_path):
    cls, world = load(saved(maker(seed, tmp_path), tmp_path, seed), debug=True), World()
    world.add("post")
    with uncompiled(), both_sides() as (single, crowd), contextlib.suppress(RunawayError):
        twins = ChartTwins(cls, 3, world)
        assert twins.warnings == []
        twins.move_to_new_crowd = lambda: twins.crowd.restore(twins.crowd.snapshot())
        play(twins, seed)
    assert {"entered", "fired", "heard"} <= {each.kind for each in crowd}
    assert_same(single, crowd)


@pytest.mark.parametrize("kind", CALLED)
def test_an_agent_of_a_called_crowd(write, kind):
    cls, dice = load(write("it.graph.toml", CALLED[kind]), debug=True), random.Random(1)
    with running(compiled=False), both_sides() as (single, crowd):
        twins = CallTwins(cls, 3)
        for _ in range(6):
            twins.call(health=[dice.uniform(0, 100) for _ in range(3)])
    assert len(crowd) > 12
    assert_same(single, crowd)


HERD = {
    "inputs": {"health": {"type": "float"}},
    "nodes": {
        "calm": state(
            {"on": "alarm", "if": wire("mind.flee"), "to": "away"},
            {"on": "doubt", "if": wire("scared"), "to": "away"},
            {"after": 2.0, "to": "bored", "do": to("which")},
        ),
        "scared": {"type": "logic.compare", "a": wire("feel.fear"), "b": 0.9, "test": ">"},
        "away": state(),
        "bored": state(),
        "mind": {"type": "mind.graph.toml", "health": wire("inputs.health")},
        "feel": {"type": "feel.graph.toml", "health": wire("inputs.health")},
        "which": {"type": "flow.branch", "condition": {"expr": "health > 500"}, "then": to("cry")},
        "cry": {"type": "event.send", "event": "cry"},
    },
}


@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.long)])
def test_why_not_and_coverage_with_graphs_inside(write, compiled):
    write("mind.graph.toml", RULES), write("feel.graph.toml", CALLED["fuzzy"])
    cls = load(write("herd.graph.toml", toml("statechart", initial="calm", **HERD)), debug=True)
    reached = []
    with (
        running(compiled),
        both_sides() as (single, crowd),
        trace.listen(reached.append, ["reached"]),
    ):
        twins = ChartTwins(cls, 3, health=[10.0, 25.0, 90.0])
        assert twins.warnings == []
        twins.advance(0.5), twins.send("alarm"), twins.send("doubt")
        assert_same(single, crowd)
        agent = CrowdAgent(twins.crowd, 1)
        assert (agent.states, agent.variables) == (["calm"], {"health": 25.0})
        questions = [("calm", 0, ""), ("calm", 1, ""), ("calm", 2, "")]
        questions += [("hurt", None, "mind"), ("rules.1", None, "feel")]
        answers = [explaining.why(agent, crowd, *each[:2], use=each[2]) for each in questions]
        assert answers == [
            explaining.why(twins.singles[1], single, *each[:2], use=each[2]) for each in questions
        ]
        assert [each.reason for each in answers] == ["guard", "guard", "timer", "guard", "fired"]
        twins.advance(2.0)
    assert {(each.value.kind, each.node, each.value.value) for each in reached} == {
        *(("entered", name, None) for name in ("calm", "away", "bored")),
        *(("ran", name, None) for name in ("hurt", "brave", "which")),
        ("fired", "calm", 0), ("fired", "calm", 2), ("took", "which", "else"),
    }  # fmt: skip
