import numpy as np
import pytest
from pyglm import glm

from support.animated_games import animated_game, at, bent, figure, moves, orders, swung
from support.animation_graphs import clip, cross_fade
from support.games import alone, doing, near, thing, to
from support.graphs import through_json, toml, wire
from support.rigs import arm, turn
from wirework.compiler import load_game
from wirework.runtime import SnapshotError, Vec3
from wirework.runtime.reloading import carry_over

BRAIN = {"brain": {"type": "brain.graph.toml"}}
EFFORT = {"effort": {"type": "float", "default": 0.0, "scope": "agent"}}
GRAPH = {"type": "moves.graph.toml", "pace": 1.0}


def say(motion, **ports):
    return {"type": "animation.play", "motion": motion, **ports}


def after(game, event, seconds):
    game.send(event)
    game.advance(seconds)
    return game


def hand(game, name="hero"):
    return at(game, f"{name}_sword")


def fighter(write, nodes=None, graph=None, **actions):
    actions = {each: say(each) for each in ("idle", "strike", "walk")} | actions
    nodes = figure("hero", "brain", animator=GRAPH) | BRAIN | (nodes or {})
    return animated_game(write, nodes, graph, brain=orders(EFFORT, **actions))


def test_objects_that_share_a_graph_are_one_cast_and_each_has_its_own_inputs(write):
    game = animated_game(write, figure("a", animator=GRAPH) | figure("b", position=[5, 0, 0]))
    assert (hand(game, "a"), hand(game, "b")) == (near(0, 2, 0), near(5, 2, 0))
    game.advance(0.5)
    assert (hand(game, "a"), hand(game, "b")) == (near(*bent(0.5)), near(5, 2, 0))
    assert len({each.cast for each in game.world._systems["animation"].characters.values()}) == 1


def test_a_chart_on_the_parent_drives_the_model_shares_its_variables_and_hears_its_marks(write):
    states = {
        "calm": {"type": "chart.state", "transitions": [{"on": "go", "to": "busy"}]},
        "busy": {"type": "chart.state", "entry": to("it")},
        "hurt": {"type": "chart.state"},
        "it": say("strike", fade=0),
    }
    states["busy"]["transitions"] = [{"on": "hit", "to": "hurt"}]
    variables = {"effort": EFFORT["effort"] | {"default": 1.0}}
    chart = toml("statechart", initial="calm", variables=variables, nodes=states)
    nodes = figure() | BRAIN | {"guard": thing("hero", "brain")}
    nodes["hero_grip"]["target"] = "guard/hero"
    game = animated_game(write, nodes, brain=chart)
    game.advance(0.25)
    assert hand(game) == near(*bent(0.25))
    assert hand(after(game, "go", 0.45)) == near(*swung(0.45))
    assert game.graphs["guard/brain"].states == ["busy"]
    game.advance(0.1)
    assert game.graphs["guard/brain"].states == ["hurt"]


@pytest.mark.parametrize(
    ("event", "state", "motion"),
    [
        ("nothing", "done", "strike"),
        ("stop", "stopped", "idle"),
        ("other", "interrupted", "walk"),
        ("kill", "lost", None),
    ],
)
def test_a_performance_ends_is_cancelled_gives_way_or_loses_its_model(write, event, state, motion):
    nodes = figure() | BRAIN | {"guard": thing("hero", "brain", "boss")}
    nodes["boss"] = {"type": "boss.graph.toml"}
    boss = orders(other=say("walk"), kill={"type": "object.destroy", "object": "./hero"})
    brain = doing("animation.perform", motion="strike")
    game = animated_game(write, nodes, brain=brain, boss=boss)
    game.advance(0.5)
    assert not game._schedule.awaiting(game.clock.tick + 1, [])  # it sleeps
    after(game, event, 0.05)
    assert game.graphs["guard/brain"].states == ["busy" if state == "done" else state]
    game.advance(0.5)
    assert game.graphs["guard/brain"].states == [state]
    if motion:
        assert game.world._systems["animation"].playing(game.world.find("guard")) == [motion]


def test_a_restore_in_mid_fade_goes_on_bit_for_bit_here_and_in_a_new_game(write):
    game = fighter(write, figure("extra", animator=GRAPH))
    game.advance(0.3)
    after(game, "strike", 0.1)
    game.world.variables(game.world.find("hero")).values["effort"] = -0.3
    saved = through_json(game.snapshot())

    def go_on(game):
        game.world.variables(game.world.find("hero")).values["effort"] -= 0.3
        game.advance(0.05)
        view = game.view(0.5)
        pictured = sorted(each.tobytes() for each in view.poses["arm.glb"].joints)
        return pictured, after(game, "walk", 0.4).snapshot()

    expected = go_on(game)
    game.destroy("hero")
    for each in (game, load_game(game.folder)):
        each.restore(saved)
        assert go_on(each) == expected


