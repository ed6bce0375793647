import pytest

from support.graphs import faults
from wirework.compiler import load, refactoring
from wirework.compiler.refactoring.renaming_events import event_names
from wirework.compiler.workspace import Workspace
from wirework.graphs import EditError

SETTINGS = """\
[events]
hurt = { outside = true, fields = { damage = { type = "float" } } } # any harm
"hurt.fire" = { outside = true, fields = { heat = { type = "vec2" } } }
hurts = { outside = true }
"""
GUARD = """\
kind = "statechart"
initial = ["chase", "calm"]

[variables]
chase = 1
hurt = 2.0
alert = { type = "int", scope = "squad" }

[nodes.alive]
type = "chart.parallel"
children = ["legs", "mind"]

[nodes.legs]
type = "chart.state"
children = ["chase", "caught"]
entry = { to = "watch" }

[nodes.chase]
type = "chart.state"
transitions = [
    { on = "hurt.fire", if = "hurt.fire.heat.x > hurt", to = "caught" },
    { on = ["hurts", "hurt.*"], if = "In(chase) and hurt.damage > chase" },
    { on = "hurts", do = { to = "gate.open" } },
]

[nodes.caught]
type = "chart.final"

[nodes.mind]
type = "chart.state"
id = "mind.1"
children = ["calm", "glad"]

[nodes.calm]
type = "chart.state"
transitions = [
    { on = "done.state.legs", if = "not In('chase') and In(\\"mind\\")", to = "glad" },
    { on = "done.state.mind.1", if = { from = "busy" } },
    { on = "input.press.space", if = { from = "watch.alert_seen" } },
]

[nodes.glad]
type = "chart.state"
entry = { to = "gate" }

[nodes.busy]
type = "logic.not"
a = { expr = "In('chase')" }

[nodes.gate]
type = "flow.gate"
then = { to = "count" }

[nodes.count]
type = "variable.set"
variable = "alert"
value = { expr = "alert + 1" }

[nodes.watch]
type = "watch.graph.toml"
"""
WATCH = """\
kind = "activity"

[variables]
alert = { type = "int", scope = "squad" }
alert_seen = false
fear = { type = "int", scope = "squad" }

[nodes.burnt]
type = "on.event"
event = "hurt.fire"
condition = { expr = "hurt.damage > alert" }
"""
OWN = 'kind = "function"\n[variables]\nalert = 1\n[outputs]\nlevel = { expr = "alert" }\n'


@pytest.fixture
def project(write, tmp_path):
    files = {"wirework": SETTINGS, "guard.graph": GUARD, "watch.graph": WATCH, "own.graph": OWN}
    for name, text in files.items():
        write(f"{name}.toml", text)
    return tmp_path


@pytest.fixture
def rename(cli, project):
    """Renames, checks that the project still compiles, and gives the texts that changed."""

    def rename(what, graph, old, new):
        before = {path: path.read_text("utf-8") for path in project.glob("*.toml")}
        result = cli("rename", what, project / f"{graph}.graph.toml", old, new)
        assert result.code == 0, result.err
        assert cli("check", project).code == 0, faults(project / "guard.graph.toml")
        after = {path: path.read_text("utf-8") for path in before}
        return {p.name.partition(".")[0]: text for p, text in after.items() if text != before[p]}

    return rename


