"""Every node that has both Python and GLSL gives the same values in each."""

import itertools
import math
import random
from typing import NamedTuple

import numpy as np
import pytest

from support.glsl_values import components, in_glsl
from support.graphs import toml
from wirework.compiler.expressions.folding import value_of
from wirework.compiler.expressions.functions import FUNCTIONS
from wirework.compiler.expressions.literals import literal
from wirework.compiler.kinds import kinds
from wirework.nodes import Color, Quat, Vec2, Vec3
from wirework.nodes.catalog import Make, Split, built_in
from wirework.nodes.port_types import FLOAT, Choice, Generic, ListOf, Maybe, core

pytestmark = pytest.mark.filterwarnings("ignore:Uh oh")  # PyGLM, on a division by zero

NO_GLSL = {"text.concatenate", "text.length", "text.contains"}  # GLSL has no text
ROWS, PLACES = 96, 7
TYPED = {
    "stops": [
        {"at": 0.75, "color": "#ff8000"},
        {"at": -1.0, "color": "#102030"},
        {"at": 0.75, "color": "#00ff0080"},
        {"at": 2.0, "color": "#ffffff"},
    ],
    "keys": [
        {"at": -2.0, "value": 3.0, "interpolation": "smooth"},
        {"at": 2.5, "value": 0.5},
        {"at": 0.0, "value": -1.0, "interpolation": "step"},
        {"at": 1.0, "value": 2.0},
    ],
}
EXPRESSIONS = [
    *("i0 / i1", "i0 // f0", "f0 % i0", "i0 % 3", "-i0 // 2", "i0 - -2 - (i1 - i2)", "- -f0 * -f1"),
    *("f0 / (f1 * f2)", "f0 ** 2", "f0 ** -3", "i0 ** i1", "2 ** f0", "f0 ** 0", "abs(f0) ** 0.5"),
    *("(f0 + 1) ** 3", "1 / f0 ** 2", "round(f0, 1)", "round(f0 * 40, -1)", "floor(f0) / 2"),
    *("round(f0) * 0.5", "log(f0)", "log(f0, 2)", "1 / log(f0, 10)", "log(i0, f1)", "pow(f0, i0)"),
    *("min(i0, f0, f1)", "max(i0, i1, i2, 1)", "max(p0, 0)", "clamp(p0, 0, 1)", "abs(p0)"),
    *("clamp(f0, 1, -1)", "smoothstep(1, 0, f0)", "smoothstep(-1, 2, i0)", "lerp(1, p0, i0)"),
    *("int(b0) + float(b1)", "vec2(i0) / 2", "vec3(f0, i0, 1).zx", "c0.bgr + c0.xyz", "2 / p0"),
    *("color(p0.x, p0.y, p0.z, f0)", "(p0 + p1).xz", "p0 * i0", "normalize(p0 - p0)", "q0.w"),
    *("i0 < f0 <= i1", "(f0 < f1) == b0", "not (b0 or b1) and b2", "b0 or b1 and not b2"),
    *("i0 != 0 and 6 // i0 > 1", "(1 if b0 else 2) if b1 else 3 if b2 else 4.5", "p0 != p1"),
    *("[f0, f1, 2][i0]", "[i0, i1][-1]", "i0 in [1, -2, i1]", "f0 not in [0, 1]", "[i0] == [i1]"),
    *("len([f0] if b0 else [f0, f1])", "([p0] + [p1, p2])[i0]", "(None if b0 else f0) is None"),
]
# Those that Python itself can't work out, each beside one that it can.
ON_COMPONENTS = {
    "fract(u0 * 4)": "vec2(fract(u0.x * 4), fract(u0.y * 4))",
    "sin(round(u0))": "vec2(sin(round(u0.x)), sin(round(u0.y)))",
    "u0 % f0 + u0 // u1": "vec2(u0.x % f0 + u0.x // u1.x, u0.y % f0 + u0.y // u1.y)",
    "u0 ** 2.5": "vec2(pow(u0.x, 2.5), pow(u0.y, 2.5))",
    "pow(u0, 3)": "u0 * u0 * u0",
    "smoothstep(0, 1, u0)": "vec2(smoothstep(0, 1, u0.x), smoothstep(0, 1, u0.y))",
    "smoothstep(1, 0, u0)": "vec2(smoothstep(1, 0, u0.x), smoothstep(1, 0, u0.y))",
    "lerp(p0, 1, p1)": "p0 * (1 - p1) + p1",
    "color(u0.yx, f0, 1)": "color(u0.y, u0.x, f0, 1)",
}
EXPRESSIONS += ON_COMPONENTS
LETTERS = {
    "bool": "b",
    "int": "i",
    "float": "f",
    "vec2": "u",
    "vec3": "p",
    "color": "c",
    "quat": "q",
}


