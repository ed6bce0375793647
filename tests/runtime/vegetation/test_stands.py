import numpy as np
import pytest
from PIL import Image

from support.games import doing, game_of, thing
from support.graphs import toml
from support.solids import FLOOR, playing, walk, walker
from support.trees import tree, vegetation, wind
from wirework.runtime import Vec2, Vec3

WOOD = {"type": "scene.vegetation", "models": ["oak.gltf"], "density": 0.2, "area": [40, 40]}


@pytest.fixture(autouse=True)
def _models(tmp_path):
    for name in ("oak", "ash"):
        tree(leaves=1).save(tmp_path / f"{name}.gltf")


def roots(game, model="oak"):
    found = [each for key, each in game.view().models.items() if key.endswith(f":{model}.gltf")]
    return np.concatenate(found)[:, :3, 3]


def as_set(points):
    return set(map(tuple, points.tolist()))


def test_a_second_model_takes_its_share_of_the_places_and_moves_none(write):
    before = roots(game_of(write, {"wood": WOOD}))
    mixed = game_of(write, {"wood": WOOD | {"models": ["ash.gltf", "oak.gltf"], "weights": [1, 3]}})
    assert as_set(roots(mixed)) | as_set(roots(mixed, "ash")) == as_set(before)
    assert len(roots(mixed, "ash")) / len(before) == pytest.approx(0.25, abs=0.06)


def test_a_mask_a_clearing_and_a_disc_each_take_plants_away(write, tmp_path):
    Image.fromarray(
        np.repeat([[255] * 40], 40, 0).astype("u1") * (np.arange(40) < 20)[:, None]
    ).save(tmp_path / "north.png")
    before = roots(game_of(write, {"wood": WOOD}))
    rules = {"mask": "north.png", "shape": "disc", "clearings": [{"at": [0, -10], "radius": 5}]}
    after = roots(game_of(write, {"wood": WOOD | rules}))
    x, _, z = before.T
    open_ = (np.hypot(x, z) < 20) & (np.hypot(x, z + 10) > 5)
    assert as_set(before[open_ & (z < -0.5)]) <= as_set(after) <= as_set(before[open_ & (z < 0.5)])


@pytest.mark.parametrize("patches", [0.25, 0.75])
def test_patches_leave_about_their_share_of_the_ground_bare(patches):
    own = {"models": ["oak.gltf"], "density": 1.0, "patch_size": 4.0}
    full, patchy = (len(roots(playing(it=vegetation(patches=e, **own)))) for e in (0.0, patches))
    assert patchy / full == pytest.approx(1 - patches, abs=0.1)


def test_plants_stand_on_a_turned_terrain_and_keep_to_its_layer(write):
    layer = {"type": "scene.terrain_layer"}
    land = {"type": "scene.terrain", "heights": {"from": "hills"}, "width": 40, "resolution": 33}
    nodes = {
        "hills": {"type": "heights.noise", "size": 20, "height": 6},
        "land": land | {"yaw": 30, "position": [5, 2, 0], "children": ["sand", "turf", "wood"]},
        "sand": layer,
        "turf": layer | {"lowest": 3, "height_fade": 0},
        "wood": WOOD | {"layers": ["turf"], "area": [500, 500]},
    }
    game = game_of(write, nodes)
    points, (ground,) = roots(game), game.world.lands()
    assert len(points) > 20
    assert ground.holds(points).all()
    assert points[:, 1] == pytest.approx(ground.heights(points), abs=1e-3)
    assert (ground.shares(points)[:, 1] > 0).all()
    with pytest.raises(Exception, match=r"no layer 'turff'\. It has sand, turf"):
        game_of(write, nodes | {"wood": WOOD | {"layers": ["turff"]}})


def test_a_trunk_stops_a_walker_and_a_stand_with_no_plants_stops_none():
    own = {"models": ["oak.gltf"], "density": 0.0, "trunk_radius": 0.5, "sizes": (1, 1)}
    wood, bare = vegetation(spots=[Vec2(3, 0)], turn=0.0, lean=0.0, **own), vegetation(**own)
    game = playing(floor=FLOOR, wood=wood, bare=bare, man=walker())
    assert walk(game, 1, man=(4, 0, 0))[-1].x == pytest.approx(3 - 0.43 - 0.4, abs=0.08)


def test_the_path_map_goes_round_trunks(write):
    wood = WOOD | {"density": 0, "spots": [[0, 0]], "trunk_radius": 1}
    game = game_of(
        write, {"wood": wood, "map": {"type": "scene.path_map", "width": 8, "pixel": 0.5}}
    )
    paths = game.world.path_map()
    assert not paths.is_clear(Vec3(-3, 0, 0), Vec3(3, 0, 0))
    assert paths.is_clear(Vec3(-3, 0, 2.5), Vec3(3, 0, 2.5))


def test_views_share_still_plants_and_follow_the_stand_when_it_moves_or_hides(tmp_path):
    game = playing(tmp_path, wood=vegetation(models=["oak.gltf"]), wind=wind())
    (first,), before = game.view().models.values(), roots(game)
    game.step()
    assert next(iter(game.view().models.values())) is first
    game.world.find("wood").position = Vec3(0, 5, 0)
    game.step()
    assert roots(game) == pytest.approx(np.add(before, (0, 5, 0)))
    game.world.find("wood").visible = False
    assert not game.view().models


@pytest.mark.parametrize(
    ("ports", "message"),
    [
        ({"weights": [1, 2]}, "1 `models` and 2 `weights`"),
        ({"slopes": [40, 10]}, "lower one first"),
        ({"layers": ["turf"]}, "no terrain"),
        ({"area": [9000, 9000]}, "Lower its `density`"),
        ({"models": ["elm.gltf"]}, "elm.gltf"),
    ],
)
def test_a_fault_is_named_as_the_scene_loads(write, ports, message):
    with pytest.raises(Exception, match=message):
        game_of(write, {"wood": WOOD | ports})


def test_a_spawned_stand_has_its_plants_also_after_a_restore(write):
    write("copse.scene.toml", toml("scene", nodes={"wood": WOOD}))
    write("sower.graph.toml", doing("object.spawn", prefab="copse.scene.toml", position=[99, 0, 0]))
    game = game_of(write, {"it": thing("sower"), "sower": {"type": "sower.graph.toml"}})
    game.step()
    saved, before = game.snapshot(), roots(game)
    assert before[:, 0].mean() == pytest.approx(99, abs=2)
    game.restore(saved)
    assert np.array_equal(roots(game), before)
