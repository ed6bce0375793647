"""Several components at once, which every kind of graph can read."""

from support.graphs import faults, toml
from wirework.compiler import load
from wirework.nodes import Color, Vec2, Vec3

INPUTS = {"c": {"type": "color"}}


def test_components_make_a_vector(write):
    outputs = {"a": {"expr": "c.bgr"}, "b": {"expr": "(c.rgb * 2).xz"}}
    made = load(write("f.graph.toml", toml(inputs=INPUTS, outputs=outputs)))
    assert made()(c=Color(1, 2, 3, 4)) == (Vec3(3, 2, 1), Vec2(2, 6))


def test_a_long_chain_is_refused_before_it_grows(write):
    outputs = {"a": {"expr": "c" + ".xyz" * 40}}
    (fault,) = faults(write("f.graph.toml", toml(inputs=INPUTS, outputs=outputs)))
    assert "too much stands before `.xyz`" in fault


def test_functions_of_numbers_work_on_each_component(write):
    outputs = {"a": {"expr": "fract(c.rg * 2)"}, "b": {"expr": "vec3(floor(c.rg) % 2, 1) ** 2"}}
    made = load(write("f.graph.toml", toml(inputs=INPUTS, outputs=outputs)))
    assert made()(c=Color(-0.125, 2.25, 3, 4)) == (Vec2(0.75, 0.5), Vec3(1, 0, 1))
    outputs = {"a": {"expr": "sin(2 * " * 30 + "c" + ")" * 30}, "b": {"expr": "mix(c, c, 1)"}}
    deep, foreign = faults(write("g.graph.toml", toml(inputs=INPUTS, outputs=outputs)))
    assert "too much is done to each component" in deep and "`lerp(a, b, t)`" in foreign


def test_a_shader_does_them_to_the_whole_vector(write):
    outputs = {"color": {"expr": "sin(floor(c * 4)) % 2"}}
    made = load(write("m.graph.toml", toml(kind="material", inputs=INPUTS, outputs=outputs)))
    assert "mod(sin(floor((ww_input_c * 4.0).rgb)), vec3(2.0))" in made.surface_glsl
