"""Each reason that something didn't fire, in each kind."""

import dataclasses
import json

import pytest

from support.charts import state, to, wait
from support.games import thing
from support.graphs import toml, wire
from support.tracing import FUZZY, RULES
from wirework.compiler import load, load_game
from wirework.runtime import WireworkError, explaining, trace

VARIABLES = {"health": {"type": "float", "default": 25.0}, "alert": {"type": "bool"}}


@pytest.fixture
def records():
    with trace.listen((found := []).append, explaining.KINDS):
        yield found


@pytest.fixture
def start(write, records):
    """Gives an instance, and a function that asks about it."""

    def start(kind, nodes, **sections):
        first = {"initial": next(iter(nodes))} if kind in ("statechart", "nfa") else {}
        text = toml(kind, **first, variables=VARIABLES, nodes=nodes, **sections)
        graph = load(write("it.graph.toml", text), debug=True)()

        def ask(*question, **options):
            before, answer = graph.snapshot(), explaining.why(graph, records, *question, **options)
            assert graph.snapshot() == before
            assert json.dumps(dataclasses.asdict(answer))
            return answer.reason, answer.text

        return graph, ask

    return start


@pytest.mark.parametrize(
    ("guard", "said"),
    [
        ("health < 25", "health < 25 was false: health was 25"),
        ("alert", "alert was false"),
        ("health<=25 and alert", "health<=25 and alert was false, as alert was false"),
        (
            "alert or health > 2 * 15",
            (
                "alert or health > 2 * 15 was false, as alert was false; "
                "health > 2 * 15 was false: health was 25"
            ),
        ),
        (
            "not (alert or health > 2)",
            "not (alert or health > 2) was false, as health > 2 was true: health was 25",
        ),
        (
            "health != 25 and 1 / (health - 25) > 0",  # whose second part would raise
            (
                "health != 25 and 1 / (health - 25) > 0 was false, as "
                "health != 25 was false: health was 25"
            ),
        ),
        (wire("low"), "low was false: health was 25"),
        ('In("b")', 'In("b") was false'),
        ("hurt.amount > 5", "hurt.amount > 5 was false: hurt.amount was 3"),
    ],
)
def test_a_guard_in_its_authors_words(start, guard, said):
    low = {"type": "logic.compare", "a": wire("variables.health"), "b": 10, "test": "<"}
    nodes = {"a": state({"on": "hurt", "if": guard, "to": "b"}), "b": state(), "low": low}
    chart, ask = start(
        "statechart", nodes, events={"hurt": {"fields": {"amount": {"type": "int"}}}}
    )
    chart.send("hurt", amount=3)
    chart.health = 0.0  # it tells of what the guard saw
    assert ask("a", 0) == ("guard", f"At tick 0, {said}.")


def test_a_number_that_is_nearly_round_is_not_rounded(start):
    chart, ask = start("statechart", {"a": state({"if": "health <= 24", "to": "b"}), "b": state()})
    chart.health = 24.0000001
    chart.advance(0.1)
    assert ask("a", 0)[1] == "At tick 6, health <= 24 was false: health was 24.0000001."


def test_events_states_and_rivals(start):
    chart, ask = start(
        "statechart",
        {
            "outer": state({"on": "go", "to": "far"}, children=["a", "b"]),
            "a": state({"on": "go", "to": "b"}, {"on": "go.on", "to": "far"}),
            "b": state({"on": "back", "to": "a"}, {"on": "x", "if": "1 > 2", "to": "a"}),
            "far": state(),
        },
    )
    assert ask("b", 0) == ("inactive", "'b' isn't active: 'a' is.")
    chart.send("back")
    assert ask("a", 0) == ("unheard", "It waits for 'go', which didn't come. It heard 'back'.")
    chart.send("go.on")
    assert ask("a", 0) == ("fired", "It fired at tick 0.")
    taken = "At tick 0 it heard 'go.on', but transition 1 of 'a' (to 'b') took it first."
    assert ask("a", 1) == ask("outer", 0) == ("taken", taken)
    early = "At tick 0 it heard 'back', but 'b' wasn't active. It is now."
    assert ask("b", 0) == ("inactive", early)
    assert ask("b", 1) == ("never", "It can never fire, as its guard is always false.")
    with pytest.raises(WireworkError, match="'b' has no transition 3"):
        ask("b", 2)


