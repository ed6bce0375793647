"""Lightmaps in pictures. Their light is given by formulas here, so no baker is needed."""

from types import SimpleNamespace

import numpy as np
import pytest

from support.games import game_of, thing
from support.graphs import toml, wire
from support.model_files import SQUARE, Gltf
from wirework.compiler import load
from wirework.compiler.packing import pack_project
from wirework.graphs import GraphError
from wirework.nodes import Color, Vec3
from wirework.nodes.baking import Work
from wirework.nodes.library.bake.lightmaps import lightmap
from wirework.nodes.library.bake.stage import scene
from wirework.nodes.library.render.deferred import deferred, gbuffer
from wirework.nodes.library.render.drawing import clear, draw
from wirework.runtime.assets import load_model
from wirework.runtime.baked.lightmaps import Layout, Lightmap, Mapped, lightmap_bytes
from wirework.runtime.packs import open_pack
from wirework.runtime.render import Renderer
from wirework.runtime.world import Light

SIDE = 16
EYE = {"type": "scene.camera", "position": [0, 0, 5], "projection": "orthographic", "height": 2}
BAKED = {"type": "scene.lightmap", "lightmap": "a.lightmap"}
SKY = {"type": "scene.ambient", "ground": "#ffffff", "intensity": 0.6}
LAMP = {"type": "scene.point_light", "position": [0.3, 0.2, 1], "intensity": 0.6, "range": 1000}


def forward(frame):
    target = draw(frame.at("lit"), clear(frame, Color(0, 0, 0, 1), samples=1))
    return SimpleNamespace(screen=frame.color(target))


def later(frame):
    target = clear(frame, Color(0, 0, 0, 1), samples=1)
    return SimpleNamespace(screen=frame.color(deferred(frame.at("lit"), target, gbuffer(frame))))


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """One folder and one renderer, so that shaders compile once."""
    folder = tmp_path_factory.mktemp("lightmaps")
    Gltf().save(folder / "wall.gltf")
    with Renderer(forward, folder, (SIDE, SIDE)) as renderer:
        yield folder, renderer


@pytest.fixture
def room(studio):
    folder, renderer = studio

    def write(name, text):
        (folder / name).write_text(text, "utf-8")
        return folder / name

    def bake(pixels, *objects, lights=(), model="wall.gltf"):
        (part,) = (source := load_model(folder / model)).parts
        uvs = part.mesh.positions[part.mesh.indices][..., :2] * (0.5, -0.5) + 0.5
        pixels = np.ones((1, 1, 3)) * np.atleast_3d(pixels)
        objects = objects or (Mapped("wall", at(), 0),)
        made = Lightmap(pixels, (Layout.of(source, [uvs]),), objects, tuple(lights))
        (folder / "a.lightmap").write_bytes(lightmap_bytes(made))

    def seen(game, pipeline=forward):
        """In linear light."""
        renderer.pipeline = pipeline
        renderer.draw(game.view())
        coded = renderer.read()[..., :3] / 255
        return np.where(coded < 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)

    def game(**nodes):
        return game_of(write, {"eye": EYE} | nodes)

    return SimpleNamespace(folder=folder, write=write, bake=bake, seen=seen, game=game)


def at(x=0.0, y=0.0, z=0.0):
    matrix = np.eye(4, dtype=np.float32)
    matrix[:3, 3] = x, y, z
    return matrix


def wall(*children, **keys):
    return thing(*children, **{"model": "wall.gltf"} | keys)


def lamplight():
    """What `LAMP` gives the wall, by the inverse square and the cosine."""
    x, y = np.meshgrid(*[(np.arange(SIDE) + 0.5) * 2 / SIDE - 1] * 2)
    return 0.6 / ((x - 0.3) ** 2 + (-y - 0.2) ** 2 + 1) ** 1.5


