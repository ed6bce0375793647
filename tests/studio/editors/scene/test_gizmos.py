"""Drags are made in pixels, and judged by where the scene's compiled code then puts things."""

import numpy as np
import pytest

from wirework.graphs import EditError
from wirework.studio.editors.scene import picking, stock_marks  # noqa: F401
from wirework.studio.editors.scene.arrangement import Piece, Survey
from wirework.studio.editors.scene.eye import Eye
from wirework.studio.editors.scene.gizmo import ALL, Pull, Steps
from wirework.studio.editors.scene.marks import DirectionHandle, PointHandle, Subject, marked
from wirework.studio.editors.scene.poses import Pose
from wirework.studio.editors.scene.solids import Solid
from wirework.studio.editors.scene.space import AXES, about
from wirework.studio.editors.scene.transforming import after_motion, gizmo_for, movable

EYE = Eye((0, 0, 0), 35, -28, 20, size=(900, 600))
X, Y, Z = AXES
FREE = Steps()


def drag(bench, names, tool, axes, start, end, *, steps=FREE, is_local=False, eye=EYE):
    """From one point to another, both counted from the pivot."""
    scene = bench.scene
    names = movable(scene, names)
    gizmo = gizmo_for(scene, names, tool, eye, is_local=is_local)
    start, end = (eye.project(gizmo.pivot + each) for each in (start, end))
    motion = Pull(gizmo, axes, start).to(end, steps)
    bench.apply(lambda changes: changes.write(after_motion(scene, names, gizmo.pivot, motion)))


def family(bench, scale):
    return bench(
        arm={
            "position": [1, 2, 0],
            "rotation": [20, 70, -35],
            "scale": scale,
            "children": ["hand"],
        },
        hand={"position": [0.5, 0, 1], "rotation": [10, 0, 40], "children": ["ring"]},
        ring={"position": [0, 0.2, 0]},
        rock={"position": [-3, 0, 1]},
    )


@pytest.mark.parametrize("scale", [[2, 2, 2], [3, 0.5, 1], [-1, 2, 1], [100, 100, 100]])
@pytest.mark.parametrize(("axes", "shift"), [((0,), 2 * X), ((0, 2), 2 * X - Z)])
def test_objects_follow_the_pointer_under_any_parent(bench, scale, axes, shift):
    made = family(bench, scale)
    before, eye = made.built(), EYE.framing(made.scene.extent(["arm", "rock"]) * 3)
    drag(made, ["hand", "ring", "rock"], "move", axes, 0.5 * X, 0.5 * X + shift, eye=eye)
    for name, matrix in made.built().items():
        moved = before[name][:3, 3] + shift * (name != "arm")
        assert matrix[:3, 3] == pytest.approx(moved, abs=2e-3)
        assert matrix[:3, :3] == pytest.approx(before[name][:3, :3])
    assert made.keys("ring") == {"position": [0, 0.2, 0]}


@pytest.mark.parametrize("scale", [[2, 2, 2], [-2, 2, 2]])
def test_several_objects_turn_as_one_about_their_middle(bench, scale):
    made = family(bench, scale)
    before, turn = made.built(), about(Y, 60)
    pivot = (before["hand"][:3, 3] + before["rock"][:3, 3]) / 2
    drag(made, ["hand", "rock"], "rotate", (1,), X, turn @ X)
    for name, matrix in made.built().items():
        if name != "arm":
            moved = pivot + turn @ (before[name][:3, 3] - pivot)
            assert matrix[:3, 3] == pytest.approx(moved, abs=3e-3)
            assert matrix[:3, :3] == pytest.approx(turn @ before[name][:3, :3], abs=1e-3)
    assert made.keys("rock")["rotation"] == [0, 60, 0]


def test_local_axes_are_the_objects_own(bench):
    made = family(bench, [2, 2, 2])
    before = made.built()["hand"]
    up = before[:3, 1] / 2
    drag(made, ["hand"], "move", (1,), up, 2.4 * up, steps=Steps(0.5), is_local=True)
    assert made.built()["hand"][:3, 3] == pytest.approx(before[:3, 3] + 1.5 * up, abs=2e-3)
    right, forward = before[:3, 0], before[:3, 2]
    drag(made, ["hand"], "rotate", (2,), right, about(forward / 2, 25) @ right, is_local=True)
    assert made.keys("hand")["rotation"] == [10, 0, 65]


