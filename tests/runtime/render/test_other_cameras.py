"""Mirrors, probes, glass and monitors, against geometry."""

import contextlib
import dataclasses
import math
from types import SimpleNamespace

import numpy as np
import pytest
from pyglm import glm
from pytest import approx

from support.model_files import SQUARE_UVS, Gltf
from support.pictures import HERE, linear, pose
from support.scenery import aimed, matrix, sphere
from wirework.nodes import Color
from wirework.nodes.library.render import cameras, drawing
from wirework.nodes.library.render.cameras import Monitor
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.mirrors import Mirror, mirrors
from wirework.nodes.library.render.probes import Probe, probes
from wirework.nodes.library.render.refraction import Glass, refraction
from wirework.nodes.library.render.shadows import shadow_map
from wirework.nodes.library.render.sky import sky
from wirework.runtime.errors import WireworkError
from wirework.runtime.render import Objects, Renderer
from wirework.runtime.world import Camera, Fixture, Light, View
from wirework.runtime.world.looks import Look

SIDE = 64
RED, GREEN, BLUE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)
DARK = [(Light("sun", intensity=0), HERE)]
FLAT = Camera(projection="orthographic", height=2, near=0.1, far=30), pose((0, 0, 10))


def scene(frame):
    sun = depth(frame, shadow_map(frame, 256, cascades=1), Objects(without="glass"))
    target = drawing.clear(frame, samples=1)
    drawing.draw(frame, target, Objects(without="glass"), shadow=sun)
    cameras.monitors(frame, mirrors(frame, target))
    sky(frame, target, color=Color(0, 0, 0.5, 1), ground=Color(0, 0.2, 0, 1))
    return refraction(frame, target)


def pipeline(frame):
    frame.redraws_with(pipeline, scene)
    probes(frame.at("probes"))
    cameras.film_monitors(frame.at("film"))
    return SimpleNamespace(screen=frame.color(scene(frame.at("scene"))))


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    files = {"white": Gltf(), "ball": sphere()}
    files["ball"].pbr.update(metallicFactor=1, roughnessFactor=0)
    for name, color in ("red", RED), ("green", GREEN), ("blue", BLUE):
        files[name] = Gltf(color=(0, 0, 0, 1), emissiveFactor=list(color[:3]))
    files["screen"] = Gltf()
    files["screen"].attributes["TEXCOORD_0"] = files["screen"].accessor(SQUARE_UVS)
    folder = tmp_path_factory.mktemp("models")
    return {name: str(file.save(folder / f"{name}.gltf")) for name, file in files.items()}


@pytest.fixture(scope="module")
def shoot(models):
    """Each thing is a model's name, a pose, and maybe the data of a fixture that hangs on it."""
    with Renderer(pipeline, ".", (SIDE, SIDE)) as renderer:

        def shoot(camera, *things, lights=DARK, **more):
            placed, numbers, looks, fixtures = {}, {}, [Look()], []
            for name, where, *data in things:
                if data:
                    fixture = Fixture(data[0], glm.mat4(*where.T.ravel()), f"f{len(fixtures)}")
                    tags = ["glass"] * isinstance(data[0], Glass)
                    looks.append(Look((fixture.parent_tag, fixture.family_tag, *tags)))
                    fixtures.append(fixture)
                if name:
                    placed.setdefault(models[name], []).append(where)
                    numbers.setdefault(models[name], []).append(len(looks) - 1 if data else 0)
            arrays = [{k: np.array(v) for k, v in each.items()} for each in (placed, numbers)]
            view = View(camera, lights, arrays[0], 0, looks, arrays[1], fixtures=fixtures)
            renderer.draw(dataclasses.replace(view, **more))
            assert not renderer.fault
            return linear(renderer.read())

        shoot.renderer = renderer
        yield shoot


@contextlib.contextmanager
def drawn_by(shoot, other):
    shoot.renderer.pipeline = other
    try:
        yield
    finally:
        shoot.renderer.pipeline = pipeline


def middle_of(weights):
    """Where something is in the picture, from -1 to 1 rightwards and upwards."""
    steps = (np.arange(SIDE) + 0.5) * 2 / SIDE - 1
    return weights.sum(0) @ steps / weights.sum(), -weights.sum(1) @ steps / weights.sum()


