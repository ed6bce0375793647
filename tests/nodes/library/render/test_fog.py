"""Fog against Beer and Lambert's law, and against integrals that are summed in small steps."""

import dataclasses

import numpy as np
import pytest
from pyglm import glm

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import pose
from support.scenery import aimed, matrix
from wirework.nodes import Color
from wirework.nodes.library.render.air import air
from wirework.nodes.library.render.deferred import deferred, gbuffer
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.drawing import clear, draw, transparent
from wirework.nodes.library.render.fog import fog
from wirework.nodes.library.render.fog_layers import Fog
from wirework.nodes.library.render.fog_volumes import MAX_VOLUMES, FogVolume
from wirework.nodes.library.render.refraction import Glass, refraction
from wirework.nodes.library.render.shadows import point_shadow, shadow_map, spot_shadow
from wirework.runtime.render import Objects
from wirework.runtime.world import Camera, Fixture, Light, View
from wirework.runtime.world.looks import Look

SIDE = 15  # odd, so that the middle row's rays are level
BLACK, WHITE, RED, BLUE = (0, 0, 0), (1, 1, 1), (1, 0, 0), (0, 0, 1)
LENS, FLAT = Camera(60, 0.1, 100), Camera(projection="orthographic", height=8, far=100)
DARK = Light("ambient", intensity=0), pose()
WALL = pose((0, 0, -10), scale=(9, 9, 1))


@pytest.fixture(scope="module")
def squares(tmp_path_factory):
    """Unlit ones, which face +Z."""
    folder, unlit = tmp_path_factory.mktemp("fog"), {"extensions": {"KHR_materials_unlit": {}}}
    files = {
        "white": Gltf(**unlit),
        "black": Gltf(color=(0, 0, 0, 1), doubleSided=True, **unlit),
        "glass": Gltf(color=(0, 0, 0, 0.5), alphaMode="BLEND", **unlit),
    }
    return {name: str(file.save(folder / f"{name}.gltf")) for name, file in files.items()}


@pytest.fixture
def scene(squares):
    def make(*media, lens=LENS, light=DARK, **poses):
        models = {squares[name]: np.array(each) for name, each in poses.items()}
        return View((lens, pose()), [light], models, fixtures=list(media))

    return make


def placed(medium, position=(0, 0, 0), turn=0.0):
    return Fixture(medium, glm.translate(glm.vec3(position)) * glm.rotate(turn, glm.vec3(1, 2, 3)))


def picture(view, side=SIDE, samples=1, backdrop=WHITE, steps=0, scale=0.5):
    def make(frame):
        maps = [depth(frame, each(frame, 256)) for each in (shadow_map, spot_shadow, point_shadow)]
        gathered = air(frame, *maps, steps=steps)
        target = draw(frame, clear(frame, Color(*backdrop, 1), samples))
        fog(frame, target, gathered, scale)
        return frame.color(transparent(frame, target, hooks=[gathered]))

    return drawn(make, (side, side), view)[..., :3]


def rays(lens=LENS, side=SIDE):
    """Each pixel's origin and direction, and the metres that it goes for one of depth."""
    y, x = (np.indices((side, side)) + 0.5) * 2 / side - 1
    across, ahead = np.dstack([x, y, 0 * x]), np.array([0, 0, -1])
    if lens.projection == "orthographic":
        return across * lens.height / 2, across * 0 + ahead, np.ones_like(x)
    ways = across * np.tan(np.radians(lens.fov / 2)) + ahead
    lengths = np.linalg.norm(ways, axis=-1)
    return across * 0, ways / lengths[..., None], lengths


def density(fixture, points, metres):
    medium = fixture.data
    if isinstance(medium, Fog):
        above = np.maximum(points[..., 1] - fixture.pose[3].y, 0) / (medium.falloff or np.inf)
        return medium.density * np.exp(-above) * (metres > medium.start) * (metres < medium.end)
    inward = matrix(glm.inverse(fixture.pose))
    inside = np.abs(points @ inward[:3, :3].T + inward[:3, 3]) * 2 / medium.size
    if medium.shape == "sphere":
        inside = np.linalg.norm(inside, axis=-1, keepdims=True)
    share = np.clip((1 - inside) / max(medium.softness, 1e-9), 0, 1)
    return medium.density * (share * share * (3 - 2 * share)).prod(axis=-1)


