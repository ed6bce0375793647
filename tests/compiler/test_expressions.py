import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.graphs import faults, toml
from wirework.compiler import load
from wirework.runtime import Color, Vec2, Vec3

INPUTS = {
    "x": 2.0,
    "n": 7,
    "v": {"default": [3, 0, 4]},
    "name": {"default": "Ann"},
    "items": {"type": "list[int]", "default": [5, 6]},
    "mood": {"choices": ["calm", "angry"], "default": "calm"},
    "turn": {"type": "quat", "default": [0, 90, 0]},
    "maybe": {"type": "float | None"},
}


@pytest.fixture
def expression(write):
    return lambda text: write("e.graph.toml", toml(inputs=INPUTS, outputs={"y": {"expr": text}}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n / 2", 3.5),
        ("f'{name:>4}: {n}, {n:03d} {n:.1f} {x * 0.1 + 0.1} {{}}'", " Ann: 7, 007 7.0 0.3 {}"),
        ("n // 2 + n % -2", 2),
        ("n ** 2", 49.0),
        ("-x ** 2", -4.0),
        ("x - (n - 1) - -(x - 3)", -5.0),
        ("  x +\n n  # a comment", 9.0),
        ("1 < x <= 2 and not n == 8", True),
        ("not (x > 1 and n > 9) or false", True),
        ("n if x > 1 else 0.5", 7.0),
        ("max(n, 2.5)", 7.0),
        ("min(n, 9, 3)", 3),
        ("clamp(n, 0, 5)", 5),
        ("round(x / 3, 2)", 0.67),
        ("floor(-x / 4) + ceil(0.1) + int('3')", 3),
        ("lerp(0, n, 0.5)", 3.5),
        ("sin(pi / 2) + log(8, x)", 4.0),
        ("-inf < x", True),
        ("length(v) + v.z", 9.0),
        ("v * x + 1", Vec3(7, 1, 9)),
        ("12 / (v + 1)", Vec3(3, 12, 2.4)),
        ("normalize(v - v)", Vec3(0)),
        ("max(v, 3.5)", Vec3(3.5, 3.5, 4)),
        ("vec2(n, 1) * -1", Vec2(-7, -1)),
        ("color(1, 0, 0, 1).r * color(0, 1, 0, 1)", Color(0, 1, 0, 1)),
        ("round((turn * vec3(0, 0, 1)).x, 5)", 1.0),
        ("name + ' ' + str(n)", "Ann 7"),
        ("'n' in name and 6 in items and 6.0 in items and x not in items", True),
        ("(items + [x])[0]", 5.0),
        ("len(items + [])", 2),
        ("mood == 'calm' and mood in ['calm', 'angry']", True),
        ("maybe if maybe is not None else x", 2.0),
    ],
)
def test_an_expression_has_pythons_value_and_its_checked_type(expression, text, expected):
    result = load(expression(text))()().y
    assert result == expected and type(result) is type(expected)


def test_a_power_outside_the_reals_raises_rather_than_going_complex(expression):
    with pytest.raises(ValueError, match="domain"):
        load(expression("(-x) ** 0.5"))()()
    assert math.isnan(load(expression("inf - inf"))()().y)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("__import__('os').system('true')", "can't be used"),
        ("open('f')", "no function `open`"),
        ("name.__class__", "str has no `.__class__`"),
        ("(lambda: 1)()", "can't be used"),
        ("[i for i in items]", "can't be used"),
        ("(n := 1)", "can't be used"),
        ("f'{x:03d}'", "is for an int"),
        ("f'{n:{n}}'", "typed format"),
        ("f'{n:999999}'", "too wide"),
        ("name * 999", "`*` doesn't work on str and int"),
        ("x ^ 2", "write `**`"),
        ("x > 1 && n > 1", "Write `and`"),
        ("x = 1", "write `==`"),
        ("x * 1,5", "decimals with a point"),
        ("math.sin(x)", "Did you mean 'sin'?"),
        ("sin(name)", "`sin` takes (float), not (str)"),
        ("v.w", "It has 'x', 'y', 'z'"),
        ("v + vec2(1, 2)", "vec3 and vec2"),
        ("x and n", "expected bool"),
        ("mood == 'angy'", "Did you mean 'angry'?"),
        ("maybe + 1", "float | None and int"),
        ("(x", "brackets don't match"),
        ("", "empty"),
        ("9" * 30, "64 bits"),
        ("+".join("x" * 150), "deeper than the limit of 100"),
        ("(" * 900 + "x" + ")" * 900, "not an expression"),
        ("-" * 3_900 + "x", "nests"),
        ("x" * 4_001, "over 4,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_outside_the_language_is_refused_with_advice(expression, text, message):
    (fault,) = faults(expression(text))
    assert message in fault


atoms = st.sampled_from([*INPUTS, "1", "2.5", "'calm'", "None", "true", "[]", "vec3(1)", "[1.5]"])
signs = st.sampled_from(["+", "-", "*", "/", "%", "**", "<", "==", "in", "and", "is"])
functions = st.sampled_from(["abs", "str", "len", "int", "-", "not", "normalize"])
soup = st.recursive(
    atoms,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, signs, inner),
        st.builds("{}({})".format, functions, inner),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "dot", "vec2"]), inner, inner),
        st.builds("({} if x > 1 else {})".format, inner, inner),
        st.builds("[{}, {}][0]".format, inner, inner),
    ),
    max_leaves=4,
)


@settings(max_examples=400)
@given(soup)
def test_whatever_passes_the_type_check_runs_without_a_type_error(expression, text):
    path = expression(text)
    if not faults(path):
        try:
            load(path)()()
        except (ArithmeticError, ValueError) as error:
            assert error.__notes__ == ["e.graph.toml: in node 'outputs'"]