def small(position, side=0.1, yaw=0):
    return pose(position, yaw, (side, side, 1))


@pytest.mark.parametrize(
    "lens", [Camera(far=50), Camera(far=math.inf), Camera(projection="orthographic", height=5)]
)
def test_a_mirror_shows_what_a_camera_at_the_mirrored_place_sees(shoot, lens):
    turn = glm.translate((0.3, 0, -2)) * glm.rotate(0.4, (0, 1, 0)) * glm.rotate(0.2, (1, 0, 0))
    floor = glm.translate((0, -1, 2.5)) * glm.rotate(-math.pi / 2, (1, 0, 0)) * glm.scale((2, 2, 1))
    room = [("white", matrix(floor)), ("white", small((1.3, -0.3, 1.5), 0.5, 200))]
    room += [("red", small((2, 0.4, 3), 0.4, 180))]
    hidden = ("green", matrix(turn * glm.translate((0, 0, -0.5))))
    sun = [(Light("sun"), aimed((-1, 2, -2), 0)), (Light("ambient", intensity=0.1), HERE)]
    eye = aimed((0, 0.3, 0.3), (0, 0, -2))
    glass = ("white", matrix(turn * glm.scale((5, 5, 1))), Mirror())
    seen = shoot((lens, eye), *room, hidden, glass, lights=sun)
    reflect = matrix(turn * glm.scale((1, 1, -1)) * glm.inverse(turn))
    # The mirror is left in, since it faces away and the shadow map is fitted round it.
    plain = shoot((lens, reflect @ eye), *room, glass[:2], lights=sun)[:, ::-1]
    assert (np.abs(seen - plain).max(axis=2) > 0.03).mean() < 0.01
    lit, shaded = plain[..., 0] > 0.3, (plain[..., 0] > 0.03) & (plain[..., 0] < 0.15)
    assert lit.sum() > 50 and shaded.sum() > 5 and (plain[..., 2] > 0.4).any()


def test_several_mirrors_reflect_by_fresnel_and_blur_by_roughness(shoot):
    lamp = ("red", pose((0, -5, 15), 180, (5, 5, 1)))  # its upper edge is at the height of the eye
    dull = ("green", pose((-0.5, 0, 0), 0, (0.5, 1, 1)), Mirror(reflectance=0.25))
    rough = ("green", pose((0.5, 0, 1), 0, (0.5, 1, 1)), Mirror(roughness=0.3))
    picture = shoot(FLAT, lamp, dull, rough)
    assert picture[33, 16] == approx((0.25, 0.75, 0), abs=0.01)
    assert picture[30, 16, 0] == 0
    assert 0.1 < picture[30, 48, 0] < 0.5 < picture[33, 48, 0] < 0.9
    assert picture[60, 48] == approx((1, 0, 0), abs=0.01)
    slanted = ("green", pose(yaw=80, scale=(3, 1, 1)), Mirror(reflectance=0.25))
    kept = 0.75 * (1 - (1 - math.cos(math.radians(80))) ** 5)
    assert shoot(FLAT, slanted)[2, 32, 1] == approx(kept, abs=0.02)


def test_a_small_mirror_draws_only_the_part_that_it_shows(shoot):
    windows = []

    def watched(frame):
        windows.append(frame.window)
        return scene(frame)

    def watching(frame):
        frame.redraws_with(watching, watched)
        return SimpleNamespace(screen=frame.color(scene(frame)))

    camera = Camera(), pose((0, 0, 3))
    room = [("red", small((-1, 0, 4), 2.5, 180)), ("green", small((1.5, 1, 5), 3, 180))]
    whole = shoot(camera, *room, ("white", small((0, 0, 0), 9), Mirror()))
    panes = [("white", small((x, 0.5, 0), 0.25), Mirror(ripple=0)) for x in (0.25, 0.875)]
    with drawn_by(shoot, watching):
        part = shoot(camera, *room, *panes)
    ((left, bottom, right, top),) = windows
    assert (right - left) * (top - bottom) < 0.15
    shown = shoot(camera, *[("red", where) for _, where, _ in panes])[..., 0] > 0.5
    assert part[shown] == approx(whole[shown], abs=0.01)
    assert (whole[shown][:, :2].max(axis=0) > 0.9).all()


