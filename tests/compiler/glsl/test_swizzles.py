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