def test_a_damaged_snapshot_is_refused_and_changes_nothing(write):
    game = fighter(write)
    saved = through_json(game.snapshot())
    saved["systems"]["animation"]["characters"]["hero/hero_moves"]["inputs"]["pace"] = "fast"
    before = after(game, "strike", 0.1).snapshot()
    with pytest.raises(SnapshotError, match="pace"):
        game.restore(saved)
    assert game.snapshot() == before


def test_edits_of_the_scene_the_graph_and_the_model_keep_the_playheads(write, tmp_path):
    game = fighter(write)
    game.advance(0.25)
    game.save(tmp_path / "slot.save")
    extra = {"spare": {"type": "animation.clip", "clip": "swing"}}
    fighter(write, {"hero_moves": GRAPH | {"pace": 0.5}}, moves(**extra))
    longer = arm()
    longer["nodes"][longer.number("hand")]["translation"] = [0, 2, 0]
    longer.save(tmp_path / "arm.glb")
    reloaded, notes = carry_over(game, (loaded := load_game(tmp_path)).settings)
    assert notes == loaded.load(tmp_path / "slot.save") == []
    x, y, _ = bent(0.5 * 0.5)
    for each in (reloaded, loaded):
        each.advance(0.25)
        assert hand(each) == near(2 * x, 2 * y - 1, 0)


def test_spawned_characters_join_the_cast_and_leave_it(write):
    parts = figure("imp", "imp_sword", animator=GRAPH)
    parts["imp_grip"]["target"] = ".."
    write("imp.scene.toml", toml("scene", nodes=parts))
    game = fighter(write, call={"type": "object.spawn", "prefab": "imp.scene.toml"})
    for _ in range(3):
        after(game, "call", 0.2)
    game.destroy("imp.1")
    game.advance(0.1)
    assert [at(game, f"imp.{n}/imp_sword") for n in (2, 3)] == [near(*bent(s)) for s in (0.5, 0.3)]
    assert len(game.view().poses["arm.glb"].instances) == 3


@pytest.mark.parametrize("share", [0.0, 0.4, 1.0])
def test_an_anchored_object_is_exactly_on_the_joint_in_pictures_between_ticks(write, share):
    fast = {"type": "scene.animation", "clip": "swing", "speed": 20}
    nodes = figure(animator=fast, rotation=[0, 40, 0], scale=[2, 2, 2])
    nodes["hero"]["children"] += ["hero_sword", "round"]
    nodes["round"] = {"type": "scene.orbit", "target": "hidden", "speed": 900, "faces": True}
    nodes["hero_sword"] |= {"model": "arm.glb"}
    nodes["hero_grip"] |= {"offset": [0, 0.5, 0], "rotation": [0, 0, 90]}
    nodes["hidden"] = thing(model="arm.glb", visible=False)
    game = animated_game(write, nodes)
    game.advance(2 / 60)
    before, view = game.snapshot(), game.view(share)
    (figure_at,), joints, _ = view.poses["arm.glb"]
    body, sword = view.models["arm.glb"][[figure_at, 1 - figure_at]]
    joint = joints[
        0, game.world._systems["animation"].rig_of(game.world.find("hero")).skeleton.numbers["hand"]
    ]
    assert tuple(joint[:3, 3]) == near(*swung((1 + share) / 3))
    grip = np.array(glm.translate(Vec3(0, 0.5, 0)) * glm.rotate(glm.radians(90), Vec3(0, 0, 1)))
    assert sword == pytest.approx(body @ joint @ grip, abs=1e-4)
    assert game.snapshot() == before


def test_a_scaled_armature_leaves_an_anchor_its_size_and_its_offset_in_metres(write, tmp_path):
    figure_file = arm(prefix="mixamorig:")
    figure_file["nodes"][0] |= {"scale": [0.01] * 3, "rotation": turn(180, (1, 0, 0))}
    figure_file.save(tmp_path / "small.glb")
    nodes = {"hero": thing(model="small.glb"), "hero_sword": thing("grip")}
    nodes["grip"] = {"type": "scene.anchor", "target": "hero", "joint": "hand", "offset": [0, 1, 0]}
    game = animated_game(write, nodes)
    assert hand(game) == near(0, -1.02, 0)
    assert tuple(game.world.forward(game.world.find("hero_sword"))) == near(0, 0, -1)


