"""The device's clock, beside a game loop that is only simulated."""

import random
from itertools import pairwise

import pytest

from wirework.runtime.audio.output.following import LEAD, Follower
from wirework.runtime.audio.soundscape import Soundscape
from wirework.runtime.clock import MAX_CATCH_UP

BLOCK = 0.01


def followed(frames, device_speed=1.0):
    """Each block's cue, and how far the game's clock is ahead of it. `frames` are their seconds."""
    follower, cues = Follower(Soundscape()), []
    wall = game = played = 0.0
    for frame in frames:
        while played < wall + frame:
            cue = follower.cue(BLOCK)
            cues.append((cue, game + min(played - wall, MAX_CATCH_UP) - cue.time))
            played += BLOCK / device_speed
        wall, game = wall + frame, game + min(frame, MAX_CATCH_UP)
        follower.take(Soundscape(time=int(game * 60) / 60))
    return cues


@pytest.mark.parametrize("speed", [0.999, 1.001])
def test_it_neither_drifts_nor_stops_through_uneven_frames(speed):
    draw = random.Random(0).choice
    cues = followed([draw([0.005, 0.016, 0.03, 0.1, 0.23]) for _ in range(1500)], speed)
    assert not any(cue.is_held for cue, _ in cues)
    assert all(abs(ahead - LEAD) < 0.02 for _, ahead in cues)
    steps = [b.time - a.time for (a, _), (b, _) in pairwise(cues)]
    assert max(abs(step / BLOCK - 1) for step in steps) < 0.0021


def test_in_a_long_stall_it_holds_and_then_goes_on_with_the_game():
    cues = followed([1 / 60] * 60 + [2.0] + [1 / 60] * 60)
    held = [cue.time for cue, _ in cues if cue.is_held]
    assert len(held) * BLOCK == pytest.approx(2 - MAX_CATCH_UP, abs=0.04)
    assert max(held) - min(held) < 1e-9
    heard = [cue.time for cue, _ in cues if not cue.is_held]
    assert all(-0.02 < b - a < 0.03 for a, b in pairwise(heard))
    assert cues[-1][1] == pytest.approx(LEAD, abs=0.02)


@pytest.mark.parametrize("leap", [Soundscape(time=2.0, era=1), Soundscape(time=60.0)])
def test_it_fades_out_before_it_leaps(leap):
    follower = Follower(Soundscape(time=10.0))
    follower.cue(BLOCK)
    follower.take(leap)
    cues = [follower.cue(BLOCK) for _ in range(6)]
    assert cues[0].is_held and cues[0].scape.time == 10
    assert cues[-1].scape is leap and not cues[-1].is_held
    assert cues[-1].time == pytest.approx(leap.time, abs=LEAD)
