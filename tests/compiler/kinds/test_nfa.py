import itertools
import random
import re

import pytest

from support.charts import note, say, state, to, wait
from support.graphs import code_of, faults, through_json
from support.tracing import class_lines, without_tracing
from wirework.compiler import load
from wirework.runtime import Clock, Context, RunawayError, SnapshotError
from wirework.runtime.actor import NEVER


def final(*actions, **keys):
    return state(type="chart.final", **({"entry": to(*actions)} if actions else {}), **keys)


def on(event, target, **keys):
    return {"on": event, "to": target, **keys}


@pytest.fixture
def nfa(graph):
    def nfa(nodes, **sections):
        return load(graph("nfa", nodes, **{"initial": next(iter(nodes)), **sections}))

    return nfa


def random_pattern(dice, size):
    """A regular expression, and its automaton by Thompson's construction."""
    nodes, names = {"start": state(), "end": final("found"), "found": note("x")}, itertools.count()

    def link(source, target, **keys):
        nodes[source].setdefault("transitions", []).append({"to": target, **keys})

    def build(size, source, target):
        if size == 1:
            text, events = dice.choice(
                [*zip("abc", "abc", strict=True), (".", "*"), ("[ac]", [*"ac"])]
            )
            link(source, target, on=events)
            return text
        first, second = (f"s{next(names)}" for _ in range(2))
        nodes[first], nodes[second] = state(), state()
        operator, left = dice.choice("....||*+?"), dice.randrange(1, size)
        if operator == "|":
            return f"(?:{build(left, source, target)}|{build(size - left, source, target)})"
        if operator == ".":
            link(first, second)
            return build(left, source, first) + build(size - left, second, target)
        link(source, first if operator == "+" else [first, target])
        link(second, target if operator == "?" else [first, target])
        return f"(?:{build(size - 1, first, second)}){operator}"

    pattern = build(size, "start", "end")
    nodes["trap"] = state()
    link("start", "trap", on=[*"abc"])  # so that every letter is in the alphabet
    return pattern, nodes


def test_it_matches_where_a_regular_expression_does(nfa):
    verdicts = set()
    for seed in range(40):
        dice, anywhere = random.Random(seed), seed % 2 == 0
        pattern, nodes = random_pattern(dice, 2 + seed % 7)
        cls = nfa(nodes, name=f"pattern_{seed}", anywhere=anywhere)
        for _ in range(12):
            machine, text, matches = cls(), "", 0
            for letter in ["", *dice.choices("abc", k=8)]:
                if letter:
                    machine.send(letter)
                text += letter
                if dice.random() < 0.1:
                    snapshot, machine = through_json(machine.snapshot()), cls()
                    machine.restore(snapshot)
                expected = bool(re.fullmatch(".*" * anywhere + pattern, text))
                matches += expected
                assert (machine.is_in("end"), len(machine.log)) == (expected, matches), (
                    pattern,
                    text,
                )
                verdicts.add((anywhere, expected))
    assert len(verdicts) == 4


COMBOS = {"double": "aa", "sweep": "aab", "counter": "aba", "slam": "bcab"}
WINDOW = 12  # ticks


def combos():
    nodes = {"ready": state(*(on(f"key.{keys[0]}", f"{name}_1") for name, keys in COMBOS.items()))}
    for name, keys in COMBOS.items():
        for count, key in enumerate(keys[1:], 1):
            target = f"{name}_{count + 1}" if count + 1 < len(keys) else name
            nodes[f"{name}_{count}"] = state(on(f"key.{key}", target), {"after": WINDOW / 60})
        nodes |= {name: final(f"say_{name}"), f"say_{name}": note(name)}
    return nodes


@pytest.mark.parametrize("on_match", ["continue", "restart"])
def test_overlapping_timed_combos_match_the_last_presses(nfa, on_match):
    dice, clock, cls = random.Random(3), Clock(), nfa(combos(), on_match=on_match)
    machine, run, expected = cls(Context(clock=clock)), "", []
    for _ in range(1500):
        gap, key = dice.choice([0, 1, 5, 5, 5, WINDOW - 1, WINDOW, 40]), dice.choice("aaabbc")
        clock.tick += gap
        if dice.random() < 0.5:  # it makes no difference whether the tick's update has come
            machine.update()
        machine.send("noise")
        machine.send(f"key.{key}.left")
        run = run * (gap < WINDOW) + key
        matched = sorted(name for name, keys in COMBOS.items() if run.endswith(keys))
        expected += matched
        run *= not (matched and on_match == "restart")
    assert machine.log == expected
    assert set(expected) >= COMBOS.keys() - {"sweep"}
    assert ("sweep" in expected) == (on_match == "continue")


def test_a_window_survives_a_snapshot_and_an_idle_machine_asks_for_no_ticks(nfa):
    cls = nfa(combos())
    machine, other = cls(), cls()
    machine.send("key.b")
    machine.advance(0.1)
    other.restore(through_json(machine.snapshot()))
    other.advance(5 / 60)
    assert (other.states, other._wake) == (["ready", "slam_1"], WINDOW)
    other.advance(1 / 60)
    assert (other.states, other._wake) == (["ready"], NEVER)
    with pytest.raises(SnapshotError, match="slam_1"):
        nfa({"ready": state(on("a", "end")), "end": final()}, name="other")().restore(
            machine.snapshot()
        )