def test_timers_and_polls(start, records):
    ways = {"if": "alert", "poll": 1.0, "to": "b"}, {"after": 2.0, "to": "b"}
    chart, ask = start("statechart", {"a": state(*ways, {"after": 9.0, "to": "b"}), "b": state()})
    chart.advance(0.5)
    assert ask("a", 1) == ("timer", "Its timer has 1.5 s (90 ticks) left.")
    looks = "It looks again in 0.5 s (30 ticks)."
    chart.alert = True
    assert ask("a", 0) == ("guard", f"At tick 0, alert was false. {looks}")
    records.clear()
    assert ask("a", 0)[0] == "asleep"
    assert ask("a", 0)[1].endswith(looks)
    chart.advance(1.0)
    assert ask("a", 0) == ("fired", "It fired at tick 60.")
    left = "'a' isn't active: 'b' is. It was left at tick 60, by transition 1 of 'a' (to 'b')."
    assert ask("a", 2) == ("inactive", left)


def test_a_conflict_between_regions_and_a_draw(start):
    chart, ask = start(
        "statechart",
        {
            "both": state(type="chart.parallel", children=["left", "right"]),
            "left": state({"on": "go", "to": "out"}),
            "right": state({"on": "go", "to": "far"}),
            "out": state(*({"on": "roll", "weight": w, "to": "far"} for w in (0, 1))),
            "far": state(),
        },
    )
    chart.send("go")
    reason, text = ask("right", 0)
    assert (ask("left", 0)[0], reason) == ("fired", "conflict")
    assert "so was one of 'left'" in text
    chart.send("roll")
    drawn = "At tick 0 it was enabled, but the draw chose transition 2 of 'out' (to 'far')."
    assert ask("out", 0) == ("chance", drawn)


def test_an_event_that_went_to_another_object(write, records):
    nodes = {"a": state({"on": "alarm", "to": "b"}), "b": state()}
    write("guard.graph.toml", toml("statechart", initial="a", nodes=nodes))
    scene = {"east": thing("mind"), "mind": {"type": "guard.graph.toml"}, "west": thing()}
    write("main.scene.toml", toml("scene", nodes=scene))
    game = load_game(write("wirework.toml", 'scene = "main.scene.toml"').parent, debug=True)
    game.send("alarm", to="west")
    game.step()
    answer = explaining.why(explaining.subject_named(game, "east/mind"), records, "a", 0)
    assert answer.reason == "elsewhere"
    assert answer.text.startswith("At tick 1, 'alarm' went to 'west', and not to this object.")
    with pytest.raises(WireworkError, match="is called 'west/mind'"):
        explaining.subject_named(game, "west/mind")


def test_a_recogniser(start):
    nodes = {
        "ready": state({"on": "a", "to": "half"}),
        "half": state({"on": "b", "if": "alert", "to": "done"}, {"after": 1.0, "to": "ready"}),
        "done": {"type": "chart.final"},
    }
    combo, ask = start("nfa", nodes)
    combo.send("b")
    assert ask("half", 0) == ("inactive", "At tick 0 it heard 'b', but 'half' wasn't possible.")
    combo.send("a"), combo.advance(0.25)
    assert ask("half", 1) == ("timer", "Its timer has 0.75 s (45 ticks) left.")
    combo.send("b")
    assert ask("half", 0) == ("guard", "At tick 15, alert was false.")
    assert ask("ready", 0) == ("fired", "It fired at tick 0.")


def test_an_activitys_triggers_and_branches(start):
    activity, ask = start(
        "activity",
        {
            "asked": {"type": "on.event", "event": "go", "then": to("which")},
            "which": {
                "type": "flow.branch",
                "condition": {"expr": "health < 9"},
                "else": to("nap"),
            },
            "nap": wait(1.0),
            "weak": {
                "type": "on.condition",
                "condition": {"expr": "health < 5"},
                "then": to("rest"),
            },
            "later": {"type": "on.after", "seconds": 3.0, "then": to("rest")},
            "rest": wait(1.0),
        },
    )
    activity.advance(0.5)
    assert ask("asked")[0] == "unheard"
    assert ask("weak") == ("guard", "At tick 30, health < 5 was false: health was 25.")
    assert ask("later") == ("timer", "It next looks in 2.5 s (150 ticks).")
    activity.send("go")
    assert ask("asked") == ("fired", "It fired at tick 30.")
    assert ask("which", "else") == ("fired", "It was taken at tick 30.")
    false = "At tick 30, health < 9 was false: health was 25. So it left by 'else'."
    assert ask("which", "then") == ("guard", false)
    activity.send("go")
    reason, text = ask("asked")
    assert (reason, "its last run was still going" in text) == ("taken", True)


