"""Lightmaps and occlusion, against formulas. Light is read as the renderer reads it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import map_coordinates

from wirework.nodes.baking import BakeError, Work
from wirework.nodes.baking.lightmaps.atlas import atlas_of
from wirework.nodes.baking.lightmaps.choosing import chosen
from wirework.nodes.baking.lightmaps.denoising import denoised
from wirework.nodes.baking.lightmaps.joins import joins
from wirework.nodes.baking.lightmaps.patches import Patches
from wirework.nodes.baking.lightmaps.sampling import Estimate
from wirework.nodes.baking.stage import Environment, Prop, Stage, stage_of_model
from wirework.nodes.baking.tracing import Tracer
from wirework.nodes.library.bake.lightmaps import (
    lightmap,
    occlusion,
    save_lightmap,
    stage_occlusion,
)
from wirework.runtime.assets import Material, Mesh, Model, Part, load_model
from wirework.runtime.baked.lightmaps import read_lightmap
from wirework.runtime.world import Light

X, Y, Z = np.eye(3)
GREY, BLACK = (Material(base_color=(a, a, a, 1)) for a in (0.5, 0))
SKY = Environment((1, 1, 1), (1, 1, 1))


def quads(*sides, material=GREY):
    """Each is a corner and two edges, and faces along their cross product."""
    points = np.array([(c, c + a, c + a + b, c + b) for c, a, b in np.array(sides, "f4")])
    normals = np.repeat(
        [np.cross(a, b) / np.linalg.norm(np.cross(a, b)) for _, a, b in sides], 4, 0
    )
    indices = (4 * np.arange(len(sides))[:, None, None] + [(0, 1, 2), (0, 2, 3)]).reshape(-1, 3)
    mesh = Mesh(indices.astype("u4"), points.reshape(-1, 3), normals.astype("f4"))
    return Model((Part(mesh, material),))


def box(low, size, material=GREY, inwards=False):
    x, y, z = np.diag(size)
    sides = [(low, b, a) for a, b in ((x, y), (y, z), (z, x))]
    sides += [(np.add(low, c), a, b) for a, b, c in ((x, y, z), (y, z, x), (z, x, y))]
    return quads(*((c, b, a) if inwards else (c, a, b) for c, a, b in sides), material=material)


def floor(side=1.0, material=GREY):
    return quads((0 * X, side * Z, side * X), material=material)


def at(*position):
    matrix = np.eye(4, dtype="f4")
    matrix[:3, 3] = position
    return matrix


def staged(lights=(), sky=None, **models):
    props = (e if isinstance(e, tuple) else (e, at(0, 0, 0)) for e in models.values())
    named = (Prop(name, *each, "a.glb") for name, each in zip(models, props, strict=True))
    return Stage(tuple(named), tuple(lights), environment=sky or Environment())


def filtered(pixels, uvs):
    spots = (uvs * pixels.shape[1::-1] - 0.5).T[::-1]
    return np.stack([map_coordinates(e, spots, order=1) for e in pixels.transpose(2, 0, 1)], 1)


def corner_uvs(baked, path):
    (place,) = (each for each in baked.objects if each.path == path)
    uvs = np.concatenate([each.reshape(-1, 3, 2) for each in baked.layouts[place.layout].uvs])
    return uvs * place.scale + place.offset


def under(stage, path, points, way=-Y):
    """The hits of rays from just over some points of one object."""
    tracer = Tracer(Stage(tuple(each for each in stage.props if each.path == path)))
    hits = tracer.hits(np.array(points) - 0.03 * way, np.tile(way, (len(points), 1)))
    assert (hits.triangle >= 0).all()
    return hits


def light_at(baked, stage, path, points, way=-Y):
    return filtered(baked.pixels, under(stage, path, points, way).blend(corner_uvs(baked, path)))


def grid(side=1.0, count=16):
    steps = (np.arange(count) + 0.5) * side / count
    return np.array([(x, 0, z) for x in steps for z in steps])


@pytest.mark.parametrize(("albedo", "bounces", "terms"), [(0.5, 8, np.inf), (0.8, 1, 2)])
def test_a_closed_glowing_room_sums_its_bounces(albedo, bounces, terms):
    material = Material(base_color=(albedo, albedo / 2, 0, 1), emissive=(3, 3, 3))
    stage = staged(room=box((0, 0, 0), (1, 1, 1), material, inwards=True))
    baked = lightmap(Work(), stage, density=5, bounces=bounces)
    a = np.array(material.base_color[:3])
    light = light_at(baked, stage, "room", grid())
    np.testing.assert_allclose(light.mean(axis=0), 3 * (1 - a**terms) / (1 - a), rtol=0.02)
    np.testing.assert_allclose(light / light.mean(axis=0), 1, atol=0.08)


def test_objects_with_no_texels_bounce_light_all_the_same():
    glowing = replace(GREY, emissive=(1, 1, 1))
    stage = staged(room=box((-1, -1, -1), (3, 3, 3), glowing, True), card=floor(1, glowing))
    baked = lightmap(Work(), stage, objects=["card"], density=5, bounces=8)
    assert [each.path for each in baked.objects] == ["card"]
    assert light_at(baked, stage, "card", grid()).mean() == pytest.approx(2, rel=0.02)


@pytest.mark.parametrize("gap", [1.0, 0.25])
def test_parallel_squares_have_their_form_factor(gap):
    lamp = quads((gap * Y, X, Z), material=replace(BLACK, emissive=(1, 1, 1)))
    stage = staged(floor=floor(), lamp=lamp)
    baked = lightmap(Work(), stage, leave_out=["lamp"], density=16, bounces=0)
    x, root = 1 / gap, np.hypot(1, 1 / gap)
    terms = np.log(root**2 / np.sqrt(1 + 2 * x * x)) + 2 * x * root * np.arctan(x / root)
    formula = 2 / (np.pi * x * x) * (terms - 2 * x * np.arctan(x))
    assert light_at(baked, stage, "floor", grid()).mean() == pytest.approx(formula, rel=0.02)


def test_a_tiny_glowing_surface_is_as_smooth_as_a_lamp():
    spark = quads((Y, X / 100, Z / 100), material=replace(BLACK, emissive=(1e4, 1e4, 1e4)))
    stage = staged(floor=floor(), spark=spark)
    baked = lightmap(Work(), stage, ["floor"], density=12, samples=16, bounces=0, denoise=False)
    squares = ((grid() - (0.005, 1, 0.005)) ** 2).sum(axis=1)
    light = light_at(baked, stage, "floor", grid())[:, 0]
    np.testing.assert_allclose(light, 1 / (np.pi * squares**2), rtol=0.04)


def test_a_lamp_is_baked_whole_or_only_its_bounce():
    lamp = Light("point", range=1e4), at(0.5, 0.5, 0.5)
    stage = staged([lamp], room=box((0, 0, 0), (1, 1, 1), inwards=True))
    whole, bounce = (
        lightmap(Work(), stage, density=12, samples=16, bounces=1, lamps=each, denoise=False)
        for each in ("whole", "bounce")
    )
    assert (len(whole.lights), len(bounce.lights)) == (1, 0)
    all_of_it, rest = (light_at(each, stage, "room", grid())[:, 0] for each in (whole, bounce))
    direct = 0.5 / np.linalg.norm(grid() - 0.5, axis=1) ** 3
    np.testing.assert_allclose(all_of_it - rest, direct, rtol=0.04)
    assert rest.mean() == pytest.approx(0.5 * 4 * np.pi / 6, rel=0.02)  # half the flux, on 6 m²


@pytest.mark.parametrize("is_panorama", [False, True])
def test_copies_have_places_of_their_own_at_the_density(is_panorama):
    sky = Environment(panorama=np.ones((4, 8, 3), "f4")) if is_panorama else SKY
    tile, shed = floor(), box((4, -1, -1), (3, 3, 3))
    large = tile, at(-9, 0, 0) @ np.diag([2, 2, 2, 1]).astype("f4")
    stage = staged(sky=sky, open=tile, shut=(tile, at(5, 0, 0)), large=large, shed=shed)
    baked = lightmap(Work(), stage, leave_out=["shed"], density=6, samples=64, bounces=1)
    assert [each.layout for each in baked.objects] == [0, 0, 1]
    assert light_at(baked, stage, "open", grid()).mean() == pytest.approx(1, abs=0.03)
    assert light_at(baked, stage, "shut", grid() + 5 * X).max() == 0
    for path, texels in ("open", 6), ("large", 12):
        spots = corner_uvs(baked, path).reshape(-1, 2) * baked.pixels.shape[1::-1]
        assert np.ptp(spots, axis=0) == pytest.approx([texels, texels])


@pytest.mark.parametrize("two_sided", [False, True])
@pytest.mark.parametrize("thickness", [0.02, 0.6])
def test_no_light_leaks_under_a_wall_nor_dark_out_of_a_thick_one(thickness, two_sided):
    material = replace(BLACK, double_sided=two_sided)
    outer = box((1.1, -1, 1.1), (1.8, 2, 1.8), material)
    inner = box((1.1 + thickness, -0.9, 1.3), (1.6 - thickness, 1.7, 1.4), material, True)
    stage = staged(sky=SKY, floor=floor(4), outer=outer, inner=inner)
    baked = lightmap(Work(), stage, ["floor"], density=4, samples=32, bounces=1)
    inside = [(1.101 + thickness, 0, z) for z in np.linspace(1.31, 2.69, 30)]
    assert light_at(baked, stage, "floor", inside).max() < 0.005
    if thickness > 0.5:
        outside = [(1.099, 0, z) for z in np.linspace(1.1, 2.9, 30)]
        assert light_at(baked, stage, "floor", outside).min() > 0.45


def test_the_corner_of_a_block_is_not_taken_for_a_thin_wall():
    turned = at(1.05, 0, 1.2)
    turned[::2, :3:2] = [[0.94, 0.342], [-0.342, 0.94]]
    stage = staged(floor=floor(4), block=(box((0, -1, 0), (1.5, 2, 1.5)), turned))
    tracer = Tracer(stage)
    patches = Patches(Work(), tracer, atlas_of(Work(), tracer, chosen(stage, ["floor"], []), 8))
    z = (patches.points - turned[:3, 3]) @ turned[:3, 2]
    is_lit = (z > 1.5) | (z < 0)  # a shadow reaches out from two opposite sides
    light = np.where(is_lit[:, None], 1, np.full(3, 0.1, "f4"))
    assert patches.mended(light)[is_lit].min() == 1


def test_a_rug_has_no_dark_rim():
    stage = staged(sky=SKY, floor=floor(3), rug=(floor(), at(0.9, 0.001, 0.9)))
    baked = lightmap(Work(), stage, ["floor"], density=4, samples=32)
    rim = [(0.89, 0, z) for z in np.linspace(0.8, 2, 20)]
    assert light_at(baked, stage, "floor", rim).min() > 0.95


def test_denoising_smooths_noise_and_keeps_a_shadows_edge():
    spark = quads(((0, 2, 1), X / 50, Z / 50), material=replace(BLACK, emissive=(2e4,) * 3))
    lid = quads(((-3, 1, -3), 3.5 * X, 8 * Z), material=BLACK)
    stage = staged(sky=SKY, floor=floor(2), spark=spark, lid=lid)
    fine, noisy, clean = (
        light_at(baked, stage, "floor", grid(2))[:, 0]
        for samples, denoise in ((1024, False), (16, False), (16, True))
        for baked in [lightmap(Work(), stage, ["floor"], [], 8, samples, 0, denoise=denoise)]
    )
    assert np.std(clean - fine) < 0.6 * np.std(noisy - fine)
    sharp, kept = (np.diff(each.reshape(16, 16).mean(axis=1)).max() for each in (fine, clean))
    assert sharp > 0.15
    assert kept == pytest.approx(sharp, rel=0.15)


def test_any_number_of_cores_gives_one_result_and_it_is_saved_whole(tmp_path):
    stage = staged(sky=SKY, floor=floor(3), crate=box((1, 0, 1), (1, 1, 1)))
    one, three = (lightmap(Work(threads=n), stage, samples=128, bounces=1) for n in (1, 3))
    np.testing.assert_array_equal(one.pixels, three.pixels)
    save_lightmap(one, str(tmp_path / "a.lightmap"))
    saved = read_lightmap(tmp_path / "a.lightmap")
    np.testing.assert_allclose(saved.pixels, one.pixels, rtol=0.005, atol=1e-4)


def test_occlusion_in_a_corner():
    """A wall at d hides the segment that lies beyond d / distance of the disc of directions."""
    corner = quads((0 * X, 4 * Z, 2 * X), (0 * X, 2 * Y, 4 * Z))
    gaps = np.array([0.001, 0.25, 0.5, 0.75, 1.5])
    points, c = [(each, 0, 2) for each in gaps], gaps.clip(0, 1)
    formula = 1 - (np.arccos(c) - c * np.sqrt(1 - c * c)) / np.pi
    stage = staged(sky=SKY, corner=corner)
    found = light_at(stage_occlusion(Work(), stage), stage, "corner", points)
    np.testing.assert_allclose(found[:, 0], formula, atol=0.025)
    model, image = occlusion(Work(), corner, size=48)
    (part,) = model.parts
    slot = part.material.maps["occlusion"]
    hits = under(staged(corner=model), "corner", points)
    uvs = hits.blend(part.mesh.uvs[slot.uv_set][part.mesh.indices])
    np.testing.assert_allclose(filtered(slot.pixels / 255, uvs)[:, 0], formula, atol=0.04)
    assert not image.is_color


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"objects": ["flor"]}, "'flor'. The stage has 'floor'"),
        ({"leave_out": ["floor"]}, "no lit surface"),
        ({"density": 1000}, "the limit is 4,096. Lower the density"),
    ],
)
def test_what_cannot_be_baked_is_refused(settings, message):
    with pytest.raises(BakeError, match=message):
        lightmap(Work(), staged(floor=floor(100)), **settings)


@pytest.mark.parametrize("name", ["Original", "Sphere"])
def test_cornell_boxes_bleed_colour_and_have_no_seams_or_leaks(conformance, name):
    stage = stage_of_model(load_model(conformance / "obj" / f"CornellBox-{name}.obj"))
    baked = lightmap(Work(), stage, density=10, samples=64, bounces=2)
    left, right = (light_at(baked, stage, "", [(x, 0, 0.8)])[0] for x in (-0.95, 0.95))
    other = 1 if name == "Original" else 2  # the right wall is green, or blue
    assert left[0] / left[other] > 1.25 * right[0] / right[other]

    tracer, uvs = Tracer(stage), corner_uvs(baked, "")
    ends = uvs.reshape(-1, 2)[joins(tracer.triangles.corners, tracer.triangles.normals)]
    for along in 0.2, 0.5, 0.9:
        spots = ends[:, :, 0] * along + ends[:, :, 1] * (1 - along)
        one, two = (filtered(baked.pixels, spots[:, side]) for side in (0, 1))
        assert abs(one - two).max() < 0.05 * baked.pixels.mean()

    # Wherever the room is seen, even in its corners, it is neither black nor as bright as its lamp.
    eye = np.array([0, 0.9, 0.9])
    ways = np.random.default_rng(0).normal(size=(20_000, 3)) - Z
    hits = tracer.hits(np.tile(eye, (len(ways), 1)), ways / np.linalg.norm(ways, axis=1)[:, None])
    seen = filtered(baked.pixels, hits.picked(hits.triangle >= 0).blend(uvs)).mean(axis=1)
    assert 0.02 * seen.mean() < seen.min()
    assert seen.max() < 8 * seen.mean()


def test_two_sided_boxes_that_overlap_leave_no_dark_line():
    material = replace(BLACK, double_sided=True)
    walls = {name: box((x, -0.5, 0), (0.5, 2, 3), material) for name, x in (("a", -0.2), ("b", 30))}
    stage = staged(sky=SKY, slab=box((0, -0.6, 0), (30.2, 0.6, 3), material), **walls)
    baked = lightmap(Work(), stage, ["a"], density=4.3, samples=64, bounces=0)
    foot = [(0.3, 0.001, z) for z in np.linspace(0.5, 2.5, 9)]
    np.testing.assert_allclose(light_at(baked, stage, "a", foot, -X), 0.5, atol=0.06)


def test_a_spark_is_spread_thin_and_its_light_is_kept():
    numbers = np.pad(np.arange(64 * 64).reshape(64, 64), 1, "edge")
    sides = [(numbers[1:-1, :-2], numbers[1:-1, 2:]), (numbers[:-2, 1:-1], numbers[2:, 1:-1])]
    light, variance = np.ones((64 * 64, 3), "f4"), np.full(64 * 64, 1e-4, "f4")
    light[32 * 65], variance[32 * 65] = 11, 100
    clean = denoised(Estimate(light, variance), np.reshape(sides, (2, 2, -1)))
    assert clean.max() < 1.02
    assert (clean[:, 0] - 1).sum() == pytest.approx(10, rel=0.05)