def test_time_moves_a_possibility_on_or_holds_it_back(nfa):
    nodes = {
        "up": state(on("press", "down")),
        "down": state(
            {"after": 1, "to": "charged"}, on("release", "tap", after=0.1), {"on": "repeat"}
        ),
        "charged": final(id="charged.fully"),
        "tap": final(),
    }
    machine = nfa(nodes)()
    for held, expected in [(0.05, ["up"]), (0.5, ["tap", "up"])]:
        machine.send("press")
        machine.advance(held)
        machine.send("release")
        assert machine.states == expected
    machine.send("press")
    machine.advance(0.5)
    machine.send("repeat")  # with no `to`, so it doesn't start the timer again
    machine.advance(0.5)
    assert machine.states == ["charged.fully", "up"] and machine.is_in("charged.fully")


def test_guards_read_variables_payloads_and_the_set_before_the_event(nfa):
    nodes = {
        "ready": state(on("hit", "hard", **{"if": "hit.value > least"}), on("hit", "any")),
        "hard": state(),
        "any": state(on("hit", "end", **{"if": "In(hard)"})),
        "end": final("tell"),
        "tell": say("hit.value"),
    }
    least = {"least": {"type": "int", "default": 5}}
    machine = nfa(nodes, events={"hit": {"type": "int"}}, variables=least)()
    for value in (1, 9, 2, 3, 6, 7):
        machine.send("hit", value=value)
    assert machine.log == ["2", "7"]


def test_a_state_can_run_a_recogniser_until_it_matches(graph):
    graph("nfa", combos(), "combo", initial="ready", on_match="finish")
    nodes = {
        "locked": state(entry=to("combo")),
        "combo": {"type": "combo.graph.toml", "done": to("open")},
        "open": state(),
    }
    door = load(graph("statechart", nodes))()
    for gap, expected in [(0, "locked"), (1, "locked"), (0.1, "open")]:
        door.advance(gap)
        door.send("key.a")
        assert door.states == [expected]


def test_a_match_sends_an_event_and_one_that_feeds_itself_is_a_runaway(nfa):
    def echoing(event):
        shout = {"type": "event.send", "event": event}
        return nfa(
            {"ready": state(on("a", "end")), "end": final("shout"), "shout": shout}, name=event
        )

    sent = []
    echoing("combo")(Context(on_send=sent.append)).send("a")
    assert [each.name for each in sent] == ["combo"]
    with pytest.raises(RunawayError, match="'end', 'ready'"):
        echoing("a")().send("a")


def test_code_stays_small_where_the_subsets_are_countless(graph, nfa):
    """An `a` that is the 300th letter from the end: a deterministic machine needs 2^300 states."""
    nodes = {"s0": state(on("a", "s1")), "s300": final()}
    nodes |= {f"s{n}": state(on(["a", "b"], f"s{n + 1}")) for n in range(1, 300)}
    assert code_of(graph("nfa", nodes, initial="s0")).count("\n") < 8 * 300
    machine = nfa(nodes)()
    for letter in "ab" * 150:
        machine.send(letter)
    assert len(machine.states) == 151 and machine.is_in("s300")


def test_a_debug_build_adds_only_trace_lines(graph):
    path = graph("nfa", combos(), initial="ready")
    plain, traced = (code_of(path, debug) for debug in (False, True))
    assert "trace.fired" in traced
    assert class_lines(without_tracing(traced)) == class_lines(plain.splitlines())


SOUND = {"ready": state(on("a", "end")), "end": final("tell"), "tell": note("x")}


@pytest.mark.parametrize(
    ("changes", "sections", "expected"),
    [
        ({"x": state(type="chart.parallel")}, {}, "chart.parallel can't be used in an nfa"),
        ({"x": state(type="chart.history")}, {}, "nothing to remember"),
        ({"x": {"type": "on.start"}}, {}, "It has no triggers"),
        ({"tell": wait(1)}, {}, "Its actions can't take time"),
        ({"tell": note("x", then=to("ready"))}, {}, "only a transition can"),
        ({"x": state(children=["y"]), "y": state()}, {}, "have no children"),
        ({"x": state(entry=to("tell"))}, {}, "can't have `entry`"),
        ({"x": state(tick=to("tell"))}, {}, "can't have `tick`"),
        ({"x": final(exit=to("tell"))}, {}, "can't have `exit`"),
        ({"x": state(on("a", "end", do=to("tell")))}, {}, "an nfa has no `do`"),
        ({"x": state(on("a", "end", weight=2))}, {}, "an nfa has no `weight`"),
        ({"x": state(on("a", "end", poll=1))}, {}, "an nfa has no `poll`"),
        ({"x": state(on("a", "end", internal=True))}, {}, "an nfa has no `internal`"),
        ({"x": state({"if": "true"})}, {}, "it needs `to`"),
        ({"x": state(on("a", ["end", "redy"]))}, {}, "Did you mean 'ready'?"),
        ({"x": state()}, {}, "it is never possible"),
        ({"x": note("x")}, {}, "it never runs"),
        ({}, {"initial": ["ready", "tell"]}, "`initial` is 'tell', which is no state"),
        ({}, {"initial": []}, 'Add `initial = "ready"`'),
        ({}, {"on_match": "restrat"}, "Did you mean 'restart'?"),
        ({}, {"anywhere": "yes"}, "true or false"),
    ],
)
def test_a_fault_gets_one_message(graph, changes, sections, expected):
    (found,) = faults(graph("nfa", SOUND | changes, **{"initial": "ready", **sections}))
    assert expected in found


def test_a_machine_needs_a_state_and_should_have_a_final_one(graph):
    assert "needs a state" in faults(graph("nfa", {}))[0]
    assert "never matches" in faults(graph("nfa", {"ready": state()}))[0]