def number(dice):
    """Halves and zeros come often, since that is where the languages part."""
    return dice.choice([0.0, dice.randint(-6, 6) / 2, dice.randint(1, 63) / 64, *[None] * 2]) or (
        0.0 if dice.random() < 0.25 else dice.randint(-3000, 3000) / 1024
    )


def sample(kind, dice):
    parts = [number(dice) for _ in range(4)] if dice.random() < 0.9 else [0.0] * 4
    size = math.hypot(*parts)
    return {
        "bool": dice.random() < 0.5,
        "int": dice.randint(-5, 5),
        "float": parts[0],
        "vec2": Vec2(*parts[:2]),
        "vec3": Vec3(*parts[:3]),
        "color": Color(*parts),
        "quat": Quat(*(each / size for each in parts)) if size else Quat(),
    }[kind]


class Case(NamedTuple):
    """One node, with an input's name, a list of those, or a typed value, on each port."""

    type: object
    wired: dict
    typed: dict


def cases_of(node_type):
    """One for each generic type, and for each option of each choice."""
    ports = node_type.inputs.values()
    generic = next((core(p.type) for p in ports if isinstance(core(p.type), Generic)), Generic(""))
    options = [each for each in generic.options or [FLOAT] if str(each) in LETTERS]
    choices = {p.name: p.type.values for p in ports if isinstance(p.type, Choice)}
    for turn in range(max(len(options), *map(len, choices.values()), 0)):
        places, option = itertools.cycle(range(PLACES)), options[turn % len(options)]

        def feed(port_type, places=places, option=option):
            if isinstance(port_type, ListOf):
                return [feed(port_type.item) for _ in range(3)]
            inner = port_type.item if isinstance(port_type, Maybe) else port_type
            return f"{LETTERS[str(option if isinstance(inner, Generic) else inner)]}{next(places)}"

        typed = {name: values[turn % len(values)] for name, values in choices.items()}
        typed |= {p.name: TYPED[p.name] for p in ports if p.name in TYPED}
        yield Case(node_type, {p.name: feed(p.type) for p in ports if p.name not in typed}, typed)


def each_name(names, convert):
    return [convert(each) for each in names] if isinstance(names, list) else convert(names)


def graph_text(nodes, outputs):
    inputs = {f"{c}{n}": {"type": kind} for kind, c in LETTERS.items() for n in range(PLACES)}
    return toml(inputs=inputs, nodes=nodes, outputs=outputs)


def has_both(node_type):
    declared, is_record = node_type.declaration, isinstance(node_type.definition, Make | Split)
    return (declared.inline and not is_record) or (declared.glsl and not declared.glsl_only)


TYPES = {name: each for name, each in built_in().types.items() if has_both(each)}
CASES = {
    f"{name.replace('.', '_')}_{turn}": case
    for name in TYPES.keys() - NO_GLSL
    for turn, case in enumerate(cases_of(TYPES[name]))
}


def outputs_of(name, case):
    """Each output's name, port and item. A list is read an item at a time."""
    for port, each in case.type.outputs.items():
        for item in (0, -1) if isinstance(each.type, ListOf) else [None]:
            yield f"{name}_{port}{item}", port, item


