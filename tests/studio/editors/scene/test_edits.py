import numpy as np
import pytest

from support.graphs import toml
from wirework.compiler import load
from wirework.graphs import EditError
from wirework.graphs.fragments import copy_nodes
from wirework.runtime.blueprints import Blueprint
from wirework.studio.diagram.offers import offers_for
from wirework.studio.editors.scene.fitting import fit_colliders
from wirework.studio.editors.scene.following import respelled_paths
from wirework.studio.editors.scene.surveying import Surveyor, read_survey


@pytest.fixture
def camp(bench, write):
    write("idle.graph.toml", toml("statechart", initial="a", nodes={"a": {"type": "chart.state"}}))
    return bench(
        cart={
            "position": [4, 0, 1],
            "rotation": [15, 40, -20],
            "scale": [2, 2, 2],
            "children": ["box", "lamp", "brain", "keg"],
        },
        box={"position": [1, 0, 0], "rotation": [0, 30, 0], "scale": [1, -2, 1]},
        lamp={"type": "scene.spot_light", "position": [0, 1, 0], "direction": [0, -1, 1]},
        brain={"type": "idle.graph.toml"},
        keg={"children": ["tap"]},
        tap={"position": [0, 0, 1]},
        hill={"position": [-2, 1, 0], "rotation": [0, -100, 5], "scale": [0.5, 0.5, 0.5]},
    )


def assert_still(before, after, *names):
    for name in names:
        assert after[name] == pytest.approx(before[name], abs=5e-3), name


@pytest.mark.parametrize("parent", ["hill", None, "tap"])
def test_a_new_parent_leaves_things_where_they_are_and_undo_gives_the_same_bytes(camp, parent):
    before, content = camp.built(), camp.document.content
    camp.apply(lambda changes: changes.reparent(["box", "lamp"], parent))
    after = camp.built()
    assert_still(before, after, "box", "keg")
    assert after["lamp"][:3, 3] == pytest.approx(before["lamp"][:3, 3], abs=2e-3)
    beams = [each["lamp"][:3, 2] / np.linalg.norm(each["lamp"][:3, 2]) for each in (before, after)]
    assert beams[1] == pytest.approx(beams[0], abs=2e-3)
    assert camp.children("cart") == ["brain", "keg"]
    assert camp.document.graph.parents.get("box") == parent
    assert camp.keys("box")["scale"][1] < 0  # the mirror stays on its axis
    camp.undo()
    assert camp.document.content == content


def test_reordering_changes_only_the_list(camp):
    before = camp.document.text
    camp.apply(lambda changes: changes.reparent(["keg", "lamp"], "cart", before="box"))
    assert camp.document.text == before.replace(
        '"box", "lamp", "brain", "keg"', '"lamp", "keg", "box", "brain"'
    )
    camp.apply(lambda changes: changes.reparent(["lamp", "keg"], "cart", before="keg"))
    assert camp.children("cart") == ["lamp", "keg", "box", "brain"]


@pytest.mark.parametrize(
    ("names", "parent", "why"),
    [
        (["cart"], "tap", "'cart' can't be put inside itself"),
        (["hill"], "brain", "'brain' is no object"),
        (["box", "brain"], None, "'brain' needs an object"),
    ],
)
def test_a_parent_that_cant_be_is_refused_whole(camp, names, parent, why):
    with pytest.raises(EditError, match=why):
        camp.apply(lambda changes: changes.reparent(names, parent))
    assert not camp.document.modified


def test_a_wired_pose_keeps_its_parent_unless_the_move_leaves_it_alone(bench):
    made = bench(a={"position": {"expr": "vec3(1)"}}, here={}, there={"position": [1, 0, 0]})
    with pytest.raises(EditError, match="is wired"):
        made.apply(lambda changes: changes.reparent(["a"], "there"))
    made.apply(lambda changes: changes.reparent(["a"], "here"))
    assert (made.children("here"), made.keys("a")) == (["a"], {"position": {"expr": "vec3(1)"}})


