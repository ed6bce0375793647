"""The node API, as a programmer uses it from a project's `nodes/` and from a pack."""

import importlib
import os
import textwrap
import traceback

import pytest

from support.graphs import code_of, faults, in_new_process, ruff, through_json, toml, wire
from wirework.compiler import load
from wirework.compiler.workspace import Workspace
from wirework.nodes import Range
from wirework.runtime import SnapshotError, Vec3

HEADER = """\
import enum, math
from dataclasses import dataclass, field
from typing import *
from wirework.nodes import *
"""
STATS = """
    class Team(enum.Enum):
        RED = 1
        BLUE = 2

    @dataclass
    class Stats:
        health: Annotated[float, Range(0, 100)]
        type: str = "grunt"
        team: Team = Team.RED
        home: Vec3 = field(default_factory=Vec3)

    @node("own.hurt")
    def hurt(stats: Stats, by: float = 10.0) -> Stats:
        return Stats(stats.health - by, stats.type, stats.team, stats.home)
"""


@pytest.fixture
def project(write):
    def project(source, nodes, outputs=None, header=HEADER, **sections):
        write("wirework.toml", 'name = "own"')
        write("nodes/deep/mine.py", header + textwrap.dedent(source))
        outputs = outputs or {"y": wire([*nodes][-1])}
        return write("main.graph.toml", toml(nodes=nodes, outputs=outputs, **sections))

    return project


def test_a_node_is_an_ordinary_function_and_describes_its_own_ports(project):
    source = '''
        @node("own.push")
        def push(
            force: Annotated[float, Range(0, 9), Unit("N"), "How hard."] = 2.0,
            way: Literal["left", "right"] = "left",
        ) -> float:
            """Pushes."""
            return force if way == "right" else -force
    '''
    path = project(source, {"shove": {"type": "own.push", "way": "right"}})
    assert load(path)()().y == 2
    assert 'shove = push(way="right")' in code_of(path)
    assert importlib.import_module("own.nodes.deep.mine").push(3.0) == -3
    found = Workspace(path).catalog.find("own.push")
    force = found.inputs["force"]
    assert (found.doc, force.doc, force.unit, force.range) == (
        "Pushes.",
        "How hard.",
        "N",
        Range(0, 9),
    )
    assert found.inputs["way"].type.values == ("left", "right")


@pytest.mark.parametrize("inline", [False, True])
@pytest.mark.parametrize("future", ["", "from __future__ import annotations\n"])
def test_several_outputs_and_generic_ports(project, inline, future):
    source = f"""
        class Spread(NamedTuple, Generic[Number]):
            low: Number
            high: Number

        @node("own.spread", inline={inline})
        def spread(middle: Number, by: Number = 1) -> Spread[Number]:
            half = by * 1
            return Spread(middle - half, high=middle + half)
    """
    nodes = {"s": {"type": "own.spread", "middle": wire("inputs.v")}}
    outputs = {"low": wire("s.low"), "high": wire("s.high")}
    path = project(source, nodes, outputs, future + HEADER, inputs={"v": {"type": "vec3"}})
    assert load(path)()(v=Vec3(5)) == (Vec3(4), Vec3(6))
    assert "low: Vec3" in code_of(path) and ("spread(" in code_of(path)) != inline


def test_a_dataclass_is_a_port_type_with_make_and_split_nodes(project, tmp_path):
    nodes = {
        "made": {"type": "Stats.make", "health": 50, "type_": "boss", "team": "BLUE"},
        "hit": {"type": "own.hurt", "stats": wire("made")},
        "typed": {"type": "own.hurt", "stats": {"health": 30, "home": [1, 2, 3]}},
        "parts": {"type": "Stats.split", "value": wire("hit")},
        "last": {"type": "time.previous", "value": wire("typed")},
    }
    outputs = {name: wire(f"parts.{name}") for name in ("health", "type", "team")}
    outputs |= {"last": wire("last"), "blue": {"expr": "given.team == 'BLUE'"}}
    inputs = {"given": {"type": "Stats", "default": {"health": 1, "team": "BLUE"}}}
    cls = load(project(STATS, nodes, outputs, inputs=inputs))
    first, second = cls(), cls()
    result = first()
    assert (result.health, result.type, result.team.name, result.blue) == (40, "boss", "BLUE", True)
    second.restore(through_json(first.snapshot()))
    assert (second().last.health, second().last.home) == (20, Vec3(1, 2, 3))
    assert ruff("check", tmp_path / "build/main.py") == ""