@pytest.fixture(scope="module")
def rows():
    dice = random.Random(10)
    names = [(f"{c}{n}", kind) for kind, c in LETTERS.items() for n in range(PLACES)]
    return [{name: sample(kind, dice) for name, kind in names} for _ in range(ROWS)]


@pytest.fixture(scope="module")
def pixels(rows, tmp_path_factory):
    nodes, outputs = {}, {f"e{index}": {"expr": text} for index, text in enumerate(EXPRESSIONS)}
    for name, case in sorted(CASES.items()):
        wires = {p: each_name(v, lambda n: {"from": f"inputs.{n}"}) for p, v in case.wired.items()}
        nodes[name] = {"type": case.type.name, **wires, **case.typed}
        for output, port, item in outputs_of(name, case):
            outputs[output] = {"from": f"{name}.{port}"}
            if item is not None:
                nodes[output] = {"type": "list.get", "items": outputs[output], "index": item}
                outputs[output] = {"from": output}
    path = tmp_path_factory.mktemp("glsl") / "all.graph.toml"
    path.write_text(graph_text(nodes, outputs))
    return in_glsl(path, rows)


def disagreements(compute, rows, found, unit=1.0):
    """Rows outside a function's domain are left out: there Python raises, or gives no number."""
    wrong, compared = [], 0
    for row, pixel in zip(rows, found, strict=True):
        try:
            expected = np.array(components(compute(row)), float)
        except (ArithmeticError, ValueError, IndexError):
            continue
        if not np.isfinite(expected).all():
            continue
        compared += 1
        if not np.abs(pixel - expected).max() <= 1e-5 * max(np.abs(expected).max(), unit):
            wrong.append((expected.tolist(), pixel.tolist()))
    return wrong[:2] if compared >= ROWS // 8 else [f"only {compared} rows could be compared"]


def test_only_the_listed_inline_nodes_have_no_glsl():
    assert {name for name, each in TYPES.items() if not kinds()["material"].admits(each)} == NO_GLSL


def test_each_node_gives_the_same_values(rows, pixels):
    wrong = {}
    for name, case in CASES.items():
        ports = case.type.inputs
        typed = {p: value_of(literal(value, ports[p].type)) for p, value in case.typed.items()}
        for output, port, item in outputs_of(name, case):

            def compute(row, case=case, typed=typed, port=port, item=item):
                given = {p: each_name(names, row.get) for p, names in case.wired.items()}
                result = case.type.definition(**given, **typed)
                result = result if case.type.result == "single" else getattr(result, port)
                return result if item is None else result[item]

            # An angle is held to 1e-5 of a radian, which is what GLSL's functions work in.
            unit = math.degrees(1) if case.type.outputs[port].unit == "°" else 1.0
            if found := disagreements(compute, rows, pixels[output], unit):
                wrong[output] = found
    assert {case.type.name for case in CASES.values()} == TYPES.keys() - NO_GLSL
    assert len(CASES) > 150
    assert not wrong, "\n".join(f"{name}: {found}" for name, found in wrong.items())


def test_each_expression_gives_the_same_values(rows, pixels):
    names = {name: overloads[0].function for name, overloads in FUNCTIONS.items()}
    names |= {"lerp": lambda a, b, t: a * (1 - t) + b * t, "clamp": built_in_clamp, "max": largest}
    wrong = {
        text: disagreements(
            lambda row, t=text: eval(ON_COMPONENTS.get(t, t), names, row), rows, pixels[f"e{index}"]
        )
        for index, text in enumerate(EXPRESSIONS)
    }
    assert not any(wrong.values()), "\n".join(
        f"{t}: {found}" for t, found in wrong.items() if found
    )


def largest(first, *others):
    if isinstance(first, Vec3):
        return Vec3(*(max(each, *others) for each in first))
    return max(first, *others)


def built_in_clamp(value, low, high):
    if isinstance(value, Vec3):
        return Vec3(*(min(max(each, low), high) for each in value))
    return min(max(value, low), high)
