"""Shadow volumes, against shadow maps and against rays cast at the triangles."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from pyglm import glm
from pytest import approx

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import pose
from support.scenery import aimed
from wirework.compiler import plan
from wirework.nodes.library.render import deferred, drawing, shadows
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.volumes import shadow_volumes
from wirework.runtime.render import Objects
from wirework.runtime.world import Camera, Light, View
from wirework.runtime.world.looks import Look

SIZE = 96, 72
CASTERS, AMBIENT = Objects(tag="caster"), 0.05
# Each light has a channel of its own.
SUN, SPOT, LAMP = np.array([1.0, 2, 0.6]), np.array([-2.0, 5, 1]), np.array([0.4, 3.5, -1.0])
LIGHTS = [
    (Light("sun", (1, 0, 0)), aimed(SUN, 0)),
    (Light("spot", (0, 1, 0), 20, angle=55), aimed(SPOT, 0)),
    (Light("point", (0, 0, 1), 15), pose(LAMP)),
    (Light("ambient", intensity=AMBIENT), pose()),
]
CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
CUBE = CORNERS[[each for a, b, c, d in QUADS for each in ((a, b, c), (a, c, d))]]
TOP = CUBE[6:8] - (0, 0.5, 0)
FLIPPED = np.where(np.arange(12)[:, None, None] % 3, CUBE, CUBE[:, ::-1])
PYRAMID = np.where(CUBE[..., 1:2] > 0, (0, 0.5, 0), CUBE)
# Each is its triangles, none of which share a vertex, and whether they have two sides.
MESHES = {
    "closed": (CUBE, False),
    "open": (CUBE[4:], False),
    "sheet": (TOP[:, ::-1], True),
    "doubled": (np.concatenate([CUBE, CUBE, CUBE[:3, ::-1]]), False),
    "joined at an edge": (np.concatenate([CUBE, CUBE + np.array([1, 0, 1])]) * 0.7, True),
    "wound both ways": (FLIPPED, True),
    "collapsed": (PYRAMID, False),
}
PLACES = [
    pose((0, 1.5, 0), 20, (1.6, 0.5, 1.6)),
    pose((0.3, 2.2, 0.2), 50, (-0.9, 0.4, 0.9)),  # mirrored, and over the first
    pose((-1.8, 0.5, -1.5), 10),
]
FLOOR = pose(scale=(14, 1, 14))
POSITION = """void main() {
    Surface s = surface();  // alpha tells one plane from another
    pixel = vec4(s.position, 20.0 + dot(s.normal, s.position + vec3(1.0, 2.0, 4.0)));
}"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meshes")
    meshes = MESHES | {"floor": (TOP, False)}
    return {
        name: str(Gltf(each.reshape(-1, 3), 4, doubleSided=both).save(folder / f"{name}.gltf"))
        for name, (each, both) in meshes.items()
    }


def scene(files, mesh, camera, places=PLACES):
    models = {files["floor"]: FLOOR[None], files[mesh]: np.array(places)}
    looks = {files["floor"]: np.array([0]), files[mesh]: np.ones(len(places), int)}
    return View(camera, LIGHTS, models, looks=[Look(), Look(("caster",))], model_looks=looks)


def lit(view, *casts, samples=1, is_deferred=False, side=16):
    def make(frame):
        maps = {
            "shadow": shadows.shadow_map(frame, side, 1),
            "spot_shadow": shadows.spot_shadow(frame, side),
            "point_shadow": shadows.point_shadow(frame, side),
        }
        for each, cast in itertools.product(maps.values(), casts):
            cast(frame, each, CASTERS)
        target = drawing.clear(frame, samples=samples)
        if is_deferred:
            return frame.color(deferred.deferred(frame, target, deferred.gbuffer(frame), **maps))
        return frame.color(drawing.draw(frame, target, **maps))

    return drawn(make, SIZE, view)[..., :3]


