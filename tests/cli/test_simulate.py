import json

import pytest

CHART = """
kind = "statechart"
initial = "well"

[events.hurt.fields]
damage = { type = "float", min = 0 }
by = { type = "str" }
at = { type = "vec3" }

[nodes.well]
type = "chart.state"
transitions = [{ on = "hurt", if = "hurt.damage > 3", to = "down", do = { to = "tell" } }]

[nodes.down]
type = "chart.state"
transitions = [{ after = 2, to = "well" }]

[nodes.tell]
type = "flow.log"
message = { expr = "hurt.by + '|' + str(hurt.at.y)" }
"""


@pytest.fixture
def chart(write):
    return write("chart.graph.toml", CHART)


def states(result):
    return [json.loads(line)["states"] for line in result.out.splitlines()]


def test_a_payload_reaches_guards_under_a_dotted_name_too(cli, chart):
    result = cli("simulate", chart, "hurt", "hurt:damage=3", "hurt.fire:damage=3.5", "+2")
    assert states(result) == [["well"], ["well"], ["well"], ["down"], ["well"]]
    assert "warning" not in result.err


@pytest.mark.parametrize(
    ("fields", "logged"),
    [
        ("by=arrow,at=[1,2,3]", "arrow|2.0"),
        (" at = [1, 2, 3], by = an arrow, barbed", "an arrow, barbed|2.0"),
        ('by="a,at=1"', "a,at=1|0.0"),
        ("by=7", "7|0.0"),
        ("by=", "|0.0"),
    ],
)
def test_values_are_written_as_in_a_file_but_text_needs_no_quotes(cli, chart, fields, logged):
    assert cli("simulate", chart, f"hurt:damage=5,{fields}").err.endswith(f"] {logged}\n")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("hurt:damge=5", "no field 'damge'. Did you mean 'damage'?"),
        ("hurt:damage=much", "field 'damage': expected float, but found 'much'.\n"),
        ("hurt:damage=-1", "field 'damage'"),
        ("alarm:level=1", "Declare it in `[events]`"),
        ("+-1", "is no time"),
    ],
)
def test_a_wrong_step_is_refused_before_anything_runs(cli, chart, step, message):
    result = cli("simulate", chart, "hurt", step)
    assert (result.code, result.out) == (2, "") and message in result.err


def test_only_an_event_that_no_descriptor_matches_is_warned_of(cli, chart, write):
    result = cli("simulate", chart, "hurt.fire", "hurts", "hurt:5")
    assert result.err.splitlines() == [
        "warning: nothing hears 'hurts'. Did you mean 'hurt'?",
        "warning: nothing hears 'hurt:5'. Write a payload as event:field=value.",
    ]
    chart = write("any.graph.toml", CHART.replace('on = "hurt"', 'on = "*"'))
    assert cli("simulate", chart, "hurts").err == ""


def test_an_activity_is_simulated_too(cli, write):
    activity = write(
        "swing.graph.toml",
        """
        kind = "activity"
        [nodes]
        click = { type = "on.event", event = "input.press", then = { to = "swinging" } }
        swinging = { type = "chart.state", transitions = { after = 0.5, to = "rest" } }
        rest = { type = "chart.final" }
        """,
    )
    result = cli("simulate", activity, "input.press.mouse_left:position=[3,4]", "+1")
    assert (result.err, states(result)) == ("", [[], ["swinging"], []])


def test_details_show_what_runs_the_variables_and_what_was_sent(cli, write):
    activity = write(
        "door.graph.toml",
        """
        kind = "activity"
        variables = { "knocks so far" = 0, at = [1.0, 2.0, 3.0] }
        events = { creak = { type = "float" } }
        [nodes]
        knock = { type = "on.event", event = "knock", then = [{ to = "count" }, { to = "linger" }] }
        count = { type = "variable.set", variable = "knocks so far", value = 1 }
        linger = { type = "flow.wait", then = { to = "shut" } }
        shut = { type = "event.send", event = "creak", value = 0.5 }
        """,
    )
    result = cli("simulate", activity, "knock", "+1", "+1", "--details")
    lines = list(map(json.loads, result.out.splitlines()))
    assert [line["running"] for line in lines] == [[], ["knock", "linger"], [], []]
    assert lines[1]["variables"] == {"knocks so far": 1, "at": [1.0, 2.0, 3.0]}
    creak = {"event": "creak", "receiver": "*", "fields": {"value": 0.5}}
    assert [line["sent"] for line in lines] == [[], [], [creak], []]
    assert cli("simulate", activity, "knock").out == '{"states": []}\n' * 2
