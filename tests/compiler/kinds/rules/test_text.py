"""Text as people type it, to a graph and back."""

import textwrap
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.graphs import faults
from support.random_rules import random_rules
from wirework.compiler.kinds.rules.text import graph_text, parse, print_rules, read_graph, redraw
from wirework.graphs import Document, GraphError, GraphFile

PATH = Path("guard.rules")
CLEAN = 'if hungry and not armed and health <= 25 then action = "flee", priority 2'
CANONICAL = """\
# What a guard does.

# In points.
input health: float = 100
input armed: bool = false
input place: vec3 = [0, 0, 1]

fact action = "idle"
output action

if health < 25 or place.y < -1 then weak
# Even heroes run.
#
# Mostly.
coward: if weak and not armed then action = "flee", priority 2
if armed then action = "fight", priority -1, bypassed
"""


def graph_of(text):
    return graph_text(parse(text, PATH))


def printed(graph):
    return print_rules(read_graph(GraphFile(PATH, graph)).rules)


@pytest.mark.parametrize(
    "text",
    [
        'IF hungry AND NOT armed AND health <= 25 THEN action = "flee" PRIORITY 2',
        "If hungry and not armed and health ≤ 25, then action is “flee” (priority 2).",
        "when hungry && !armed && health<=25 -> action := 'flee' [priority: 2];",
        '1. if (hungry) and (not armed) and (health <= 25) then action == "flee" with priority 2',
        '\tif hungry\r\n and not armed and\r\nhealth<=25\r\n\nthen action = "flee"\npriority 2',
        'priority 2: if hungry is true and armed = False and health =< 025: then action = "flee"',
        '- if\u00a0hungry and armed is not true and `health`<=25 then action = "flee", priority 2',
    ],
)
def test_ways_of_typing_one_rule_give_one_graph(text):
    assert graph_of(text) == graph_of(CLEAN)


def test_text_comes_back_from_its_graph():
    assert printed(graph_of(CANONICAL)) == CANONICAL


def test_inputs_take_their_types_from_their_use():
    text = 'if a and n * k > 1 and s == "x" and t in ["y"] and (b or 3 == m) then z = 2 * v'
    inputs = tomllib.loads(graph_of(text))["inputs"]
    kinds = {"bool": "ab", "float": "kmnv", "str": "st"}
    assert {name: each["type"] for name, each in inputs.items()} == {
        name: kind for kind, names in kinds.items() for name in names
    }
    assert {name for name, each in inputs.items() if "default" in each} == {"a", "b"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("if hungry flee", "has no `then`"),
        ("if then flee", "has no condition"),
        ("if hungry then", "has no conclusion"),
        ("if low health then flee", "as in low_health"),
        ("if low-health then flee", "write _ in place of -"),
        ("if a then run away", "as in run_away"),
        ("if a, b then c", "Join conditions with `and`"),
        ("if speed > 2,5 then c", "decimals with a point"),
        ("if health < 25% then c", "no unit"),
        ("if (a or b then c", "brackets don't match"),
        ("if a and then c", "Something must follow `and`"),
        ("if a then b or c", "Write a rule for each"),
        ("if a then b unless c", "with `and not`"),
        ('if a then action = "flee', "never closed"),
        ("if a then action = flea", "Put text in quotes"),
        ("if mood is angry then b", "Put text in quotes"),
        ("if a then b priority high", "A priority is a whole number"),
        ("if a then b priority 1.5", "whole number"),
        ("if a then b else if c then d", "no `else if`"),
        ("if place.y > 1 then b", "`input place: vec3`"),
        ("if hungyr then b", "Did you mean 'hungry'?"),
        ("if Hungry then b", "Did you mean 'hungry'?"),
        ("if a then fleee", "Did you mean 'flee'?"),
        ("if a\u200b then b", "U+200B"),
        ("output fleas", "no rule concludes the output"),
        ("input hungry", "already declared, on line 1"),
        ("flee: if a then b", "is taken"),
        ("if a then outputs", "can't be a node's name"),
        ("otherwise idle", "fact action"),
        ("Rules for the guard", "is no rule"),
        ("if " + "not " * 200 + "a then b", "limit of 100"),
        ("if " + " and ".join(["a"] * 101) + " then b", "limit of 100 conditions"),
        ("if a then " + "b" * 201, "limit of 200"),
    ],
)
def test_a_mistake_is_told_with_its_line(line, message):
    with pytest.raises(GraphError) as raised:
        parse(f"input hungry\nif hungry then flee\n\n{line}\nif flee then shout", PATH)
    (fault,) = raised.value.diagnostics
    assert message in fault.message
    assert fault.line == 4


