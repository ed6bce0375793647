"""Graphs with a little of everything to reach, and a way to measure them."""

import contextlib

from wirework.compiler.coverage import results
from wirework.compiler.coverage.collecting import hits_in
from wirework.compiler.coverage.measuring import measure
from wirework.runtime import trace

GUARD = """\
kind = "statechart"
initial = "patrol"

[variables]
health = 100.0
noise = 0

[nodes.patrol]
type = "chart.state"
transitions = [
  { on = "saw_player", to = "chase" },
  { if = "health < 25", to = "flee" },
]

[nodes.chase]
type = "chart.state"
entry = { to = "loud" }
transitions = [{ after = 5.0, to = "patrol" }]

[nodes.loud]
type = "flow.branch"
condition = { expr = "noise > 3" }
then = { to = "shout" }

[nodes.shout]
type = "variable.set"
variable = "noise"
value = 0

[nodes.flee]
type = "chart.state"
children = ["running", "hiding"]
transitions = [{ if = "health > 50", to = "patrol" }]

[nodes.running]
type = "chart.state"
entry = { to = "run" }

[nodes.run]
type = "flow.wait"
seconds = 1.0
then = { to = "hiding" }

[nodes.hiding]
type = "chart.state"
"""

MOOD = '''\
kind = "fuzzy"

[inputs]
health = { type = "float" }

[nodes]
health = { type = "fuzzy.variable", value = { from = "inputs.health" }, min = 0, max = 100 }
low = { type = "fuzzy.ramp", x = { from = "health" }, start = 50, end = 0 }
high = { type = "fuzzy.ramp", x = { from = "health" }, start = 50, end = 100 }
grim = { type = "fuzzy.triangle", left = 0, top = 1, right = 2 }
glad = { type = "fuzzy.triangle", left = 1, top = 2, right = 3 }
mood = { type = "fuzzy.defuzzifier", terms = [{ from = "grim" }, { from = "glad" }] }

[nodes.moods]
type = "fuzzy.rules"
text = """
if health is high then mood is glad
if health is low then mood is grim
"""

[outputs]
mood = { from = "mood" }
'''

ORDERS = """\
kind = "rules"

[inputs]
health = 100.0

[nodes.hurt]
type = "rules.rule"
when = [{ expr = "health < 25" }]

[nodes.whole]
type = "rules.rule"
when = [{ expr = "health > 90" }]

[nodes.rest]
type = "rules.fact"
rules = [{ from = "hurt" }, { from = "whole" }]

[outputs]
rest = { from = "rest" }
"""


def write_project(write, **graphs):
    for name, text in graphs.items():
        write(f"graphs/{name}.graph.toml", text)
    return write("wirework.toml", 'format = 1\nname = "covered"\n').parent.resolve()


@contextlib.contextmanager
def measuring(root):
    """Gives a `Coverage`, which has its graphs once the block has ended."""
    coverage = results.Coverage(results.FORMAT, "", 0, {})
    with trace.tallying() as tally:
        yield coverage
    coverage.graphs = measure(root, hits_in(tally, root))