def test_metres_at_a_pixel_allows_for_a_slanted_near_plane(shoot):
    def measuring(frame):
        cut = glm.vec4(0.6, 0, -0.8, 0.5)
        with frame.through(Camera(), pose((0, 0, 4)), frame.size, plane=cut) as other:
            far = other.depth(depth(other, other.target(colors=(), depth=True)))
            code = "pixel = vec4(metres_at(uv, texture(far, uv).r) / 16.0);"
            shader = f"uniform sampler2D far;\nvoid main() {{ {code} }}"
            return SimpleNamespace(screen=other.fullscreen(shader, {"far": far}))

    with drawn_by(shoot, measuring):
        assert shoot(FLAT, ("red", small((0, 0, -4), 9))) * 16 == approx(8, abs=0.1)


def test_a_pass_has_a_memory_for_each_camera_that_it_runs_through(shoot):
    recalled = []

    def remembering(frame):
        for side in 2, 3:
            with frame.through(*FLAT, (side, side)) as other:
                recalled.append(other.recall())
                other.remember(last := other.blank())
                recalled.append(last)
        return SimpleNamespace(screen=last)

    with drawn_by(shoot, remembering):
        shoot(FLAT)
        shoot(FLAT)
    assert recalled[4] is recalled[1] and recalled[6] is recalled[3]


def test_a_mirror_that_is_out_of_sight_or_faces_away_draws_nothing(shoot):
    def draws(*fixture):
        shoot(FLAT, ("white", pose((9, 0, 0)), *fixture), ("white", pose(yaw=180), *fixture))
        return sum(cost.draws for cost in shoot.renderer.costs.values())

    assert draws(Mirror()) == draws()


@pytest.mark.parametrize("shape", ["box", "sphere"])
def test_a_chrome_ball_shows_a_patch_of_wall_where_geometry_puts_it(shoot, shape):
    ball, patch = glm.vec3(1, 0, -1.6), glm.vec3(3, 0, 0)
    probe = Probe(shape, (6, 6, 6), resolution=128)
    things = ("ball", pose(ball)), ("red", small(patch, 0.3, -90)), ("", HERE, probe)
    red = shoot((FLAT[0], pose((1, 0, 10))), *things)[..., 0]
    # The point of the ball whose normal lies halfway between the eye and the patch.
    normal = glm.vec3(0, 0, 1)
    for _ in range(30):
        normal = glm.normalize(glm.normalize(patch - ball - normal) + glm.vec3(0, 0, 1) + normal)
    assert middle_of(red) == approx((normal.x, 0), abs=0.03)
    assert abs(normal.x - math.sqrt(0.5)) > 0.08  # which is where it would be with no parallax


def test_a_probe_leaves_out_its_object_and_is_captured_at_its_rate(shoot):
    def middle(probe, wall, time, era=None):
        things = ("ball", HERE, probe), (wall, small((0, 0, 12), 30, 180))
        return shoot(FLAT, *things, time=time, era=era)[32, 32]

    still, moving = Probe(resolution=16), Probe(resolution=16, rate=2)
    assert middle(still, "red", 0) == approx((1, 0, 0), abs=0.02)
    assert middle(still, "green", 9) == approx((1, 0, 0), abs=0.02)
    assert middle(still, "blue", 9, "rewound") == approx((0, 0, 1), abs=0.02)
    assert middle(moving, "green", 9) == approx((0, 1, 0), abs=0.02)
    assert middle(moving, "red", 9.4) == approx((0, 1, 0), abs=0.02)
    assert middle(moving, "red", 9.5) == approx((1, 0, 0), abs=0.02)


def test_a_probe_gives_a_matt_surface_the_cosine_of_its_light_and_fades_outside(shoot):
    probe = Probe(size=(0.5, 9, 9), fade=0.5, diffuse=1, resolution=64)
    lamp = ("red", small((0, 0, 11), 10, 180))  # a square seen from half its side away
    red = shoot(FLAT, ("white", HERE), lamp, ("", pose((0, 0, 1)), probe))[32, :, 0]
    form_factor = 4 / math.pi * math.sqrt(0.5) * math.atan(math.sqrt(0.5))
    assert red[32] == approx(form_factor, rel=0.05)
    assert red[47:49].mean() == approx(red[32] / 2, rel=0.1)
    assert red[57:].max() == 0


