"""Whatever the inputs do, no step is lost or doubled, and no joint jumps."""

import contextlib
import math

import numpy as np
import pytest

from support.animation_graphs import blend, clip, cross_fade, marks
from support.graphs import through_json, wire
from wirework.compiler import load
from wirework.runtime import Context
from wirework.runtime.crowds import uncompiled

TICK = 1 / 60
X = {"x": {"default": 0.0}}


def steps(*times):
    return [{"event": "step", "at": at} for at in times]


def turns(poses):
    """The degrees that any joint turns between one pose and the next, at most."""
    rotations = np.array(poses, float)[..., 3:7]
    cosines = abs((rotations[1:] * rotations[:-1]).sum(axis=-1))
    return np.degrees(2 * np.arccos(min(cosines.min(), 1.0)))


@pytest.mark.parametrize("speed", [2.0, -2.0])
def test_a_step_is_heard_once_however_the_heaviest_clip_changes(built, speed):
    nodes = {  # the second clip lands a little earlier, once across the loop's end
        "a": clip("bend", marks=steps(0.05, 0.55), speed=speed),
        "b": clip("swing", marks=steps(0.4, 0.9), speed=speed),
        "mix": blend(["a", "b"], [0.0, 1.0], wire("inputs.x")),
    }
    crowd, random = built(nodes, inputs=X).crowd(4), np.random.default_rng(0)
    heard = [[] for _ in range(4)]
    for tick in range(120):
        crowd.set(random.random(4) < 0.3, x=float(random.integers(2)))
        for row, _ in crowd.advance(TICK).marks:
            heard[row].append(tick)
    gaps = np.concatenate([np.diff(each) for each in heard])
    assert len(gaps) >= 24
    assert (gaps.min(), gaps.max()) == pytest.approx((15 - 4.5, 15 + 4.5), abs=1)


def test_a_blend_of_blows_hits_once(built):
    nodes = {
        "early": clip("bend", loop=False, marks=marks(hit=0.2)),
        "late": clip("swing", loop=False, marks=marks(hit=0.6)),
        "mix": blend(["early", "late"], [0.0, 1.0], wire("inputs.x")),
    }
    crowd = built(nodes, inputs=X).crowd(2, x=[0, 1])
    assert crowd.advance(0.4).marks == [(0, "hit")]
    crowd.set(x=[1, 0])
    assert crowd.advance(0.4).marks == [(1, "hit")]


def test_a_play_that_is_about_to_be_cut_short_does_not_hit(built):
    swing = clip("swing", loop=False, marks=marks(hit=0.15))
    arm = built({"swing": swing, "motions": cross_fade({"strike": "swing"})})()
    assert arm.advance(0.5) == ["hit"]
    arm.play("strike")
    arm.advance(0.05)
    arm.play("strike")  # which waits for the first fade
    assert arm.advance(0.5) == ["hit"]


def test_motions_in_step_go_on_from_the_same_point_of_the_stride(built):
    gaits = cross_fade({"walk": "a", "run": "b"}, in_step=["walk", "run"], seconds=0.0)
    arm = built({"a": clip("slow_bend", marks=steps(0.5)), "b": clip("bend"), "gaits": gaits})()
    assert arm.advance(1.0) == ["step"]
    arm.play("run")
    arm.advance(0.25)
    assert arm.activity["b"] == pytest.approx((1.0, 0.75, 1.0))


@pytest.fixture
def watcher(built):
    look = {"type": "animation.look_at", "pose": wire("still"), "joint": "elbow"}
    nodes = {"still": clip("rest"), "look": look | {"object": wire("inputs.foe")}}
    return built(nodes, inputs={"foe": {"default": "cat"}})


@pytest.mark.parametrize("is_overhead", [False, True])
def test_a_head_does_not_whip_round_as_its_target_passes_behind_or_above(watcher, is_overhead):
    arm, poses = watcher(), []
    for angle in np.radians(range(50, 230, 4)):
        side, ahead = 5 * math.sin(angle), 5 * math.cos(angle)
        arm.cast.ground.objects["cat"] = (0.1, 1 + side, ahead) if is_overhead else (side, 1, ahead)
        arm.advance(TICK)
        poses.append(arm.pose().joints)
    assert 3 < turns(poses) < 9


def test_a_head_sweeps_from_one_object_to_the_next_and_a_save_keeps_the_sweep(watcher):
    arm, other, poses = watcher(), watcher(), []
    for each in (arm, other):
        each.cast.ground.objects.update(cat=(5, 1, 0), dog=(-50, 1, 0))
    for foe in ["cat", *["dog"] * 5, *["cat"] * 3, "", *["dog"] * 13]:
        arm.foe = foe
        other.restore(through_json(arm.snapshot()))
        for each in (arm, other):
            each.advance(TICK)
        poses.append(arm.pose().joints)
        assert (other.pose().joints == poses[-1]).all()
    assert turns(poses) == pytest.approx(180 / 12, abs=0.1)
    assert turns([poses[0], poses[-1]]) == pytest.approx(180, abs=0.1)


