import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMessageBox

from support.clips import clip, track
from support.games import near, thing
from support.graphs import toml
from support.studio_hands import LEFT
from wirework.compiler import load_game
from wirework.runtime.assets.loading import load_model, load_rig
from wirework.runtime.assets.settings import read_settings
from wirework.runtime.world import view_of
from wirework.studio.editors.clip.addresses import Address
from wirework.studio.editors.scene.solids import Solid
from wirework.studio.editors.scene.space import from_angles

HAND = 3  # among the arm's joints


def keys_in(document):
    nodes = document.graph.nodes.items()
    return {name: [(k["at"], k["value"]) for k in node.keys["keys"]] for name, node in nodes}


def test_joints_morphs_and_ports_are_keyed_and_the_scene_stays(poser, write):
    turned = thing(model="post.obj", position=[2, 0, 0], rotation=[0, 0, -90])
    slide = track("position", (0, [0, 0, 0]), (1, [0, 1, 0]), object="post", relative=True)
    path = write("wave.graph.toml", clip({"object": "arm"}, slide=slide))
    p = poser(post=turned, lamp={"type": "scene.point_light", "position": [-2, 2, 0]})
    hands, scene, page = p.hands, p.hands.document, p.window.scenes.page
    written = scene.content
    page.show_clip(path)
    wave = page.timeline.clip
    p.face()
    wave.seek(1)
    assert p.drawn.models["post.obj"][0, :3, 3] == near(3, 0, 0)

    p.click(0.05, 1.7, 0)
    p.click(0, 1.5, 0)
    assert (p.posing.joints, p.panel.rows["elbow"].isSelected()) == (["elbow"], True)
    seen, workspace = [], p.window.project.workspace
    p.quarter_turn(0, 1, 0, during=lambda: seen.append(p.joint("arm.glb", HAND)))
    assert seen == [near(-1, 1, 0)]
    assert "1 change not keyed" in p.banner.notice.text
    hands.press("Ctrl+Z")
    assert p.drawn.poses == {}
    hands.press("Ctrl+Y")
    wave.seek(0.5)  # which drops it, though not for good
    assert p.drawn.poses == {}
    wave.seek(1)
    hands.press("Ctrl+Z")
    assert p.window.project.workspace is workspace
    hands.press("P")
    assert keys_in(wave.document)["elbow_rotation"] == [(0, [0, 0, 0]), (1, [0, 0, 90])]
    workspace = p.window.project.workspace
    wave.seek(0.5)
    assert p.joint("arm.glb", HAND) == near(-(0.5**0.5), 1 + 0.5**0.5, 0)
    assert p.window.project.workspace is workspace  # scrubbing compiles nothing

    hands.press("Shift+K", "Alt+R")
    assert keys_in(wave.document)["elbow_rotation"][1] == (0.5, [0, 0, 0])
    (slider,) = p.panel.morphs.sliders.values()
    slider.setValue(40)
    assert p.drawn.poses["arm.glb"].morphs.tolist() == [near(0.4)]
    p.scene.select(["lamp"])
    hands.enter(("intensity",), "9")
    p.scene.select(["post"])
    assert hands.field("position").findChild(QLineEdit).text() == "2.5"
    hands.enter(("position",), "1", part=1)
    hands.enter(("model",), "arm.glb")
    assert (len(p.drawn.models["arm.glb"]), p.drawn.lights[0][0].intensity) == (2, 9)
    p.view.setFocus()
    hands.press("H")
    keys = keys_in(wave.document)
    assert keys["slide"][1] == (0.5, [-1, 0.5, 0])  # along the post's own axes
    assert keys["lamp_intensity"] == [(0, 5), (0.5, 9)]
    assert keys["post_visible"] == [(0, True), (0.5, False)]
    assert keys["bulge"] == [(0, 0), (0.5, 0.4)]
    assert (scene.content, "post" in p.view.arrangement.shown) == (written, False)

    hands.press("Ctrl+T")
    view = p.drawn
    assert (view.poses, view.lights[0][0].intensity, p.banner.isHidden()) == ({}, 5, True)
    assert view.models["post.obj"][0, :3, 3] == near(2, 0, 0)