@pytest.mark.parametrize(("index", "thickness"), [(1.5, 1.0), (1.33, 0.5)])
def test_a_pane_shifts_what_is_behind_it_by_snells_law(shoot, index, thickness):
    glass = Glass(index, thickness=thickness, tint=(0.5, 1, 1), tint_depth=2)
    red = shoot(FLAT, ("red", small((0, 0, -5))), ("white", pose(yaw=45), glass))[..., 0]
    outer = math.radians(45)
    inner = math.asin(math.sin(outer) / index)
    shift = thickness * math.sin(outer - inner) / math.cos(inner)
    assert middle_of(red) == approx((shift, 0), abs=0.005)
    s = (math.sin(outer - inner) / math.sin(outer + inner)) ** 2
    p = (math.tan(outer - inner) / math.tan(outer + inner)) ** 2
    passed = (1 - (s + p) / 2) * 0.5 ** (thickness / math.cos(inner) / 2)
    assert red.max() == approx(passed, abs=0.01)


@pytest.mark.parametrize("shape", ["pane", "ball"])
def test_an_index_of_one_changes_nothing(shoot, shape):
    camera = Camera(), aimed((1, 1, 3), 0)
    things = [("red", small((0, 0, -2), 0.6)), ("green", small((0.3, 0.3, 1.5), 0.2))]
    glass = ("ball", HERE, Glass(1, shape, roughness=0.5))
    assert shoot(camera, *things, glass) == approx(shoot(camera, *things), abs=0.01)


@pytest.mark.parametrize("roughness", [0, 0.4])
def test_what_is_in_front_of_glass_does_not_leak_into_it(shoot, roughness):
    front, wall = ("red", small((0, 0, 3), 0.2)), ("blue", small((0, 0, -3), 5))
    glass = ("white", pose(yaw=45), Glass(thickness=1, roughness=roughness))
    picture = shoot(FLAT, front, wall, glass)
    assert (picture[..., 0] == shoot(FLAT, front, wall)[..., 0]).all()
    assert picture[..., 2][picture[..., 0] == 0].min() > 0.9


def test_a_monitor_shows_its_camera_upright_at_its_rate(shoot):
    other = {"other": (FLAT[0], pose((50, 0, 10)))}
    screen = ("screen", HERE, Monitor("other", (SIDE, SIDE), rate=1))
    before, after = (("red", small((x, 0.5, 0))) for x in (50.5, 49.5))
    direct = shoot(other["other"], before)
    assert shoot(FLAT, screen, before, cameras=other) == approx(direct, abs=0.01)
    assert shoot(FLAT, screen, after, cameras=other, time=0.9) == approx(direct, abs=0.01)
    moved = shoot(FLAT, screen, after, cameras=other, time=1)
    assert middle_of(moved[..., 0]) == approx((-0.5, 0.5), abs=0.02)


def test_a_camera_that_sees_its_own_monitor_sees_the_last_picture(shoot):
    things = (
        ("screen", small((0, 0, 0), 0.5), Monitor("own", (SIDE, SIDE))),
        ("red", small((0.8, 0, 0))),
    )
    own = {"own": FLAT}
    copies = []
    for _ in range(3):
        row = shoot(FLAT, *things, cameras=own)[32, :, 0] > 0.1
        copies.append(int((row[1:] & ~row[:-1]).sum()))
    assert copies[:2] == [2, 3]
    with pytest.raises(WireworkError, match=r"no camera 'own'\. It has 'other'"):
        shoot(FLAT, *things, cameras={"other": FLAT})


def test_a_shift_moves_the_picture_for_the_passes_that_follow(shoot):
    def shifted(frame):
        frame.stage.shift(2 / SIDE, -1 / SIDE)
        return pipeline(frame)

    plain = shoot(FLAT, ("red", small((0, 0, 0))))[..., 0]
    with drawn_by(shoot, shifted):
        moved = shoot(FLAT, ("red", small((0, 0, 0))))[..., 0]
    assert (moved == np.roll(plain, (1, 2), (0, 1))).all()