def summed(view, behind, light=None, side=SIDE, steps=600):
    """The picture of a wall 10 m away. `light` gives the brightness and way of light at points."""
    origins, ways, lengths = rays(view.camera[0], side)
    stride = 10 * lengths / steps
    metres = (np.arange(steps) + 0.5)[:, None, None] * stride
    points = origins + ways * metres[..., None]
    depths = [density(each, points, metres) * stride for each in view.fixtures]
    total = sum(depths)
    clear_air, result = np.exp(total / 2 - total.cumsum(axis=0)), 0
    for fixture, own in zip(view.fixtures, depths, strict=True):
        source, g = np.array(fixture.data.color), fixture.data.anisotropy
        if light:
            brightness, way = light(points)
            phase = (1 - g * g) / (1 + g * g + 2 * g * (way * ways).sum(axis=-1)) ** 1.5 / 4
            source = source + (fixture.data.glow * brightness * phase)[..., None]
        result += ((own * clear_air)[..., None] * source).sum(axis=0)
    return result + np.exp(-total.sum(axis=0))[..., None] * behind


@pytest.mark.parametrize("lens", [LENS, FLAT])
def test_even_fog_follows_beer_and_lambert(scene, lens):
    seen = picture(scene(placed(Fog(0.1, RED)), lens=lens, white=[WALL]))
    left = np.exp(-0.1 * 10 * rays(lens)[2])
    assert seen == pytest.approx(np.dstack([np.ones_like(left), left, left]), abs=0.002)


@pytest.mark.parametrize(
    ("medium", "height"),
    [
        (Fog(0.3, BLUE, falloff=1.5), -1),
        (Fog(0.1, BLUE, falloff=1.5), 2),
        (Fog(0.1, BLUE, falloff=0.001), 3),
        (Fog(0.1, BLUE, falloff=1e6), -5),
        (Fog(0.2, BLUE, falloff=2, start=3, end=8), 0),
    ],
)
def test_height_fog_is_its_integral(scene, medium, height):
    view = scene(placed(medium, (0, height, 0)), white=[WALL])
    assert picture(view) == pytest.approx(summed(view, WHITE), abs=0.004)


