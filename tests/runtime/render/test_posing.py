"""What the GPU makes of poses, against the specification's formulas."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pyglm import glm
from pytest import approx

from support import gltf_formulas
from support.model_files import SQUARE, Gltf
from support.passes import drawn, renderer
from support.pictures import HERE, WHITE_SKY, facing_view, pose
from support.posed import Puppet, read_back, triangles_of
from support.rigs import Figure, column, turn
from support.scenery import aimed
from wirework.cli.clips import showreel
from wirework.nodes.library.render import drawing, shadows
from wirework.nodes.library.render.deferred import deferred, gbuffer
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.mirrors import Mirror, mirrors
from wirework.nodes.library.render.probes import Probe, probes
from wirework.nodes.library.render.temporal import motion
from wirework.nodes.library.render.volumes import shadow_volumes
from wirework.runtime.assets import load_model
from wirework.runtime.materials import MaterialGraph
from wirework.runtime.render import Objects
from wirework.runtime.render.tables import Table
from wirework.runtime.testing.counting import bill_of
from wirework.runtime.world import Camera, Fixture, Light, MaterialOverride, View
from wirework.runtime.world.looks import Look
from wirework.runtime.world.view import Scenery

JOINTS, MORPHS, VERTICES = 300, 52, 60
FRONT = facing_view({})
QUAD = [(0, 1, 2), (0, 2, 3)]
BENT = {("elbow", "rotation"): turn(80), ("skin", "weights"): [1.5]}
LEANING = {("shoulder", "rotation"): turn(-50, (1, 0, 1)), ("hand", "scale"): (2, 1, 1)}


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@pytest.fixture(scope="module")
def monster(tmp_path_factory):
    """Scaled by 0.01, with ten weights to some vertices, and morphs that each move a few."""
    random, file = np.random.default_rng(1), Figure()
    file.joint("0", scale=[0.01] * 3)
    for joint in range(1, JOINTS):
        file.joint(str(joint), joint // 6, random.normal(size=3) * 20)
    weights = np.zeros((JOINTS, VERTICES))
    for vertex in range(VERTICES):
        count = 1 + vertex % 10
        weights[random.choice(JOINTS, count, replace=False), vertex] = random.dirichlet([2] * count)
    moved = random.random((MORPHS, 1, VERTICES, 1)) < 0.1
    moves = random.normal(size=(MORPHS, 3, VERTICES, 3)) * moved * 0.2
    morphs = {f"morph {n}": each[0] for n, each in enumerate(moves)}
    shape = random.normal(size=(VERTICES, 3)), np.arange(VERTICES)
    primitive = file.mesh("skin", *shape, weights=dict(enumerate(weights)), morphs=morphs)
    normals, tangents = unit(random.normal(size=(2, VERTICES, 3)))
    primitive["attributes"] |= {
        "NORMAL": file.accessor(normals),
        "TANGENT": file.accessor(np.c_[tangents, np.ones(VERTICES)]),
    }
    file.primitive, file.attributes = primitive, primitive["attributes"]
    file["materials"][0]["normalTexture"] = file.texture([[(128, 128, 255)]], normals[:, :2])
    for target, (_, turns, leans) in zip(primitive["targets"], moves, strict=True):
        target |= {"NORMAL": file.accessor(turns), "TANGENT": file.accessor(leans)}
    puppet = Puppet(file, tmp_path_factory.mktemp("posing") / "monster.glb")
    puppet.tangents, puppet.leans, puppet.weights = tangents, moves[:, 2], weights
    return puppet


def contorted(seed, active):
    random, found = np.random.default_rng(seed), {}
    for joint in map(str, range(1, JOINTS, 2)):
        found[joint, "rotation"] = turn(random.uniform(0, 50), random.normal(size=3))
        found[joint, "scale"] = random.uniform(0.6, 1.6, 3)
    weights = random.uniform(-1, 1.5, MORPHS) * (random.permutation(MORPHS) < active)
    return found | {("skin", "weights"): weights}


@pytest.fixture(scope="module")
def limb(tmp_path_factory):
    """A skinned and morphed column, with a block on its hand and another that nothing moves."""
    file = Figure()
    file.joint("shoulder")
    file.joint("elbow", "shoulder", (0, 1, 0))
    file.joint("hand", "elbow", (0, 1, 0))
    positions, triangles = column([0, 0.5, 1, 1.5, 2], 0.2)
    lower = np.repeat([0, 0, 0.5, 1, 1], 4)
    bulge = {"bulge": positions * (1, 0, 1) * (positions[:, 1:2] == 0.5)}
    skin = {"weights": {"shoulder": 1 - lower, "elbow": lower}, "morphs": bulge}
    block = column([0.05, 0.4], 0.15)
    for name, shape, parent, more in [
        ("skin", (positions, triangles), None, skin),
        ("club", block, "hand", {}),
        ("stone", block, None, {"position": (0.8, 0, 0)}),
    ]:
        primitive = file.mesh(name, *shape, parent, **more)
        primitive["attributes"]["NORMAL"] = file.accessor(unit(shape[0] * (1, 0, 1)))
        primitive["attributes"]["TEXCOORD_0"] = file.accessor(shape[0][:, :2])
    for material in file["materials"]:
        material["pbrMetallicRoughness"]["roughnessFactor"] = 1
    return Puppet(file, tmp_path_factory.mktemp("posing") / "limb.glb")


@pytest.fixture(scope="module")
def cards(tmp_path_factory):
    """A red and a blue square that are blended, one skinned and one rigid; a camera and a lamp."""
    file = Figure()
    for name in ("red", "blue", "rig"):
        file.joint(name)
        file.keys("move", name, "position", [0, 1], [(0, 0, 0), (0, 0, 1)])
    file.mesh("skinned", SQUARE, QUAD, weights={"red": [1] * 4}, color=(1, 0, 0, 0.5))
    file.mesh("rigid", SQUARE, QUAD, "blue", color=(0, 0, 1, 0.5))
    for material in file["materials"]:
        material["alphaMode"] = "BLEND"
    lens = file.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 0.1})
    file.joint("camera", "rig", (0, 0, 5), camera=lens)
    file["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    file.joint("lamp", "rig", (1, 0, 0), extensions={"KHR_lights_punctual": {"light": 0}})
    return Puppet(file, tmp_path_factory.mktemp("posing") / "cards.glb")


def shown(view, value="s.normal", size=(48, 48), parts="opaque"):
    def make(frame):
        target = frame.target(colors=["color32"], depth=True)
        shader = f"void main() {{ Surface s = surface(); pixel = vec4({value}, 1.0) * s.alpha; }}"
        frame.draw_models(target, shader, parts=parts)
        return frame.color(target)

    return drawn(make, size, view)


def staged(view, ask):
    found = []
    drawn(lambda frame: found.append(ask(frame.stage)) or frame.blank(), view=view)
    return found[0]


@pytest.mark.parametrize(("seed", "active"), [(1, 0), (2, 5), (3, MORPHS)])
def test_positions_normals_and_tangents_are_the_specifications(monster, seed, active):
    bent, matrix = contorted(seed, active), pose((1, 2, 3), 30, (1, 2, -0.5))
    view = monster.view(FRONT, [(matrix, bent)])
    positions, normals, tangents = read_back(view, VERTICES // 3, tangents=True).reshape(3, -1, 3)
    (shape,), turns = monster.shapes(bent), matrix[:3, :3]
    assert positions == approx(shape.positions @ turns.T + matrix[:3, 3], abs=2e-5)
    assert normals == approx(unit(shape.normals @ np.linalg.inv(turns)), abs=1e-4)
    skeleton = monster.model.rig.skeleton
    order = [skeleton.numbers[str(joint)] for joint in range(JOINTS)]
    moves = (view.poses[monster.path].joints[0] @ np.linalg.inv(skeleton.rest_matrices))[order]
    skin = np.einsum("jv,jab->vab", monster.weights, moves[:, :3, :3])
    along = gltf_formulas.morphed(monster.tangents, monster.leans, bent["skin", "weights"])
    assert tangents == approx(unit(np.einsum("vab,vb->va", turns @ skin, along)), abs=1e-4)

    low, high = staged(view, lambda stage: stage.bounds())
    assert (np.array(low) - 1e-4 <= positions).all()
    assert (positions <= np.array(high) + 1e-4).all()


@pytest.mark.parametrize(
    "name",
    [
        "Fox/Fox.glb",
        "RiggedFigure/RiggedFigure.glb",
        "SimpleSkin/SimpleSkin.gltf",
        "SimpleMorph/SimpleMorph.gltf",
        "AnimatedMorphCube/AnimatedMorphCube.glb",
        "MorphStressTest/MorphStressTest.glb",
        "InterpolationTest/InterpolationTest.glb",
    ],
)
def test_a_sample_models_vertices_are_where_its_first_clip_puts_them(conformance, name):
    path = conformance / "gltf" / name
    model, formulas = load_model(path), gltf_formulas.Gltf(path)
    posed = showreel(path, model.rig, None, 1).posed(0.7)
    shapes = formulas.vertices(0, 0.7)
    corners = [each.positions[triangles_of(formulas, each)] for each in shapes]
    most = max(map(len, corners))
    wanted = sum(np.pad(each, ((0, most - len(each)), (0, 0), (0, 0))) for each in corners)
    view = replace(FRONT, models={name: HERE[None]}, scenery=Scenery(None, (), {name: model}))
    # The clip is compressed, to a millimetre on a figure of 1.8 m. The fox is 155 m long.
    error = 0.001 * max(np.ptp(model.corners(), axis=0).max() / 1.8, 1)
    assert abs(read_back(replace(view, poses={name: posed}), most)[0] - wanted).max() < error
    assert abs(read_back(view, most)[0] - wanted).max() > 10 * error


PLACED = [
    (pose((-1.2, 0, 0)), BENT),
    (pose((0.4, 0, -1.5)), None),
    (pose((1.5, 0, 0.5), 40, (-1, 0.8, 1.2)), LEANING),
]


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    floor = Gltf([(x * 6, 0, -y * 6) for x, y, _ in SQUARE])
    path = floor.save(tmp_path_factory.mktemp("posing") / "floor.gltf")
    lights = [(Light("sun"), aimed((1, 2, -1.5), 0)), (Light("ambient", intensity=0.1), HERE)]
    return View((Camera(50, 1, 30), aimed((0, 5, 5), (0, 0.5, 0))), lights, {str(path): HERE[None]})


def lit(view, cast):
    def make(frame):
        shadow = cast(frame, shadows.shadow_map(frame, 256, cascades=1))
        target = depth(frame, drawing.clear(frame, samples=1))
        return frame.color(drawing.draw(frame, target, shadow=shadow))

    return drawn(make, (96, 72), view)[..., 0]


@pytest.mark.parametrize("cast", [depth, shadow_volumes])
def test_posed_instances_are_lit_and_cast_shadows_as_statues_of_them_do(limb, yard, cast):
    statues = lit(limb.baked(yard, PLACED), cast)
    view = limb.view(yard, PLACED)
    assert (abs(lit(view, cast) - statues) > 0.15).sum() <= 8
    floor = shown(limb.baked(yard, PLACED), "s.position", (96, 72))[..., 1] < 1e-3

    def cast_at_rest(frame, target):
        frame = frame.at("at rest")
        frame.stage = type(frame.stage)(frame._device, Path(), replace(view, poses={}), 96 / 72)
        return cast(frame, target)

    assert ((abs(lit(view, cast_at_rest) - statues) > 0.15) & floor).sum() > 40


def deferred_picture(frame):
    target = drawing.clear(frame, samples=1)
    return frame.color(deferred(frame, target, gbuffer(frame)))


def reflected_picture(frame):
    """Only the floor is drawn for the camera, so all else in the picture is a reflection."""

    def scene(frame):
        target = drawing.clear(frame, samples=1)
        drawing.draw(frame, target, Objects() if frame.stage.nesting else Objects("floor"))
        return mirrors(frame, target)

    frame.redraws_with(reflected_picture, scene)
    probes(frame.at("probes"))
    return frame.color(scene(frame.at("scene")))


@pytest.mark.parametrize(
    "data", [None, Mirror(facing=(0, 1, 0)), Probe(resolution=16, diffuse=1, parallax=False)]
)
def test_a_g_buffer_a_mirror_and_a_probe_have_the_pose(limb, yard, data):
    placed = [(pose((0, 0.2, 0), scale=[2] * 3), {("shoulder", "rotation"): turn(60)})]
    fixture = Fixture(data, glm.translate(glm.vec3(-1, 0.3, 1) * isinstance(data, Probe)), "f")
    tags = ("floor", fixture.parent_tag) if isinstance(data, Mirror) else ("floor",)
    numbers = {path: np.array([1]) for path in yard.models}
    yard = replace(yard, looks=(Look(), Look(tags)), model_looks=numbers, fixtures=[fixture])
    view = limb.view(yard, placed)
    ours, statue, resting = (
        drawn(
            reflected_picture if data else deferred_picture, (32, 24), replace(each, era=object())
        )
        for each in (view, limb.baked(yard, placed), replace(view, poses={}))
    )
    assert abs(ours - statue).sum() < abs(resting - statue).sum() / 10


@pytest.mark.parametrize("proxy", ["box", "hull", "file"])
def test_a_proxy_follows_the_pose(limb, proxy):
    placed = [(pose((0.3, -0.8, 0), scale=[0.6] * 3), {("elbow", "rotation"): turn(80)})]
    view, shape = limb.view(FRONT, placed), proxy
    if proxy == "file":  # whose joints come in another order
        file = Figure()
        for name, parent in ("other", None), ("shoulder", None), ("elbow", "shoulder"):
            file.joint(name, parent, (0, name == "elbow", 0) * np.ones(3))
        file.joint("own", "elbow", (0, 0.5, 0))
        file.keys("idle", "other", "position", [0, 1], [(0, 0, 0), (0, 0, 1)])
        weights = {"shoulder": np.repeat([1, 0.5, 0], 4), "own": np.repeat([0, 0.5, 1], 4)}
        file.mesh("skin", *column([0, 1, 2.5], 0.3), weights=weights)
        shape = str(file.save(Path(limb.path).with_name("proxy.glb")))

    def make(frame):
        target = frame.target(depth=True)
        casting = frame.with_proxies(Objects(), shape)
        casting.draw_models(target, "void main() { pixel = vec4(1.0); }")
        return frame.color(target)

    covered, real = drawn(make, (48, 48), view)[..., 3] > 0, shown(view)[..., 3] > 0
    resting = shown(replace(view, poses={}))[..., 3] > 0
    # Clear of the elbow, where shapes of other kinds differ: the forearm, and where it was.
    forearm, vacated = np.s_[:, :26], np.s_[26:]
    assert covered[forearm][real[forearm]].all()
    assert not covered[vacated][resting[vacated]].any()
    assert min(real[forearm].sum(), resting[vacated].sum()) > 50


@pytest.mark.parametrize("joint", ["shoulder", "hand"])
def test_what_a_joint_mirrors_still_shows_its_outside(limb, joint):
    matrix = pose((0, -0.9, 0), scale=[0.7] * 3)
    plain, mirrored = (
        shown(limb.view(FRONT, [(matrix, {(joint, "scale"): (x, 1, 1)})])) for x in (1, -1)
    )
    assert plain[..., 2].max() > 0.9
    assert mirrored == approx(plain, abs=1e-4)


def test_a_graph_displaces_the_posed_surface(limb):
    """It reads tangents, for which the vertices are split."""

    class Swollen(MaterialGraph):
        surface_glsl = "void ww_shade(inout Surface s) { s.color = ww_tangent; }"
        vertex_glsl = "void ww_displace(inout vec3 p, inout vec3 n) { p += 0.1 * n; }"

    looks = [Look(overrides=(MaterialOverride(graph=Swollen),))]
    view = limb.view(FRONT, PLACED[:1], looks=looks)
    positions, normals, _ = read_back(replace(view, looks=[Look()]), 36)
    statue = limb.baked(replace(FRONT, looks=looks), PLACED[:1])
    assert read_back(view, 36)[0] == approx(positions + 0.1 * normals, abs=1e-5)
    assert read_back(view, 36)[0] == approx(read_back(statue, 36)[0], abs=1e-5)


def test_two_hundred_poses_are_one_upload_and_one_draw_of_each_part(limb, yard, monkeypatch):
    posed = limb.posed([BENT, LEANING])
    crowd = posed._replace(
        instances=np.arange(200), **{k: getattr(posed, k).repeat(100, 0) for k in posed._fields[1:]}
    )
    view = replace(yard, models={limb.path: np.tile(HERE, (200, 1, 1))}, poses={limb.path: crowd})

    def passes(frame):
        depth(frame.at("sun"), shadows.shadow_map(frame, 16, cascades=1))
        return depth(frame.at("eye"), frame.target(depth=True))

    drawn(lambda frame: frame.color(passes(frame)), view=view)
    writes, write = [], Table.write
    monkeypatch.setattr(Table, "write", lambda *given: writes.append(write(*given)))
    drawn(lambda frame: frame.color(passes(frame)), view=view)
    assert len(writes) == 1
    draws = {name: renderer().costs[f"node/{name}"].draws for name in ("sun", "eye")}
    assert draws == {"sun": 3, "eye": 3}
    bill = bill_of(
        lambda frame: SimpleNamespace(screen=passes(frame)), Path(), view, (8, 8), "high"
    )
    assert (bill.draws, bill.triangles) == (6, 2 * 200 * (36 + 12 + 12))


def test_motion_is_from_each_instances_own_last_pose(limb):
    def moved(x, weight=0):
        return {("shoulder", "translation"): (x, 0, 0), ("skin", "weights"): [weight]}

    def frame_of(serials, placed):
        view = limb.view(FRONT, placed, serials={limb.path: np.array(serials)})
        return drawn(motion, (60, 60), view)

    left, middle, right = (pose((x, -0.6, 0), scale=[0.5] * 3) for x in (-0.7, 0, 0.6))
    frame_of([1, 2], [(left, moved(0.25)), (middle, moved(-0.5, 1))])
    # They have changed places in the view, and one is new.
    ways = frame_of([3, 2, 1], [(right, moved(0)), (middle, moved(0)), (left, moved(0))])
    for row in (35, 45):  # of the skin, and of the club
        assert ways[row, [9, 30, 48], 0] == approx([0.125, -0.25, 0], abs=1e-3)
        assert ways[row, [9, 30, 48], 3].all()
    assert ways[19, 30, 2] == approx(0.1, abs=0.01)  # where the morph has sunk back


@pytest.mark.parametrize(("z", "color"), [(1, (0.5, 0, 0.25)), (-1, (0.25, 0, 0.5))])
def test_blended_parts_are_sorted_by_where_the_pose_puts_them(cards, z, color):
    view = cards.view(FRONT, [(HERE, {("red", "translation"): (0, 0, z)})])
    assert shown(view, "s.color", parts="blended")[24, 24, :3] == approx(color)


def test_a_models_camera_and_lamp_go_with_their_joint(cards):
    placed = [(pose((0, 1, 0)), {("rig", "translation"): (2, 0, 0)}), (pose((0, 9, 0)), None)]
    stage = staged(cards.view(View(None, WHITE_SKY, {}), placed), lambda stage: stage)
    assert tuple(stage.eye) == approx((2, 1, 5))
    assert [tuple(each.position) for each in stage.lights] == [(3, 1, 0), (1, 9, 0)]


def test_what_is_seen_and_the_bounds_follow_the_pose(cards):
    away = {(name, "translation"): (7, 0, 0) for name in ("red", "blue")}
    for x, bent, is_seen in (0, away, False), (-7, away, True), (-7, {}, False):
        view = cards.view(FRONT, [(pose((x, 0, 0)), bent)])
        assert staged(view, lambda stage: stage.sees(Objects())) == is_seen
    bounds = staged(cards.view(FRONT, [(HERE, away)]), lambda stage: stage.bounds())
    assert np.array(bounds) == approx(np.array([(6, -1, 0), (8, 1, 0)]))


def test_vertices_that_a_pose_parts_are_not_neighbours(tmp_path):
    """Two triangles of a square each have a joint. A geometry stage must see each where it is."""
    file, points = Figure(), np.array(SQUARE)[np.ravel(QUAD)]
    weights = {file.joint(name): np.repeat([n, 1 - n], 3) for n, name in enumerate("ab")}
    file.mesh("halves", points, np.arange(6), weights=weights)
    apart = {("a", "translation"): (-0.5, 0.25, 0)}
    view = Puppet(file, tmp_path / "halves.glb").view(FRONT, [(HERE, apart)])
    stage = """layout(triangles_adjacency) in;
    layout(triangle_strip, max_vertices = 3) out;
    void main() {
        for (int i = 0; i < 6; i += 2) { gl_Position = to_clip(vec4(corner(i), 1)); EmitVertex(); }
    }"""

    def make(frame):
        target = frame.target(depth=True)
        frame.draw_models(target, "void main() { pixel = vec4(1.0); }", geometry=stage)
        return frame.color(target)

    assert (drawn(make, (48, 48), view)[..., 3] == shown(view)[..., 3]).all()


def test_a_step_gives_posed_instances_another_model_and_proxies_follow_its_cull(limb):
    left, right = (pose((x, -0.8, 0), scale=[0.4] * 3) for x in (-0.5, 0.5))
    view = limb.view(FRONT, [(left, LEANING), (right, BENT), (left, None)])
    twin = load_model(limb.path)

    def covered(view, step, proxy=None):
        def make(frame):
            frame.narrow(frame.with_step(Objects(), step))
            drawer = frame.with_proxies(Objects(), proxy) if proxy else frame
            drawer.draw_models(target := frame.target(depth=True), "void main() { pixel.a = 1.0; }")
            return frame.color(target)

        return drawn(make, (48, 48), view)[..., 3] > 0

    def swap(_, groups):
        return [each.among(np.array([1])).drawn_as(twin) for each in groups]

    for proxy in (None, "box"):
        expected = covered(limb.view(FRONT, [(right, BENT)]), lambda _, groups: groups, proxy)
        assert expected.sum() > 50
        assert (covered(view, swap, proxy) == expected).all()