def test_scaling_by_an_axis_a_plane_and_as_a_whole(bench):
    made = bench(a={"position": [1, 0, 0], "rotation": [0, 90, 0]}, b={"position": [3, 0, 0]})
    front, steps = EYE.from_side("Front"), Steps(factor=0.1)
    drag(made, ["a"], "scale", (1,), Y, 2.53 * Y, steps=steps, eye=front)
    drag(made, ["b"], "scale", (0, 1), X + Y, (X + Y) / 2, eye=front)
    assert (made.keys("a")["scale"], made.keys("b")["scale"]) == ([1, 2.5, 1], [0.5, 0.5, 1])
    drag(made, ["a", "b"], "scale", (0,), X, 3 * X, eye=front)
    assert made.keys("a") == {"position": [-1, 0, 0], "rotation": [0, 90, 0], "scale": [1, 2.5, 3]}
    drag(made, ["b"], "scale", ALL, 0 * X, 90 * front.pixel_size(X) * X, eye=front)
    assert made.keys("b") == {"position": [5, 0, 0], "scale": [3, 1, 2]}
    drag(made, ["b"], "scale", (0,), X, -X, eye=front)
    assert made.keys("b")["scale"] == [0.03, 1, 2]


def test_only_the_numbers_that_change_are_written_and_they_land_on_the_grid(bench):
    text = """
        kind = "scene"
        [nodes.a]
        type = "scene.object"
        position = [0.3, 1.23456, 2.0]  # by the door
        rotation = [0, 270, 0]
        tags = ["x"]
    """
    made = bench(text)
    before = made.document.text
    drag(made, ["a"], "move", (0,), X, 2.6 * X, steps=Steps(0.5))
    assert made.document.text == before.replace("0.3", "2")
    drag(made, ["a"], "rotate", (0,), Y, about(X, 40) @ Y, steps=Steps(0, 15), is_local=False)
    assert made.built()["a"][:3, :3] == pytest.approx(about(X, 45) @ about(Y, 270), abs=1e-5)
    made.undo()
    drag(made, ["a"], "scale", (1,), Y, 2 * Y, eye=EYE.from_side("Front"))
    assert "[0, 270, 0]\nscale = [1, 2, 1]\ntags" in made.document.text


def test_a_turn_goes_on_past_half_way_and_a_ring_seen_edge_on_still_turns(bench):
    scene = bench(a={}).scene
    pull = Pull(gizmo_for(scene, ["a"], "rotate", EYE, is_local=False), (1,), EYE.project(X))
    texts = [pull.to(EYE.project(about(Y, angle) @ X), FREE).text for angle in (120, 240, 400)]
    assert texts == ["Y +120.0°", "Y +240.0°", "Y +400.0°"]
    front = EYE.from_side("Front")
    pull = Pull(gizmo_for(scene, ["a"], "rotate", front, is_local=False), (1,), (450, 300))
    assert (pull.to((480, 300), FREE).turn @ Z)[0] > 0.3  # its near side follows the pointer


def test_a_drag_past_the_horizon_stays_where_it_last_made_sense(bench):
    low = Eye(pitch=-15)
    pull = Pull(
        gizmo_for(bench(a={}).scene, ["a"], "move", low, is_local=False), (0, 2), (320, 180)
    )
    assert pull.to((320, 150), FREE) is pull.to((320, 0), FREE)


def test_parts_are_found_where_they_are_drawn_and_not_if_they_point_at_the_eye(bench):
    scene = bench(a={}).scene
    gizmo = gizmo_for(scene, ["a"], "move", EYE, is_local=False)
    length = 90 * EYE.pixel_size(0 * X)
    spots = {(0,): 0.8 * X, (1,): Y, (0, 2): 0.35 * (X + Z), ALL: 0 * X, None: -X}
    assert [gizmo.part_at(EYE.project(length * at)) for at in spots.values()] == list(spots)
    top = gizmo_for(scene, ["a"], "move", EYE.from_side("Top"), is_local=False)
    assert {part.axes for part in top.parts()} == {ALL, (0,), (2,), (0, 2)}


def test_cameras_lights_and_maps_turn_by_the_ports_that_they_have(bench):
    made = bench(
        lens={"type": "scene.camera", "position": [0, 0, 4], "look_at": [0, 0, 0]},
        spot={"type": "scene.spot_light", "direction": [0, 0, -1]},
        herd={"type": "scene.crowd", "yaw": 170, "scale": [2, 2, 2]},
        sun={"type": "scene.sun"},
    )
    for name in ("lens", "spot", "herd"):
        drag(made, [name], "rotate", (1,), X, -Z)
    drag(made, ["lens"], "move", (1,), Y, 3 * Y)
    assert made.keys("lens") == {"position": [0, 2, 4], "look_at": [-4, 2, 4]}
    assert (made.keys("spot")["direction"], made.keys("herd")["yaw"]) == ([-1, 0, 0], -100)
    for name, tool in (("sun", "move"), ("herd", "scale"), ("spot", "scale")):
        assert gizmo_for(made.scene, [name], tool, EYE, is_local=False) is None


