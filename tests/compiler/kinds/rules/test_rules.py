"""What a rules graph means, drawn or typed, and how it answers questions."""

import re
from pathlib import Path

import pytest

from support.graphs import code_of, faults, ruff, through_json, toml, wire
from wirework.compiler import load
from wirework.compiler.refactoring.renaming import rename_declaration, rename_node
from wirework.compiler.workspace import Workspace
from wirework.runtime import WireworkError, trace

GUARD = """
    input health: float = 100
    fact action = "patrol"
    if health < 25 then weak
    if weak and not armed then flee
    if enemy then action = "fight"
    if flee and enemy then action = "flee", priority 1
"""


def rule(*when, **keys):
    return {"type": "rules.rule", "when": [wire(each) for each in when], **keys}


def fact(*rules, **keys):
    return {"type": "rules.fact", "rules": [wire(each) for each in rules], **keys}


@pytest.fixture
def drawn(write):
    def drawn(nodes, *outputs, name="drawn"):
        inputs = {"a": False, "b": False, "n": 0.0}
        wires = {each: wire(each) for each in outputs}
        return write(f"{name}.graph.toml", toml("rules", inputs=inputs, nodes=nodes, outputs=wires))

    return drawn


def test_drawn_and_typed_give_the_same_module(typed, write):
    code = code_of(typed("if hungry and not armed then flee"))
    inputs = {name: {"type": "bool", "default": False} for name in ("hungry", "armed")}
    nodes = {
        "flee_rule": rule("inputs.hungry", unless=wire("inputs.armed")),
        "flee": fact("flee_rule"),
    }
    text = toml("rules", inputs=inputs, nodes=nodes, outputs={"flee": wire("flee")})
    assert code_of(write("rules.graph.toml", text)) == code
    assert "# if hungry and not armed then flee\n        if hungry and not armed:\n" in code
    assert "while" not in code


def test_the_highest_priority_wins_and_then_the_default(typed):
    guard = load(typed(GUARD))()
    assert guard().action == "patrol"
    assert guard(enemy=True).action == "fight"
    assert guard(enemy=True, health=10).action == "flee"
    assert guard(enemy=True, health=10, armed=True).action == "fight"


def test_a_denial_overrides_only_lower_priorities(typed):
    birds = load(
        typed(
            "if bird then flies; if penguin then not flies priority 1; if jet then flies priority 2"
        )
    )()
    assert birds(bird=True).flies
    assert not birds(bird=True, penguin=True).flies
    assert birds(bird=True, penguin=True, jet=True).flies


def test_only_a_real_cycle_gets_a_loop_and_it_supports_nothing_by_itself(typed):
    path = typed("if spark or smoke then fire; if fire and dry then smoke; if smoke then cough")
    assert code_of(path).count("while ") == 1
    rules = load(path)()
    assert not any(rules(dry=True))
    assert all(rules(dry=True, spark=True))
    assert rules.why("cough").chain == ["fire_rule", "smoke_rule", "cough_rule"]


def test_an_input_can_also_be_concluded(typed):
    rules = load(typed("input wet, cold\nif wet then cold\nif cold and outside then wet"))()
    assert rules(cold=True, outside=True) == (True, True)
    assert rules.why("wet").chain == ["wet_rule"]
    assert rules(outside=True) == (False, False)


def test_an_earlier_condition_guards_a_later_one_and_a_value(typed):
    text = "if n == 0 then empty; if not empty and 6 / n > 1 then share = 6 / n"
    rules = load(typed(text), debug=True)()
    assert rules(n=0).share == 0
    assert "share_rule fails" in str(rules.why("share"))
    assert rules(n=2).share == 3


def test_an_error_names_its_rule(typed):
    with pytest.raises(ZeroDivisionError) as raised:
        load(typed("risky: if 1 / n > 1 then big"))()(n=0)
    assert raised.value.__notes__ == ["rules.graph.toml: in node 'risky'"]


def test_explanations_read_well(typed):
    guard = load(typed(GUARD))()
    guard(health=10.0, enemy=True)
    assert guard.follows("flee")
    assert guard.follows("action", "flee")
    assert not guard.follows("action", "fight")
    assert str(guard.why("action")).splitlines() == [
        'action = "flee", by action_rule_2: if flee and enemy then action = "flee", priority 1',
        "  flee, by flee_rule: if weak and not armed then flee",
        "    weak, by weak_rule: if health < 25 then weak",
        "      health < 25, as health = 10.0",
        "    not armed, as given",
        "  enemy, as given",
    ]
    assert "action_rule is outranked" in str(guard.why_not("action", "fight"))
    assert "no rule concludes it" in str(guard.why_not("action", "sing"))
    guard(health=10.0, armed=True)
    assert str(guard.why_not("flee")).splitlines()[1:] == [
        "  flee_rule fails: if weak and not armed then flee",
        "    armed, as given",
    ]


