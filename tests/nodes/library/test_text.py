import enum

import pytest

from wirework.nodes import Quat, Vec3
from wirework.nodes.library import text
from wirework.nodes.node_types import node_type_of


def ports(template):
    inputs = node_type_of(text.format).specialised({"template": template}).inputs
    return {name: str(port.type) for name, port in inputs.items() if name != "template"}


def test_a_template_gives_a_typed_port_for_each_name():
    found = ports("{{{who}}} {敌人:>8} {hp:.1f} {gold:,} {level} {level:02d}")
    number = "int or float"
    assert found == {"who": "any", "敌人": "any", "hp": "float", "gold": number, "level": "int"}


@pytest.mark.parametrize(
    ("specification", "value"),
    [(".2f", 3), ("+08.1f", 2.25), (".>12,", 1234567), (".0%", 0.5), ("#x", 255), ("*^7", "hi")],
)
def test_formats_are_pythons(specification, value):
    assert text.format(f"<{{v:{specification}}}>", v=value) == f"<{value:{specification}}>"


def test_values_stay_text():
    assert text.format("{a} {b:>5}", a="{b}", b=True) == "{b}  true"


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{a.__class__}", "not a field"),
        ("{a[0]}", "not a field"),
        ("{a!r}", "not a field"),
        ("{}", "not a field"),
        ("{a", "no partner"),
        ("{a:{b}}", "not a format"),
        ("{a:.2d}", "not a format"),
        ("{a:n}", "not a format"),
        ("{a:999999999}", "too wide"),
        ("{a:.999999999f}", "too wide"),
        ("{type}", "can't be the name"),
    ],
)
def test_a_bad_template_is_refused_when_its_ports_are_read(template, cause):
    with pytest.raises(ValueError, match=cause):
        ports(template)


def test_values_read_as_people_write_them():
    values = [0.1 + 0.2, 1234567.0, -0.0, None, [1, 2], Vec3(0.1, 2, 3), Quat()]
    expected = ["0.3", "1234567", "0", "", "1, 2", "(0.1, 2, 3)", "(0, 0, 0, 1)"]
    assert list(map(text.from_value, values)) == expected
    assert text.from_value(enum.IntEnum("Team", "RED").RED) == "RED"
    assert (text.from_number(-0.004, 2), text.from_number(2.7)) == ("0.00", "3")


def test_only_plain_numbers_are_read():
    found = map(text.to_number, [" -1.5e2 ", ".5", "1,5", "1_0", "nan", ""])
    assert list(found) == [-150, 0.5, None, None, None, None]


def test_text_is_taken_apart_and_put_together():
    assert text.split(" a  b ") == ["a", "b"]
    assert (text.split("a,,b", ","), text.split("", ",")) == (["a", "", "b"], [])
    assert text.join(["a", "b"], "-") == text.concatenate("a-", "b") == "a-b"
    assert (text.replace("aXa", "a", "b"), text.replace("ab", "", "-")) == ("bXb", "ab")
    assert (text.take("hello", 2, -3), text.trim(" a "), text.length("敌人")) == ("ll", "a", 2)
    tests = (text.contains, text.starts_with, text.ends_with)
    assert [test("guard", "gu") for test in tests] == [True, True, False]


def test_cases():
    found = [text.change_case("don't STOP", case) for case in ("upper", "lower", "title")]
    assert found == ["DON'T STOP", "don't stop", "Don't Stop"]