def test_a_character_keeps_its_motion_when_others_come_go_or_are_renamed(built):
    def version(**motions):
        return built({"a": clip("bend"), "b": clip("swing"), "m": cross_fade(motions)})()

    old = version(idle="a", walk="b")
    old.play("walk")
    old.advance(0.25)
    for new, playing, weight in (
        (version(sit="a", idle="a", walk="b"), "walk", 1.0),
        (version(idle="a", stroll="b"), "stroll", 1.0),
        (version(idle="a", sit="a", lie="b"), "idle", 0.0),
    ):
        new.restore(old.snapshot())
        assert new.playing == [playing]
        assert (new.activity["a"].weight, new.activity["b"].weight) == (1 - weight, weight)


def test_a_snapshot_has_the_seed(built):
    graph = built({"dice": {"type": "random.number"}, "c": clip("bend", speed=wire("dice"))})
    one, other = graph.crowd(2, Context(seed=7)), graph.crowd(2)
    other.restore(through_json(one.snapshot()))
    for each in (one, other):
        each.advance(0.1)
    assert other.snapshot() == one.snapshot()


def test_machine_code_agrees_with_the_kernels_as_python(written):
    nodes = {
        "walk": clip("walk", marks=steps(0.1)),
        "jog": clip("jog", marks=steps(0.2)),
        "move": blend(["walk", "jog"], [0.0, 1.0], wire("inputs.x")),
        "swing": clip("swing", loop=False, speed=5.0, marks=marks(hit=0.5)),
        "motions": cross_fade({"go": "move", "strike": "swing"}, returning=["strike"]),
        "bend": clip("bend"),
        "sum": {"type": "animation.additive", "base": wire("motions"), "layer": wire("bend")},
        "travel": {"type": "animation.root_motion", "pose": wire("sum")},
        "grab": {"type": "animation.reach", "pose": wire("travel"), "joint": "hand"}
        | {"target": [1, 1, 1], "weight": 0.5},
        "look": {"type": "animation.look_at", "pose": wire("grab"), "joint": "hand"}
        | {"target": [1, 2, 1]},
    }
    graph, stories = load(written(nodes, inputs=X)), []
    for mode in (contextlib.nullcontext, uncompiled):
        random, news, numbers = np.random.default_rng(0), [], []
        with mode():
            crowd = graph.crowd(3)
            for _ in range(12):
                crowd.set(x=random.random(3))
                crowd.play("strike", random.random(3) < 0.2)
                news.append(crowd.advance(4 * TICK))
                numbers += [crowd.pose(share=0.5).joints.ravel(), crowd.ground.position.ravel()]
        stories.append((news, np.concatenate(numbers)))
    assert stories[0][0] == stories[1][0]
    assert {name for each in news for _, name in each.marks} == {"step", "hit"}
    np.testing.assert_allclose(stories[0][1], stories[1][1], atol=1e-4)


def test_no_rest_pose_shows_between_ticks_when_a_fade_and_a_blend_change_at_once(built):
    nodes = {name: clip("bend", speed=0.0, offset=0.5, sync=False) for name in "abc"}
    nodes["mix"] = blend(["b", "c"], [0.0, 1.0], wire("inputs.x"))
    nodes["motions"] = cross_fade({"stand": "a", "go": "mix"}, seconds=0.0)
    crowd = built(nodes, inputs=X).crowd(2)
    crowd.advance(TICK)
    crowd.play("go")
    crowd.set(0, x=1.0)
    crowd.advance(TICK)
    assert turns([crowd.pose(share=0.5).joints, crowd.pose().joints]) < 0.1


def test_a_look_of_no_weight_looks_nothing_up_and_is_the_same_beside_one_that_does(built):
    look = {"type": "animation.look_at", "pose": wire("still"), "joint": "elbow"}
    look |= {"object": wire("inputs.foe"), "weight": wire("inputs.x")}
    graph = built({"still": clip("rest"), "look": look}, inputs=X | {"foe": {"default": "cat"}})
    alone, pair = graph.crowd(1), graph.crowd(2, x=1.0)
    for x, foe in (1, "cat"), (1, "dog"), (0, "dog"), (0, "cat"), (0, ""), (0.5, "cat"), (0, "cat"):
        for crowd in (alone, pair):
            crowd.ground.objects.update(cat=(5, 1, 0), dog=(-5, 1, 0))
            crowd.set(0, x=x, foe=foe)
            crowd.advance(TICK)
        assert alone.save_row(0) == pair.save_row(0)
        assert alone.save_row(0)["nodes"]["look"]["weight"] == x
    alone.ground.positions = None
    alone.advance(TICK)