def test_bones_are_added_changed_and_undone_and_carry_what_is_anchored(poser, write):
    nod = track("rotation", (0, [0, 0, 90]), joint="bone_2")
    path = write("nod.graph.toml", clip({"model": "post.obj"}, nod=nod))
    p = poser(post=thing(model="post.obj", position=[2, 0, 0], scale=0.5), hat=thing())
    hands, post = p.hands, p.root / "post.obj"
    p.scene.select(["post"])
    hands.press("B")
    for height in (0.1, 0.5):
        p.click(2, height, 0)
    hands.press("Escape", "Shift+E")
    heads = load_rig(post).skeleton.rest_matrices[:, :3, 3]
    assert heads.ravel() == near(0, 0.2, 0, 0, 1, 0, within=0.02)  # halfway through it
    hands.press("F2")
    p.name_it("top & tail")
    assert p.window.project.workspace.graph(path).nodes["nod"].keys["joint"] == "top & tail"
    p.view.setFocus()
    before = (settings := post.with_name("post.obj.import.toml")).read_bytes()
    p.posing.select(["bone"])
    p.quarter_turn(2, 0.1, 0)
    hands.press("Delete")
    (bone,) = read_settings(post).bones.values()
    assert (*bone.position, *bone.rotation) == near(-0.8, 0.2, 0, 0, 0, 90, within=0.03)
    hands.press("Ctrl+Z", "Ctrl+Z")
    assert (settings.read_bytes(), len(p.posing.armature.names)) == (before, 2)

    p.scene.select(["arm"])
    hands.press("Shift+B")
    p.posing.select(["elbow"])
    hands.press("Delete")
    assert "only a modelling tool" in p.view.bubble.text()
    p.scene.select(["hat"])
    p.window.menus.actions["Anchor to Joint…"].trigger()
    hands.type("hand")
    hands.press("Return")
    p.face()
    assert p.view.arrangement.origin("hat") == near(0, 2, 0)
    hands.press("W", "S")
    p.drag((0, 2, 0), (60, 0), (60 + (p.pixel(1, 0, 0) - p.pixel(0, 0, 0)).x(), 0))
    hands.press("S")
    assert hands.keys_of("hat_anchor") == {"target": "arm", "offset": [1, 0, 0], "joint": "hand"}
    p.scene.select(["arm"])
    p.posing.select(["elbow"])
    p.quarter_turn(0, 1, 0)
    assert p.view.arrangement.origin("hat") == near(-1, 2, 0)

    p.window.tabs.open(path)  # on its model alone, which the new bones bend
    p.settle()
    (posed,) = p.drawn.poses.values()
    assert posed.joints[0, 1, :3, 1] == near(-1, 0, 0, within=0.02)
    assert load_rig(post).parts[0].skin is not None
    p.face()
    hands.press("Shift+B")
    p.posing.select(["top & tail"])
    hands.press("Delete")
    assert list(read_settings(post).bones) == ["bone"]


