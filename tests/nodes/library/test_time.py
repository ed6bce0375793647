import numpy as np
import pytest

from support.ticking import over_ticks
from wirework.nodes.library import time


def bits(text):
    return [each == "1" for each in text]


def test_the_clock_is_read_in_seconds_and_ticks():
    assert [over_ticks(node, [25]) for node in (time.now, time.delta, time.tick)] == [
        [2.5],
        [0.1],
        [25],
    ]


@pytest.mark.parametrize(
    ("wave", "formula"),
    [
        ("sine", np.sin),
        ("triangle", lambda angle: np.arcsin(np.sin(angle)) * 2 / np.pi),
        ("square", lambda angle: np.sign(np.sin(angle))),
        ("sawtooth", lambda angle: np.arctan(np.tan(angle / 2)) * 2 / np.pi),
    ],
)
def test_waves_are_in_phase_with_the_sine(wave, formula):
    found = over_ticks(
        time.oscillator, range(40), wave=wave, frequency=0.5, low=2, high=6, phase=0.01
    )
    assert found == pytest.approx(4 + 2 * formula(2 * np.pi * (np.arange(40) / 20 + 0.01)))


def test_a_cooldown_blocks_until_its_time_is_up():
    steps = over_ticks(time.Cooldown(), range(9), trigger=bits("011111001"), seconds=0.3)
    assert [step.fired for step in steps] == bits("010010001")
    assert [step.ready for step in steps] == bits("100000010")
    assert [step.remaining for step in steps[:4]] == pytest.approx([0, 0.3, 0.2, 0.1])


def test_a_timer_finishes_once_and_can_start_again():
    steps = over_ticks(time.Timer(), range(8), trigger=bits("01111010"), seconds=0.2)
    assert [step.running for step in steps] == bits("01100011")
    assert [step.finished for step in steps] == bits("00010000")
    assert [step.progress for step in steps] == [0, 0, 0.5, 1, 1, 1, 0, 0.5]


def test_an_interval_between_two_ticks_does_not_drift():
    fired = np.flatnonzero(over_ticks(time.Every(), range(1001), seconds=0.25))
    assert fired.tolist() == np.ceil(np.arange(1, 401) * 2.5).tolist()


def test_missed_intervals_do_not_come_in_a_burst():
    assert over_ticks(time.Every(), [0, 95, 95, 96, 105]) == bits("01001")


def test_a_condition_must_hold_without_a_break():
    found = over_ticks(time.Held(), range(8), condition=bits("11011110"), seconds=0.2)
    assert found == bits("00000110")


def test_a_stopwatch_counts_only_while_it_runs():
    found = over_ticks(
        time.Stopwatch(), [5, 15, 30, 40, 50], running=bits("10111"), reset=bits("00001")
    )
    assert found == pytest.approx([0, 1, 1, 2, 0])
