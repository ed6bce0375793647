import dataclasses
from types import SimpleNamespace

import numpy as np
import pytest

from support.games import game_of, thing
from support.material_probes import square
from support.pictures import linear
from wirework.nodes.library.render.air import air
from wirework.nodes.library.render.rain import rain
from wirework.nodes.library.water.drawing import water
from wirework.runtime.render import Renderer, State
from wirework.runtime.water.waters import level_at, waters_among

SEA = {"type": "scene.water", "size": [0, 0], "wave_height": 0, "foam": 0}
ABOVE = {"type": "scene.camera", "position": [0, 3, 6], "look_at": [0, 0, 0], "far": 100}
# A white bed that is a metre down, and a red post in the air before the middle of the picture.
SCENE = """
void main() {
    vec3 ray = world_at(uv, 0.5) - eye;
    bool is_post = abs(uv.x - 0.5) < 0.1;
    float reach = (is_post ? 1.0 / length(ray) : (bed - eye.y) / ray.y);
    vec4 clip = to_clip * vec4(eye + ray * reach, 1.0);
    gl_FragDepth = is_post || ray.y < 0.0 ? min(0.5 + 0.5 * clip.z / clip.w, 1.0) : 1.0;
    pixel = is_post ? vec4(1.0, 0.0, 0.0, 1.0) : vec4(0.8, 0.8, 0.8, 1.0);
}
"""
HEIGHTS = """
uniform sampler2D depth;
void main() { pixel = vec4(vec3(0.5 + 0.5 * world_at(uv, texture(depth, uv).r).y), 1.0); }
"""


@dataclasses.dataclass
class Pipeline:
    bed: float = -1
    shows_heights: bool = False
    redrawn: int = 0
    is_foggy: bool = False

    def backdrop(self, frame):
        self.redrawn += frame.stage.nesting
        target = frame.target(depth=True)
        uniforms = {"to_clip": frame.stage.view_projection, "bed": self.bed}
        shader = f"uniform mat4 to_clip; uniform float bed;{SCENE}"
        frame.fill(target, shader, uniforms, state=State(depth="replace"))
        water(frame.at("water"), target)
        self.is_foggy = bool(air(frame).glsl)
        return rain(frame.at("rain"), target, splashes=0)

    def __call__(self, frame):
        frame.redraws_with(self, self.backdrop)
        target = self.backdrop(frame)
        if self.shows_heights:
            return SimpleNamespace(screen=frame.fullscreen(HEIGHTS, {"depth": frame.depth(target)}))
        return SimpleNamespace(screen=frame.color(target))


@pytest.fixture(scope="module")
def renderer(tmp_path_factory):
    square().save((folder := tmp_path_factory.mktemp("water")) / "pane.gltf")
    with Renderer(Pipeline(), folder, (33, 33)) as made:
        yield made


@pytest.fixture
def shot(renderer, write):
    def shot(water=SEA, camera=ABOVE, quality="low", more=(), **options):
        view = game_of(write, {"water": water, "camera": camera, **dict(more)}).view()
        pipeline = Pipeline(**options)
        renderer.pipeline, renderer.quality = lambda frame: pipeline(frame), quality
        renderer.draw(view)
        return linear(renderer.read()), pipeline, view

    return shot


def test_colour_deepens_and_refraction_shows_nothing_that_is_in_front(shot):
    rough = SEA | {"wave_height": 0.4, "ripples": 4}
    shallow, deep = (shot(rough, bed=bed)[0][20:] for bed in (-1, -6))
    beside = np.r_[:13, 20:33]
    assert deep[:, beside].mean() < 0.6 * shallow[:, beside].mean()
    assert (shallow[:, beside, 0] <= shallow[:, beside, 1]).all()
    assert shallow[:, 16] == pytest.approx(np.tile([1, 0, 0], (13, 1)))


def test_the_drawn_surface_is_the_one_that_logic_finds(shot):
    down = ABOVE | {"position": [0, 2, 0.001], "fov": 2, "near": 0.5}
    for x in (0, 31):
        camera = down | {"position": [x, 2, 0.001], "look_at": [x, 0, 0]}
        sea = SEA | {"wave_height": 1.5, "wavelength": 30}
        picture, _, view = shot(sea, camera, bed=-9, shows_heights=True, quality="high")
        (height,) = level_at(waters_among(view.fixtures), np.array([[x, 0.0, 0]]), 0).heights
        assert abs(height) > 0.05 and 2 * picture[16, 10, 0] - 1 == pytest.approx(height, abs=0.03)


def test_the_scene_is_drawn_again_only_for_water_in_sight_and_above_the_lowest_tier(shot):
    behind = SEA | {"size": [4, 4], "position": [0, 0, 30]}
    cases = (SEA, "medium"), (SEA, "low"), (SEA | {"reflects": False}, "high"), (behind, "high")
    assert [shot(each, quality=tier)[1].redrawn for each, tier in cases] == [1, 0, 0, 0]


def test_from_below_red_is_lost_even_near_by(shot):
    picture = shot(camera=ABOVE | {"position": [0, -0.5, 6]})[0]
    assert 0.3 < picture[16, 16, 0] < 0.8 and picture[16, 2, 0] < picture[16, 2, 2]


def test_a_blended_part_shows_through_the_surface_and_fades_with_depth(shot, tmp_path):
    square().save(tmp_path / "pane.gltf")

    def red(y, bed=-50):
        pane = thing("glow", model="pane.gltf", position=[0, y, 2 * y], scale=[3, 0.4, 1])
        glow = {"type": "scene.material", "opacity": 0.5, "emissive": [1, 0, 0]}
        return shot(more={"pane": pane, "glow": glow}, bed=bed)[0][16, 11, 0]

    assert red(-0.5) > 0.1 and red(-3) < 0.3 * red(-0.5)
    assert red(-0.5, bed=-0.1) == shot(bed=-0.1)[0][16, 11, 0]


def test_there_is_no_rain_or_fog_under_water(shot, renderer):
    sky = {"sky": {"type": "scene.sky", "rain": 1}, "fog": {"type": "scene.fog"}}
    assert not shot(camera=ABOVE | {"position": [0, -0.5, 6]}, more=sky)[1].is_foggy
    assert renderer.costs["water"].draws and not renderer.costs["rain"].draws
