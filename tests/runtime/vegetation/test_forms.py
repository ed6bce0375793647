"""Each form is compared with the mesh that it stands for."""

import dataclasses

import numpy as np
import pytest
from pyglm import glm

from support.passes import drawn, renderer
from support.scenery import aimed
from support.solids import group, placing, playing
from support.trees import HEIGHT, tree, vegetation, wind
from wirework.nodes import Color
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.drawing import clear
from wirework.nodes.library.scene import place_sun
from wirework.nodes.library.vegetation import forms
from wirework.runtime import Vec2
from wirework.runtime.assets import Material, Mesh, Model, Part, TextureMap, load_model
from wirework.runtime.render import EVERYTHING, State, Viewport
from wirework.runtime.vegetation import baking
from wirework.runtime.vegetation.wind import WIND_GLSL, air_of
from wirework.runtime.world import Camera

NONE = {"cards": 0, "planes": 0, "billboard": 0, "gone": 0}
FORMS = {"mesh": NONE} | {name: NONE | {name: 1e6} for name in ("cards", "planes", "billboard")}
# One shader shows all, since each takes a while to compile.
SHOW = """
uniform int what;
void main() {
    Surface s = surface();
    vec3 shown[4] = vec3[](s.color, s.normal, s.position, s.position - previous_position());
    pixel = vec4(shown[what], 1.0);
}
"""
SHADOWED = """
uniform sampler2DShadow cast_;
void main() { pixel = vec4(1.0 - texture(cast_, vec3(uv, 0.99))); }
"""
COLOR, NORMAL, POSITION, MOTION = range(4)
# The first is midway between two portraits.
SIDE, ABOVE, TOP = (38, 10, 92), (-40, 70, 60), (1, 100, 1)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tree().save(tmp_path_factory.mktemp("tree") / "tree.gltf")


def alone(model, **others):
    own = {"sizes": (1, 1), "stretch": 0.0, "lean": 0.0, "other_tint": Color(1), "density": 0.0}
    one = vegetation(models=[str(model)], spots=[Vec2(0)], turn=0.0, **own)
    return playing(turned=group(rotation=(0, 135, 0), tree=one), **others).view()


@pytest.fixture(scope="module")
def view(model):
    return alone(model, wind=wind(speed=12.0, yaw=90.0))


def seen(view, sizes, what=COLOR, eye=SIDE, side=96, time=0.0, lens=None):
    def make(frame):
        frame.narrow(forms(frame.at("forms"), EVERYTHING, **sizes))
        target = clear(frame, Color(0, 0, 0, 0), 1)
        frame.draw_models(target, SHOW, {"what": what})
        return frame.color(target)

    camera = lens or Camera(7, 10, 300), aimed(eye, (0, 5, 0))
    return drawn(make, (side, side), dataclasses.replace(view, camera=camera), time)


def fresh(view):
    return dataclasses.replace(view, era=object())


def triangles():
    return sum(each.triangles for each in renderer().costs.values()) - 1  # of the screen