def test_a_game_that_plays_a_macro_ends_as_the_edited_scene_was(poser, write):
    write("hut.scene.toml", toml("scene", nodes={"hut": thing(position=[0, 0, 1], scale=2)}))
    p = poser(
        post=thing("paint", model="post.obj", position=[2, 0, 0]),
        paint={"type": "scene.material", "opacity": 0.5},
        hut={"type": "hut.scene.toml", "position": [-3, 0, 0]},
        eye={"type": "scene.camera", "position": [0, 9, 9]},
        gone=thing(model="post.obj", position=[-2, 0, 0]),
    )
    hands, scene = p.hands, p.hands.document
    written = scene.content

    def edit(node, **ports):
        p.scene.write("Edit", {node: ports})

    hands.press("Shift+R")
    p.scene.select(["post"])
    p.drag((2, 0, 0), (0, -60), (0, -120))
    p.quarter_turn(*p.view.arrangement.origin("post"))
    edit("post", scale=9)
    hands.press("Ctrl+Z")
    edit("paint", color="#0000ff")
    edit("post", model="arm.glb", tint="#808080", tags=["new"])
    edit("hut", rotation=[0, 90, 0])
    edit("eye", fov=30, look_at=[1, 0, 0])
    p.scene.select(["gone"])
    hands.press("H", "Ctrl+D")
    p.scene.select(["arm"])
    p.posing.select(["elbow"])
    p.quarter_turn(0, 1, 0)
    edit("post", position=[4, 0, 0])
    assert p.banner.notice.text.endswith("9 edits. It can't record `tags` of post, adding gone_2.")
    p.settle()
    edited = view_of(world := p.scene.painter._process.session._world)
    wanted = {path: world.find(path).matrix() for path in ("post", "hut", "eye")}

    QTest.mouseClick(p.banner.buttons[0], LEFT, pos=QPoint(4, 4))
    p.name_it("rise")
    box = p.window.findChild(QMessageBox)
    assert "Not recorded: `tags` of post" in box.text()
    next(each for each in box.buttons() if each.text() == "Copy the Node").click()
    assert (scene.content, p.posing.keying.held) == (written, {})
    keys = keys_in(p.posing.keying.clip.document)
    assert [at for at, _ in keys["post_position"]] == [0, 0.5, 4, 4.5]
    assert [at for at, _ in keys["post_rotation"]] == [0.5, 1]
    own = load_model(p.root / "post.obj").parts[0].material.base_color[:3]
    assert keys["post_color"] == [(1, list(own)), (1.5, [0, 0, 1])]

    start = {"begin": {"type": "on.start", "then": {"to": "rise"}}}
    node = QGuiApplication.clipboard().text()
    write("play.graph.toml", f"{toml('activity', nodes=start)}\n{node}")
    director = '[nodes.one]\ntype = "scene.object"\nchildren = ["two"]\n'
    write("main.scene.toml", f'{scene.text}\n{director}[nodes.two]\ntype = "play.graph.toml"\n')
    game = load_game(p.root)
    for _ in range(5 * 60):
        game.step()
    for path, matrix in wanted.items():
        assert np.array(game.world.find(path).matrix()) == pytest.approx(np.array(matrix), abs=1e-4)
    played = game.view()
    assert played.models.keys() == edited.models.keys() == {"arm.glb"}
    assert played.tints["arm.glb"] == pytest.approx(edited.tints["arm.glb"], abs=1e-5)
    assert played.camera[0] == edited.camera[0]
    assert played.looks[played.model_looks["arm.glb"][1]].overrides[-1].color == near(0, 0, 1)
    assert played.poses["arm.glb"].joints[0, HAND, :3, 3] == near(-1, 1, 0)

    p.posing.keying.clip.seek(4.5)  # and the view goes with the clip's camera
    p.view.look_through_camera()
    assert p.drawn.camera[0].fov == 30
    assert p.drawn.camera[1] == pytest.approx(played.camera[1], abs=1e-4)


def test_a_prefabs_figure_is_posed_with_what_it_carries(poser, write):
    inside = {
        "guard": thing("body", "stick", position=[0, 0, 1]),
        "body": thing(model="arm.glb", scale=0.5),
        "stick": thing("grip", model="post.obj"),
        "grip": {"type": "scene.anchor", "target": "../body", "joint": "hand"},
    }
    inside["grip"] |= {"on": False, "drawn": True}
    write("guard.scene.toml", toml("scene", nodes=inside))
    guards = {
        n: {"type": "guard.scene.toml", "position": [x, 0, 0]} for n, x in (("a", 1), ("b", 2))
    }
    p = poser(squad=thing("a", "b"), **guards)

    def sticks():
        return p.drawn.models["post.obj"][:, :3, 3].ravel()

    assert sticks() == near(1, 1, 1, 2, 1, 1)
    p.scene.select(["squad"])
    assert p.panel.isHidden()
    p.scene.select(["a"])
    p.posing.select(["elbow"])
    p.quarter_turn(1, 0.5, 1)
    assert sticks() == near(0.5, 0.5, 1, 2, 1, 1)
    p.hands.press("Delete", "Alt+R")  # which mustn't take the object, when a joint is meant
    assert sticks() == near(1, 1, 1, 2, 1, 1)


def played(poser, write, clip_path, seconds):
    director = f'[nodes.one]\ntype = "scene.object"\nchildren = ["two"]\n[nodes.two]\n{clip_path}'
    write("main.scene.toml", f"{poser.hands.document.text}\n{director}")
    game = load_game(poser.root)
    for _ in range(round(seconds * 60)):
        game.step()
    return game


