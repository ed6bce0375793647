"""Terrain in a game: what collides with it, walks on it and asks about it."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from support.debugging import Builder, Client
from support.games import doing, game_of, near, thing
from support.graphs import faults, through_json, toml, wire
from support.masses import ball, collider, position
from support.packs import packed
from support.solids import walk
from wirework.nodes import Quat, Vec3, normalize
from wirework.nodes.library.scene_terrain import ground
from wirework.runtime import Game, WireworkError
from wirework.runtime.crowds import uncompiled
from wirework.runtime.packs import open_pack
from wirework.runtime.physics.rigid import surveying
from wirework.runtime.physics.rigid.characters import Character
from wirework.runtime.terrain import strokes

BUMPY = "10 + sin(x * 1.3) * cos(z * 0.9) + sin(x * z)"
SLOPE = "10 + x / 4"


@pytest.fixture(autouse=True)
def _uncompiled():
    with uncompiled():
        yield


def terrain(formula, *children, **ports):
    land = {"type": "scene.terrain", "heights": wire("shape"), "width": 32, "resolution": 33}
    shape = {"type": "heights.formula", "formula": formula}
    return {"shape": shape, "land": land | {"children": list(children)} | ports}


def layer(**ports):
    return {"type": "scene.terrain_layer", **ports}


def standing(*children, **ports):
    return {"type": "scene.on_ground", "children": list(children), **ports}


def test_a_terrain_and_its_plants_are_drawn_with_their_own_tags_and_effects(write):
    write("bush.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    wood = {"type": "scene.vegetation", "models": ["bush.obj"], "tags": ["wood"], "effects": []}
    view = game_of(write, terrain(SLOPE, "wood", tags=["land"], effects=[]) | {"wood": wood}).view()
    looks = [view.looks[each[0]] for each in view.model_looks.values()]
    assert sorted(each[:2] for each in looks) == [(("land",), ()), (("wood",), ())]


def test_the_collider_rays_and_heights_are_the_meshs_own_triangles(write):
    scene = terrain(BUMPY, depth=20, yaw=30, position=[3, -2, 1])
    world = game_of(write, scene | {"group": thing("land", scale=[1, 2, 1.5])}).world
    (land,), random = world.lands(), np.random.default_rng(0)
    mesh = land.terrain.mesh()
    corners = mesh.positions[random.choice(mesh.indices, 40)] @ land.matrix[:3, :3].T
    points = np.einsum("nk,nki->ni", random.dirichlet([3] * 3, 40), corners) + land.matrix[:3, 3]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    assert land.heights(points) == pytest.approx(points[:, 1], abs=1e-3)
    assert land.normals(points) == pytest.approx(normals, abs=1e-3)
    context = SimpleNamespace(world=world)
    for point, normal in zip(points, normals, strict=True):
        asked = ground(context, Vec3(point[0], 0, point[2]))
        assert (*asked.point, *asked.normal) == near(*point, *normal)
        (hit,) = world.on_ray(Vec3(*point) + Vec3(0, -9, 0), Vec3(0, 2, 0))
        assert (hit.object.path, hit.distance) == ("group/land", pytest.approx(9, abs=1e-3))


def test_slanting_rays_meet_it_where_they_meet_its_collider(write):
    world = game_of(write, terrain(BUMPY, depth=20, yaw=30, position=[3, -2, 1])).world
    random, met = np.random.default_rng(0), 0
    for start, end in random.uniform((-20, 6, -20), (20, 13, 20), (60, 2, 3)).tolist():
        way = normalize(Vec3(end) - Vec3(start))
        hits, solid = world.on_ray(Vec3(start), way, 30), world.cast_ray(Vec3(start), way, 30)
        assert [e.distance for e in hits] == pytest.approx(
            [solid.distance] if solid else [], abs=2e-3
        )
        met += bool(solid)
    assert 20 < met < 55
    down = Vec3(0, 30, 0), Vec3(0, -1, 0)
    assert not world.on_ray(*down, tag="foe") and not world.on_ray(
        *down, ignore=[world.find("land")]
    )
    assert world.bounds(world.find("land"))[1].y == pytest.approx(10, abs=0.1)


def test_layers_go_by_height_slope_and_paint_and_strokes_lie_over_the_graph(write, tmp_path):
    dab = np.zeros((33, 33), np.float32)
    dab[:8] = 1  # at the far side, -Z
    Image.fromarray(strokes.paint_levels(dab)).save(tmp_path / "dab.png")
    Image.fromarray(strokes.sculpt_levels(dab * 3)).save(tmp_path / "raised.png")
    scene = terrain("clamp(x, 0, 10)", "grass", "snow", "rock", sculpt="raised.png")
    scene |= {"grass": layer(paint="dab.png"), "snow": layer(lowest=4), "rock": layer(flattest=30)}
    write("idle.graph.toml", doing("flow.wait"))
    game = game_of(write, scene | {"asker": thing("brain"), "brain": {"type": "idle.graph.toml"}})
    context = game.graphs["asker/brain"].context
    found = [ground(context, Vec3(x, 99, z)) for x, z in [(-5, 0), (6, 0), (14, 0), (14, -12)]]
    assert [(e.layer, e.height) for e in found] == [
        ("grass", 0),
        ("rock", 6),
        ("snow", 10),
        ("grass", 13),
    ]
    assert found[1].slope == pytest.approx(45) and tuple(found[1].point) == (6, 6, 0)
    assert not ground(context, Vec3(17, 5, 0)).found and ground(context).found


def test_bypassed_rain_leaves_no_streams(write):
    rain = {"type": "heights.erode", "heights": wire("shape"), "bypass": True}
    layers = {"rain": rain, "grass": layer(), "gravel": layer(mask=wire("rain.streams"))}
    scene = terrain(SLOPE, "grass", "gravel", heights=wire("rain.heights")) | layers
    (land,) = game_of(write, scene).world.lands()
    assert land.heights([8, 0]) == 12 and not land.terrain.shares[1].any()


def test_a_changed_image_makes_other_land_and_an_unchanged_one_the_same(write, tmp_path):
    def land_with(level, **more):
        Image.fromarray(np.full((20, 40), level, np.uint16)).save(tmp_path / "h.png")
        scene = {"land": {"type": "scene.terrain", "image": "h.png", "height": 10, "width": 8}}
        return game_of(write, scene | more).world.lands()[0].terrain

    first = land_with(0xFFFF)
    assert (first.size, first.heights.shape, first.heights.max()) == ((8, 4), (33, 65), 10)
    assert land_with(0xFFFF, other=thing()) is first and not land_with(0).heights.any()


def test_a_running_game_takes_a_new_stroke_and_an_edited_graph(write, tmp_path):
    Image.fromarray(strokes.sculpt_levels(np.zeros((2, 2)))).save(tmp_path / "sculpt.png")
    scene = terrain(SLOPE, sculpt="sculpt.png") | {"on": standing("post", "hero"), "post": thing()}
    game_of(write, scene | {"hero": thing("legs"), "legs": {"type": "scene.character"}})
    builder = Builder(tmp_path.resolve())
    client = Client(builder.load("main.scene.toml")).play(3)
    Image.fromarray(strokes.sculpt_levels(np.full((2, 2), 5))).save(tmp_path / "sculpt.png")
    for edit, height in ((), 15), (("10 +", "2 +"), 7):
        assert client.send(builder.load("main.scene.toml", *edit)).told("loaded")["failure"] == ""
        game = client.play(2).debugger.game
        heights = [position(game, each)[1] for each in ("on/post", "on/hero")]
        assert heights == pytest.approx([height] * 2, abs=0.05)
    assert client.tick == 7
    client.close()


def test_heights_come_from_a_function_graph_and_a_pack_holds_its_image(write, tmp_path):
    (tmp_path / "h.r16").write_bytes(np.full(9, 0xFFFF, "<u2").tobytes())
    nodes = {
        "read": {"type": "heights.image", "file": "h.r16", "height": 5},
        "lifted": {
            "type": "heights.formula",
            "formula": "a + by",
            "a": wire("read"),
            "by": wire("inputs.by"),
        },
    }
    inputs, outputs = {"by": {"type": "float"}}, {"land": wire("lifted")}
    write("hills.graph.toml", toml("function", inputs=inputs, nodes=nodes, outputs=outputs))
    game_of(write, terrain("0") | {"shape": {"type": "hills.graph.toml", "by": 2}})
    pack = open_pack(packed(tmp_path))
    (tmp_path / "h.r16").unlink()
    assert pack.game().world.lands()[0].heights((0, 0)) == 7


WALL = "10 + x / 4 + 6 * float(abs(x) < 2 and z < 6)"


@pytest.mark.filterwarnings("ignore:.*agent by agent")
@pytest.mark.parametrize("who", ["object", "character", "crowd"])
def test_walkers_go_round_a_cliff_and_keep_to_the_ground(write, who):
    write("walk.graph.toml", doing("move.to", point=[8, 0, 0], speed=12))
    walker = thing("brain", *["legs"] * (who == "character"), position=[-8, 0, 0])
    if who == "crowd":
        walker |= {"type": "scene.crowd", "count": 2, "area": [1, 1]}
    scene = terrain(WALL, "paths") | {"paths": {"type": "scene.path_map", "pixel": 1}}
    scene |= {"on": standing("walker"), "walker": walker, "brain": {"type": "walk.graph.toml"}}
    game = game_of(
        write, scene | {"legs": {"type": "scene.character"}} if who == "character" else scene
    )
    path, trail = "on/walker/brain#1" if who == "crowd" else "on/walker", []
    for _ in range(150):
        trail.append(position(game, path))
        game.step()
    x, y, z = np.transpose(trail)
    assert y == pytest.approx(10 + x / 4, abs=0.06) and z[np.abs(x).argmin()] > 6
    assert tuple(trail[-1]) == near(8, 12, 0, within=0.06)
    if who == "crowd":
        assert game.crowds["on/walker/brain"].is_in("arrived").all()
    else:
        assert "arrived" in game.graphs["on/walker/brain"].states


def test_a_crowds_kernel_arrives_whatever_its_goals_height_and_a_buried_body_comes_up(write):
    write("walk.graph.toml", doing("move.to", point=[4, 0, 0], speed=60))
    scene = terrain(SLOPE) | {"on": standing("herd", "hero"), "brain": {"type": "walk.graph.toml"}}
    scene |= {"herd": {"type": "scene.crowd", "count": 3, "children": ["brain"]}}
    game = game_of(write, scene | {"hero": thing("legs"), "legs": {"type": "scene.character"}})
    game.world.find("on/hero").position = Vec3(8, 2, 0)
    game.advance(0.4)
    agents = game.crowds["on/herd/brain"]
    assert agents.is_in("arrived").all() and agents.positions.tolist() == [[4, 11, 0]] * 3
    assert tuple(position(game, "on/hero")) == near(8, 12, 0, within=0.05)


def test_the_path_map_knows_slopes_water_and_what_is_built(write):
    scene = terrain("10 + max(x, 0) / 2 - max(-x - 10, 0) / 4", "paths", position=[100, 0, 0])
    scene |= {"paths": {"type": "scene.path_map", "pixel": 0.5, "climb": 4, "lowest": 9.5}}
    scene |= {"hut": collider((2, 2, 2), (95, 11, 8)), "roof": collider((2, 1, 2), (95, 14, -8))}
    paths = game_of(write, scene).world.path_map()
    weights = [
        paths.weight(Vec3(*e))
        for e in [(95, 0, 0), (108, 0, 0), (95, 0, 8), (95, 0, -8), (86, 0, 0)]
    ]
    assert weights == pytest.approx([1, 1 + 3 * (26.57 / 45) ** 2, np.inf, 1, np.inf], abs=0.03)


def test_the_same_land_is_surveyed_once(write):
    def surveys(formula):
        before = surveying._pixels.cache_info().misses
        game_of(write, terrain(formula, "paths") | {"paths": {"type": "scene.path_map"}}).step()
        return surveying._pixels.cache_info().misses - before

    assert [surveys(each) for each in ("x / 7", "x / 7", "x / 9")] == [1, 0, 1]


def test_a_floor_among_hills_is_walked_without_casts_up_to_where_they_rise(write, monkeypatch):
    casts, advance = [], Character.advance
    monkeypatch.setattr(Character, "advance", lambda *given: casts.append(1) or advance(*given))
    scene = terrain("max(x - 8, 0) / 2 - 0.01", yaw=90) | {"legs": {"type": "scene.character"}}
    scene |= {"floor": collider((30, 1, 30), (0, -0.5, 0)), "he": thing("legs")}
    game = game_of(write, scene)
    game.advance(0.1)
    casts.clear()
    walk(game, 1, he=(0, 0, -6))
    assert not casts
    assert walk(game, 1, he=(0, 0, -6))[-1].y > 1


@pytest.mark.parametrize("few", [0, 24])
def test_things_stand_at_their_typed_height_over_the_ground_even_when_spawned(
    write, monkeypatch, few
):
    monkeypatch.setattr("wirework.runtime.terrain.standing._FEW", few)
    feet = standing(stands="parent", lift=1)
    write("post.scene.toml", toml("scene", nodes={"post": thing("feet"), "feet": feet}))
    write("make.graph.toml", doing("object.spawn", prefab="post.scene.toml", position=[-8, 0, 0]))
    scene = terrain(SLOPE, solid=False) | {
        "maker": thing("brain"),
        "brain": {"type": "make.graph.toml"},
    }
    scene |= {"group": thing("on", position=[4, 50, 0], scale=2), "on": standing("lamp", "far")}
    game = game_of(
        write, scene | {"lamp": thing(position=[2, 1, 0]), "far": thing(position=[90, 0, 0])}
    )
    assert [position(game, e)[1] for e in ("group/on/lamp", "group/on/far", "post.1")] == [
        14,
        50,
        9,
    ]
    game.world.find("group/on/lamp").position = Vec3(-4, 0, 0)
    game.step()
    assert tuple(position(game, "group/on/lamp")) == (-4, 11, 0)


def test_point_masses_rest_on_it_and_bullets_stop_at_it(write):
    scene = ball("drop", (4, 12, 3), radius=0.2, friction=2) | ball(
        "shot", (-15, 12, 0), radius=0.01, velocity=[2000, 0, 0], friction=50
    )
    game = game_of(write, scene | terrain(SLOPE))
    game.advance(0.7)
    x, y, _ = position(game, "drop")
    assert (x, y) == near(4, 10 + x / 4 + 0.2 * 17**0.5 / 4, within=0.06)
    assert tuple(position(game, "shot")) == near(8, 12, 0, within=0.1)


def test_searches_find_a_tagged_terrain_by_its_ground(write):
    lens = {"type": "scene.camera", "position": [-12, 8, -12]}  # with its back to the middle
    world = game_of(write, terrain(SLOPE, tags=["ground"], yaw=180) | {"eye": lens}).world
    land, eye = world.find("land"), world.find("eye")
    assert world.in_region(Vec3(-12.5, 13.3, 9.5), 0.2) == [land]  # between its samples
    assert world.in_region(Vec3(-18, 13, 0), size=Vec3(5), tag="ground") == [land]
    assert world.in_region(Vec3(0), 1e9, tag="ground") == [land]
    assert not world.in_region(Vec3(12, 12, 9), 3) and not world.in_region(Vec3(-22, 13, 0), 5)
    eye.rotation = Quat()
    assert world.in_frustum(eye) == [land] and not world.in_frustum(eye, tag="sky")
    eye.position = Vec3(0, 8, -17)
    assert not world.in_frustum(eye)
    land.visible = False
    assert not world.in_region(Vec3(0), 1e9)


def test_a_snapshot_is_exact_without_holding_the_heights(write):
    crate = {"crate": thing("body", "box", position=[0, 13, 0]), "body": {"type": "scene.body"}}
    game = game_of(write, terrain(BUMPY, resolution=129) | crate | {"box": collider((1, 1, 1))})
    game.advance(0.8)
    saved, other = through_json(game.snapshot()), Game(game.settings, game.folder)
    other.restore(saved)
    for each in game, other:
        each.advance(0.5)
    assert other.snapshot() == game.snapshot() and position(game, "crate")[1] > 8
    assert len(json.dumps(saved)) < 129 * 129


@pytest.mark.parametrize(
    ("scene", "fault"),
    [
        ({"moss": layer(), "rock": thing("moss")}, "covers nothing"),
        (terrain("0", *"abcdefghi") | {e: layer() for e in "abcdefghi"}, "8 layers at most"),
        (terrain("0", image="h.r16"), "`heights` too"),
        (terrain("x ^ 2"), "write `**`"),
        (terrain("0") | {"shape": {"type": "heights.image", "file": "h.r16"}}, "no square"),
    ],
)
def test_faults_are_found_as_it_compiles(write, scene, fault):
    write("h.r16", "abc")
    assert fault in str(faults(write("main.scene.toml", toml("scene", nodes=scene))))


def test_a_tilted_terrain_is_refused(write):
    with pytest.raises(WireworkError, match="'group/land' is tilted"):
        game_of(write, terrain("0") | {"group": thing("land", rotation=[10, 0, 0])})