@pytest.mark.parametrize(
    ("stats", "message"),
    [
        ({"helth": 1}, "no field 'helth'. Did you mean 'health'?"),
        ({}, "Stats needs 'health'"),
        ({"health": 101}, "from 0 to 100"),
        ({"health": 1, "team": "GREEN"}, "'GREEN' is not one of 'RED', 'BLUE'"),
    ],
)
def test_a_typed_dataclass_is_checked(project, stats, message):
    assert message in faults(project(STATS, {"n": {"type": "own.hurt", "stats": stats}}))[0]


def test_ports_can_be_computed_from_settings(project):
    source = """
        def lanes(count: int) -> Ports:
            return Ports(*({f"{side}{i}": float for i in range(count)} for side in ("in", "out")))

        @node("own.reverse", ports=lanes)
        def reverse(count: Annotated[int, Setting] = 2, **values: float) -> dict[str, float]:
            return {f"out{i}": values[f"in{count - 1 - i}"] for i in range(count)}
    """
    nodes = {"r": {"type": "own.reverse", "count": 3, "in0": 1, "in1": 2, "in2": 3}}
    assert load(project(source, nodes, {"y": wire("r.out0")}))()().y == 3


def test_two_instances_share_no_state_even_when_it_is_changed_in_place(project):
    source = """
        @node("own.trail")
        class Trail:
            at: Vec3 = Vec3(0)
            steps: list[int] = []

            def __call__(self, context: Context) -> float:
                self.at += Vec3(1)
                self.steps.append(context.tick)
                return self.at.x + len(self.steps)
    """
    cls = load(project(source, {"t": {"type": "own.trail"}}))
    first = cls()
    assert [first().y, first().y, cls()().y] == [2, 4, 2]
    assert first.snapshot()["nodes"] == {"t": {"at": [2, 2, 2], "steps": [0, 1]}}


@pytest.mark.parametrize(
    ("field", "statement", "message"),
    [
        ("Any", "held = iter([])", "list_iterator is not plain data"),
        ("list | None", "held = [Vec3()]", "a vec3 would come back as a list"),
        ("int | None", "held = 0.5", "Expected `int | null`, got `float`"),
        ("Vec3 | float | None", "held = 0.5", "Annotate each field exactly"),
        ("Any", "other = 1", "'other' is not one of its fields"),
    ],
)
def test_state_that_could_not_be_restored_is_refused_when_saving(
    project, field, statement, message
):
    source = f"""
        @node("own.keep")
        class Keep:
            held: {field} = None

            def __call__(self) -> int:
                self.{statement}
                return 0
    """
    instance = load(project(source, {"k": {"type": "own.keep"}}))()
    instance()
    with pytest.raises(SnapshotError, match="'k'") as caught:
        instance.snapshot()
    assert message in str(caught.value)


def test_old_graphs_load_through_former_names_and_upgrades(project):
    source = """
        class Result(NamedTuple):
            metres: float
            seconds: float

        def to_seconds(keys):
            return {**keys, "time": keys["time"] / 1000}

        @node(
            "own.travel",
            former_names=["own.go"],
            former_ports={"velocity": "speed", "distance": "metres"},
            upgrades=[to_seconds],
        )
        def travel(speed: float, time: float) -> Result:
            return Result(speed * time, time)
    """
    nodes = {
        "old": {"type": "own.go", "velocity": wire("inputs.v"), "time": 2000},
        "new": {"type": "own.travel", "version": 2, "speed": wire("inputs.v"), "time": 2},
    }
    outputs = {"old": wire("old.distance"), "new": wire("new.metres")}
    path = project(source, nodes, outputs, inputs={"v": 3.0})
    assert faults(path) == [] and load(path)()() == (6, 6)


