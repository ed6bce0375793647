"""The GLSL that one pass adds to the lighting of others."""

import pytest
from pytest import approx

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import HERE, facing_view
from wirework.nodes.library.render.drawing import clear, draw
from wirework.nodes.lighting import LightingHook
from wirework.runtime.errors import WireworkError
from wirework.runtime.world import Light

ADD = "uniform float $more; vec3 $result(Surface s, vec3 light) { return 2.0 * light + $more; }"
EACH = """
Surface $surface(Surface s) { s.emissive = vec3(0.0, 0.0, screen_at(s.position).x); return s; }
vec3 $ambient(Surface s, vec3 light) { return light * vec3(1.0, 0.0, 0.0); }
vec3 $direct(Surface s, int index, vec3 light) { return vec3(0.0, float(index + 1), 0.0); }
"""


@pytest.fixture
def hooked(tmp_path):
    lights = [(Light("ambient", intensity=0.5), HERE), *[(Light("sun", intensity=0), HERE)] * 2]
    view = facing_view({Gltf().save(tmp_path / "square.gltf"): [HERE]}, lights)
    return lambda *hooks: drawn(
        lambda frame: frame.color(draw(frame, clear(frame, samples=1), hooks=hooks)), (2, 2), view
    )[0, :, :3]


def test_hooks_run_in_order_each_with_its_own_uniforms(hooked):
    first, second = (LightingHook(ADD, {"more": more}) for more in (1.0, 10.0))
    assert hooked(first, None, LightingHook(), second) == approx(2 * (2 * 0.5 + 1) + 10, abs=0.02)


def test_each_point_changes_its_own_part_of_the_light(hooked):
    left, right = hooked(LightingHook(EACH))
    assert [*left, right[2]] == approx([0.5, 1 + 2, 0.25, 0.75], abs=0.005)


def test_glsl_that_would_never_be_called_is_refused():
    with pytest.raises(WireworkError, match=r"at least one of \$surface"):
        LightingHook("vec3 ambient(Surface s, vec3 light) { return light; }")
