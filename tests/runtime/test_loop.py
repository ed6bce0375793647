"""The main loop, on a clock that the test owns."""

from pathlib import Path

import pytest

from wirework.runtime import Clock, Game, Settings
from wirework.runtime.loop import MAX_CATCH_UP, play, play_frames


class Machine:
    """A display on which each frame takes a given time."""

    def __init__(self, costs):
        self.time, self.costs, self.shown = 0.0, list(costs), []

    def sleep(self, seconds):
        self.time += seconds

    def show(self, view):
        self.shown.append((self.time, view.time))
        self.time += self.costs.pop(0)
        return bool(self.costs)


def played(costs, **options):
    game = Game(Settings("test", lambda: lambda place: None, None, **options), Path())
    machine = Machine(costs)
    play(game, machine, now=lambda: machine.time, sleep=machine.sleep)
    return game, machine


@pytest.mark.parametrize("fps", [10, 47, 144])
def test_the_game_keeps_real_time_at_any_frame_rate(fps):
    game, machine = played([1 / fps] * (2 * fps + 1))
    assert game.clock.tick in (119, 120)
    # Each picture shows the moment that is one tick behind the wall clock, not the last whole tick.
    for wall, shown in machine.shown:
        assert shown == pytest.approx(max(0, wall - 1 / 60))


def test_the_cap_spaces_frames_that_cost_little():
    _, machine = played([0.001] * 51, max_fps=50)
    assert machine.shown[-1][0] == pytest.approx(1.0)
    _, uncapped = played([0.001] * 51, max_fps=0)
    assert uncapped.shown[-1][0] == pytest.approx(0.05)


def test_a_long_stall_is_dropped_and_brings_no_burst_of_frames():
    game, machine = played([60.0, 0, 0, 0], max_fps=10)
    assert game.clock.tick == pytest.approx((MAX_CATCH_UP + 0.2) * 60, abs=1)
    assert [wall for wall, _ in machine.shown] == pytest.approx([0, 60, 60.1, 60.2])


def test_counted_frames_are_one_tick_each():
    game, _ = played([0])
    play_frames(game, Machine([5.0] * 9), 7)
    assert game.clock.tick == 7


def test_small_steps_of_time_add_up_exactly():
    clock = Clock()
    assert sum(clock.whole_ticks(0.01) for _ in range(1_000)) == 600
    assert [clock.ticks(seconds) for seconds in (0, 0.001, 0.1, 4.35)] == [0, 1, 6, 261]
    with pytest.raises(ValueError, match="can't advance"):
        clock.whole_ticks(-1)