def test_the_sky_shows_through_all_the_fog_above_and_not_at_all_below_the_horizon(scene):
    seen = picture(scene(placed(Fog(0.05, BLACK, falloff=4), (0, -2, 0))))[..., 0]
    rise = rays()[1][SIDE // 2 + 1 :, :, 1]
    expected = np.exp(-0.05 * np.exp(-2 / 4) * 4 / rise)
    assert seen[SIDE // 2 + 1 :] == pytest.approx(expected, abs=0.003)
    assert (seen[: SIDE // 2 + 1] == 0).all()


def test_fog_glows_towards_the_sun(scene):
    sun = Light("sun", intensity=2), aimed((0, 0, 0), (-1, -1, 4))
    view = scene(placed(Fog(0.1, BLUE, 0.7, 0.6, 5)), light=sun, black=[WALL])
    expected = summed(view, BLACK, lambda _: (2, np.array((-1, -1, 4)) / 18**0.5))
    assert picture(view) == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize("shape", ["box", "sphere"])
@pytest.mark.parametrize("softness", [0, 0.3, 1])
@pytest.mark.parametrize("z", [-1, -5, -10], ids=["round the eye", "ahead", "in the wall"])
def test_a_volume_is_its_integral(scene, shape, softness, z):
    volume = FogVolume(0.5, BLACK, shape=shape, size=(5, 3, 6), softness=softness)
    view = scene(placed(volume, (0.3, 0.2, z), 0.7), white=[WALL])
    expected = summed(view, WHITE)
    assert expected.min() < 0.7
    assert picture(view) == pytest.approx(expected, abs=0.02)


def test_overlapping_fogs_mix_and_near_ones_hide_far_ones(scene):
    far = placed(FogVolume(0.8, RED, size=(4, 4, 4), softness=0), (1, 0, -6), 0.4)
    near = placed(FogVolume(0.5, BLUE, shape="sphere", size=(3, 3, 4), softness=0), (0, 0, -4))
    view = scene(far, near, placed(Fog(0.05, (0, 1, 0))), white=[WALL])
    assert picture(view) == pytest.approx(summed(view, WHITE), abs=0.01)


def test_a_haze_and_a_mist_of_two_colours_meet_softly_at_the_horizon(scene):
    haze, mist = Fog(0.02, BLUE, falloff=60), Fog(0.1, RED, falloff=1)
    lens = Camera(4, 0.1, 100)
    seen = picture(scene(placed(haze), placed(mist, (0, -6, 0)), lens=lens))[:, SIDE // 2]
    metres = np.arange(0.5, 3000)[:, None]
    heights = metres * rays(lens)[1][:, SIDE // 2, 1]
    blue, red = 0.02 * np.exp(-heights.clip(0) / 60), 0.1 * np.exp(-(heights + 6).clip(0))
    weights = np.exp((blue + red) / 2 - (blue + red).cumsum(axis=0))
    assert seen[:, 0] == pytest.approx((red * weights).sum(axis=0), abs=0.02)
    assert seen[:, 2] == pytest.approx((blue * weights).sum(axis=0), abs=0.02)


def test_a_tint_colours_fog_and_its_alpha_thins_it(scene):
    tinted = placed(Fog(0.2, WHITE))._replace(tint=(1, 0, 0, 0.25))
    assert picture(scene(tinted, white=[WALL])) == pytest.approx(
        picture(scene(placed(Fog(0.05, RED)), white=[WALL])), abs=0.001
    )


def test_of_too_many_volumes_the_nearest_are_kept_and_flat_ones_are_none(scene):
    row = [placed(FogVolume(index), (0, 0, -3 * index)) for index in range(12, 0, -1)]
    row.append(placed(FogVolume(99, size=(1, 0, 1))))

    def make(frame):
        kept.extend(color[3] for color in air(frame).uniforms["colors"])
        return frame.blank()

    kept = []
    drawn(make, view=scene(*row))
    assert kept == list(range(1, MAX_VOLUMES + 1))


def test_fog_that_cant_be_seen_takes_no_place_and_what_is_left_out_is_reported(scene, caplog):
    def densities(*media):
        def make(frame):
            kept.extend(color[3] for color in air(frame).uniforms["colors"])
            return frame.blank()

        kept = []
        drawn(make, view=scene(*media))
        return kept

    behind, faded = placed(FogVolume(1), (0, 0, 3)), placed(FogVolume(0), (0, 0, -3))
    assert densities(*[behind, faded] * 8, placed(FogVolume(2), (0, 0, -50)))[0] == 2
    assert densities(*[placed(Fog(0))] * 4, placed(Fog(3))) == [3]
    assert not caplog.messages
    for _ in range(2):
        assert len(densities(*[placed(Fog(1))] * 5)) == 4
    assert caplog.messages == ["5 of scene.fog show, and only the first 4 are drawn."]


def test_a_deferred_picture_is_fogged_as_the_law_says(scene):
    def make(frame):
        target = deferred(frame, clear(frame, samples=1), gbuffer(frame))
        return frame.color(fog(frame, target, air(frame)))

    view = scene(placed(Fog(0.2, BLUE, falloff=2)), white=[WALL])
    seen = drawn(make, (SIDE, SIDE), view)[..., :3]
    assert seen == pytest.approx(summed(view, WHITE), abs=0.004)


def test_glass_shows_the_fog_behind_it_and_tints_only_that(scene, squares):
    def make(frame):
        target = draw(frame, clear(frame, samples=1), Objects(without=pane.family_tag))
        return frame.color(refraction(frame, fog(frame, target, air(frame))))

    glass = Glass(1, thickness=1, tint=(1, 0.5, 1))
    pane = Fixture(glass, glm.translate(glm.vec3(0, 0, -2)), "pane")
    view = scene(placed(Fog(0.1, WHITE)), pane, lens=FLAT, black=[WALL], white=[pose((0, 0, -2))])
    numbers = {squares["black"]: np.array([0]), squares["white"]: np.array([1])}
    view = dataclasses.replace(view, looks=[Look(), Look((pane.family_tag,))], model_looks=numbers)
    front, whole = 1 - np.exp([-0.2, -1])
    seen = drawn(make, (SIDE, SIDE), view)[SIDE // 2, SIDE // 2, :3]
    assert seen == pytest.approx([whole, (front + whole) / 2, whole], abs=0.005)


def test_a_scene_with_no_fog_draws_and_allocates_nothing(scene):
    def make(frame):
        target = clear(frame)
        before = dataclasses.replace(frame._device.ledger.current)
        fog(frame, target, gathered := air(frame))
        assert frame._device.ledger.current == before
        assert not gathered.glsl
        return frame.blank()

    drawn(make, view=scene(white=[WALL]))


def test_the_sky_in_a_floor_is_fogged_by_the_air_above_that(scene):
    def make(frame):
        with frame.through(LENS, pose(), frame.size, plane=glm.vec4(0, 1, 0, -3)) as other:
            target = clear(other, Color(*WHITE, 1), samples=1)
            return other.color(fog(other, target, air(other)))

    view = scene(placed(Fog(0.02, BLACK, falloff=4), (0, 3, 0)))
    above = np.s_[SIDE // 2 + 1 :]
    expected = np.exp(-0.02 * 4 / rays()[1][above][..., 1])
    seen = drawn(make, (SIDE, SIDE), view)[..., 0]
    assert seen[above] == pytest.approx(expected, abs=0.003) and np.isfinite(seen).all()


def test_an_orthographic_cameras_sky_is_fogged_along_each_own_ray(scene):
    seen = picture(scene(placed(Fog(0.1, BLACK, falloff=2, end=10)), lens=FLAT))[..., 0]
    heights = np.maximum(rays(FLAT)[0][..., 1], 0)
    assert seen == pytest.approx(np.exp(-np.exp(-heights / 2)), abs=0.003)


def test_a_mirrors_camera_sees_only_the_air_beyond_the_mirror(scene):
    def make(frame):
        with frame.through(LENS, pose(), frame.size, plane=glm.vec4(0, 0, -1, -4)) as other:
            return other.color(fog(other, draw(other, clear(other, samples=1)), air(other)))

    seen = drawn(make, (SIDE, SIDE), scene(placed(Fog(0.1, BLACK)), white=[WALL]))
    assert seen[..., 0] == pytest.approx(np.exp(-0.1 * 6 * rays()[2]), abs=0.002)


def test_a_blended_part_is_fogged_at_its_own_depth(scene):
    view = scene(placed(Fog(0.1, WHITE)), black=[WALL], glass=[pose((0, 0, -3), scale=(9, 9, 1))])
    near, far = (1 - np.exp(-0.1 * each * rays()[2]) for each in (3, 10))
    assert picture(view)[..., 0] == pytest.approx((near + far) / 2, abs=0.003)


@pytest.mark.parametrize("behind", [[WALL], []], ids=["wall", "sky"])
def test_each_sample_of_an_edge_has_its_own_fog(scene, behind):
    card = matrix(glm.translate(glm.vec3(0, 0, -2)) * glm.rotate(0.4, glm.vec3(0, 0, 1)) * 1)
    card[:2, :2] *= 0.6
    walls = {"white": behind} if behind else {}
    uncovered = picture(scene(black=[card], **walls), samples=4)[..., 0]
    assert ((uncovered > 0.1) & (uncovered < 0.9)).sum() > 10
    seen = picture(scene(placed(Fog(0.2, RED)), black=[card], **walls), samples=4)
    near, far = (np.exp(-0.2 * each * rays()[2]) for each in (2, 10 if behind else np.inf))
    assert seen[..., 0] == pytest.approx(uncovered + (1 - uncovered) * (1 - near), abs=0.004)
    assert seen[..., 1] == pytest.approx(uncovered * far, abs=0.004)


def roof(x, y, z, half):
    """A level square."""
    turned = glm.rotate(-np.pi / 2, glm.vec3(1, 0, 0)) * glm.scale(glm.vec3(half))
    return matrix(glm.translate(glm.vec3(x, y, z)) * turned)


def overhead(light, position=(0, 0, 0)):
    return light, roof(*position, 1)


@pytest.mark.parametrize("scale", [1, 0.5])
def test_shafts_are_dark_just_where_a_roof_shadows_the_air(scene, scale):
    mist, poses = placed(Fog(0.1, BLACK, anisotropy=0)), [WALL, roof(-3, 7, -5, 3)]
    view = scene(mist, lens=FLAT, light=overhead(Light("sun", intensity=4)), black=poses)

    def sunlight(points):
        return 4 * ((points[..., 0] > 0) | (np.abs(points[..., 2] + 5) > 3)), np.array((0, -1, 0))

    seen, expected = (
        picture(view, 32, steps=8, scale=scale),
        summed(view, BLACK, sunlight, 32, 100),
    )
    assert expected[0, 0, 0] < 0.5 * expected[0, -1, 0]
    away = np.abs(np.arange(32) - 15.5) > 2.5 / scale  # from the shadow's edge, which is blurred
    assert seen[:, away] == pytest.approx(expected[:, away], abs=0.015)
    # The stagger of the steps leaves no pattern.
    assert np.ptp(seen[:, :10]) < 0.002


def test_shafts_stop_at_the_outline_of_a_near_thing_and_at_a_blended_part(scene):
    mist, sun = placed(Fog(0.1, BLACK, anisotropy=0)), overhead(Light("sun", intensity=4))
    # The air is dark for 4 m, and the card and the glass stand in that.
    poses = [WALL, roof(0, 7, 1, 5), pose((0.2, 0.2, -3), scale=(1.5, 1.5, 1))]
    glass = pose((0, -4, -3), scale=(9, 1, 1))
    view = scene(mist, lens=FLAT, light=sun, black=poses, glass=[glass])
    x, y, _ = np.moveaxis(rays(FLAT, 32)[0], -1, 0)
    shares = ((np.abs(x - 0.2) > 1.5) | (np.abs(y - 0.2) > 1.5)) * np.where(y < -3, 0.5, 1)
    expected = shares * (np.exp(-0.4) - np.exp(-1))
    assert picture(view, 32, steps=12)[..., 0] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("kind", ["spot", "point"])
def test_a_lamp_lights_the_air_that_it_reaches(scene, kind):
    lamp = overhead(Light(kind, intensity=90, range=12, angle=40, inner_angle=20), (0, 6, -5))
    mist = placed(Fog(0.1, BLACK, anisotropy=0.3))
    view = scene(mist, lens=FLAT, light=lamp, black=[WALL, roof(-3, 5, -5, 3)])

    def lamplight(points):
        ray = points - (0, 6, -5)
        metres = np.linalg.norm(ray, axis=-1)
        edge, core = np.cos(np.radians([40, 20]))
        cone = np.clip((-ray[..., 1] / metres - edge) / (core - edge), 0, 1) ** 2
        is_open = (ray[..., 0] > 0) | (np.abs(ray[..., 2] / ray[..., 1]) > 3)
        fading = np.maximum(1 - (metres / 12) ** 4, 0) / metres**2
        return 90 * fading * is_open * (cone if kind == "spot" else 1), ray / metres[..., None]

    seen, expected = picture(view, 32, steps=16, scale=1), summed(view, BLACK, lamplight, 32, 100)
    assert expected[2:24, 19:30].max() > 0.2
    assert seen[2:24, 19:30] == pytest.approx(expected[2:24, 19:30], abs=0.01, rel=0.05)
    assert seen[2:24, :13].max() < 0.002


def test_a_picture_of_one_pixel_has_shafts(scene):
    view = scene(placed(Fog(0.1, BLACK, anisotropy=0)), light=overhead(Light("sun")), black=[WALL])
    assert picture(view, 1, steps=8) == pytest.approx((1 - np.exp(-1)) / 4, abs=0.003)
