import random

from support.graphs import code_of, through_json
from support.random_trees import FLAGS, PROBES, Reference, random_tree
from support.tracing import class_lines, without_tracing
from wirework.compiler import load
from wirework.runtime import Clock, Context

SEEDS = range(50)
VARIABLES = {flag: {"type": "bool"} for flag in FLAGS}


def play(cls, nodes, seed):
    """Compares each tick's starts, ticks and cancels, and returns them all."""
    dice, clock, log = random.Random(seed), Clock(), []
    context = Context(seed=seed, clock=clock, world=log)
    tree, reference, whole = cls(context), Reference(nodes, seed), []

    def maybe_send():
        if dice.random() < 0.06:
            for each in (tree, reference):
                each.send("xy"[clock.tick % 2])

    for tick in range(1, 300):
        assert (log, tree.running) == (reference.log, reference.running), f"{seed=}, {tick=}"
        whole += log
        if dice.random() < 0.04:
            snapshot, tree = through_json(tree.snapshot()), cls(context)
            tree.restore(snapshot)
            assert tree.snapshot() == snapshot
        log.clear()
        reference.log.clear()
        if dice.random() < 0.12:
            flag = dice.choice(FLAGS)
            reference.flags[flag] ^= True
            setattr(tree, flag, reference.flags[flag])
        clock.tick = reference.now = tick
        maybe_send()  # as a game does
        tree.update()
        reference.walk()
        maybe_send()  # as a test does
    tree.stop()
    reference.abort("n0")
    assert (log, tree.running) == (reference.log, [])
    return whole


def test_random_trees_do_what_the_reference_does_also_across_snapshots(graph, write):
    write("nodes/probes.py", PROBES)
    deeds = set()
    for seed in SEEDS:
        nodes = random_tree(random.Random(seed), size=6 + seed % 5 * 7)
        cls = load(graph("behavior", nodes, f"tree_{seed}", variables=VARIABLES))
        deeds.update(line.split()[0] for line in play(cls, nodes, seed))
    assert deeds == {"say", "look", "start", "tick", "cancel"}


def test_a_debug_build_adds_only_trace_lines(graph, write):
    write("nodes/probes.py", PROBES)
    path = graph("behavior", random_tree(random.Random(1), 80), variables=VARIABLES)
    plain, traced = (code_of(path, debug) for debug in (False, True))
    assert "trace.ran" in traced
    assert class_lines(without_tracing(traced)) == class_lines(plain.splitlines())


def test_code_grows_in_step_with_the_tree(graph, write):
    write("nodes/probes.py", PROBES)

    def lines_a_node(size):
        nodes = random_tree(random.Random(size), size)
        return code_of(graph("behavior", nodes, variables=VARIABLES)).count("\n") / len(nodes)

    assert lines_a_node(1000) < 1.2 * lines_a_node(100)