def test_a_question_needs_a_fact_and_a_call(typed):
    guard = load(typed(GUARD))()
    with pytest.raises(WireworkError, match="with its inputs before asking"):
        guard.why("flee")
    guard()
    with pytest.raises(WireworkError, match="Did you mean 'flee'"):
        guard.follows("fle")


def test_a_long_chain_is_explained(typed):
    rules = load(typed("\n".join(f"if f{n} then f{n + 1}" for n in range(1100))))()
    assert rules(f0=True).f1100
    why = rules.why("f1100")
    assert why.chain == [f"f{n + 1}_rule" for n in range(1100)]
    assert len(str(why).splitlines()) == 1101


def test_wired_nodes_are_conditions_and_logic_nodes_may_be_in_a_cycle(drawn, write):
    write("twice.graph.toml", toml(inputs={"x": 0.0}, outputs={"big": {"expr": "x * 2 > 5"}}))
    nodes = {
        "twice": {"type": "twice.graph.toml", "x": wire("inputs.n")},
        "either": {"type": "logic.or", "a": wire("twice.big"), "b": wire("echo")},
        "r1": rule("either"),
        "loud": fact("r1"),
        "r2": rule("loud", unless=[{"expr": "n > 10"}]),
        "echo": fact("r2"),
    }
    rules = load(path := drawn(nodes, "loud", "echo"))()
    assert faults(path) == []
    assert [rules(n=n) for n in (2, 3, 11)] == [(False, False), (True, True), (True, False)]


def test_memory_is_saved_in_a_snapshot(drawn):
    nodes = {
        "was": {"type": "time.previous", "value": wire("fleeing"), "initial": False},
        "start": rule(when=[{"expr": "n < 25"}]),
        "go_on": rule(when=[wire("was"), {"expr": "n < 50"}]),
        "fleeing": fact("start", "go_on"),
    }
    cls = load(drawn(nodes, "fleeing"))
    one, other = cls(), cls()
    assert [one(n=n).fleeing for n in (40, 20, 40)] == [False, True, True]
    assert not other(n=40).fleeing
    other.restore(through_json(one.snapshot()))
    with pytest.raises(WireworkError):
        other.why("fleeing")
    assert [other(n=n).fleeing for n in (40, 60, 40)] == [True, False, False]


def test_it_is_a_node_in_a_function_graph_and_eval_runs_it(typed, write, cli):
    path = typed(GUARD, "guard")
    nodes = {"mind": {"type": "guard.graph.toml", "health": wire("inputs.hp"), "enemy": True}}
    text = toml(inputs={"hp": 1.0}, nodes=nodes, outputs={"do": wire("mind.action")})
    assert load(write("outer.graph.toml", text))()(hp=90).do == "fight"
    result = cli("eval", path, "--input", write("rows.csv", "health,enemy\n10,true\n90,false\n"))
    assert result.out.splitlines() == ["action,weak,flee", "flee,true,true", "patrol,false,false"]


def test_it_decides_a_statecharts_transition(typed, write):
    typed(GUARD, "mind")
    nodes = {
        "mind": {"type": "mind.graph.toml", "health": wire("variables.health")},
        "calm": {"type": "chart.state", "transitions": [{"if": wire("mind.flee"), "to": "away"}]},
        "away": {"type": "chart.state"},
    }
    text = toml("statechart", initial="calm", variables={"health": 90.0}, nodes=nodes)
    chart = load(write("chart.graph.toml", text))()
    chart.advance(0.1)
    assert chart.states == ["calm"]
    chart.health = 10.0
    chart.advance(0.1)
    assert chart.states == ["away"]


def test_a_debug_build_traces_facts_conditions_and_rules_in_order(typed):
    guard, records = load(typed(GUARD), debug=True)(), []
    with trace.listen(records.append):
        guard(health=10, enemy=True)
    ran = [each.node for each in records if each.kind == "ran"]
    assert ran == ["weak_rule", "flee_rule", "action_rule_2"]
    values = {each.node: each.value for each in records if each.kind == "value"}
    wanted = {"action": "flee", "health_below_25": True, "action_rule": False, "flee_rule": True}
    assert wanted.items() <= values.items()


def test_a_bypassed_rule_never_fires(typed):
    assert load(typed("if a then x, bypassed; if a then y"))()(a=True) == (False, True)


def test_awkward_names_and_texts_stay_names_and_texts(typed, write, tmp_path):
    path = typed(
        r'''
        # """ ends nothing \
        if class and `hit-points` < 3 and type > 1 then fired
        if fired and not self then `敌人 1` and changed and why
        if changed and test == "a\"\n# b" then known = 'it\'s'
        if `敌人 1` or Rule then `then` and str and `a``b`
        if `then` and dict then Rule and `type > 1`
        '''
    )
    rules = load(path)()
    result = rules(class_=True, hit_points=1, type=2, test='a"\n# b', dict=True)
    assert all(result)
    assert rules.follows("known", "it's")
    assert rules.why("type > 1").chain[0] == "fired_rule"
    assert ruff("check", write("out/awkward.py", code_of(path))) == ""
    assert ruff("format", "--diff", tmp_path / "out") == ""