def test_triggers_colliders_and_followers_go_with_a_joint(write):
    nodes = {
        "hero_sword": thing("hero_grip", "edge", "held", "blade"),
        "edge": {"type": "scene.trigger", "size": [0.5, 0.5, 0.5], "tag": "foe"},
        "held": {"type": "scene.body", "motion": "kinematic"},
        "blade": {"type": "scene.collider", "shape": "sphere", "radius": 0.2},
        "foe": thing(position=[0, 0, 2], tags=["foe"]),
        "moth": thing("chase"),
        "chase": {"type": "scene.follow", "target": "hero", "joint": "hand", "offset": [1, 0, 0]},
    }
    world = (game := fighter(write, nodes)).world
    assert not world.inside(world.find("hero_sword/edge"))
    assert not world.cast_ray(Vec3(5, 0, 2), Vec3(-1, 0, 0), 10)
    after(game, "strike", 1.1)
    assert world.inside(world.find("hero_sword/edge")) == [world.find("foe")]
    assert world.cast_ray(Vec3(5, 0, 2), Vec3(-1, 0, 0), 10).distance == pytest.approx(4.8, 1e-3)
    assert at(game, "moth") == near(1, 0, 2)


def test_logic_picks_a_thing_up_reads_a_joint_and_holds_a_morph(write):
    actions = {
        "take": {
            "type": "modifier.retarget",
            "modifier": "cup/hold",
            "target": ".",
            "joint": "hand",
        },
        "puff": {"type": "animation.set_morph", "morph": "bulge", "weight": 0.8},
        "relax": {"type": "animation.set_morph", "morph": "bulge"},
        "mark": {"type": "physics.teleport", "object": "flag", "position": wire("do_tip.position")},
    }
    text = orders(**actions) + '\n[nodes.do_tip]\ntype = "animation.joint"\njoint = "hand"\n'
    nodes = {"cup": thing("hold"), "hold": {"type": "scene.anchor"}, "flag": thing()}
    game = animated_game(write, figure("hero", "brain", animator=GRAPH) | BRAIN | nodes, brain=text)
    after(after(game, "take", 0.25 - 1 / 60), "puff", 1 / 60)
    assert game.view(0.5).poses["arm.glb"].morphs.tolist() == [[pytest.approx(0.4)]]
    game, _ = carry_over(game, load_game(game.folder).settings)
    after(game, "mark", 0.25)
    assert (at(game, "flag"), at(game, "cup")) == (near(*bent(0.25)), near(*bent(0.5)))
    assert game.view().poses["arm.glb"].morphs.tolist() == [[pytest.approx(0.8)]]
    assert after(game, "relax", 0.1).view().poses["arm.glb"].morphs.tolist() == [[0]]


@pytest.mark.parametrize(
    ("parts", "reach"),
    [
        ({}, 3.0),
        ({"feet": {"type": "scene.character", "radius": 0.25}}, 1.75),
        (
            {"mass": {"type": "scene.body"}, "ball": {"type": "scene.collider", "radius": 0.25}},
            1.75,
        ),
    ],
)
def test_root_motion_moves_the_object_and_physics_stops_it_at_a_wall(write, parts, reach):
    parts = {k: v | ({"shape": "sphere"} if k == "ball" else {}) for k, v in parts.items()}
    nodes = figure("hero", "brain", *parts, rotation=[0, 90, 0]) | BRAIN | parts
    if "ball" in parts:
        nodes["hero"]["position"] = [0, 0.25, 0]
        nodes["mass"] = nodes["mass"] | {"lock_rotation": ["x", "y", "z"]}
    for name, place, size in (
        ("floor", [0, -0.5, 0], [20, 1, 20]),
        ("wall", [2.5, 1, 0], [1, 4, 9]),
    ):
        nodes[name] = thing(f"{name}_box", position=place)
        nodes[f"{name}_box"] = {"type": "scene.collider", "shape": "box", "size": size}
    travelling = {"steps": {"type": "animation.clip", "clip": "walk"}}
    travelling["stride"] = {"type": "animation.root_motion", "pose": wire("steps")}
    game = animated_game(write, nodes, moves(**travelling), brain=orders(go=say("walk", fade=0)))
    after(game, "go", 0.5)
    assert at(game, "hero")[0] == pytest.approx(1.0, abs=0.06)
    farthest = max(game.step() or at(game, "hero")[0] for _ in range(60))
    assert farthest == pytest.approx(reach, abs=0.04)
    assert hand(game)[::2] == near(*at(game, "hero")[::2])  # the pose itself stays in place


