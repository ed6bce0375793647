"""Frustum and occlusion culling change no pixel, and do spare the device."""

from dataclasses import replace

import numpy as np
import pytest
from pyglm import glm

from support.passes import drawn, renderer
from support.pictures import HERE, pose
from support.posed import Puppet
from support.rigs import arm, turn
from support.scenery import aimed
from wirework.nodes import Color
from wirework.nodes.library import visible
from wirework.nodes.library.render import deferred, drawing, shadows
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.mirrors import Mirror, mirrors
from wirework.runtime.assets import Material, Mesh, Model, Part
from wirework.runtime.materials import MaterialGraph
from wirework.runtime.render import Made, Objects, State, Stencil
from wirework.runtime.visibility.index import FEW
from wirework.runtime.world import Camera, Fixture, Light, MaterialOverride, View, World, view_of
from wirework.runtime.world.looks import Look

SIZE = 64, 40
FLAT = "void main() { pixel = vec4(surface().color.rgb, 1.0); }"
MIRROR = Fixture(Mirror(), glm.translate(glm.vec3(0, 0, -14)), "mirror")


class Lifted(MaterialGraph):
    reach = 3.0
    surface_glsl = "void ww_shade(inout Surface s) { s.color = vec3(1.0, 0.0, 1.0); }"
    vertex_glsl = "void ww_displace(inout vec3 p, inout vec3 n) { p.y += 3.0; }"


def cube(layers=1, **material):
    points, normals = [], []
    for normal in (*np.eye(3), *-np.eye(3)):
        across = np.roll(normal, 1)
        up = np.cross(normal, across)
        points += [(normal + e) / 2 for e in (-across - up, across - up, across + up, up - across)]
        normals += [normal] * 4
    indices = (4 * np.arange(6)[:, None] + (0, 1, 2, 0, 2, 3)).reshape(-1, 3).astype("u4")
    mesh = Mesh(np.tile(indices, (layers, 1)), np.float32(points), np.float32(normals))
    return Made(Model((Part(mesh, Material(metallic=0, **material)),)))


CUBE, GLASS = cube(), cube(base_color=(0.2, 1, 0.4, 0.5), alpha_mode="BLEND")


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """Walls of many tints cross and share planes, where the order of drawing shows."""
    random = np.random.default_rng(0)

    def strewn(count, y, scale):
        places = random.integers(-13, 14, (count, 2)).tolist()
        yaws, signs = (
            (90 * random.integers(4, size=count)).tolist(),
            random.choice([1, 1, -1], count).tolist(),
        )
        return np.array(
            [
                pose((x, y, z), yaw, (sign * scale[0], *scale[1:]))
                for (x, z), yaw, sign in zip(places, yaws, signs, strict=True)
            ]
        )

    models = {
        "crate": strewn(600, 0.3, (0.6, 0.6, 0.6)),
        "wall": strewn(30, 2, (7, 4, 0.3)),
        "floor": pose((0, -0.5, 0), scale=(30, 1, 30))[None],
        "lifted": strewn(30, -1, (0.8, 0.8, 0.8)),
        "glass": strewn(12, 1.1, (1.5, 1.5, 0.7)),
        "mirror": pose((0, 3, -14.1), scale=(28, 6, 0.2))[None],
    }
    lights = [
        (Light("sun"), aimed((3, 2, 1), (0, 0, 0))),
        (Light("ambient", intensity=0.3), HERE),
        (Light("spot", intensity=60, range=15), aimed((0, 7, 2), (0, 0, 0))),
    ]
    view = View(
        None,
        lights,
        models,
        looks=(
            Look(),
            Look(overrides=(MaterialOverride(graph=Lifted),)),
            Look((MIRROR.parent_tag,)),
        ),
        model_looks={"lifted": np.full(30, 1, np.int32), "mirror": np.full(1, 2, np.int32)},
        tints={
            e: np.float32(random.uniform((0, 0, 0, 1), 1, (len(models[e]), 4)))
            for e in ("crate", "wall")
        },
        made=dict.fromkeys(models, CUBE) | {"glass": GLASS},
    )
    puppet = Puppet(arm(), tmp_path_factory.mktemp("town") / "arm.gltf")
    poses = [None, {("elbow", "rotation"): turn(90), ("root", "translation"): (3, 0, 0)}] * 12
    return puppet.view(view, list(zip(strewn(24, 0, (1.5, 1.5, 1.5)), poses, strict=True)))


