"""Clips, their marks, and cross-fades between motions."""

import math

import numpy as np
import pytest

from support.animation_graphs import blend, clip, cross_fade, marks
from support.graphs import toml, wire

TICK = 1 / 60
RATE = {"rate": {"default": 1.0}}


def bent(degrees):
    """Where the hand is when the elbow has turned so far."""
    angle = math.radians(degrees)
    return pytest.approx([-math.sin(angle), 1 + math.cos(angle), 0], abs=3e-3)


def hand(arm):
    return list(arm.joint("hand"))


def heard(arm, ticks):
    return [(tick, name) for tick in range(1, ticks + 1) for name in arm.advance(TICK)]


def test_a_clip_loops_or_holds_at_its_speed(built):
    looping = built({"c": clip("bend", speed=wire("inputs.rate"))}, inputs=RATE)
    for rate, degrees in (1, 22.5), (2, 45), (-1, 67.5), (0, 0):
        arm = looping(rate=rate)
        arm.advance(1.25)
        assert hand(arm) == bent(degrees)
    arm = built({"c": clip("bend", loop=False, offset=0.5)})()
    assert hand(arm) == bent(45)
    arm.advance(0.75)
    assert hand(arm) == bent(90)


def test_clips_come_from_other_files_and_keyed_graphs(built, written):
    keys = [{"at": 0.0, "value": [0, 0, 0]}, {"at": 1.0, "value": [0, 0, 90]}]
    tracks = {
        "elbow": {"type": "track.rotation", "joint": "elbow", "keys": keys},
        "cues": {"type": "track.marks", "keys": [{"at": 0.25, "value": "cue"}]},
    }
    keyed = written(toml("clip", nodes=tracks))
    for file, cues in ("bend.glb", []), (keyed.name, ["cue"]):
        arm = built({"c": {"type": "animation.clip", "file": file}})()
        assert arm.advance(0.5) == cues
        assert hand(arm) == bent(45)


def test_marks_come_once_at_their_times(built):
    times = marks(start=0.0, half=0.5, end=1.0)
    loop = built({"c": clip("bend", marks=times, speed=wire("inputs.rate"))}, inputs=RATE)
    assert heard(loop(), 90) == [
        (1, "start"),
        (30, "half"),
        (60, "end"),
        (60, "start"),
        (90, "half"),
    ]
    assert loop(rate=-1.0).advance(0.99)[-1:] == ["half"]
    assert loop(rate=150.0).advance(2 * TICK).count("half") == 5
    assert loop(rate=-150.0).advance(2 * TICK).count("half") == 5
    turning = loop()
    assert turning.advance(0.5) == ["start", "half"]
    turning.rate = -1.0  # on the very mark
    assert turning.advance(0.25) == []

    once = built(
        {"c": clip("bend", loop=False, marks=times, speed=wire("inputs.rate"))}, inputs=RATE
    )
    assert once().advance(1.5) == once(rate=500.0).advance(0.1) == ["start", "half", "end"]
    assert once(rate=-2.0).advance(1.0) == ["end", "half", "start"]


def test_only_the_heaviest_clip_of_a_blend_is_heard(built):
    nodes = {
        "walk": clip("walk", marks=marks(soft=0.5)),
        "jog": clip("jog", marks=marks(loud=0.25)),
        "move": blend(["walk", "jog"], [0.0, 1.0], wire("inputs.rate")),
    }
    crowd = built(nodes, inputs=RATE).crowd(3, rate=[0.0, 0.4, 0.6])
    assert sorted(crowd.advance(0.6).marks) == [(0, "soft"), (1, "soft"), (2, "loud")]


@pytest.fixture
def fighter(built):
    nodes = {
        "still": clip("rest", marks=marks(breath=0.1)),
        "bend": clip("bend"),
        "swing": clip("swing", loop=False, marks=marks(hit=0.5)),
        "motions": cross_fade(
            {"idle": "still", "flex": "bend", "strike": "swing", "die": "swing"},
            returning=["strike"],
            seconds=0.25,
            flex_seconds=0.5,
        ),
    }
    return built(nodes)


def test_a_fade_takes_its_motions_time(fighter):
    arm = fighter()
    arm.advance(0.05)
    arm.play("flex")
    assert arm.advance(0.25) == []  # the breath is fading out, and so is silent
    assert arm.activity["bend"] == pytest.approx((0.5, 0.25, 1.0))
    assert hand(arm) == bent(22.5 / 2)
    arm.play("idle", 0.0)
    arm.advance(TICK)
    assert (arm.activity["bend"].weight, arm.playing) == (0.0, ["idle"])
    with pytest.raises(ValueError, match=r"no motion 'flx'\. Did you mean 'flex'"):
        arm.play("flx")


def test_a_newcomer_starts_in_its_motion_with_no_fade(fighter):
    arm = fighter()
    arm.play("flex")
    arm.advance(TICK)
    assert arm.activity["bend"].weight == 1.0


def test_a_one_shot_tells_of_its_end_and_returns_or_holds(fighter):
    arm = fighter()
    arm.play("flex")
    arm.advance(TICK)
    arm.play("strike")
    assert not arm.has_ended("strike")
    assert heard(arm, 62) == [(30, "hit"), (60, "strike.ended")]
    assert (arm.playing, arm.has_ended("strike")) == (["flex"], True)
    arm.play("die")
    assert arm.advance(1.5) == ["hit", "die.ended"]
    assert (arm.playing, arm.has_ended("die")) == (["die"], True)
    assert hand(arm) == pytest.approx([0, 0, 2], abs=3e-3)


def test_an_interrupted_one_shot_is_silent_and_a_repeated_one_starts_again(fighter):
    arm = fighter()
    arm.play("strike")
    arm.advance(0.45)
    arm.play("flex")
    assert arm.advance(0.7) == []
    arm.play("strike")
    assert arm.advance(0.75) == ["hit"]
    arm.play("strike")
    assert heard(arm, 60) == [(30, "hit"), (60, "strike.ended")]


def test_no_run_of_requests_makes_the_pose_pop(built):
    nodes = {
        "still": clip("rest"),
        "bend": clip("bend", loop=False),
        "swing": clip("swing", loop=False),
        "motions": cross_fade({"a": "still", "b": "bend", "c": "swing"}, seconds=0.5),
    }
    arm, random = built(nodes)(), np.random.default_rng(1)
    arm.play("c")
    arm.advance(1.0)
    places = [hand(arm)]
    for motion in ["c", "c", "b", "c", "c", *random.choice(list("abc"), 15)]:
        arm.play(str(motion))
        for _ in range(random.integers(1, 12)):
            arm.advance(TICK)
            places += [list(arm.cast.joint("hand")[0])]
    # The hand goes at up to pi m/s in a clip, and crosses pi metres in each of two fades.
    assert 0.05 < np.linalg.norm(np.diff(places, axis=0), axis=1).max() < (1 + 4) * math.pi * TICK


def test_a_one_shot_ends_even_where_it_does_not_show(built):
    nodes = {
        "still": clip("rest"),
        "swing": clip("swing", loop=False, marks=marks(hit=0.5)),
        "arms": cross_fade({"calm": "still", "strike": "swing"}),
        "off": {"type": "animation.mask", "joint": "shoulder", "weight": 0.0}
        | {"base": wire("still"), "layer": wire("arms")},
    }
    arm = built(nodes)()
    arm.play("strike")
    assert arm.advance(1.1) == ["strike.ended"]