def test_all_mistakes_come_at_once_and_limits_are_kept():
    with pytest.raises(GraphError) as raised:
        parse("if a b then c\nif fine then d\nif e", PATH)
    assert [each.line for each in raised.value.diagnostics] == [1, 3]
    with pytest.raises(GraphError, match="limit of 5,000"):
        parse("if true then a\n" * 5001, PATH)
    with pytest.raises(GraphError, match="1,000,000 characters"):
        parse(" " * 1_000_001, PATH)


def test_names_that_are_merely_alike_are_let_be():
    names = "flee free night light door1 door2 gate_a gate_b is_cat is_bat enemy_near enemy_far"
    assert len(parse(f"if {' or '.join(names.split())} then priority", PATH).inputs) == 12
    text = "input flight\nfact fight\nif flight and level > 1 then fight and priority, priority 2"
    assert printed(graph_of(printed(graph_of(text)))) == printed(graph_of(text))


PIECES = "if then else and or not a b c 1 2.5 's' ( ) [ ] , : = < - . \n ; # input fact output"


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*PIECES.split(" "), "priority", "true", "is"]), max_size=9), st.data()
)
def test_any_text_is_refused_or_comes_back(pieces, data):
    start = data.draw(st.sampled_from(["", "if a then ", "if ", "input ", "if a then b = "]))
    try:
        graph = graph_of(start + " ".join(pieces) + data.draw(st.sampled_from(["", " then c"])))
    except GraphError:
        return
    assert printed(graph_of(printed(graph))) == printed(graph)


def test_import_reads_a_file_from_windows_and_writes_nothing_for_a_bad_one(cli, tmp_path):
    source, target = tmp_path / "guard.rules", tmp_path / "guard.graph.toml"
    source.write_text("if hungry flee")
    result = cli("import", source, "-o", target)
    assert (result.code, target.exists()) == (1, False)
    assert "guard.rules:1: the rule has no `then`" in result.err
    source.write_bytes(CANONICAL.replace("\n", "\r\n").encode("utf-8-sig"))
    assert cli("import", source, "-o", target).code == 0
    assert target.read_text("utf-8") == graph_of(CANONICAL)


DRAWN = textwrap.dedent("""\
    kind = "rules"

    [inputs]
    health = { default = 100.0, min = 0, unit = "hp" }  # tuned
    armed = false

    [nodes.luck]
    type = "random.chance"

    [nodes.low]
    type = "math.expression"
    doc = "Badly hurt."
    expression = "h<25"
    h = { from = "inputs.health" }

    # A note in the file.
    [nodes.rule]
    type = "rules.rule"
    when = { from = "low" }
    unless = [{ expr = "armed" }, { from = "luck" }]

    [nodes.spare]
    type = "rules.rule"

    [nodes.flee]
    type = "rules.fact"
    rules = [{ from = "rule" }]

    [outputs]
    flee = { from = "flee", doc = "Run." }
    lucky = { from = "luck" }

    [layout]
    low = [0, 0]
    rule = [200, 0]
    flee = [400, 0]
""")


def redrawn(change):
    document = Document(PATH, DRAWN.encode())
    with document.edit("Type") as edit:
        redraw(edit, document.graph, change(printed(DRAWN)))
    return document


def test_a_drawing_is_printed_and_the_same_text_changes_no_byte():
    assert printed(DRAWN).endswith("if health < 25 and not armed and not luck then flee\n")
    assert redrawn(lambda text: text).text == DRAWN


def test_an_edit_changes_only_what_differs(write):
    document = redrawn(
        lambda text: text.replace("flee\n", "flee priority 3\nif armed and luck then go")
    )
    kept = iter(document.text.splitlines())
    assert all(line in kept for line in DRAWN.splitlines())
    assert document.graph.nodes["rule"].keys["priority"] == 3
    assert document.graph.nodes["go_rule"].keys["when"][1] == {"from": "luck"}
    (spare,) = faults(write("a.graph.toml", document.text))
    assert "concludes nothing" in spare


def test_a_changed_rule_keeps_its_place_and_what_is_unsaid_goes():
    graph = redrawn(lambda text: text.replace("< 25", "< 30")).graph
    assert graph.positions == {"rule": (200, 0), "flee": (400, 0)}
    assert graph.nodes["rule"].keys["when"] == [{"from": "health_below_30"}]
    graph = redrawn(lambda _: "if health < 25 then low").graph
    assert set(graph.nodes) == {"luck", "spare", "low", "low_rule", "health_below_25"}
    assert (set(graph.inputs), set(graph.outputs)) == ({"health"}, {"lucky", "low"})


def test_typing_into_a_graph_gives_what_importing_gives():
    document = Document(PATH, b'format = 1\nkind = "rules"\n')
    for seed in range(5):
        text = random_rules(seed).text()
        with document.edit("Type") as edit:
            redraw(edit, document.graph, text)
        assert tomllib.loads(document.text) == tomllib.loads(graph_of(text))
        assert list(document.graph.nodes) == sorted(document.graph.nodes)