def cameras(seed, count):
    random = np.random.default_rng(seed)
    for number in range(count):
        eye = random.uniform((-12, 0.2, -12), (12, 3.5, 12))
        lens = Camera(random.uniform(25, 100), 0.1, random.choice([12, 80, np.inf]))
        if number % 4 == 3:
            lens = replace(lens, projection="orthographic", height=6.0, far=30.0)
        yield lens, aimed(eye, eye + random.normal(size=3) * (1, 0.2, 1))


def frustum(frame, index="octree"):
    return visible.frustum(frame.at("frustum"), index=index)


def occlusion(frame):
    return visible.occlusion(frame.at("occlusion"), frustum(frame), queries=16, triangles=24)


def picture(view, paint, cull=None):
    """With how many triangles the device really took up."""
    device, counts = renderer()._device, []

    def make(frame):
        frame.narrow(cull(frame) if cull else Objects())
        with device.keep("test's query", lambda: device.gl.query(primitives=True)) as query:
            target = paint(frame)
        counts.append(query.primitives)
        return frame.color(target)

    return drawn(make, SIZE, view), counts[0]


def lit(path, samples=1):
    def paint(frame):
        light = {
            "shadow": depth(frame, shadows.shadow_map(frame, 64)),
            "spot_shadow": depth(frame, shadows.spot_shadow(frame, 64)),
        }
        target = drawing.clear(frame, Color(0, 0, 1, 1), samples)
        if path == "pre-pass":
            depth(frame, target)
        if path == "deferred":
            deferred.deferred(frame, target, deferred.gbuffer(frame), **light)
        else:
            drawing.draw(frame, target, **light)
        return drawing.transparent(frame, target, **light)

    return paint


def flat(state=None, **options):
    def paint(frame):
        target = frame.target(depth=True, stencil=True)
        frame.draw_models(target, FLAT, state=state, **options)
        return target

    return paint


def mirrored(frame):
    frame.redraws_with(None, mirrored)
    return mirrors(frame.at("mirrors"), flat()(frame))


def compared(view, paint, seen):
    """The triangles with no culling, with the frustum's, and with occlusion too."""
    totals = np.zeros(3)
    for number, camera in enumerate(seen):
        results = [
            picture(replace(view, camera=camera), paint, e) for e in (None, frustum, occlusion)
        ]
        (plain, *culled), counts = zip(*results, strict=True)
        assert all(np.array_equal(plain, each) for each in culled), f"camera {number}"
        totals += counts
    return totals


@pytest.mark.parametrize(
    ("seed", "path", "samples"), [(1, "forward", 4), (2, "pre-pass", 4), (3, "deferred", 1)]
)
def test_no_pixel_changes_with_shadows_poses_glass_and_displacement(town, seed, path, samples):
    plain, in_frustum, _ = compared(town, lit(path, samples), cameras(seed, 4))
    assert in_frustum < 0.7 * plain


def test_no_pixel_changes_in_a_mirror(town):
    seen = [(lens, aimed(at[:3, 3], (0, 1, -14))) for lens, at in cameras(4, 3)]
    view = replace(town, fixtures=[MIRROR], camera=(Camera(), aimed((0, 5, 0), (0, 3, -14))))
    assert (picture(view, mirrored)[0] != picture(view, flat())[0]).mean() > 0.1
    compared(view, mirrored, [view.camera, *seen])
    narrow = [(Camera(10), view.camera[1])]
    plain, in_frustum, _ = compared(view, mirrored, narrow) - compared(view, flat(), narrow)
    assert 0 < in_frustum < 0.5 * plain


def test_each_node_spares_the_device_many_triangles(town):
    heavy = replace(town, made=town.made | {"crate": cube(layers=6)})
    plain, in_frustum, unhidden = compared(heavy, flat(), cameras(5, 24))
    assert in_frustum < 0.3 * plain
    assert unhidden < 0.8 * in_frustum