TREE = {
    "root": {"type": "behavior.selector", "reactive": True, "children": ["escape", "idle", "last"]},
    "escape": {"type": "behavior.sequence", "children": ["weak", "run"]},
    "weak": {"type": "behavior.condition", "condition": {"expr": "health < 25"}},
    **{name: wait(9.0) for name in ("run", "idle", "last")},
}


def test_a_tree_also_in_the_ticks_that_need_no_walk(start):
    tree, ask = start("behavior", TREE)
    tree.health = 30.0
    tree.advance(0.5)
    false = "At tick 30, health < 25 was false: health was 30."
    assert ask("weak") == ("guard", false)
    assert ask("run") == ("guard", f"'escape' stopped at 'weak'. {false}")
    assert ask("idle") == ("fired", "It is running.")
    assert ask("last") == ("taken", "'idle' comes before it in 'root', and is running.")


def test_a_cooldown_is_not_blamed_on_the_condition_before_it(start):
    nodes = {
        "root": {"type": "behavior.sequence", "children": ["fit", "rarely"]},
        "fit": {"type": "behavior.condition", "condition": {"expr": "health > 5"}},
        "rarely": {"type": "behavior.cooldown", "seconds": 2.0, "children": ["shout"]},
        "shout": {"type": "event.send", "event": "alarm"},
    }
    tree, ask = start("behavior", nodes)
    tree.advance(0.5)
    left = "The cooldown 'rarely' has 1.5 s (90 ticks) left. It last ran at tick 0."
    assert ask("shout") == ("timer", left)


def test_a_graph_inside_another(start, write):
    write("tree.graph.toml", toml("behavior", variables=VARIABLES, nodes=TREE))
    inner = {"a": state({"after": 2.0, "to": "b"}), "b": state()}
    write("inner.graph.toml", toml("statechart", initial="a", nodes=inner))
    nodes = {
        "busy": state({"on": "stop", "to": "rest"}, entry=to("tree", "inner")),
        "rest": state(),
    }
    nodes |= {name: {"type": f"{name}.graph.toml"} for name in ("tree", "inner")}
    chart, ask = start("statechart", nodes)
    chart.advance(1.0)
    assert ask("a", 0, use="inner") == ("timer", "Its timer has 1 s (60 ticks) left.")
    assert ask("run", use="tree")[1].endswith("health < 25 was false: health was 25.")
    chart.send("stop")
    assert "'inner' isn't running." in ask("a", 0, use="inner")[1]
    with pytest.raises(WireworkError, match="runs no graph at a node 'rest'"):
        ask("a", 0, use="rest")


def test_rules(write, records):
    rules = load(write("it.graph.toml", RULES), debug=True)()
    assert explaining.why(rules, records, "hurt").reason == "asleep"
    for inputs, reason, text in [
        ({"health": 25.0}, "guard", "it failed: not (health < 25), as health = 25.0"),
        ({"health": 9.0, "armed": True}, "guard", "it failed: armed, as given"),
        ({"health": 0.0}, "taken", "'brave' outranks it, and gave flee = false"),
        ({"health": 9.0}, "fired", "it fired, and gave flee = true"),
    ]:
        rules(**inputs)
        answer = explaining.why(rules, records, "hurt")
        assert (answer.reason, answer.text) == (reason, f"At tick 0 {text}.")
        assert answer.values["health"] == f"{inputs['health']:g}"


def test_fuzzy_rules(write, records):
    fuzzy = load(write("it.graph.toml", FUZZY), debug=True)()
    fuzzy(health=10.0)
    first, second = (explaining.why(fuzzy, records, f"rules.{n}") for n in (1, 2))
    assert first.values == {"health is very low": "0.81", "health is not high": "1"}
    assert first.text == (
        "At tick 0 it fired to the degree 0.81. Its weakest term was health is very low, at 0.81."
    )
    assert (second.reason, second.values) == ("guard", {"health is high": "0"})
