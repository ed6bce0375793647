import random
import sys

import pytest

from support.recordings import BRAIN, frozen, run_to, stroll
from wirework.runtime.reloading import carry_over
from wirework.runtime.replay import Replay, Timeline, Trace, timeline


@pytest.fixture
def spaced(monkeypatch):
    """Makes each move cost one second, so that snapshots fall at known ticks."""

    def spaced(moves):
        make = Timeline._make

        def counted(self, move, do):
            before, ended = self._work, self._ended
            self._ended = lambda move: setattr(self, "_work", before + 1)
            try:
                return make(self, move, do)
            finally:
                self._ended = ended

        monkeypatch.setattr(Timeline, "_make", counted)
        monkeypatch.setattr(timeline, "SEEK_SECONDS", moves)
        monkeypatch.setattr(timeline, "THIN_SECONDS", moves * 8)

    return spaced


def wander(game, ticks, seed=0):
    """Plays at random, and gives the state just before each next tick."""
    dice, states = random.Random(seed), {}
    for _ in range(ticks):
        event = dice.choice(["hurt", "score", "drop", "ask", "leave", *[""] * 40])
        if event:
            dice.choice([game, game.graphs[BRAIN]]).send(event)
        states[game.clock.tick] = frozen(game)
        if dice.random() < 0.05:
            game.input.tap("space")
        game.step()
    return states | {game.clock.tick: frozen(game)}


def test_any_tick_is_as_it_was_across_levels_and_no_job_runs_again(walk, spaced):
    spaced(25)
    line = Timeline(walk.game)
    states = wander(line.game, 300)
    calls = sys.modules[type(line.game.graphs[BRAIN]._think).__module__].CALLS
    assert (done := len(calls)) and line.game._levels.state.count > 2 and len(line.snapshots) > 8
    for tick in [*random.Random(1).sample(range(301), 40), *range(100, 140), 0, 300]:
        line.seek(tick)
        assert (line.tick, line.last, frozen(line.game)) == (tick, 300, states[tick])
    assert len(calls) == done
    with pytest.raises(ValueError, match="holds ticks 0 to 300, not 301"):
        line.seek(301)


@pytest.mark.parametrize("tick", [0, 30, 60, 130])
def test_going_on_from_the_past_drops_the_future_and_the_trace_has_the_new_one(walk, tick):
    line = Timeline(walk.game)
    stroll(game := line.game)
    line.seek(5), line.seek(tick)
    states = wander(game, 20, seed=3)
    assert line.last == tick + 20
    line.seek(tick + 7)
    assert frozen(game) == states[tick + 7]
    line.write(walk.trace)
    replay = Replay(Trace(walk.trace), walk.game)
    assert replay.run() is None and frozen(replay.game) == states[tick + 20]


def test_a_change_from_outside_holds_from_its_tick_on(walk):
    line = Timeline(walk.game)
    run_to(game := line.game, 20)
    line.seek(10)
    game.graphs[BRAIN].health = 1.0
    line.replaced()
    assert line.last == 10
    run_to(game, 15)
    for tick, health in (9, 100), (12, 1), (9, 100), (10, 1):
        line.seek(tick)
        assert game.graphs[BRAIN].health == health


def test_it_keeps_to_its_budget_by_thinning_old_snapshots_and_then_dropping_ticks(walk, spaced):
    spaced(20)
    line = Timeline(walk.game, budget=60_000)
    game, states = line.game, {}
    for tick in range(1, 2501):
        if tick % 40 == 0:
            game.input.tap("space")
        game.step()
        assert line.size <= line.budget
        if tick % 97 == 0:
            states[tick] = frozen(game)
    stills = line.snapshots
    assert 0 < line.first < 1900 and stills[1] - stills[0] > 2 * (stills[-1] - stills[-2]) == 40
    for tick in (each for each in states if each >= line.first):
        line.seek(tick)
        assert frozen(game) == states[tick] and line.size <= line.budget
    line.write(walk.trace)
    assert Replay(trace := Trace(walk.trace), walk.game).run() is None and trace.first == line.first


def test_a_long_seek_leaves_snapshots_for_the_next(walk, monkeypatch):
    monkeypatch.setattr(Timeline, "_spacing", lambda _: float("inf"))
    line = Timeline(walk.game)
    states = wander(line.game, 200)
    assert line.snapshots == [0]
    monkeypatch.setattr(Timeline, "_spacing", lambda _: 1e-9)
    line.seek(190)
    assert len(line.snapshots) > 2
    for tick in line.snapshots[::-1]:
        line.seek(tick)
        assert frozen(line.game) == states[tick]


def test_a_game_whose_snapshots_are_slow_gets_fewer(walk):
    line = Timeline(walk.game)
    line._work = 0.5
    line._still_cost = 0.2
    line.game.step()
    assert line.snapshots == [0]
    line._still_cost = 0.01
    line.game.step()
    assert line.snapshots == [0, 2]


def test_one_slow_snapshot_leaves_no_long_gap(walk, monkeypatch):
    game, clock, costs = walk.game(), [0.0], [0.001, 0.001, 0.2]
    snapshot = game.snapshot

    def slow_snapshot():
        clock[0] += costs.pop(0) if costs else 0.001
        return snapshot()

    monkeypatch.setattr(game, "snapshot", slow_snapshot)
    monkeypatch.setattr(timeline.time, "thread_time", lambda: clock[0])
    line = Timeline(game)
    for _ in range(4):
        line._work = 0.1
        game.step()
    assert line.snapshots == [0, 1, 2, 3, 4]


def test_a_stretch_is_played_again_for_a_listener(walk):
    line, records = Timeline(lambda: walk.game(debug=True)), []
    stroll(line.game)
    line.replay(11, 41, records.append, ["entered"])
    assert [(each.tick, each.node) for each in records] == [(11, "walking"), (41, "idle")]
    assert (line.tick, line.last) == (41, 130)


def test_the_past_before_an_edit_is_what_happened_and_goes_on_with_the_new_graphs(walk):
    line = Timeline(walk.game)
    stroll(line.game)
    walk.edit("do_hurt", value=5.0)
    new, _ = carry_over(line.game, walk.game().settings)
    line.replaced(new)
    run_to(new, 140)
    line.seek(55)
    assert line.game is new and (new.clock.tick, new.graphs[BRAIN].health) == (55, 99)
    new.send("hurt")
    new.step()
    assert (line.last, new.graphs[BRAIN].health) == (56, 5)
    line.seek(50), line.seek(56)
    assert new.graphs[BRAIN].health == 5


def test_a_recorded_error_is_passed_over_and_a_trace_opens_as_a_timeline(walk):
    line = Timeline(walk.game)
    states = wander(line.game, 30)
    line.game.send("fail")
    with pytest.raises(ZeroDivisionError):
        line.game.step()
    line.write(walk.trace)
    opened = Timeline.open(Trace(walk.trace), walk.game)
    assert (opened.tick, opened.last) == (0, 31)
    opened.seek(31), opened.seek(17)
    assert frozen(opened.game) == states[17]