@pytest.mark.parametrize("wired", [{"expr": "vec3(1, 2, 3)"}, {"from": "spot"}])
def test_a_wired_port_is_never_written_but_its_neighbours_can_be(bench, wired):
    made = bench(a={"position": wired}, spot={"type": "vector.make3", "x": 1, "y": 2, "z": 3})
    made.survey = Survey({"a": Pose(np.array([1.0, 2, 3]), AXES, np.ones(3))})
    assert made.scene.origin("a").tolist() == [1, 2, 3]
    with pytest.raises(EditError, match="`position` of 'a' is wired"):
        drag(made, ["a"], "move", (0,), X, 2 * X)
    drag(made, ["a"], "rotate", (1,), X, -Z)
    assert made.keys("a") == {"position": wired, "rotation": [0, 90, 0]}


def test_nothing_moves_under_a_parent_that_is_scaled_to_nothing(bench):
    with pytest.raises(EditError, match="'arm' is scaled to nothing"):
        drag(family(bench, [1, 0, 1]), ["hand"], "move", (0,), X, 2 * X)


def test_handles_write_their_ports_in_the_nodes_own_space(bench):
    made = bench(
        post={"rotation": [0, 90, 0], "scale": [2, 2, 2], "children": ["ball", "room", "spot"]},
        ball={"type": "scene.trigger", "radius": 1},
        room={"type": "scene.trigger", "shape": "box", "size": [1, 2, 3]},
        spot={"type": "scene.spot_light", "direction": [0, -3, 0], "range": {"expr": "1 + 1"}},
    )
    scene = made.scene

    def subject(name, *, is_selected=True):
        return Subject(scene.ports(name), scene.matrix("post"), is_selected)

    def pulled(grips, place, to, step=0, eye=EYE, **keys):
        (grip,) = (each for each in grips if np.allclose(each.place, place))
        return grip.pulled(eye, eye.project(grip.place), eye.project(to), step, **keys)

    assert pulled(marked(subject("ball"))[1], 2 * Y, 5.1 * Y, 0.5) == {"radius": 2.5}
    assert pulled(marked(subject("ball"))[1], 2 * Y, -Y) == {"radius": 0.001}
    assert pulled(marked(subject("room"))[1], 3 * X, 4 * X) == {"size": [1, 2, 4]}
    points = PointHandle("position").grips(subject("spot"))
    assert pulled(points, 0 * X, 4 * X, is_level=True) == {"position": [0, 0, 2]}
    ways, front = DirectionHandle("direction").grips(subject("spot")), EYE.from_side("Front")
    assert pulled(ways, -2 * Y, 7 * X, eye=front) == {"direction": [0, 0, 3]}
    assert marked(subject("spot"))[1] == marked(subject("ball", is_selected=False))[1] == []


def test_picking_goes_by_triangles_and_takes_icons_first(bench):
    made = bench(
        near={"position": [0, 0, 2]},
        far={"scale": [4, 4, 4]},
        hidden={"position": [0, 0, 3], "visible": False},
        lamp={"type": "scene.point_light", "position": [0.2, 0.2, -5]},
    )
    wedge = [Piece(Solid(np.array([[[0, 0, 0], [1, 0, 0], [0, 1, 0]]], "f4")), np.eye(4))]
    made.survey = Survey(pieces=dict.fromkeys(["near", "far", "hidden"], wedge))
    scene, eye = made.scene, Eye(distance=6).from_side("Front")

    def pixel(x, y):
        return eye.project(np.array([x, y, 0]))

    assert picking.under(scene, ["lamp"], eye, pixel(0.2, 0.2)) == ["lamp", "near", "far"]
    assert picking.under(scene, ["lamp"], eye, pixel(0.9, 0.9)) == ["far"]
    assert picking.under(scene, ["lamp"], eye, pixel(2.1, 2.1)) == []
    assert picking.landing(scene, eye, pixel(0.2, 0.3)) == pytest.approx((0.2, 0.3, 2))
    assert picking.within(scene, ["lamp"], eye, pixel(2, 2), pixel(-1, -1)) == {"near", "lamp"}