def points_of(view):
    def make(frame):
        target = frame.target(colors=["color32"], depth=True)
        frame.draw_models(target, POSITION)
        return frame.color(target)

    return drawn(make, SIZE, view)


def blocked(points, triangles, is_two_sided, places=PLACES):
    """For each light, whether the ray to it meets a triangle, by Möller and Trumbore."""
    placed = [triangles @ each[:3, :3].T + each[:3, 3] for each in places]
    placed = [
        t[:, ::-1] if np.linalg.det(m) < 0 else t for t, m in zip(placed, places, strict=True)
    ]
    a, b, c = np.concatenate(placed).transpose(1, 0, 2)
    start, normal, found = points[..., :3], np.cross(b - a, c - a), []
    for ray in 100 * SUN + 0 * start, SPOT - start, LAMP - start:
        facing, moment = ray @ normal.T + 1e-30, np.cross(start, ray)
        u, v = ((moment @ e.T - ray @ np.cross(e, a).T) / facing for e in (a - c, b - a))
        along = ((a * normal).sum(-1) - start @ normal.T) / facing
        meets = (u >= 0) & (v >= 0) & (u + v <= 1) & (along < 1)
        meets &= along * np.linalg.norm(ray, axis=-1, keepdims=True) > 1e-3
        found.append((meets & (is_two_sided | (facing > 0))).any(-1))
    return np.dstack(found)


def interior(mask, reach=2):
    """An edge is smoothed over one pixel, and the depth's bias may move it into the next."""
    padded = np.pad(mask, ((reach, reach), (reach, reach), (0, 0)), mode="edge")
    shifts = itertools.product(range(2 * reach + 1), repeat=2)
    return np.all([padded[y : y + SIZE[1], x : x + SIZE[0]] for y, x in shifts], axis=0)


def within_faces(points):
    """The pixels that are clear of the models' edges."""
    plane = points[..., 3:]
    return interior(np.hypot(*np.gradient(plane, axis=(0, 1))) < 1e-3, 1) & (plane > 0)


def check(shown, bare, is_blocked, where):
    """Away from edges, a light is all there or all gone, and the ambient light stays."""
    where = where & (bare > 3 * AMBIENT)
    dark, bright = interior(is_blocked) & where, interior(~is_blocked) & where
    assert dark.sum() > 20
    assert np.abs(shown[dark] - AMBIENT).max() < 0.1 * AMBIENT
    assert np.abs(shown / bare - 1)[bright].max(initial=0) < 0.01


def camera(kind, dice):
    around = glm.rotate(dice.uniform(0, 7), glm.vec3(0, 1, 0))
    outside = aimed(around * glm.vec3(5, dice.uniform(2, 6), 0), (0, 0.5, 0))
    below = glm.vec3(-0.3, 1.0, -0.1) + dice.uniform(-0.1, 0.1, 3).tolist()
    within = aimed(below, around * glm.vec3(1.5, 0, 0))
    return {
        "outside": (Camera(), outside),
        "endless": (Camera(far=np.inf), outside),
        "inside": (Camera(90, 0.01), within),
        "cut by the near plane": (Camera(100, 0.7), within),
        "orthographic": (Camera(projection="orthographic", height=6), outside),
        "orthographic inside": (Camera(projection="orthographic", height=4, far=6), within),
    }[kind]


KINDS = (
    "outside",
    "endless",
    "inside",
    "cut by the near plane",
    "orthographic",
    "orthographic inside",
)
ABOVE = Camera(), aimed((-3, 5, 4), (-0.5, 0.5, 0))


@pytest.mark.parametrize("seed", range(12))
def test_the_shadow_is_where_rays_are_blocked(files, seed):
    mesh = list(MESHES)[seed % len(MESHES)]
    view = scene(files, mesh, camera(KINDS[seed % len(KINDS)], np.random.default_rng(seed)))
    points = points_of(view)
    is_blocked = blocked(points, *MESHES[mesh])
    check(lit(view, shadow_volumes), lit(view), is_blocked, within_faces(points))