def test_what_is_in_a_prefab_is_keyed_and_recorded_by_its_overrides(poser, write):
    lamp = {"lamp": thing("bulb"), "bulb": {"type": "scene.point_light", "intensity": 2}}
    write("lamp.scene.toml", toml("scene", nodes=lamp))
    hut = {"hut": thing("door"), "paint": {"type": "scene.material"}}
    hut["door"] = thing("lamp", "paint", model="post.obj", position=[1, 0, 0])
    write("hut.scene.toml", toml("scene", nodes=hut | {"lamp": {"type": "lamp.scene.toml"}}))
    cameras = {n: {"type": "scene.camera", "position": [x, 1, 9]} for n, x in (("a", 0), ("b", 5))}
    p = poser(home={"type": "hut.scene.toml", "door.position": [2, 0, 0]}, **cameras)
    page, written = p.window.scenes.page, p.hands.document.content
    p.hands.press("Shift+R")
    p.scene.select(["home"])
    page.override("lamp.bulb.intensity")
    p.scene.write("Edit", {"home": {"lamp.bulb.intensity": 8}})
    p.scene.write("Edit", {"home": {"door.position": None}})
    Image.new("RGB", (1, 1)).save(p.root / "soot.png")
    p.scene.write("Edit", {"home": {"paint.texture": "soot.png"}})
    p.recorder.save(p.root, "dusk")
    p.window.findChild(QMessageBox).close()
    dusk = p.posing.keying.clip
    assert keys_in(dusk.document) == {
        "bulb_intensity": [(0, 2), (0.5, 8)],
        "door_position": [(0.5, [2, 0, 0]), (1, [1, 0, 0])],
        "door_texture": [(0, ""), (1.5, "soot.png")],
    }

    dusk.seek(2)
    assert page.divert({"home": {"door.position": [4, 0, 0]}})
    assert p.drawn.models["post.obj"][0, :3, 3] == near(4, 0, 0)
    p.posing.key_selection()
    assert keys_in(dusk.document)["door_position"][-1] == (2, [4, 0, 0])
    assert p.hands.document.content == written

    dusk.set_key(Address("track.cuts"), 1, "b")
    p.view.look_through_camera()
    assert p.drawn.camera[1][:3, 3] == near(5, 1, 9)
    dusk.seek(0.5)
    assert p.drawn.camera[1][:3, 3] == near(0, 1, 9)
    dusk.document.save()
    view = played(p, write, 'type = "dusk.graph.toml"', 2.1).view()
    assert (view.lights[0][0].intensity, view.models["post.obj"][0, 0, 3]) == (8, 4)
    assert view.camera[1][:3, 3] == near(5, 1, 9)


def test_a_joint_that_rests_a_quarter_turn_round_swings_along_its_arc(poser, write):
    write("post.obj.import.toml", "[bones.stem]\nrotation = [90, 0, 0]\nlength = 1")
    path = write("sway.graph.toml", clip({"object": "post"}))
    p = poser(post=thing(model="post.obj", position=[2, 0, 0]))
    p.window.scenes.page.show_clip(path)
    p.face()
    (sway := p.posing.keying.clip).seek(1)
    p.scene.select(["post"])
    p.posing.select(["stem"])
    p.quarter_turn(2, 0, 0)
    p.hands.press("P")
    sway.seek(0.5)
    sway.document.save()
    game = played(p, write, 'type = "sway.graph.toml"\nobject = "post"', 0.5)
    halfway = from_angles([0, 0, 45]) @ from_angles([90, 0, 0])
    for view in p.drawn, game.view():
        assert view.poses["post.obj"].joints[0, 0, :3, :3] == pytest.approx(halfway, abs=0.05)


def test_a_click_lands_halfway_through_pieces_that_overlap():
    def slab(near, far):
        face = np.array([[-1, -1, 0], [2, -1, 0], [-1, 2, 0]], float)
        return [np.add(face[::-1], (0, 0, near)), np.add(face, (0, 0, far))]

    solid = Solid(np.array([*slab(1, 5), *slab(1.5, 3), *slab(8, 9)]))
    assert solid.middle(np.zeros(3), np.array([0, 0, 1.0])) == pytest.approx(3)
