"""Random function graphs, with awkward names, loops, state and a subgraph."""

import functools
import itertools

from hypothesis import strategies as st

from support.graphs import toml, wire

NAMES = [
    "class", "敌人 1", "a-b", "a_b", "a b", "math", "self", "min", "float", "Outputs", "error", "x",
    "2nd", "_hidden", "trace", "Graph", "ﬁ", "fi", "None", "l", "total", "Main",
    'say "hi"\n', "Vec3",
]  # fmt: skip
INPUTS = {"x": "float", "y": "float", "n": "int", "flag": "bool"}
LITERALS = {
    "float": st.integers(-12, 12).map(lambda quarters: quarters / 4),
    "int": st.integers(-3, 3),
    "bool": st.booleans(),
}
ROWS = st.lists(
    st.fixed_dictionaries({name: LITERALS[kind] for name, kind in INPUTS.items()}),
    min_size=3,
    max_size=3,
)
folders = itertools.count()

numbers = st.recursive(
    st.sampled_from(["p", "q", "2", "0.5", "-1.5"]),
    lambda inner: st.one_of(
        st.builds(
            "({} {} {})".format, inner, st.sampled_from(["+", "-", "*", "/", "//", "%"]), inner
        ),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), inner, inner),
        st.builds("{}({})".format, st.sampled_from(["abs", "sin", "floor", "-"]), inner),
        st.builds("({} if not {} == {} or 0 < p <= 2 else {})".format, inner, inner, inner, inner),
    ),
    max_leaves=6,
)


@functools.cache  # or Hypothesis checks and labels a new strategy for each draw
def _below(count):
    return st.sampled_from(range(count))


@st.composite
def graphs(draw, may_nest):
    sources = {"float": [], "int": [], "bool": [], "vec3": []}
    for name, kind in INPUTS.items():
        sources[kind].append(f"inputs.{name}")

    def pick(choices):
        return choices[draw(_below(len(choices)))]

    def wired(*kinds):
        return wire(pick([each for kind in kinds for each in sources[kind][-4:]]))

    def any_of(kind):
        return draw(LITERALS[kind]) if draw(st.integers(0, 3)) == 0 else wired(kind)

    def number():
        return any_of(pick(["float", "int"]))

    def arithmetic():
        return pick(["math.add", "math.subtract", "math.multiply"])

    recipes = [
        lambda: ("float", arithmetic(), {"a": any_of("float"), "b": number()}),
        lambda: ("int", arithmetic(), {"a": any_of("int"), "b": any_of("int")}),
        lambda: ("float", arithmetic(), {"a": wired("float"), "b": number(), "bypass": True}),
        lambda: ("float", "math.constant", {"value": draw(LITERALS["float"])}),
        lambda: ("float", "math.divide", {"a": number(), "b": number()}),
        lambda: ("int", "math.modulo", {"a": any_of("int"), "b": 3}),
        lambda: ("float", "math.sqrt", {"value": wired("float", "int")}),
        lambda: ("int", "math.floor", {"value": number()}),
        lambda: ("float", "math.min", {"a": number(), "b": any_of("float")}),
        lambda: ("float", "math.negate", {"value": any_of("float")}),
        lambda: ("float", "math.accumulate", {"value": any_of("float")}),
        lambda: ("float", "list.total", {"items": [any_of("float"), wired("int"), number()]}),
        lambda: ("float", "time.previous", {"initial": draw(LITERALS["float"])}),
        lambda: ("bool", "logic.and", {"a": any_of("bool"), "b": any_of("bool")}),
        lambda: ("bool", "logic.not", {"value": any_of("bool")}),
        lambda: (
            "bool",
            "logic.compare",
            {"a": number(), "b": number(), "test": pick(["<", "==", ">="])},
        ),
        lambda: (
            "float",
            "logic.select",
            {"condition": any_of("bool"), "if_true": any_of("float"), "if_false": number()},
        ),
        lambda: (
            "float",
            "math.expression",
            {"expression": f"q * 0.5 + p * {draw(numbers)}", "p": number(), "q": number()},
        ),
        lambda: ("vec3", "vector.make", {axis: number() for axis in "xyz"}),
    ]
    with_vectors = [
        lambda: ("vec3", arithmetic(), {"a": wired("vec3"), "b": wired("vec3")}),
        lambda: ("vec3", arithmetic(), {"a": number(), "b": wired("vec3")}),
        lambda: ("float.y", "vector.split", {"vector": wired("vec3")}),
    ]
    nested = [lambda: ("float.float", "inner.graph.toml", {"x": number(), "n": any_of("int")})]

    nodes = {}
    for name in draw(st.lists(st.sampled_from(NAMES), min_size=4, max_size=16, unique=True)):
        offered = recipes + with_vectors * 2 * bool(sources["vec3"]) + nested * 2 * may_nest
        gives, node_type, keys = pick(offered)()
        nodes[name] = {"type": node_type, **keys}
        kind, dot, port = gives.partition(".")
        sources[kind].append(name + dot + port)
    for node in nodes.values():  # from anywhere, so that most of them close a loop
        if node["type"] == "time.previous":
            node["value"] = wired("float")
    outputs = {kind: wire(names[-1]) for kind, names in sources.items() if names}
    outputs |= {f"more{i}": wire(name) for i, name in enumerate(sources["float"][2:-1:2])}
    zeros = {"float": 0.0, "int": 0, "bool": False}
    inputs = {name: {"type": kind, "default": zeros[kind]} for name, kind in INPUTS.items()}
    return {"inputs": inputs, "nodes": nodes, "outputs": outputs}


def written(folder, outer, inner):
    folder = folder / str(next(folders))
    folder.mkdir()
    (folder / "inner.graph.toml").write_text(toml(**inner), encoding="utf-8")
    (folder / "main.graph.toml").write_text(toml(**outer), encoding="utf-8")
    return folder / "main.graph.toml"
