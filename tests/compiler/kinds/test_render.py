"""The order of passes, which needs no GPU."""

import re

import pytest

from support.graphs import code_of, faults, toml, wire

PASSES = """
    from typing import Annotated
    from wirework.nodes import InPlace, node
    from wirework.runtime.render import Frame, Target, Texture

    @node("test.paint")
    def paint(
        frame: Frame, target: Annotated[Target, InPlace], brush: Texture | None = None
    ) -> Target: ...

    @node("test.copy")
    def copy(frame: Frame, target: Target, after: Target | None = None) -> Texture: ...
"""
CLEAR = {"type": "render.clear"}


def paint(target, **keys):
    return {"type": "test.paint", "target": wire(target), **keys}


def copy(target, **keys):
    return {"type": "test.copy", "target": wire(target), **keys}


@pytest.fixture
def pipeline(write):
    write("wirework.toml", 'name = "passes"')
    write("nodes/passes.py", PASSES)

    def pipeline(nodes, *outputs, name="main", **sections):
        outputs = {each: wire(each) for each in outputs}
        return write(f"{name}.graph.toml", toml("render", nodes=nodes, outputs=outputs, **sections))

    return pipeline


def order(path):
    return re.findall(r'frame\.at\("(\w+)"\)', code_of(path))


def test_a_target_is_read_before_it_is_drawn_over_and_unused_passes_are_culled(pipeline):
    nodes = {"sky": CLEAR, "a": paint("sky"), "z": copy("sky"), "idle": paint("a")}
    assert order(pipeline(nodes, "a", "z")) == ["sky", "z", "a"]


def test_a_bypassed_pass_hands_its_target_on(pipeline):
    nodes = {"sky": CLEAR, "a": paint("sky", bypass=True), "b": paint("a")}
    assert order(pipeline(nodes, "b")) == ["sky", "b"]


def test_a_subgraph_that_draws_on_its_input_counts_as_a_writer(pipeline):
    pipeline({"p": paint("inputs")}, "p", name="inner", inputs={"canvas": {"type": "Target"}})
    nodes = {
        "sky": CLEAR,
        "a": {"type": "inner.graph.toml", "canvas": wire("sky")},
        "z": copy("sky"),
    }
    assert order(pipeline(nodes, "a", "z")) == ["sky", "z", "a"]


@pytest.mark.parametrize(
    ("nodes", "outputs", "message"),
    [
        ({"a": paint("sky"), "b": paint("sky")}, "ab", "it draws on 'sky', and so does 'a'"),
        ({"a": paint("sky"), "b": copy("sky", after=wire("a"))}, "b", "drawn over: a -> b -> a"),
        ({"a": paint("sky")}, ["a", "sky"], "'a' draws over 'sky'"),
        ({"a": paint("sky", brush=wire("sky"))}, "a", "expected Texture, but 'sky' is Target"),
        ({"a": {"type": "random.number"}}, "a", "can't be used in a render graph"),
    ],
)
def test_a_faulty_pipeline_gets_one_diagnostic(pipeline, nodes, outputs, message):
    (fault,) = faults(pipeline({"sky": CLEAR, **nodes}, *outputs))
    assert message in fault