def test_a_traceback_ends_in_the_nodes_own_line(project):
    source = '@node("own.fail")\ndef fail() -> int:\n    raise KeyError("mine")'
    with pytest.raises(KeyError, match="in node 'my node'") as caught:
        load(project(source, {"my node": {"type": "own.fail"}}))()()
    last = traceback.extract_tb(caught.value.__traceback__)[-1]
    assert (last.name, last.lineno) == ("fail", 7)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:", "mine.py:5: own.nodes.deep.mine can't be imported: SyntaxError"),
        (
            "import not_installed",
            "mine.py:5: own.nodes.deep.mine can't be imported: ModuleNotFound",
        ),
        ("@node\ndef f() -> int: ...", "needs a name"),
        (
            "@node('a.b')\ndef f(x) -> int: ...",
            "mine.py:5: `f` can't be used: its parameter 'x' needs",
        ),
        ("@node('a.b')\ndef f(): ...", "return annotation"),
        ("@node('a.b')\ndef f() -> None: ...", "is an @action"),
        ("@node('a.b')\ndef f(type: int) -> int: ...", "reserved key"),
        ("@node('a.b')\ndef f(x: 'Gone') -> int: ...", "Gone"),
        ("@node('a.b')\ndef f(x: dict[str, int]) -> int: ...", "can't be the type of a port"),
        (
            "@node('a.b')\nclass F:\n    n = 0\n    def __call__(self) -> int: ...",
            "'n' needs a type",
        ),
        ("@node('a.b')\nclass F:\n    def __init__(self): ...", "no `__init__`"),
        ("@node('a b')\ndef f() -> int: ...", "words joined by dots"),
        ("@action('a.b')\ndef f():\n    yield", "generator"),
        ("@action('a.b')\ndef f() -> int: ...", "returns None, or an exit"),
        ("@action('a.b', failures=['lost'])\ndef f(): ...", "'lost' is not one of its exits"),
        ("@action('a.b', failures='then')\ndef f(): ...", 'are a list, such as ["then"]'),
        ("@action('a.b', trigger=True, again='x')\ndef f(): ...", "must be one of 'ignore'"),
        ("@action('a.b', again='queue')\ndef f(): ...", "only a trigger has an `again`"),
        (
            "@node('a.b')\nclass F:\n    n: int\n    def __call__(self) -> int: ...",
            "'n' needs a value",
        ),
        (
            "@node('a.b')\ndef f() -> int: ...\n@node('a.b')\ndef g() -> int: ...",
            "already defined at mine.py:5",
        ),
    ],
)
def test_a_faulty_definition_gets_a_diagnostic(project, source, message):
    (fault,) = faults(project(source, {"n": {"type": "math.add"}}))
    assert message in fault


def test_an_inline_node_outside_the_subset_says_why(project):
    source = "@node('a.b', inline=True)\ndef f(x: float = 1.0) -> float:\n    return math.erf(x)"
    (fault,) = faults(project(source, {"n": {"type": "a.b"}}))
    assert "a.b (mine.py:5) can't be inlined: `math.erf`" in fault


def test_a_pack_is_found_by_its_entry_point_and_missed_when_it_goes(write, tmp_path):
    write("site/pack/__init__.py", "")
    source = HEADER + "@node('pack.answer', inline=True)\ndef answer() -> int:\n    return {}"
    write("site/pack-1.dist-info/METADATA", "Name: pack\nVersion: 1")
    entry = write("site/pack-1.dist-info/entry_points.txt", "[wirework.nodes]\npack = pack")
    path = write(
        "a.graph.toml", toml(nodes={"n": {"type": "pack.answer"}}, outputs={"y": wire("n")})
    )
    program = """
import sys
from wirework.compiler import GraphError, load
try:
    print(load(sys.argv[1])()().y)
except GraphError as error:
    print(error)
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    for answer in ("42", "4300"):
        write("site/pack/answers.py", source.format(answer))
        assert in_new_process(program, path, env=environment) == answer
    other = write("b.graph.toml", toml(nodes={"n": {"type": "math.add"}}, outputs={"y": wire("n")}))
    assert in_new_process(program, other, env=environment) == "0"
    write("site/pack/later.py", source.format(7).replace("pack.answer", "math.add"))
    assert in_new_process(program, other, env=environment) == "7"
    entry.unlink()
    assert "unknown type 'pack.answer'" in in_new_process(program, path, env=environment)


def test_a_type_from_a_broken_module_points_at_that_module(project):
    _, unknown = faults(project("import not_installed", {"n": {"type": "qqq.zzz"}}))
    assert unknown.endswith("'qqq.zzz'. It may be defined in mine.py, which has an error.")
