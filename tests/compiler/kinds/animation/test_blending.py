"""Blends, layers, root motion and aiming."""

import math
from pathlib import Path

import numpy as np
import pytest

from support.animation_graphs import blend, clip, cross_fade, marks
from support.graphs import wire

X = {"x": {"default": 0.0}}


def near(values):
    return pytest.approx(np.array(values, float), abs=4e-3)


def over(kind, pose, **more):
    return {"type": kind, "pose": wire(pose), **more}


def test_a_blend_mixes_its_neighbours_in_one_phase(built):
    nodes = {
        "still": clip("rest", sync=False),
        "quick": clip("bend"),
        "slow": clip("slow_bend"),
        "mix": blend(["slow", "still", "quick"], [3.0, 0.0, 1.0], wire("inputs.x")),
    }
    crowd = built(nodes, inputs=X).crowd(5, x=[-1, 0.25, 2, 9, math.nan])
    crowd.advance(0.75)
    found = [crowd.activity(row) for row in range(5)]
    weights = [[each[name].weight for name in ("still", "quick", "slow")] for each in found]
    assert np.array(weights) == near(
        [[1, 0, 0], [0.75, 0.25, 0], [0, 0.5, 0.5], [0, 0, 1], [0, 0, 1]]
    )
    # Half of each lasts a second and a half, so both are half way, and agree on the pose.
    assert (found[2]["quick"].seconds, found[2]["slow"].seconds) == pytest.approx((0.5, 1.0))
    assert crowd.joint("hand")[2] == near([-(0.5**0.5), 1 + 0.5**0.5, 0])


def test_a_2d_blend_is_exact_at_its_points_and_smooth_between(built):
    names, points = ["rest", "bend", "swing", "walk"], [[0, 0], [1, 0], [0, 1], [-1, 0]]
    mix = {"type": "animation.blend_2d", "poses": [*map(wire, names)], "at": points}
    mix |= {"x": {"expr": "at.x"}, "y": {"expr": "at.y"}}
    graph = built(
        {name: clip(name) for name in names} | {"mix": mix}, inputs={"at": {"type": "vec2"}}
    )
    path = [[t, 0.6 - t] for t in np.linspace(-0.5, 1.5, 41)]
    crowd = graph.crowd(46, at=np.array([*points, [0.5, 0], *path]))
    crowd.advance(1 / 60)
    weights = np.array([[crowd.activity(row)[name].weight for name in names] for row in range(46)])
    assert weights[:5] == near([*np.eye(4), [0.5, 0.5, 0, 0]])
    assert weights.sum(axis=1) == near(np.ones(46))
    assert np.abs(np.diff(weights[5:], axis=0)).max() < 0.1


def test_root_motion_moves_the_character_as_far_as_the_feet_would_go(built):
    nodes = {
        "walk": clip("walk"),
        "jog": clip("jog"),
        "move": blend(["walk", "jog"], [0.0, 1.0], wire("inputs.x")),
        "travel": over("animation.root_motion", "move"),
    }
    crowd = built(nodes, inputs=X).crowd(3, x=[0, 1, 0.5])
    crowd.ground.heading[1] = math.pi / 2
    crowd.advance(1.5)
    # Half of each is a stride of 2.5 m, in 0.75 s.
    assert crowd.ground.position == near([[0, 0, 3], [9, 0, 0], [0, 0, 5]])
    assert crowd.joint("root") == near(np.zeros((3, 3)))


def test_a_layer_in_a_subgraph_has_its_own_motions_over_a_walk(built, written):
    layer = {
        "swing": clip("swing", loop=False, marks=marks(hit=0.5)),
        "arms": cross_fade({"calm": "inputs.base", "strike": "swing"}, returning=["strike"]),
        "layered": {"type": "animation.mask", "joint": "shoulder", "weight": wire("inputs.force")}
        | {"base": wire("inputs.base"), "layer": wire("arms")},
    }
    inner = written(layer, model="", inputs={"base": {"type": "pose"}, "force": {"default": 1.0}})
    nodes = {
        "walk": clip("walk", marks=marks(step=0.75)),
        "fight": {"type": inner.name, "base": wire("walk"), "force": {"expr": "1 - x"}},
        "travel": over("animation.root_motion", "fight"),
    }
    graph = built(nodes, inputs=X)
    assert graph.MOTIONS == ("calm", "strike")
    crowd = graph.crowd(3, x=[0, 0.5, 0])
    crowd.play("strike", [0, 1])
    happened = crowd.advance(1.0)
    assert happened.marks == [(0, "hit"), (1, "hit"), (0, "step"), (1, "step"), (2, "step")]
    assert happened.ended == [(0, "strike"), (1, "strike")]
    assert crowd.joint("hand") == near([[0, 0, 2], [0, 2**0.5, 2**0.5], [0, 2, 0]])
    assert crowd.ground.position == near([[0, 0, 2]] * 3)
    assert crowd.activity(1)["fight/swing"].weight == 0.5


def test_an_additive_layer_adds_its_change_since_its_first_frame(built):
    nodes = {
        "base": clip("bend", speed=0.0, offset=0.5),
        "more": clip("bend", loop=False),
        "sum": {"type": "animation.additive", "amount": wire("inputs.x")}
        | {"base": wire("base"), "layer": wire("more")},
    }
    crowd = built(nodes, inputs=X).crowd(3, x=[1, 0, -1])
    crowd.advance(0.5)
    assert crowd.joint("hand") == near([[-1, 1, 0], [-(0.5**0.5), 1 + 0.5**0.5, 0], [0, 2, 0]])


