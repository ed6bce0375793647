"""Random charts, imported and compiled, must do all that the reference interpreter does.

For a long run, set WIREWORK_CHARTS to a range of seeds, such as `100-5000`.
"""

import os
import random

import pytest

from support.graphs import code_of, ruff, through_json
from support.random_charts import random_chart, random_steps
from support.scxml_reference import Interpreter, Runaway
from wirework.compiler import load
from wirework.compiler.kinds.statechart.scxml import import_scxml
from wirework.runtime import Context

SEEDS = range(*map(int, os.environ.get("WIREWORK_CHARTS", "0-40").split("-")))


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    """A folder for the generated code, which ruff judges in one call."""
    folder = tmp_path_factory.mktemp("modules")
    yield folder
    assert ruff("check", folder) + ruff("format", "--diff", folder) == ""


def expectations(text, steps):
    """The states and the log at the start and after each step, up to any step that has no end."""
    found = []
    try:
        reference = Interpreter(text)
        for step in (0.0, *steps):
            reference.send(step) if type(step) is str else reference.advance(step)
            found.append((reference.states, reference.log))
            reference.log = []
    except Runaway:
        pass
    return found


def test_the_charts_are_lively():
    runs = [expectations(random_chart(seed), random_steps(seed)) for seed in range(40)]
    assert sum(len(run) == 26 for run in runs) >= 30
    assert sum(len({frozenset(states) for states, _ in run}) for run in runs) >= 100
    words = {line.split()[0] for run in runs for _, log in run for line in log}
    assert words == {"onentry", "onexit", "from", "initial", "default", "if", "elseif", "else"}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_chart_takes_the_same_steps(seed, write, capsys, modules):
    text, steps, dice = random_chart(seed), random_steps(seed), random.Random(seed)
    graph = write("chart.graph.toml", import_scxml(write("chart.scxml", text)))
    (modules / f"chart_{seed}.py").write_text(code_of(graph), "utf-8")
    if not (expected := expectations(text, steps)):
        return
    chart_class = load(graph)
    chart = chart_class()
    for step, (states, log) in zip((0.0, *steps), expected, strict=False):
        chart.send(step) if type(step) is str else chart.advance(step)
        logged = [line.partition("] ")[2] for line in capsys.readouterr().err.splitlines()]
        assert (set(chart.states), logged) == (states, log), step
        if dice.random() < 0.25:
            snapshot = through_json(chart.snapshot())
            chart = chart_class(Context())
            capsys.readouterr()
            chart.restore(snapshot)
