"""Random rule sets give what a plain reading gives, and their explanations are proofs."""

import random
import re
import tomllib
from pathlib import Path

import pytest

from support.graphs import code_of, faults, ruff, toml
from support.random_rules import holds, random_inputs, random_rules, ranked, reference
from wirework.compiler import load
from wirework.compiler.kinds.rules.text import graph_text, parse, print_rules, read_graph
from wirework.graphs import GraphFile

SEEDS = range(30)


def check_proof(step, rules, inputs, facts, above=()):
    """Each rule's condition follows from the steps under it alone, and none rests on itself."""
    assert step.subject not in above
    if step.rule is None:
        return
    (rule,) = (each for each in rules.rules if each.name == step.rule)
    assert (rule.fact, rule.gives) == (step.subject, facts[step.subject])
    cited = [
        *step.because,
        *(inner for e in step.because if " " in e.subject for inner in e.because),
    ]
    own = next(stratum for stratum in rules.strata if rule.fact in stratum)
    uncited = dict.fromkeys({*own} - {each.subject for each in cited}, False)
    assert holds(rule.condition, inputs | facts | uncited)
    rivals = ranked(rules, rule.fact)
    rivals = [each for each in rivals[: rivals.index(rule)] if each.gives != rule.gives]
    assert {each.name for each in rivals} <= {each.subject for each in step.because}
    assert not any(holds(each.condition, inputs | facts) for each in rivals)
    for each in cited:
        if each.subject in facts:
            assert each.value == facts[each.subject]
            check_proof(each, rules, inputs, facts, (*above, step.subject))


@pytest.mark.parametrize("seed", SEEDS)
def test_facts_explanations_and_warnings_are_true(seed, typed):
    rules, chance = random_rules(seed), random.Random(seed)
    path = typed(rules.text())
    instance, warnings = load(path)(), "\n".join(faults(path))
    hopeless = re.findall(r"node '(\w+)': warning: it can never (?:hold|fire|win)", warnings)
    for _ in range(25):
        inputs = random_inputs(chance)
        facts = reference(rules, inputs)
        assert instance(**inputs)._asdict() == facts
        for fact, value in facts.items():
            assert instance.follows(fact, value)
            check_proof(why := instance.why(fact), rules, inputs, facts)
            assert why.rule not in hopeless
            assert not (value and fact in hopeless)
            if value is False:
                stopped = {each.subject for each in instance.why_not(fact).because}
                assert stopped == {each.name for each in ranked(rules, fact) if each.gives}


def test_the_order_of_tables_changes_no_byte(typed):
    for seed in SEEDS[:6]:
        path = typed(random_rules(seed).text())
        code, data = code_of(path), tomllib.loads(path.read_text("utf-8"))
        nodes = list(data["nodes"].items())
        random.Random(seed).shuffle(nodes)
        path.write_text(toml(**data | {"nodes": dict(nodes)}), "utf-8")
        assert code_of(path) == code


def test_text_from_a_graph_gives_that_graph_again(typed):
    for seed in SEEDS[:10]:
        path = typed(random_rules(seed).text())
        text = print_rules(read_graph(GraphFile.read(path)).rules)
        again = GraphFile(path, graph_text(parse(text, Path("printed.rules"))))
        assert print_rules(read_graph(again).rules) == text
        instances = load(path)(), load(typed(text, f"again{seed}"))()
        for inputs in map(random_inputs, [random.Random(seed)] * 10):
            assert instances[0](**inputs)._asdict() == instances[1](**inputs)._asdict()


def test_the_code_passes_ruff_and_a_debug_build_only_adds_traces(typed, write, tmp_path):
    for seed in SEEDS[:15]:
        path = typed(random_rules(seed).text())
        code, debug = code_of(path), code_of(path, debug=True)
        write(f"out/plain{seed}.py", code)
        write(f"out/debug{seed}.py", debug)
        untraced = re.sub(r"(?m)^( +)trace\.\w+\((?:.+\)|\n(?:\1 .*\n)+\1\))\n|, trace$", "", debug)
        assert untraced == code
    assert ruff("check", tmp_path / "out") == ""
    assert ruff("format", "--diff", tmp_path / "out") == ""