@pytest.mark.parametrize("path", [{}, {"samples": 4}, {"is_deferred": True}], ids=str)
def test_volumes_and_maps_agree(files, path):
    view = scene(files, "closed", ABOVE)
    bare, by_map = lit(view), lit(view, depth, side=512)
    is_blocked = by_map - AMBIENT < 0.5 * (bare - AMBIENT)
    is_clear = interior(is_blocked) | interior(np.abs(by_map - bare) < 1e-3)
    check(
        lit(view, shadow_volumes, **path),
        bare,
        is_blocked,
        is_clear & within_faces(points_of(view)),
    )


def test_an_object_in_light_has_no_dark_rim_against_a_shadow_behind_it(files):
    view = scene(files, "sheet", (Camera(30), aimed(3 * SUN + (1, 0, 1), 0)), PLACES[:1])
    # Samples that are brighter than white would count for less.
    dim = [(replace(light, intensity=min(light.intensity, 0.5)), at) for light, at in LIGHTS]
    view = replace(view, lights=dim)
    points, shown = points_of(view), lit(view, shadow_volumes, samples=4)[..., 0]
    # Sheet and floor are lit alike. Where the sheet misses the middle, it has 1 or 2 samples.
    is_floor_in_shadow = blocked(points, *MESHES["sheet"], PLACES[:1])[..., :1]
    is_sheet = points[..., 1:2] > 1
    rim = (interior(is_floor_in_shadow | is_sheet) & ~interior(~is_sheet, 1) & ~is_sheet)[..., 0]
    quarters = 4 * (shown[rim] - AMBIENT) / (shown.max() - AMBIENT)
    assert quarters == approx(np.rint(quarters), abs=0.1)
    assert (quarters > 0.5).sum() > 5


@pytest.mark.parametrize(
    ("ports", "shape"), [({"shape": "box"}, CUBE), ({"shape": "hull"}, PYRAMID), ({}, CUBE)]
)
def test_a_proxy_casts_its_own_shape_but_not_on_its_object(files, ports, shape):
    ports, places = ports or {"proxy": files["closed"]}, PLACES[2:]
    view = scene(files, "collapsed", (Camera(25), aimed((-4, 5, -1), (-2.2, 0, -1.7))), places)
    shown = lit(view, lambda *given: shadow_volumes(*given, **ports))
    points, bare = points_of(view), lit(view)
    is_object = points[..., 1:2] > 1e-3
    is_blocked = blocked(points, shape, False, places) & ~is_object
    check(shown, bare, is_blocked, within_faces(points))


def test_two_passes_that_block_one_light_take_away_no_other(files):
    view = scene(files, "closed", ABOVE)
    assert lit(view, shadow_volumes, shadow_volumes) == approx(lit(view, shadow_volumes))


def test_with_no_object_to_cast_it_draws_nothing(files):
    def make(frame):
        atlas = shadows.shadow_map(frame, 16)
        before = frame.memory, frame._device.ledger.current.draws
        assert not shadow_volumes(frame, atlas, Objects(tag="none")).hooks
        assert (frame.memory, frame._device.ledger.current.draws) == before
        return frame.blank()

    drawn(make, SIZE, scene(files, "closed", ABOVE))


@pytest.mark.parametrize("pipeline", ["forward", "deferred"])
def test_the_stock_effects_join_a_stock_pipeline_before_it_lights(tmp_path, pipeline):
    names = "shadow_volume", "shadow_volume_box", "shadow_volume_hull"
    listed = [f"wirework:effects/{each}.graph.toml" for each in names]
    file = tmp_path / "a.scene.toml"
    file.write_text(f'kind = "scene"\n[nodes.a]\ntype = "scene.object"\neffects = {listed}\n')
    order = plan(f"wirework:{pipeline}.graph.toml", scene=file).order
    assert max(order.index(f"{each}_sun/cast") for each in names) < order.index("opaque")