def blurred(picture):
    return picture.reshape(6, len(picture) // 6, 6, -1, 4).mean(axis=(1, 3))


@pytest.mark.parametrize("eye", [SIDE, ABOVE, TOP])
@pytest.mark.parametrize(("form", "most"), [("cards", 140), ("planes", 18), ("billboard", 2)])
def test_a_form_has_the_cover_colour_and_place_of_its_mesh_from_any_side(view, form, most, eye):
    mesh, simple = (seen(fresh(view), FORMS[each], eye=eye) for each in ("mesh", form))
    assert 0 < triangles() <= most
    assert simple.sum(axis=(0, 1)) == pytest.approx(mesh.sum(axis=(0, 1)), rel=0.2)
    assert np.abs(blurred(simple) - blurred(mesh)).sum() < 0.35 * blurred(mesh).sum()


@pytest.mark.parametrize("form", ["cards", "planes", "billboard"])
def test_a_form_has_the_normals_and_depth_that_light_its_mesh(model, form):
    eye, view = (0, 5, 100), alone(model, wind=wind(speed=1e-6))  # so that no leaf has moved
    for what, axis in (NORMAL, 0), (NORMAL, 1), (POSITION, 2):
        mesh, simple = (seen(fresh(view), FORMS[each], what, eye) for each in ("mesh", form))
        both = mesh[..., 3] * simple[..., 3] > 0
        assert np.corrcoef(mesh[both, axis], simple[both, axis])[0, 1] > 0.5


def test_a_billboard_keeps_its_cover_when_it_is_a_few_pixels_tall(view):
    large = seen(fresh(view), FORMS["mesh"], side=192)[..., 3].mean()
    small = [seen(fresh(view), FORMS["billboard"], side=n)[..., 3].mean() for n in (14, 17, 20, 23)]
    assert np.mean(small) == pytest.approx(large, rel=0.2)


def test_a_tree_passes_through_all_forms_with_distance_and_then_is_gone(view):
    counts = []
    for distance in (20, 50, 120, 250, 2000):
        sizes = {"cards": 40, "planes": 15, "billboard": 7, "gone": 2}
        seen(fresh(view), sizes, eye=(0, 5, distance), lens=Camera(40, 1, 3000))
        counts.append(triangles())
    assert counts[0] == 364 > counts[1] > 18
    assert counts[2:] == [18, 2, 0]


def test_one_form_dissolves_into_the_next_and_does_not_flicker_back(view):
    view, counts, covers = fresh(view), [], []
    for step, distance in enumerate([*range(90, 130, 2), *[126, 128] * 4]):
        sizes = NONE | {"planes": 1e6, "billboard": 88, "fade": 0.3}
        picture = seen(view, sizes, eye=(0, 5, distance), time=step / 20)
        counts.append(triangles())
        covers.append(picture[..., 3].sum() * distance**2)
    assert [n for n, last in zip(counts, [0, *counts], strict=False) if n != last] == [18, 20, 2]
    assert max(covers) < 1.2 * min(covers)


@pytest.mark.parametrize("form", FORMS)
def test_wind_bends_the_crown_downwind_and_motion_vectors_follow(view, form):
    view, eye = fresh(view), (0, 5, 100)
    seen(view, FORMS[form], eye=eye, time=0.0)
    before = seen(view, FORMS[form], POSITION, eye, time=1.0)
    moved = seen(view, FORMS[form], MOTION, eye, time=1.5)
    after = seen(view, FORMS[form], POSITION, eye, time=1.5)

    def middle(picture):
        return picture[picture[..., 3] > 0][:, 0].mean()

    assert 0.1 < middle(after) < 0.1 * HEIGHT
    assert abs(middle(moved)) > 0.05
    assert middle(moved) == pytest.approx(middle(after) - middle(before), abs=0.05)
    assert np.abs(moved[:12, :, :3]).max() < 0.06  # near the root


def test_shaders_and_arrays_have_the_same_gusts(view):
    air, main = air_of(view.fixtures), "void main() { pixel.xyz = ww_wind_at(50.0 * uv.xxy, 2.0); }"
    shown = drawn(lambda frame: frame.fullscreen(WIND_GLSL + main, air.uniforms))
    v, u = (np.indices((8, 8)).reshape(2, -1) + 0.5) / 8 * 50
    assert shown[..., :3].reshape(-1, 3) == pytest.approx(air.at(np.c_[u, u, v], 2.0), abs=0.02)
    assert np.ptp(shown[..., 0]) > 5


def test_a_bake_is_read_from_the_cache_until_the_model_changes(model, monkeypatch):
    first = baking.baked(source := load_model(model))
    monkeypatch.setattr(baking, "_bake", lambda *_: 1 / 0)
    assert np.array_equal(baking.baked(load_model(model)).portraits, first.portraits)
    red = dataclasses.replace(source.parts[0].material, base_color=(1, 0, 0, 1))
    with pytest.raises(ZeroDivisionError):
        baking.baked(source.with_each_part(lambda part: dataclasses.replace(part, material=red)))


@pytest.mark.parametrize("form", ["planes", "billboard"])
def test_a_flat_form_casts_the_outline_that_the_sun_sees(view, form):
    """The camera is at right angles to the sun, which would see a plane that faced it edge on."""

    def shadow(sizes):
        def make(frame):
            frame.narrow(forms(frame.at("forms"), EVERYTHING, **sizes))
            sun = glm.ortho(-6, 6, -6, 6, 0, 60) * glm.lookAt((30, 25, 0), (0, 5, 0), (0, 1, 0))
            cast = depth(frame, frame.shadow_map((48, 48), [Viewport(sun, (0, 0, 48, 48), 0)]))
            return frame.fullscreen(SHADOWED, {"cast_": cast})

        camera = Camera(7, 10, 300), aimed((0, 5, 100), (0, 5, 0))
        return drawn(make, (48, 48), dataclasses.replace(fresh(view), camera=camera))[..., 0] > 0.5

    mesh, flat = shadow(FORMS["mesh"]), shadow(FORMS[form])
    assert (mesh & flat).sum() > 0.75 * (mesh | flat).sum() > 100


def test_a_masked_card_is_baked_with_its_holes_and_only_from_the_front():
    texels = np.array([[[255, 0, 0, 255], [0, 255, 0, 0]]], np.uint8)
    corners = np.array([[-1, 0, 0], [1, 0, 0], [1, 2, 0], [-1, 2, 0]], np.float32)
    normals, uvs = np.tile(np.float32([0, 0, 1]), (4, 1)), {0: (corners[:, :2] + (1, 0)) / 2}
    material = Material(alpha_mode="MASK", maps={"base_color": TextureMap(texels)})
    card = Part(Mesh(np.uint32([[0, 1, 2], [0, 2, 3]]), corners, normals, uvs=uvs), material)
    baked = baking.baked(Model((card,)))
    front, back = baked.portraits.color[:128, :128], baked.portraits.color[:128, 512:]
    assert (front[8:120, 8:60] == (255, 0, 0, 255)).all()
    assert not front[:, 64:].any() and not back.any()
    assert baked.cards is None  # which would have more triangles than it has


def test_trees_are_drawn_from_near_to_far_so_that_hidden_pixels_cost_nothing(model):
    spots = [Vec2(0, z) for z in (-30, 30, -60, 0)]
    stand = vegetation(models=[str(model)], spots=spots, density=0.0, sizes=(1, 1))
    view = playing(tree=stand, wind=wind(speed=12.0)).view()

    def make(frame):
        frame.narrow(forms(frame.at("forms"), EVERYTHING, **FORMS["mesh"]))
        target = clear(frame, Color(0, 0, 0, 0), 1)
        frame.draw_models(target, SHOW, {"what": POSITION}, state=State(depth="off"))
        return frame.color(target)

    camera = Camera(7, 10, 300), aimed((0, 7, 100), (0, 7, 0))
    last = drawn(make, (48, 48), dataclasses.replace(view, camera=camera))[21:27, 21:27, 2]
    assert np.median(last) == pytest.approx(-60, abs=4)


@pytest.mark.parametrize(
    ("way", "cast"), [((1, -0.3, 0), 364), ((-1, -0.3, 0), 2), ((1, -9, 0), 2)]
)
def test_a_tree_out_of_view_casts_in_full_only_if_its_shadow_reaches_the_view(model, way, cast):
    view = alone(model, wind=wind(speed=12.0), sun=placing(place_sun)(direction=way))

    def make(frame):
        frame.narrow(forms(frame.at("forms"), EVERYTHING, **FORMS["mesh"]))
        depth(frame, frame.shadow_map((8, 8), [Viewport(glm.mat4(), (0, 0, 8, 8), 0)]))
        return frame.blank()

    camera = Camera(7, 10, 300), aimed((25, 2, 100), (25, 2, 0))
    drawn(make, view=dataclasses.replace(view, camera=camera))
    assert triangles() == cast


def test_a_far_billboard_has_each_pixels_depth_only_for_a_gbuffer(view):
    def depths(extra):
        def make(frame):
            frame.narrow(forms(frame.at("forms"), EVERYTHING, **FORMS["billboard"]))
            target = clear(frame, Color(0, 0, 0, 0), 1)
            frame.draw_models(target, extra + SHOW, {"what": COLOR})
            read = "uniform sampler2D z; void main() { pixel = vec4(texture(z, uv).r); }"
            return frame.fullscreen(read, {"z": frame.depth(target)})

        camera = Camera(7, 140, 160), aimed((0, 5, 150), (0, 5, 0))
        picture = drawn(make, (48, 48), dataclasses.replace(fresh(view), camera=camera))[..., 0]
        return np.ptp(picture[picture < 1]) * 20

    assert depths("") < 0.6
    assert depths("layout(location = 1) out vec4 more;") > 2
