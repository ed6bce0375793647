import pytest

from support.charts import note, state, to, wait
from support.graphs import faults, toml


def warnings(write, nodes, **sections):
    sections = {"initial": next(iter(nodes)), "variables": {"log": [""], "n": 0}, **sections}
    found = faults(write("chart.graph.toml", toml("statechart", nodes=nodes, **sections)))
    assert all("warning: " in each for each in found), found
    return [(each.split("'")[1], each.partition("warning: ")[2]) for each in found]


def on(event, target, **keys):
    return {"on": event, "to": target, **keys}


def test_only_the_outermost_unreachable_state_is_named(write):
    nodes = {
        "a": state(on("x", "b", **{"if": "false"}), on("y", "deep"), entry=to("pause")),
        "b": state(children=["b1"]),
        "b1": state(),
        "p": state(type="chart.parallel", children=["left", "right"]),
        "left": state(children=["skipped", "deep"]),
        "right": state(children=["h", "first", "usual"], initial=to("h")),
        "h": state(type="chart.history", default=to("usual")),
        "pause": wait(1, then=to("later")),
        **{name: state() for name in ("skipped", "deep", "first", "usual", "later")},
    }
    found = warnings(write, nodes)
    assert sorted(name for name, _ in found) == ["b", "first", "skipped"]
    assert all("never entered" in message for _, message in found)


def test_two_opposite_arrows_with_no_trigger_are_both_marked(write):
    nodes = {
        "alive": state({"if": "n < 25", "to": "flee"}, children=["patrol", "chase"]),
        "patrol": state(on("saw", "chase"), to("chase")),
        "chase": state(to("patrol")),
        "flee": state(),
    }
    found = [(name, message.partition(". ")[0]) for name, message in warnings(write, nodes)]
    loop = "it goes round 'patrol', 'chase' for ever, with no trigger"
    assert sorted(found) == [
        ("chase", f"transition 1: {loop}"),
        ("patrol", f"transition 2: {loop}"),
    ]


@pytest.mark.parametrize(
    ("first", "is_endless"),
    [
        (state(to("b")), True),
        (state({"after": 0, "to": "b"}), True),
        (state({"after": 1, "to": "b"}), False),
        (state({"if": "n > 0", "to": "b"}), True),  # once it holds, nothing changes it
        (state({"if": "n > 3", "to": "out"}, to("b")), True),  # nothing in the loop changes `n`
        (state({"if": "len(log) > 3", "to": "out"}, to("b"), entry=to("count")), False),
    ],
)
def test_a_loop_is_marked_only_if_nothing_can_end_it(write, first, is_endless):
    nodes = {"a": first, "b": state(on("x", "out"), to("a")), "out": state()}
    found = warnings(write, nodes | {"count": note("")})
    assert any("for ever" in message for _, message in found) == is_endless


@pytest.mark.parametrize(
    ("first", "second", "is_shadowed"),
    [
        ({"on": "hit"}, {"on": "hit"}, True),
        ({"on": "hit"}, {"on": "hit.hard", "if": "n > 0"}, True),
        ({"on": "*"}, {"on": ["hit", "miss"]}, True),
        ({"on": "hit", "if": "n > 0"}, {"on": "hit", "if": "n > 0"}, True),
        ({}, {"on": "hit"}, True),
        ({"after": 1}, {"after": 2, "if": "n > 0"}, True),
        ({"on": "hit.hard"}, {"on": "hit"}, False),
        ({"on": "hit"}, {"on": ["hit", "miss"]}, False),
        ({"on": "hit", "if": "n > 0"}, {"on": "hit"}, False),
        ({"on": "hit", "weight": 1}, {"on": "hit", "weight": 1}, False),
        ({"after": 2}, {"after": 1, "if": "n > 0"}, False),
        ({"if": "n > 0"}, {"on": "hit", "if": "n > 1"}, False),
    ],
)
def test_a_transition_that_another_always_beats_is_marked(write, first, second, is_shadowed):
    found = warnings(write, {"a": state(first | to("b"), second | to("b")), "b": state()})
    message = "transition 2: it never fires, as transition 1 always does first. Tell them apart."
    assert found == [("a", message)] * is_shadowed


