import functools

import pytest
import toml_rs

from wirework.compiler.known_ports import known_ports
from wirework.graphs.review.differences import difference
from wirework.nodes.catalog import built_in

BASE = """
kind = "statechart"
[inputs]
reach = { type = "float", default = 2, max = 9 }
[variables]
health = 100
[nodes]
alive = { type = "chart.state", children = ["a", "b", "c"] }
a = { type = "chart.state", transitions = [{ on = "x", to = "b" }, { after = 1, to = "c" }] }
b = { type = "chart.state", entry = { to = "wait" } }
c = { type = "chart.state" }
wait = { type = "flow.wait", seconds = 3 }
sum = { type = "math.add", a = 1, b = { from = "inputs" } }
odd = { type = "pack.odd", x = { from = "sum" }, at = [1, 2, 3], glsl = "one\\ntwo\\n" }
[outputs]
total = { from = "odd" }
[layout]
sum = [0, 0]
"""


def told(*pairs, base=BASE):
    text = base
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    ports = functools.partial(known_ports, built_in())
    return [str(c) for c in difference(toml_rs.loads(base), toml_rs.loads(text), ports).changes]


@pytest.mark.parametrize(
    "edit",
    [
        ("sum = [0, 0]", "sum = [5, 5]\nodd = [1, 1]"),
        ('kind = "statechart"', "format = 1\n'kind'='statechart' # so"),
        ("default = 2, max = 9", "max = 9.0, default = 2.0"),
        ("health = 100", "health = { default = 100 }"),
        ("seconds = 3", "seconds = 3.0, bypass = false, children = []"),
        ("[1, 2, 3]", "[1.0, 2.0, 3e0]"),
        ("after = 1,", "after = 1.0,"),
        ('"inputs"', '"inputs.reach"'),
        ('from = "sum"', 'from = "sum.value"'),
        ('{ to = "wait" }', '[{ to = "wait" }]'),
        ('"x", to = "b"', '["x"], to = ["b"]'),
        ("one\\ntwo\\n", "one\\r\\ntwo\\r\\n"),
    ],
)
def test_another_spelling_is_no_change(edit):
    assert told(*edit) == []


@pytest.mark.parametrize(
    ("edit", "wanted"),
    [
        (("a = 1,", "a = 1.0,"), ["~ node 'sum': a changed from 1 to 1.0"]),
        (("a = 1,", "a = true,"), ["~ node 'sum': a changed from 1 to true"]),
        (("a = 1,", ""), ["~ node 'sum': a unset, was 1"]),
        (("= 100", "= 100.0"), ["~ variable 'health': default changed from 100 to 100.0"]),
        (("health = 100", ""), ["- variable 'health' = 100"]),
        (("statechart", "nfa"), ['~ kind changed from "statechart" to "nfa"']),
        (('"sum" }', '"sum.typo" }'), ["~ wire sum.typo → odd.x\n    was wire sum → odd.x"]),
        (('"odd" }', '"odd.y" }'),
         ["~ wire odd.y → outputs.total\n    was wire odd → outputs.total"]),
        (("a = 1,", 'a = { from = "odd" },'), ["~ wire odd → sum.a\n    was value sum.a = 1"]),
        (("sum", "all"), ["~ node 'sum' renamed to 'all'"]),
        (("sum", "all", "odd =", "o =", '"odd"', '"o"'),
         ["~ node 'sum' renamed to 'all'", "~ node 'odd' renamed to 'o'"]),
        (("sum", "all", "a = 1,", "a = 2,"),
         ["~ node 'sum' renamed to 'all'", "~ node 'all': a changed from 1 to 2"]),
        (("wait = { type = \"flow.wait\", seconds = 3", "nap = { type = \"flow.wait\", seconds = 1",
          ', entry = { to = "wait" }', ""),
         ["- wire b.entry → wait", "+ node 'nap' (flow.wait)\n    seconds = 1",
          "- node 'wait' (flow.wait)\n    seconds = 3"]),
        ((', "c"]', "]", '{ to = "wait" }', '{ to = "wait" }, children = ["c"]'),
         ["~ node 'c' moved from 'alive' into 'b'"]),
        (('["a", "b", "c"]', '["b", "a", "c"]'),
         ['~ node \'alive\': children reordered to ["b", "a", "c"]\n    were ["a", "b", "c"]']),
        (('{ on = "x", to = "b" }, ', ""), ['- transition a → b (on = "x")']),
        (('{ on = "x", to = "b" }, ', "", '"c" }]', '"c" }, { on = "x", to = "b" }]'),
         ["~ transition a → c (after = 1)\n    moved from number 2 to number 1"]),
        (("two", "2"), ["~ node 'odd': glsl changed\n     one\n    -two\n    +2\n     "]),
    ],
)  # fmt: skip
def test_a_change_is_told_in_the_graphs_own_terms(edit, wanted):
    assert told(*edit) == wanted


def test_a_new_object_is_not_taken_for_a_removed_one_that_had_its_model_and_parent():
    base = """[nodes]
    yard = { type = 't', children = ['old', 'wall'] }
    old = { type = 't', model = 'crate', at = 1 }
    wall = { type = 't' }"""
    changes = told("'old', 'wall'", "'wall', 'new'", "old =", "new =", "= 1", "= 2", base=base)
    assert [line[0] for line in changes] == list("+-")


def test_of_two_twins_neither_is_guessed_to_be_the_renamed_one():
    base = "[nodes]\np = { type = 't', x = 1 }\nq = { type = 't', x = 1 }"
    assert [line[0] for line in told("p =", "r =", "q =", "s =", base=base)] == list("--++")
