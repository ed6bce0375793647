"""The expected result comes from making both sides' edits one after the other."""

import random
from collections import Counter
from pathlib import Path

from support.random_edits import (
    Step,
    Steps,
    applied,
    example_texts,
    generated_text,
    independent_steps,
)
from wirework.graphs import GraphFile
from wirework.graphs.review.differences import difference
from wirework.graphs.review.merging import merge
from wirework.graphs.review.resolving import resolved
from wirework.graphs.review.values import frozen

PATH = Path("any.graph.toml")


def meaning(text):
    data = GraphFile(PATH, text).toml.data
    return {key: frozen(value, exact=True) for key, value in data.items() if value != {}}


def merged(*texts):
    result = merge(*(text.encode() for text in texts), PATH)
    return result.content.decode(), [str(fault) for fault in result.faults]


def check_independent(base, seed):
    steps = independent_steps(base, random.Random(seed), 30)
    ours, theirs = (applied(base, each) for each in steps)
    wanted = meaning(applied(base, steps[0] + steps[1]))
    for sides in ((ours, theirs), (theirs, ours)):
        text, faults = merged(base, *sides)
        assert not faults, seed
        assert meaning(text) == wanted, seed
    return Counter(step.name for side in steps for step in side)


def test_independent_edits_merge_to_both_either_way_round():
    # The examples come last, so that a new one changes no other case's seed.
    bases = [*(generated_text(random.Random(seed)) for seed in range(30)), *example_texts()]
    made = sum((check_independent(base, seed) for seed, base in enumerate(bases)), Counter())
    assert min(made[kind] for kind in Steps.KINDS) >= 3, made


def clashing_steps(base, dice):
    graph = GraphFile(PATH, base)
    node = dice.choice(sorted(graph.nodes))
    leaves = [name for name in sorted(graph.nodes) if not graph.nodes[name].children]
    first, second, third = dice.sample(leaves, 3) if len(leaves) > 2 else [None] * 3

    def setting(value):
        return lambda s: s.edit.set(s.at(node, "disputed"), value)

    def adding(port):
        def run(s):
            s.edit.add_node("twin", "new.twin", {port: 1})
            s.edit.set(("outputs", port), {"from": "twin"})

        return run

    def moving(child, parent):
        def run(s):
            if old := graph.parents.get(child):
                s.edit.disconnect(s.at(old, "children", graph.nodes[old].children.index(child)))
            s.edit.append(s.at(parent, "children"), child)

        return run

    def remove(s):
        s.edit.remove_node(node)

    pairs = {
        "value": (node, setting("ours"), setting([1, 2])),
        "edited": (node, remove, setting("theirs")),
        "wired": (node, remove, lambda s: s.edit.set(("outputs", "more"), {"from": node})),
        "name": ("one", *(lambda s, n=n: s.edit.rename_node(node, n) for n in ("one", "two"))),
        "namesakes": ("twin", adding("p"), adding("q")),
    }
    if first:
        pairs["parents"] = first, moving(first, second), moving(first, third)
        pairs["loop"] = second, moving(first, second), moving(second, first)
    sort = dice.choice(sorted(pairs))
    return sort, *pairs[sort]


def check_conflict(base, seed):
    sort, node, *runs = clashing_steps(base, random.Random(seed))

    def side(*more):
        return applied(base, [Step("", run, set(), set()) for run in more])

    def elsewhere(name):
        return lambda s: s.edit.declare("variables", name, {"type": name})

    ours, theirs = side(runs[0], elsewhere("own")), side(runs[1], elsewhere("other"))
    text, faults = merged(base, ours, theirs)
    assert len(faults) == 1 and f"node {node!r}: merge conflict" in faults[0], (seed, faults)
    graph = GraphFile(PATH, text)
    assert [str(fault) for fault in graph.faults] == faults  # the tree is sound
    for run, choice in zip(runs, ("ours", "theirs"), strict=True):
        taken = GraphFile(PATH, resolved(graph, 0, choice))
        wanted = GraphFile(PATH, side(run, elsewhere("own"), elsewhere("other")))
        changes = difference(wanted.toml.data, taken.toml.data).changes
        assert not taken.faults
        # An output that the other side added is no part of the conflict.
        assert not [c for c in changes if (c.verb, c.part.section) != ("added", "outputs")], (
            seed,
            sort,
            choice,
        )
    return sort


def test_either_side_of_a_conflict_can_be_had_back_from_the_file_alone():
    bases = [*example_texts(), *(generated_text(random.Random(seed)) for seed in range(20))]
    assert len({check_conflict(base, seed) for seed, base in enumerate(bases)}) == 7