def test_a_group_stands_amid_its_objects_and_ungrouping_takes_it_away(camp):
    before = camp.built()
    assert camp.apply(lambda changes: changes.group(["box", "tap"])) == "group"
    assert camp.children("cart") == ["group", "lamp", "brain", "keg"]
    assert (camp.children("group"), camp.children("keg")) == (["box", "tap"], [])
    assert camp.keys("group") == {"position": [0.5, 0, 0.5]}
    assert_still(before, camp.built(), "box", "tap")
    assert camp.apply(lambda changes: changes.ungroup(["group"])) == ["box", "tap"]
    assert camp.children("cart") == ["box", "tap", "lamp", "brain", "keg"]
    camp.apply(lambda changes: changes.ungroup(["cart"]))
    assert camp.children("cart") == ["brain"]  # so it stays, as more than a group
    assert "group" not in camp.document.graph.nodes
    assert_still(before, camp.built(), "box", "tap", "keg")


def test_grouping_what_acts_on_an_object_groups_that_object(bench):
    made = bench(a={"children": ["a_box"]}, a_box={"type": "scene.collider", "size": 1}, b={})
    made.apply(lambda changes: changes.group(["a_box", "b"]))
    assert (made.children("group"), made.children("a")) == (["a", "b"], ["a_box"])


def test_copies_come_with_their_children_and_leave_no_layout_behind(camp):
    assert camp.apply(lambda changes: changes.duplicate(["box", "keg", "tap"])) == [
        "box_2",
        "keg_2",
    ]
    assert camp.children("cart") == ["box", "box_2", "lamp", "brain", "keg", "keg_2"]
    text = copy_nodes(camp.document.graph, ["keg", "brain"])
    camp.apply(lambda changes: changes.paste(text, "hill"))
    assert (camp.children("hill"), camp.children("keg_3")) == (["brain_2"], ["tap_3"])
    built = camp.built()
    assert built["tap_2"] == pytest.approx(built["tap"])
    assert "layout" not in camp.document.text
    camp.apply(lambda changes: changes.remove(["cart", "tap", "keg_3"]))
    assert camp.document.graph.nodes.keys() == {"hill", "brain_2"}
    with pytest.raises(EditError, match="of a function graph"):
        camp.apply(lambda c: c.paste(toml(nodes={"a": {"type": "math.add"}}), None))


def test_a_camera_is_brought_to_a_point_of_the_world(bench):
    rig = {"position": [1, 0, 0], "rotation": [0, 90, 0], "children": ["eye"]}
    made = bench(rig=rig, eye={"type": "scene.camera"})
    made.apply(lambda changes: changes.aim("eye", np.array([4, 4, 0]), np.array([1, 0, 0])))
    matrix = made.built()["eye"]
    assert [*matrix[:3, 2], *matrix[:3, 3]] == pytest.approx([0.6, 0.8, 0, 4, 4, 0], abs=1e-5)


def test_what_is_added_stands_at_a_point_of_the_world(camp):
    offers = {offer.type: offer for offer in offers_for(camp.workspace, camp.path)}
    camp.apply(lambda changes: changes.add(offers["scene.trigger"], "cart", np.array([1, 2, 3])))
    assert camp.built()["trigger"][:3, 3] == pytest.approx((1, 2, 3), abs=2e-3)
    with pytest.raises(EditError, match="needs an object"):
        camp.apply(lambda changes: changes.add(offers["idle.graph.toml"], None))


def test_paths_in_the_scene_follow_an_object_to_its_new_parent(bench):
    targets = {"whole": "cart/keg/tap", "near": "../keg", "up": "..", "other": "cart"}
    made = bench(
        cart={"children": ["keg", "dog"]},
        keg={"children": ["tap"]},
        tap={},
        dog={"children": list(targets)},
        **{name: {"type": "scene.look_at", "target": path} for name, path in targets.items()},
    )

    def respelled(name, parent):
        workspace, scene = made.workspace, made.scene
        moves = made.apply(lambda changes: changes.reparent([name], parent) or changes.moves)
        made.undo()
        return {at[1]: text for _, at, text in respelled_paths(workspace, scene, moves)}

    assert respelled("keg", "dog") == {"whole": "cart/dog/keg/tap", "near": "./keg"}
    assert respelled("dog", None) == {"near": "../cart/keg"}


