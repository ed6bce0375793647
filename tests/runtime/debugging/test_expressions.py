import enum
from dataclasses import dataclass

import pytest

from wirework.compiler.expressions import functions
from wirework.compiler.expressions.parser import Parser
from wirework.compiler.report import Problem
from wirework.nodes.library.structure import CONSTANTS
from wirework.runtime import Vec3
from wirework.runtime.debugging import expressions
from wirework.runtime.debugging.expressions import ExpressionError, Scope, parse


@dataclass
class Stats:
    speed: float = 2.0
    _secret: int = 1


class Mood(enum.Enum):
    calm = 1


NAMES = {"stats": Stats(), "mood": Mood.calm, "noise.far.at": Vec3(1, 2, 3), "items": [4, 5]}
SCOPE = Scope(NAMES, {"chase": True})


def nothing(name):
    raise Problem(name)


def test_it_has_the_functions_and_constants_of_graphs():
    assert expressions.FUNCTIONS.keys() == functions.FUNCTIONS.keys()
    assert expressions.CONSTANTS == CONSTANTS


@pytest.mark.parametrize(
    "text",
    [
        *("7 // 2 + 7 % 4 - 2 ** 3 / -5", "0 <= 1 < 1", "not true or 'a' + 'b' in ['ab']"),
        *("round(2.5)", "round(pi, 2)", "min(3, 1, 2)", "max(1, vec3(0, 2, 0))", "log(8, 2)"),
        *("clamp(vec2(5, -5), 0, 1)", "normalize(vec3(0))", "cross(vec3(1, 0, 0), vec3(1)).z"),
        *("[1, 2][1] if None is None else 0", "color(1, 2, 3, 4).b / 2", "int('3') + len('ab')"),
        *("fract(vec2(1.25, -0.25)).yx", "vec3(vec2(-1, 5) % 3, 2) ** 2", "floor(vec2(1.5))"),
    ],
)
def test_it_agrees_with_the_compiler(text):
    assert parse(text)(SCOPE) == Parser(nothing).parse(text).value


def test_it_reads_fields_payloads_enums_and_states():
    text = "stats.speed * noise.far.at.y == items[0] and mood in ['calm'] and In(chase)"
    assert parse(text)(SCOPE) is True
    assert parse("false and 1 / 0 > 0")(SCOPE) is False


@pytest.mark.parametrize(
    "text",
    [
        *("stats.__class__", "stats._secret", "items.pop()", "__import__('os')", "(a := 1)"),
        *("lambda: 1", "[n for n in items]", "f'{items}'", "items[:]", "str.mro", "mood.value"),
        *("'a' * 999999999999", "'%999999999999d' % 1", "9 ** 9 ** 9", "items * 99999999999"),
        *("-" * 200 + "1", "(" * 400 + "1" + ")" * 400, "1+" * 999 + "1", "", "\0", "In(1, 2)"),
        *("In('chas')", "vec3(1) / 0", "1 and true"),
    ],
)
def test_all_else_is_refused(text):
    with pytest.raises(ExpressionError):
        parse(text)(SCOPE)
    assert NAMES["items"] == [4, 5]