def test_renaming_a_fact_or_an_input_keeps_the_meaning(typed):
    path = typed(GUARD + 'if action == "flee" and health < 5 then beg')

    def perform(plan):
        path.write_text(plan.texts[path], "utf-8")

    perform(rename_node(Workspace(path), path, "action", "deed"))
    perform(rename_declaration(Workspace(path), path, "inputs", "health", "life"))
    guard = load(path)()
    assert guard(life=1, enemy=True).beg
    assert 'if deed == "flee" and life < 5 then beg' in str(guard.why("beg"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("if x and not c then a; if a then b; if b then c", "a -> b -> not c -> a"),
        ("if not a then a", "'a' depends on itself through a negation: not a -> a"),
        ("if x then a; if a then b; if b then not a priority 1", "through a negation"),
        ('if x or m == "a" then b; if b then m = "a"', "depends on itself through"),
        ("if x then n = n + 1", "goes round in a cycle"),
        ('if x then m = "a"; if y then m = 3', "str and int don't go together"),
        ('if x then m = "flee"; if m == "flea" then b', "Did you mean 'flee'?"),
        ("fact hungri\nif hungri then eat\ninput hungry", "no rule concludes it. Did you mean"),
        ("if a then b; if b then a", "'a': warning: it can never hold: it needs 'b'"),
        ("if n < 10 and n > 20 then a", "it can never hold: the conditions of its rules"),
        ("if x then a; if a and not x then b; if y then b", "'b_rule': warning: it can never fire"),
        ('if x then m = "a"; if y then m = "b"', "it ties with 'm_rule'"),
        ("if n <= 5 then m = 1; if n >= 5 then m = 2", "it ties with"),
        ("if x then m = 1; if x and y then m = 2", "it can never win 'm': 'm_rule' applies"),
    ],
)
def test_faults_are_named(typed, text, message):
    assert message in "\n".join(faults(typed(text)))


@pytest.mark.parametrize(
    "text",
    [
        "if n < 5 then m = 1; if 5 <= n < 9 then m = 2; if n >= 9 then m = 3",
        "if x and y then m = 1 else m = 2",
        'if s == "a" then m = 1; if s == "b" then m = 2',
        "if n < k then m = 1; if k < n then m = 2",
        "if n < 25 then weak; if n > 50 then strong; if weak then m = 1; if strong then m = 2",
        "if x then m = 1; if y then m = 1; if z then m = 2 priority 1",
    ],
)
def test_rules_that_cannot_clash_are_no_tie(typed, text):
    assert faults(typed(text)) == []


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ({"r": rule("inputs.a")}, "it concludes nothing"),
        ({"f": fact("inputs.a")}, "'inputs.a' is no rule"),
        ({"r": rule(), "f": fact("rr")}, "Did you mean 'r'?"),
        ({"r": rule("hungyr"), "hungry": fact("r")}, "Did you mean 'hungry'?"),
        ({"r": rule("inputs.n"), "f": fact("r")}, "port 'when': expected bool"),
        ({"r": rule("s"), "s": rule(), "f": fact("r", "s")}, "'s' is a rule, which has no value"),
        ({"r": rule(priority=1.5), "f": fact("r")}, "expected int"),
        ({"f": fact(bypass=True)}, "can't be bypassed"),
        ({"f": {"type": "rules.fact", "rules": ["r"]}}, "takes wires"),
        (
            {"c": {"type": "logic.xor", "a": wire("f")}, "r": rule("c"), "f": fact("r")},
            "through an expression",
        ),
    ],
)
def test_faults_of_a_drawing_are_named(drawn, nodes, message):
    (fault,) = faults(drawn(nodes))
    assert message in fault


def test_its_types_belong_to_no_other_kind(write):
    (fault,) = faults(write("a.graph.toml", toml(nodes={"r": rule()})))
    assert "rules.rule can't be used in a function graph" in fault


def test_the_manuals_example_runs_and_shows_real_output(write, cli, tmp_path, monkeypatch):
    page = (Path(__file__).parents[4] / "docs/rules.md").read_text("utf-8")
    blocks = re.findall(r"(?s)```(\w+)\n(.*?)```", page)
    (text, why), (drawing,), (program, code) = (
        [block for each, block in blocks if each == kind] for kind in ("text", "toml", "python")
    )
    monkeypatch.chdir(tmp_path)
    result = cli("import", write("guard.rules", text), "-o", "guard.graph.toml")
    assert (result.code, result.err) == (0, "")
    exec(program, scope := {})  # noqa: S102
    assert str(scope["guard"].why("action")) == why.strip()
    assert code.replace(" ", "") in code_of(tmp_path / "guard.graph.toml").replace(" ", "")
    assert faults(write("drawn.graph.toml", drawing)) == []