def yard(**models):
    placed = {name: np.array(each) for name, each in models.items()}
    tints = {name: np.float32([(len(name) / 9, 1, 0, 1)] * len(e)) for name, e in models.items()}
    return View((Camera(), HERE), [], placed, made=dict.fromkeys(models, CUBE), tints=tints)


WALL = [pose((0, 0, -3), scale=(20, 20, 1))]
CRATES = [pose((x, y, -30), scale=[0.5] * 3) for x in range(-10, 10) for y in range(-5, 5)]


def test_what_is_behind_a_wall_costs_only_boxes_and_shows_in_the_frame_that_the_wall_goes():
    assert picture(yard(crate=CRATES, wall=WALL), flat(), occlusion)[1] <= 12 * (16 + 2)
    view = yard(crate=CRATES, wall=[pose((0, 0, -60)) @ WALL[0]])
    (plain, _), (culled, count) = (picture(view, flat(), each) for each in (None, occlusion))
    assert np.array_equal(plain, culled) and count > 12 * len(CRATES)


def test_a_camera_inside_a_box_sees_what_is_in_it():
    """The faces of the box itself are behind the camera, or behind a wall."""
    places = np.array(
        [pose((0, 0, -2), scale=[0.3] * 3), pose((40, 40, 40)), pose((-40, -40, -40))]
    )
    hall = Made(Model((replace(CUBE.model.parts[0], matrices=places),)))
    view = replace(yard(chamber=[HERE], wall=WALL), made={"chamber": hall, "wall": CUBE})
    compared(view, flat(), [view.camera])


@pytest.mark.parametrize(
    "state",
    [
        State("add"),
        State("add", "write"),
        State(depth="replace"),
        State(depth="write", clamp=True),
        State(depth="write", stencil=Stencil("equal", 0, "increment")),
    ],
)
def test_a_pass_that_shows_what_is_hidden_or_beyond_the_far_plane_still_does(state):
    seen = [(Camera(far=far), HERE) for far in (10, 100)]
    view = yard(
        crate=CRATES, wall=[pose((-10, 0, 0)) @ WALL[0]], far=[pose((0, 0, -50), scale=[30] * 3)]
    )
    compared(view, flat(state), seen)


def test_what_a_pass_leaves_out_hides_nothing():
    view = yard(crate=CRATES, wall=WALL)
    view = replace(view, looks=(Look(), Look(("roof",))), model_looks={"wall": np.ones(1, "i4")})
    compared(view, flat(objects=Objects(without="roof")), [view.camera])


@pytest.mark.parametrize("index", ["octree", "list"])
def test_a_large_world_is_culled_rightly_from_frame_to_frame_and_is_not_copied(index):
    world, random = World(), np.random.default_rng(6)
    rows = np.array([world.add(f"c{n}", model="crate").index for n in range(FEW + 50)])
    world.set_poses(rows, position=random.uniform(-40, 40, (len(rows), 3)))
    memories = set()
    for lens, at in cameras(7, 8):
        ahead = at[:3, 3] - 4 * at[:3, 2]
        world.set_poses(random.choice(rows, 3), position=ahead + random.normal(size=(3, 3)))
        view = replace(view_of(world), camera=(replace(lens, far=15), at), made={"crate": CUBE})
        view = replace(view, lights=[(Light("ambient"), HERE)])
        culled, count = picture(view, flat(), lambda frame: frustum(frame, index))
        assert np.array_equal(culled, picture(view, flat())[0]) and 0 < count < 12 * 100
        memories.add(view.models["crate"].ctypes.data)
    assert len(memories) <= 3


def test_a_large_scene_with_no_light_is_lit_without_reading_its_instances(monkeypatch):
    monkeypatch.setattr("wirework.runtime.render.stage.Stage._subject", None)
    crates = {"crate": np.repeat(pose((0, 0, -4))[None], FEW, axis=0)}
    assert picture(View((Camera(), HERE), [], crates, made={"crate": CUBE}), flat())[0].std() > 0