def test_a_hand_reaches_a_point_of_the_world_after_the_character_has_moved(built):
    nodes = {
        "walk": clip("walk"),
        "travel": over("animation.root_motion", "walk"),
        "grab": over("animation.reach", "travel", joint="hand", target=[0, 1, 2])
        | {"weight": wire("inputs.x")},
    }
    crowd = built(nodes, inputs=X).crowd(2, x=[1, 0])
    crowd.advance(0.5)
    assert crowd.joint("hand") == near([[0, 1, 1], [0, 2, 0]])
    # The elbow alone is where the whole pose has it, though the limb needs its hand.
    whole = crowd.pose().joints[:, : crowd.body.joint("elbow") + 1]
    assert (crowd.pose(joints=[crowd.body.joint("elbow")]).joints[:, :3] == whole).all()


def test_a_hand_holds_on_to_another_joint_in_the_same_tick(built):
    grip = over("animation.reach", "lift", joint="hand", of="prop", target=[0, 0.5, 0])
    crowd = built({"lift": clip("lift"), "grip": grip}, model="armed.glb").crowd(1)
    crowd.advance(0.5)
    assert crowd.joint("hand") == near([[1, 0, 0.5]])
    assert len(crowd.pose(joints=[crowd.body.joint("prop")]).body.joints) == 2  # and no arm


def test_a_joint_looks_at_an_object_and_lets_go_gently(built):
    look = over("animation.look_at", "still", joint="elbow", object=wire("inputs.foe"))
    graph = built({"still": clip("rest"), "look": look}, inputs={"foe": {"default": "cat"}})
    arm = graph()
    arm.cast.ground.objects["cat"] = (5, 1, 5)

    def yaw():
        _, y, _, w = arm.pose().joints[0, arm.cast.body.joint("elbow"), 3:7]
        return math.degrees(2 * math.atan2(y, w))

    arm.advance(1 / 60)
    assert yaw() == pytest.approx(45, abs=0.1)
    arm.foe = ""
    arm.advance(0.1)
    assert yaw() == pytest.approx(22.5, abs=0.1)
    arm.advance(0.2)
    assert yaw() == pytest.approx(0, abs=0.1)


def test_velocity_drives_a_morph(built):
    nodes = {
        "still": clip("rest"),
        "speed": {"type": "animation.speed"},
        "eased": {"type": "animation.smooth", "value": wire("speed"), "half_life": 0.5},
        "own": {"type": "animation.velocity"},
        "sum": {"type": "math.expression", "expression": "v.z * 100 + s"}
        | {"v": wire("own"), "s": wire("eased")},
        "face": over("animation.morph", "still", morph="bulge", weight=wire("sum")),
    }
    crowd = built(nodes).crowd(2)
    crowd.advance(1 / 60)
    crowd.ground.velocity[:], crowd.ground.heading[1] = (4, 9, 3), math.pi / 2
    crowd.advance(0.5)
    assert crowd.pose().morphs[:, 0] == near([302.5, 402.5])


def test_users_write_pose_nodes(built):
    nodes = {
        "still": clip("rest"),
        "lean": over("my.lean", "still", joint="shoulder", degrees=wire("inputs.x")),
        "wag": over("my.wag", "lean", joint="elbow", degrees=90.0),
    }
    crowd = built(nodes, inputs=X).crowd(2, x=[0, 90])
    crowd.advance(0.25)
    assert crowd.joint("hand") == near([[-1, 1, 0], [-1, -1, 0]])
    assert crowd.save_row(0)["nodes"]["wag"] == {"cycles": pytest.approx(0.25)}


def test_what_a_users_node_returns_is_checked(built):
    arm = built({"still": clip("rest"), "mine": over("my.careless", "still")})()
    assert arm.pose().joints.dtype == np.float32
    arm = built({"still": clip("rest"), "mine": over("my.careless", "still", forgets=True)})()
    with pytest.raises(TypeError, match=r"(?s)must return a Pose.*node 'mine'"):
        arm.pose()


def test_a_chain_skips_a_layer_that_misses_it_and_agrees_with_the_whole_pose(built):
    layers = {
        "type": "animation.mask",
        "joint": "elbow",
        "base": wire("swing"),
        "layer": wire("bend"),
    }
    crowd = built({"swing": clip("swing"), "bend": clip("bend"), "layers": layers}).crowd(1)
    crowd.advance(0.5)
    whole = crowd.pose().joints
    for name in ("shoulder", "hand"):
        chain = crowd.pose(joints=[crowd.body.joint(name)])
        assert (chain.joints == whole[:, chain.body.joints]).all()
    assert crowd.joint("hand") == near([[-(0.5**0.5), 0.5**0.5 + 0.5, 0.5**0.5 + 0.5]])


def test_the_manual_shows_the_nodes_that_are_tested(animation_project):
    manual = (Path(__file__).parents[4] / "docs/animation.md").read_text(encoding="utf-8")
    assert (animation_project[0] / "nodes/mine.py").read_text().strip() in manual