def halves(picture):
    return picture[:, : SIDE // 2].mean(), picture[:, SIDE // 2 :].mean()


@pytest.mark.parametrize("pipeline", [forward, later])
def test_a_baked_lamp_gives_the_picture_of_a_live_one_and_counts_once(room, pipeline):
    live = room.seen(room.game(wall=wall(), lamp=LAMP), pipeline)
    room.bake(lamplight(), lights=[(Light("point"), at(0.3, 0.2, 1))])
    game = room.game(wall=wall(), lamp=LAMP, baked=BAKED)
    assert np.ptp(live) > 0.4
    np.testing.assert_allclose(room.seen(game, pipeline), live, atol=0.012)
    room.bake(0.0, lights=[(Light("point"), at(0.3, 0.2, 1))])  # a bake that lands as it runs
    assert not room.seen(game, pipeline).any()
    room.bake(0.0)
    np.testing.assert_allclose(room.seen(game, pipeline), live, atol=0.005)


@pytest.mark.parametrize("pipeline", [forward, later])
def test_a_baked_lamp_and_the_sky_still_light_what_was_not_baked(room, pipeline):
    nodes = {"wall": wall(position=[-1, 0, 0]), "crate": wall(position=[1, 0, 0])}
    live = room.seen(room.game(**nodes, lamp=LAMP, sky=SKY | {"intensity": 0.1}), pipeline)
    room.bake(0.0, Mapped("wall", at(-1), 0), lights=[(Light("point"), at(0.3, 0.2, 1))])
    game = room.game(**nodes, lamp=LAMP, sky=SKY | {"intensity": 0.1}, baked=BAKED)
    assert halves(room.seen(game, pipeline)) == pytest.approx((0, halves(live)[1]), abs=1e-4)


def test_objects_share_a_layout_and_keep_their_places_in_the_atlas_and_their_tints(room):
    places = [Mapped("ab"[n], at(2 * n - 1), 0, (0.2, 1), (0.8 * n, 0)) for n in (0, 1)]
    room.bake([[0.2, 0.2, 0.8, 0.8]], *places)
    a, b = wall(position=[-1, 0, 0]), wall(position=[1, 0, 0], tint="#ff0000")
    picture = room.seen(room.game(a=a, b=b, baked=BAKED | {"intensity": 0.5}))
    assert picture[8, 2] == pytest.approx((0.1, 0.1, 0.1), abs=0.005)
    assert picture[8, 12] == pytest.approx((0.39, 0, 0), abs=0.01)


def test_metal_in_a_closed_room_does_not_shine_with_the_sky(room):
    metal = {"type": "scene.material", "metallic": 1.0, "roughness": 0.2}
    nodes = {"wall": wall("metal"), "metal": metal, "sky": SKY}
    room.bake(0.06)
    game = room.game(**nodes, baked=BAKED)
    assert room.seen(game).mean() == pytest.approx(0.06, abs=0.003)
    game.world.find("baked").visible = False
    assert room.seen(game).mean() == pytest.approx(0.6, abs=0.01)


def test_a_material_graph_is_lit_by_it(room):
    color = {"tone": {"type": "color", "default": "#00ff00"}}
    graph = toml("material", inputs=color, outputs={"color": wire("inputs.tone")})
    room.write("green.graph.toml", graph)
    room.bake(0.5)
    paint = {"type": "scene.material", "graph": "green.graph.toml"}
    picture = room.seen(room.game(wall=wall("paint"), paint=paint, baked=BAKED))
    assert picture[8, 8] == pytest.approx((0, 0.49, 0), abs=0.015)


@pytest.mark.parametrize("has_root", [False, True])
def test_a_prefab_takes_its_light_and_its_lamps_wherever_it_is_placed(room, caplog, has_root):
    nodes = {"wall": wall(*["lamp", "baked"] * has_root), "lamp": LAMP, "baked": BAKED}
    room.bake(0.25, lights=[(Light("point"), at(0.3, 0.2, 1))])
    room.write("hut.scene.toml", toml("scene", nodes=nodes))
    hut = {"type": "hut.scene.toml", "position": [-1, 0, -2], "rotation": [0, 0, 90]}
    left, right = halves(room.seen(room.game(inn=hut)))
    assert (left, right) == pytest.approx((0.245, 0), abs=0.005)
    # Each is lit live by the other's lamp.
    both = room.seen(room.game(inn=hut, mill=hut | {"position": [1, 0, -2]}))
    assert min(halves(both)) > left + 0.02
    assert not caplog.messages


def test_what_has_moved_or_gone_is_reported_once(room, caplog):
    room.bake(0.25, Mapped("wall", at(), 0), Mapped("well", at(), 0))
    game = room.game(wall=wall(), baked=BAKED)
    room.seen(game)
    for depth in -1, -2:
        game.world.find("wall").position = Vec3(0, 0, depth)
        assert room.seen(game).mean() == pytest.approx(0.245, abs=0.005)
    gone, moved = caplog.messages
    assert gone.startswith("a.lightmap: 'well': it was baked with this, which the scene doesn't")
    assert moved.startswith("a.lightmap: 'wall': this has moved")


@pytest.mark.parametrize(
    ("corners", "light", "fault"),
    [(np.multiply(SQUARE, 2), 0.245, "another shape"), ([*SQUARE, (-2, 0, 0)], 0.6, "lit live")],
    ids=["stretched", "remeshed"],
)
def test_a_changed_mesh_is_reported_and_never_drawn_as_garbage(room, caplog, corners, light, fault):
    Gltf().save(room.folder / (model := f"{len(corners)}.gltf"))
    room.bake(0.25, model=model)
    Gltf(corners).save(room.folder / model)
    picture = room.seen(room.game(wall=wall(model=model), sky=SKY, baked=BAKED))
    assert picture.mean() == pytest.approx(light, abs=0.01)
    (message,) = caplog.messages
    assert fault in message


def test_a_pack_holds_it(room, tmp_path):
    room.bake(lamplight())
    played = room.seen(room.game(wall=wall(), baked=BAKED))
    pack_project(room.folder, file := tmp_path / "room.wwpack")
    for name in "a.lightmap", "main.scene.toml":
        (room.folder / name).unlink()
    assert played.max() > 0.5
    assert (room.seen(open_pack(file).game()) == played).all()


def test_what_the_baker_makes_of_a_lamp_is_drawn_as_the_live_lamp_is(room):
    live = room.seen(room.game(wall=wall(), lamp=LAMP))
    stage = scene(work := Work(room.folder, load=load), str(room.folder / "main.scene.toml"))
    baked = lightmap(work, stage, samples=2, bounces=0, lamps="whole")
    (room.folder / "a.lightmap").write_bytes(lightmap_bytes(baked))
    picture = room.seen(room.game(wall=wall(), lamp=LAMP | {"intensity": 9}, baked=BAKED))
    np.testing.assert_allclose(picture, live, atol=0.025)


def test_an_object_with_radiance_transfer_too_is_refused_as_its_scene_compiles(room):
    room.bake(0.25)
    room.write("a.transfer", "")
    nodes = {"relit": {"type": "scene.transfer", "transfer": "a.transfer"}, "baked": BAKED}
    room.game(wall=wall(), bust=wall("relit"), **nodes)
    with pytest.raises(GraphError, match="node 'relit': 'wall' has both radiance transfer and"):
        room.game(wall=wall("relit"), **nodes)