def test_paths_follow_in_a_prefabs_own_graphs_and_in_the_scenes_that_place_it(bench, write):
    def calling(receiver):
        call = {"type": "event.send", "event": "hi", "receiver": receiver}
        nodes = {"a": {"type": "chart.state", "entry": {"to": "call"}}, "call": call}
        return toml("statechart", initial="a", nodes=nodes)

    write("wirework.toml", 'scene = "level.scene.toml"\nevents.hi.outside = true')
    for name, receiver in {"own": "./hat", "shared": "./hat", "far": "north/hat"}.items():
        write(f"{name}.graph.toml", calling(receiver))
    graphs = {name: {"type": f"{name}.graph.toml"} for name in ("own", "shared", "far")}
    level = {
        "north": {"type": "main.scene.toml"},
        "other": {"type": "scene.object", "children": ["far", "shared", "hat", "gaze"]},
        "hat": {"type": "scene.object"},
        "gaze": {"type": "scene.look_at", "target": "north/hat"},
    }
    write(
        "level.scene.toml", toml("scene", nodes=level | {n: graphs[n] for n in ("far", "shared")})
    )
    children = ["hat", "head", "own", "shared"]
    made = bench(
        man={"children": children}, hat={}, head={}, **{n: graphs[n] for n in children[2:]}
    )
    found = respelled_paths(made.workspace, made.scene, {"man/hat": "man/head/hat"})
    assert {path.name: text for path, _, text in found} == {
        "own.graph.toml": "./head/hat",
        "far.graph.toml": "north/head/hat",
        "level.scene.toml": "north/head/hat",
    }


def surveyed(made):
    made.document.save()
    world, scene, root = Blueprint(load(made.path)).world, made.scene, made.path.parent
    objects = {name: world.find(scene.path(name)) for name in scene.names}
    (build := root / "shelf" / "1").mkdir(parents=True, exist_ok=True)
    return read_survey(Surveyor().survey(world, objects, [], root, build), scene, {})


def test_a_prefab_is_one_thing_that_turns_about_its_own_origin(bench, write, cube):
    post = {"type": "scene.object", "position": [1, 0, 0], "rotation": [0, 0, 90]}
    top = {"type": "scene.object", "model": cube.name, "position": [0, 2, 0]}
    write(
        "post.scene.toml", toml("scene", nodes={"post": post | {"children": ["top"]}, "top": top})
    )
    placed = {"position": [0, 0, 5], "rotation": [0, 90, 0], "scale": [2, 2, 2]}
    made = bench(
        one={"type": "post.scene.toml", **placed, "top": {"visible": True}},
        flag={"position": [3, 3, 3]},
    )
    made.survey, before = surveyed(made), made.built()
    assert made.scene.origin("one").tolist() == [0, 0, 5]
    ((name, _, matrix),) = made.scene.pieces(made.scene.names)
    assert (name, matrix) == ("one", pytest.approx(before["top"], abs=1e-5))
    made.apply(lambda changes: changes.reparent(["flag"], "one"))
    assert_still(before, made.built(), "flag")
    made.apply(lambda changes: changes.write({"one": {"top.visible": False}}))
    assert made.keys("one") == placed | {"top.visible": False}


def test_fitted_colliders_hold_the_models_and_are_refitted_in_place(bench, cube):
    made = bench(
        pile={"position": [9, 0, 0], "children": ["low", "high"]},
        low={"model": cube.name, "scale": [3, 3, 3]},
        high={"model": cube.name, "position": [0, 3, 0]},
        bare={},
    )
    made.survey = surveyed(made)
    for shape in ("box", "sphere", "hull"):
        made.apply(lambda changes, shape=shape: fit_colliders(changes, ["low", "pile"], shape))
    assert made.keys("low_box") == {"shape": "box", "position": [0, 0.5, 0], "size": [1, 1, 1]}
    assert made.keys("pile_box") == {"shape": "box", "position": [0, 2, 0], "size": [3, 4, 3]}
    assert made.keys("low_sphere")["radius"] == pytest.approx(3**0.5 / 2, abs=1e-4)
    assert len(made.keys("pile_hull")["points"]) == 12
    hull = surveyed(made).outlines["low_hull"].reshape(-1, 3)
    assert np.ptp(hull, axis=0) == pytest.approx((1, 1, 1), abs=1e-5)
    made.apply(lambda changes: changes.write({"high": {"position": [0, 5, 0]}}))
    assert made.apply(lambda changes: fit_colliders(changes, ["pile"], "box")) == ["pile_box"]
    assert made.keys("pile_box")["size"] == [3, 6, 3]
    with pytest.raises(EditError, match="has a model"):
        made.apply(lambda changes: fit_colliders(changes, ["bare"], "box"))