def test_a_transition_that_every_inner_state_beats_is_marked(write):
    nodes = {
        "outer": state(on("hit", "a"), on("miss", "a"), children=["a", "b"]),
        "a": state(on(["hit", "miss"], "b")),
        "b": state(on("hit", "a")),
    }
    ((name, message),) = warnings(write, nodes)
    assert name == "outer" and message.startswith("transition 1: it never fires, as every state")


@pytest.fixture
def checked(write, cli, tmp_path):
    def checked(hears, sends, project="", how="event.send"):
        if project is not None:
            write("wirework.toml", f'name = "game"\n{project}')
        ear = {"a": state(on(hears, "a"))}
        mouth = {"a": state(entry=to("say")), "say": {"type": how, "event": sends}}
        write("ear.graph.toml", toml("statechart", nodes=ear))
        write("mouth.graph.toml", toml("statechart", nodes=mouth))
        result = cli("check", tmp_path)
        assert result.code == 0, result.err
        return [line.partition("warning: ")[2] for line in result.err.splitlines()]

    return checked


def test_an_event_that_nobody_sends_or_hears_gets_the_nearest(checked):
    assert checked("saw_player", "saw_player") == checked("saw", "saw.player") == []
    assert checked("saw_palyer", "saw_player") == [
        "nobody sends 'saw_palyer'. Did you mean 'saw_player'?",
        "nobody hears 'saw_player'. Did you mean 'saw_palyer'?",
    ]
    assert checked("go", "go", how="event.raise")[1] == "nothing in this graph hears 'go'."


def test_events_from_outside_the_graphs_can_be_declared_or_found_in_python(checked, write):
    assert "declare it with `outside = true`" in checked("died", "alarm")[0]
    write("nodes/siren.py", "HEARD = 'alarm'")
    assert checked("died", "alarm", "[events]\ndied = { outside = true }") == []


def test_with_no_project_only_slips_are_reported(checked):
    assert checked("died", "alarm", None) == checked("input.press.space", "alarm", None) == []
    assert checked("input.press.spcae", "alarm", None) == [
        "nobody sends 'input.press.spcae'. Did you mean 'input.press.space'?"
    ]
    assert checked("done.state.a", "alarm", None)[0].startswith("nobody sends 'done.state.a'.")


def test_an_error_elsewhere_does_not_hide_a_loop_or_invent_one(write):
    nodes = {"a": state(to("b"), entry=to("walk")), "walk": {"type": "move.follow_path"}}
    for back, is_marked in ((to("a"), True), ({"if": "hp < 1", "to": "a"}, False)):
        text = toml("statechart", initial="a", nodes=nodes | {"b": state(back)})
        found = faults(write("chart.graph.toml", text))
        assert "port 'points' has no value" in str(found)
        assert sum("for ever" in each for each in found) == 2 * is_marked


def test_a_transition_with_no_trigger_beats_all_that_wait_wherever_it_is_listed(write):
    nodes = {"a": state({"after": 3, "to": "b"}, on("hit", "b"), to("b")), "b": state()}
    found = [message.partition(" always")[0] for _, message in warnings(write, nodes)]
    assert found == [f"transition {n}: it never fires, as transition 3" for n in (1, 2)]


def test_an_event_is_not_taken_for_a_slip_of_its_opposite(checked):
    found = checked("lost_player", "alarm", "[events]\nsaw_player = {}")
    assert found[0].startswith("nobody sends 'lost_player'. If a program")


def test_waits_between_choices_start_their_count_again(write):
    nodes = {"s": state(entry=to("c0")), "c150": note("")}
    for number in range(150):
        then = {"then": to(f"w{number}")}
        nodes[f"c{number}"] = {"type": "flow.branch", "condition": {"expr": "n == 0"}, **then}
        nodes[f"w{number}"] = wait(1, then=to(f"c{number + 1}"))
    assert warnings(write, nodes) == []