def changed(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


def test_a_state_is_followed_into_guards_and_initial_but_a_variable_of_its_name_stays(rename):
    expected = changed(
        GUARD,
        ('["chase"', '["hunt"'),
        ("nodes.chase", "nodes.hunt"),
        ("In(chase)", "In(hunt)"),
        ("In('chase')", "In('hunt')"),
    )
    assert rename("node", "guard", "chase", "hunt") == {"guard": expected}


def test_a_state_that_is_no_word_gets_quotes(rename):
    text = rename("node", "guard", "chase", "guard's run")["guard"]
    assert text.count('In(\\"guard\'s run\\")') == 3


def test_a_done_event_follows_its_state_unless_that_has_an_id(rename, project):
    assert '"done.state.feet"' in rename("node", "guard", "legs", "feet")["guard"]
    text = rename("node", "guard", "mind", "head")["guard"]
    assert '"done.state.mind.1"' in text and 'In(\\"head\\")' in text
    guard = load(project / "guard.graph.toml")()
    guard.send("hurt.fire", heat=[3, 0])
    assert guard.states == ["caught", "glad"]


def test_wires_to_entries_follow_their_node(rename):
    expected = changed(GUARD, ('"gate', '"door'), ("nodes.gate", "nodes.door"))
    assert rename("node", "guard", "gate", "door") == {"guard": expected}


def test_an_event_takes_its_family_and_the_reads_of_its_fields_along(rename):
    assert rename("event", "guard", "hurt", "wound") == {
        "wirework": changed(SETTINGS, ("hurt =", "wound ="), ("hurt.", "wound.")),
        "guard": changed(GUARD, ("hurt.", "wound.")),
        "watch": changed(WATCH, ("hurt.", "wound.")),
    }


def test_one_of_a_family_is_renamed_alone(rename):
    texts = rename("event", "guard", "hurt.fire", "hurt.flame")
    assert texts["guard"] == changed(GUARD, ("hurt.fire", "hurt.flame"))
    assert "press.e" in rename("event", "guard", "input.press.space", "input.press.e")["guard"]


def test_listeners_that_an_event_leaves_behind_are_listed(project):
    plan = refactoring.rename_event(Workspace(project), "hurt.fire", "burn")
    assert [each.message for each in plan.leftovers] == ["'hurt.*' stood for the old name too"]


def test_only_the_authors_events_are_offered(project):
    assert event_names(Workspace(project)) == ["hurt", "hurt.fire", "hurts", "input.press.space"]


def test_a_variable_is_told_from_a_state_and_an_event_of_its_name(rename):
    first = changed(GUARD, ("chase = 1", "zeal = 1"), ("> chase", "> zeal"))
    assert rename("variable", "guard", "chase", "zeal") == {"guard": first}
    second = changed(first, ("hurt = 2", "pain = 2"), ("> hurt", "> pain"))
    assert rename("variable", "guard", "hurt", "pain") == {"guard": second}


def test_a_shared_variable_changes_in_every_graph_that_shares_it(rename):
    assert rename("variable", "watch", "alert", "alarm") == {
        "guard": changed(GUARD, ("alert ", "alarm "), ('alert"', 'alarm"')),
        "watch": changed(WATCH, ("alert ", "alarm "), ('alert"', 'alarm"')),
    }


def test_an_agents_variable_is_followed_where_another_object_changes_it(rename, write):
    write("own.graph.toml", WATCH.replace("squad", "agent"))
    sword = """\
kind = "activity"
[nodes]
start = { type = "on.start", then = { to = "scare" } }
scare = { type = "object.add_to_variable", variable = "fear", object = "guard" }
"""
    write("sword.graph.toml", sword)
    assert list(rename("variable", "watch", "fear", "panic")) == ["watch"]  # the squad's
    assert rename("variable", "own", "fear", "dread")["sword"] == sword.replace("fear", "dread")


def test_the_variable_of_a_nested_graph_is_followed_as_its_output(rename):
    texts = rename("variable", "watch", "alert_seen", "seen")
    assert texts["guard"] == changed(GUARD, ("alert_seen", "seen"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("event hurt hurts", "make the two one"),
        ("event hurts hurt.fire", "make the two one"),
        ("event hurt ouch!", "couldn't read 'ouch!"),
        ("event hurt a.*", "no event's name"),
        ("event done.state.legs rested", "Rename the state"),
        ("event input.press key", "the engine's own"),
        ("variable alert fear", "watch.graph.toml already has the squad's variable"),
        ("variable alert alert_seen", "watch.graph.toml shares 'alert', and there"),
        ("node legs a*b", "no event's name"),
    ],
)
def test_a_rename_that_would_change_the_meaning_is_refused(cli, project, call, message):
    what, *names = call.split()
    result = cli("rename", what, project / "guard.graph.toml", *names)
    assert result.code == 1 and message in result.err
    assert (project / "guard.graph.toml").read_text("utf-8") == GUARD


def test_what_only_a_chart_can_do_is_neither_collapsed_nor_expanded(project):
    workspace, guard = Workspace(project), project / "guard.graph.toml"
    part = project / "part.graph.toml"
    with pytest.raises(EditError, match="'busy' reads the state 'chase', which a function"):
        refactoring.collapse(workspace, guard, ["busy"], part)
    with pytest.raises(EditError, match=r"only data nodes.* not 'alive'"):
        refactoring.collapse(workspace, guard, ["alive", "busy"], part)
    with pytest.raises(EditError, match="'watch' is an activity graph, which runs in time"):
        refactoring.expand(workspace, guard, "watch")


def test_expanding_never_turns_a_port_into_an_events_field(write):
    write(
        "side.graph.toml",
        """
        kind = "function"
        inputs = { push = { type = "vec2" } }
        outputs = { is_right = { expr = "push.x > 0" } }
        """,
    )
    chart = write(
        "chart.graph.toml",
        """
        kind = "statechart"
        events = { push = { fields = { x = 0.0 } } }
        [nodes]
        side = { type = "side.graph.toml", push = [1, 0] }
        idle = { type = "chart.state", transitions = { on = "push", if = { from = "side" } } }
        """,
    )
    with pytest.raises(EditError, match="would read the event 'push'"):
        refactoring.expand(Workspace(chart), chart, "side")