def test_a_swapped_model_goes_on_from_the_same_playheads_and_with_none_an_anchor_rests(write):
    game = fighter(write)
    longer = arm()
    longer["nodes"][longer.number("hand")]["translation"] = [0, 2, 0]
    longer.save(game.folder / "long.glb")
    game.advance(0.25)
    saved = game.snapshot()
    game.world.set_model(game.world.find("hero"), "")
    game.advance(0.25)
    assert hand(game) == near(*bent(0.25))
    game.world.set_model(game.world.find("hero"), "long.glb")
    game.advance(0.25)
    x, y, _ = bent(0.75)
    assert (hand(game), list(game.view().poses)) == (near(2 * x, 2 * y - 1, 0), ["long.glb"])
    game.restore(saved)
    game.advance(0.25)
    assert hand(game) == near(*bent(0.5))


def test_a_chart_with_no_game_may_ask_for_motions(write):
    graph = alone(write, "animation.perform", motion="anything")
    graph.advance(0.1)
    assert graph.states == ["done"]


@pytest.mark.parametrize("earlier", ["strike", "jab"])
def test_a_cancelled_performance_neither_goes_on_nor_repeats_a_passing_motion(write, earlier):
    motions = {"idle": "ease", "strike": "swing", "jab": "stride"}
    graph = moves(stride=clip("walk", loop=False), motions=cross_fade(motions, returning=["jab"]))
    nodes = figure("hero", "brain", "boss") | BRAIN | {"boss": {"type": "boss.graph.toml"}}
    brain, boss = doing("animation.perform", motion="strike"), orders(other=say(earlier))
    game = animated_game(write, nodes, graph, brain=brain, boss=boss)
    for event in ("stop", "other", "go", "stop"):
        after(game, event, 0.05)
    assert game.world._systems["animation"].playing(game.world.find("hero")) == ["idle"]


@pytest.mark.parametrize("scale", [[-1, 1, 1], [1, -1, 1], [1, 1, -1], [-1, -1, -1], [1, -1, -1]])
def test_what_a_mirrored_character_holds_points_along_the_joint(write, scale):
    nodes = figure("hero", "dirk", animator={"type": "scene.animation", "clip": "bend"})
    nodes["hero"] |= {"scale": scale, "rotation": [20, 30, 0]}
    nodes |= {"dirk": thing("grip"), "grip": nodes["hero_grip"]}
    world = (game := animated_game(write, nodes)).world
    game.advance(0.4)
    joint = np.array(world._systems["animation"].joint_matrix(world.find("hero"), "hand"))
    assert np.array(world.find("hero/dirk").matrix()) == pytest.approx(joint, abs=1e-4)
    apart = np.array(world.find("hero_sword").matrix())  # which isn't mirrored itself
    assert apart[:, 1:] == pytest.approx(joint[:, 1:], abs=1e-4)


def test_root_motion_turns_a_mirrored_character_the_other_way(write, tmp_path):
    veering = arm()
    veering.keys("walk", "root", "rotation", [0, 1], [turn(0), turn(60, (0, 1, 0))])
    veering.save(tmp_path / "veer.glb")
    graph = moves(steps=clip("walk"), ease={"type": "animation.root_motion", "pose": wire("steps")})
    nodes = figure("a") | figure("b", scale=[-1, 1, 1])
    for name in "ab":
        nodes[name]["model"] = "veer.glb"
    game = animated_game(write, nodes, graph)
    game.advance(1.5)
    x, y, z = at(game, "a")
    assert x > 0.5 and at(game, "b") == near(-x, y, z)


def test_a_save_says_so_if_the_joint_that_logic_hung_a_thing_on_is_gone(write, tmp_path):
    hang = {"modifier": "hero_sword/hero_grip", "target": ".", "joint": "shoulder"}
    game = fighter(write, sheathe={"type": "modifier.retarget", **hang})
    after(game, "sheathe", 0.5).save(tmp_path / "slot.save")
    renamed = arm()
    renamed["nodes"][renamed.number("shoulder")]["name"] = "clavicle"
    renamed.save(tmp_path / "arm.glb")
    (note,) = (later := load_game(tmp_path)).load(tmp_path / "slot.save", partial=True)
    assert "hero_grip started afresh: its target has no joint 'shoulder'" in note
    later.advance(0.25)
    assert hand(later) == near(*bent(0.75))
