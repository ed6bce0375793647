import re
from pathlib import Path

import pytest

from support.charts import to
from support.coverage import measuring
from support.graphs import code_of, faults, through_json, toml, wire
from support.screens import expr, leaving, put, ui
from wirework.compiler import kinds, load
from wirework.compiler.coverage import wording
from wirework.compiler.loading import scene_game
from wirework.runtime import RunawayError
from wirework.runtime.ui.layout import lay_out
from wirework.runtime.ui.painting.retained import paint

NASTY = '"""\\ {0} ${x} <b>&amp;\n\'; import os # 敌人'


def marks(tree):
    found = [{each.path for each in s} for s in (tree.repainted, tree.resized, tree.restyled)]
    paint(tree, (1280, 720))
    return found


def test_the_template_counts_clicks_and_closes(write):
    text = (Path(kinds.__file__).parent / "screen/template.graph.toml").read_text("utf-8")
    screen = load(write("card.graph.toml", text))()
    screen.advance(60)
    screen.tree["more"].fire("clicked")
    assert screen.tree["tally"].text == "Clicks: 1" and not screen.finished
    screen.tree["close"].fire("clicked")
    assert screen.outcome == "closed"


def test_all_faults_come_at_once(graph, write):
    write(
        "part.graph.toml",
        toml("screen", nodes={"a": ui("label", visible=wire("inputs.on"))}, inputs={"on": True}),
    )
    nodes = {
        "root": ui("panel", "a", "b", "box", "set", "part", "c", classes=["crad"], width=3),
        "box": ui(
            "panel", "a", style={"flex-direction": "row", "gap": "wide", "grow": expr("true")}
        ),
        "a": ui("label", classes=expr("['title' if n > 0 else 'titel']")),
        "b": ui("label", "inner", style={"hover": {"color": expr("'red'")}}),
        "c": ui("button", clikced=to("set"), clicked=to("a"), style="primary"),
        "inner": ui("text_field", text=wire("variables.n")),
        "part": {"type": "part.graph.toml", "visible": False},
        "stray": ui("label"),
        "lost": {"type": "part.graph.toml"},
        "set": put("n", 1),
        "out": leaving("visible"),
    }
    styles = {"big": {"font_sise": 3}}
    found = "\n".join(faults(graph("screen", nodes, variables={"n": 0}, styles=styles, layer=0.5)))
    for message in (
        "'root': 'a' is already a child of 'box'",
        "no style class 'crad'. Did you mean 'card'?",
        "no style class 'titel'. Did you mean 'title'?",
        "'width' is no port, but a style key. Write style = { width = … }",
        "'flex-direction' is no style key. Did you mean 'direction'?",
        "gap is 'wide', but must be a number",
        "style key 'grow': expected float",
        "ui.label has no children",
        "a key inside hover can't be bound",
        "no port 'clikced'. Did you mean 'clicked'?",
        "'a' is a widget, which can't be run",
        "A class goes in `classes`",
        "port 'text': expected str",
        "its child 'set' is not a widget",
        "the root of part.graph.toml binds 'visible' itself",
        "'stray': it is outside the tree of 'root'",
        "'lost': it isn't shown",
        "already has a key 'visible'",
        "'font_sise' is no style key. Did you mean 'font_size'?",
        "`layer` must be a whole number",
    ):
        assert message in found, found


def test_a_screen_needs_a_widget_and_only_a_screen_has_one(graph):
    assert "a screen needs a widget" in faults(graph("screen", {}))[0]
    assert "The kinds that take it: screen." in faults(graph("activity", {"a": ui("label")}))[0]


def test_a_style_that_is_bound_to_a_runs_output_is_warned_of(graph):
    nodes = {
        "root": ui("panel", style={"opacity": wire("fade")}),
        "begin": {"type": "on.start", "then": to("fade")},
        "fade": {"type": "tween.value"},
    }
    (found,) = faults(graph("screen", nodes))
    assert "'root'" in found and "only the runs of 'begin' can see" in found


def test_a_themes_classes_are_known_and_its_faults_are_named(graph, write):
    path = graph("screen", {"a": ui("label", classes="gilt")}, theme="look.theme.toml")
    assert ["there is no file" in each for each in faults(path)] == [True]
    write("look.theme.toml", '[styles.gilt]\ncolour = "gold"\nfont_size = 0')
    assert sorted(re.findall(r"look.theme.toml:(\d): style 'gilt'", str(faults(path)))) == [
        "2",
        "3",
    ]
    write("look.theme.toml", "[styles.gilt]\nfont_size = 33")
    lay_out(tree := load(path)().tree, (1280, 720))
    assert tree["a"].look.font_size == 33


def test_a_literal_costs_nothing_and_a_change_marks_only_what_it_must(graph):
    nodes = {
        "root": ui("panel", "fixed", "words", "bar"),
        "fixed": ui("label", text=expr("'a' + 'b'")),
        "words": ui("label", text=wire("variables.name")),
        "bar": ui("bar", value=wire("variables.level")),
    }
    path = graph("screen", nodes, variables={"name": {"default": ""}, "level": 0.0})
    assert "fixed" not in code_of(path).partition("def _refresh")[2]
    screen = load(path)()
    marks(screen.tree)
    screen.advance(0.1)
    assert marks(screen.tree) == [set(), set(), set()]
    screen.level = 0.5
    screen.advance(0.1)
    assert marks(screen.tree) == [{"bar"}, set(), set()]
    screen.name = "Ada"
    screen.advance(0.1)
    assert marks(screen.tree) == [{"words"}, {"words"}, set()]

    still = load(graph("screen", {"a": ui("button", text="Hi")}, name="still"))()
    still.advance(1e9)  # which would take years, tick by tick
    assert not still.finished


def test_a_tie_goes_both_ways_and_any_other_binding_leaves_the_players_value(graph):
    nodes = {
        "root": ui("panel", "tied", "led"),
        "tied": ui("slider", value=wire("variables.n"), high=10, changed=to("note")),
        "note": put("seen", wire("tied.value")),
        "led": ui("slider", value=expr("n / 10")),
    }
    screen = load(graph("screen", nodes, variables={"n": 2, "seen": 0.0}))()
    tied, led = screen.tree["tied"], screen.tree["led"]
    led.value = 0.9
    screen.advance(0.1)
    assert (tied.value, led.value, screen.n) == (2, 0.9, 2)
    tied.value = 6.7
    tied.fire("changed")
    assert (screen.seen, screen.n, tied.value, led.value) == (6.7, 7, 7, 0.7)


def test_a_filter_runs_once_a_tick_however_many_events_come(graph):
    nodes = {
        "bar": ui("bar", value=wire("eased")),
        "eased": {"type": "math.smooth", "value": wire("variables.level")},
    }
    quiet, busy = (load(graph("screen", nodes, variables={"level": 0.0}))() for _ in range(2))
    quiet.level = busy.level = 1.0
    for _ in range(3):
        quiet.advance(1 / 60)
        busy.advance(1 / 60)
        busy.send("noise")
    assert 0 < busy.tree["bar"].value == quiet.tree["bar"].value < 1


def test_a_component_hears_events_keeps_its_place_and_takes_its_nodes_keys(graph):
    inner = {
        "box": ui("dialog", "ok", classes="well"),
        "ok": ui("button", clicked=to("yes")),
        "ping": {"type": "on.event", "event": "ping", "then": to("count")},
        "count": put("pings", expr("pings + 1")),
        "yes": leaving("agreed"),
    }
    graph("screen", inner, name="ask", variables={"pings": 0})
    nodes = {
        "root": ui("panel", "first", "ask", "gone", "last"),
        "first": ui("label"),
        "ask": {"type": "ask.graph.toml", "visible": wire("variables.open"), "agreed": to("keep")}
        | {"classes": ["danger"], "style": {"width": expr("100.0 * kept")}},
        "keep": put("kept", wire("ask.pings")),
        "gone": ui("panel", "within", bypass=True),
        "within": ui("label"),
        "last": ui("label"),
    }
    screen = load(graph("screen", nodes, variables={"open": True, "kept": 0}))()
    assert [each.path for each in screen.tree.root.walk()] == [
        "root",
        "first",
        "ask",
        "ask/ok",
        "last",
    ]
    for kept in (1, 2):
        screen.send("ping")
        screen.tree["ask/ok"].fire("clicked")
        assert (screen.kept, screen.tree["ask"].style) == (kept, {"width": 100 * kept})
    assert screen.tree["ask"].classes == ["well", "danger"]
    screen.tree["ask"].on_back()
    assert not screen.open
    screen.open = True
    screen.advance(0.1)
    assert screen.tree["ask"].visible


def test_rows_follow_their_list_and_each_run_knows_its_row(graph):
    row = {"b": ui("button", text=wire("inputs.item"), clicked=to("out")), "out": leaving("hit")}
    graph("screen", row, name="row", inputs={"item": {"type": "str"}})
    nodes = {
        "root": ui("panel", "rows", "end"),
        "rows": {"type": "row.graph.toml", "each": wire("variables.log"), "hit": to("wait")},
        "wait": {"type": "flow.wait", "then": to("note")},
        "note": put("seen", wire("more")),
        "more": {"type": "math.expression", "expression": "seen * 10 + i", "i": wire("rows.index")},
        "end": ui("label", text="."),
    }
    screen = load(graph("screen", nodes, variables={"seen": 0}))()

    def showing(items):
        screen.log = list(items)
        screen.advance(0.1)
        return "".join(each.text for each in screen.tree.root.children)

    assert showing("abc") == "abc."
    first = screen.tree["rows/0"]
    for path in ("rows/2", "rows/1"):
        screen.tree[path].fire("clicked")
    saved = through_json(screen.snapshot())
    assert showing("z") == "z." and screen.tree["rows/0"] is first
    screen.restore(saved)
    assert [each.text for each in screen.tree.root.children] == [*"abc."]
    screen.advance(1)
    assert screen.seen == 21
    with pytest.raises(RunawayError, match="'rows' has 2,001 rows"):
        showing("a" * 2001)
    nodes["end"]["text"] = wire("rows.item")
    [fault] = faults(graph("screen", nodes, variables={"seen": 0}))
    assert "only a run from an exit of 'rows' knows its row" in fault


def test_any_name_and_text_stays_text(graph):
    odd = ["list", "class", "敌人 1", 'a"b', "tree", "Label", "build"]
    nodes = {name: ui("label", text=NASTY, doc=NASTY) for name in odd[:4]}
    nodes |= {name: ui("text_field", text=wire("variables.tree")) for name in odd[4:]}
    nodes["root"] = ui("panel", *odd, classes=['q"'])
    variables = {"tree": {"default": NASTY}}
    screen = load(graph("screen", nodes, variables=variables, styles={'q"': {"gap": 1}}))()
    assert {screen.tree[name].text for name in odd} == {NASTY}


def test_coverage_names_the_exits_that_were_never_taken(graph, tmp_path):
    nodes = {
        "root": ui("panel", "used", "name"),
        "used": ui("button", clicked=to("set")),
        "name": ui("text_field", changed=to("set"), submitted=to("set")),
        "set": put("n", 1),
    }
    path = graph("screen", nodes, variables={"n": 0})
    with measuring(tmp_path.resolve()) as coverage:
        screen = load(path, debug=True)()
        screen.tree["used"].fire("clicked")
        screen.tree["name"].fire("changed")
    missed = [text for _, text in wording.misses(coverage.graphs["chart.graph.toml"])]
    assert len(missed) == 1 and "exit submitted of name" in missed[0]


@pytest.fixture
def manual(write, tmp_path, monkeypatch):
    """Writes the files of the manual's page, and gives its program."""
    page = (Path(__file__).parents[3] / "docs/screens.md").read_text("utf-8")
    write("wirework.toml", 'name = "screens_manual"')
    for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.DOTALL):
        write(name, text)
    monkeypatch.chdir(tmp_path)
    return re.findall(r"```python\n([^#].*?)```", page, re.DOTALL)[0]


def test_the_manuals_examples_run(manual, cli):
    assert cli("check", ".").code == 0
    exec(manual, {})  # noqa: S102
    lines = cli("simulate", "pause.graph.toml", "loudness.value=0.2", "go_on.clicked").out
    assert '"loudness": 0.2' in lines and lines.endswith('"outcome": "resume"}\n')
    wrong = cli("simulate", "pause.graph.toml", "go_on.click")
    assert wrong.code == 2 and "Did you mean 'clicked'?" in wrong.err


def test_the_manuals_menu_pauses_a_game_that_has_its_health_bar(manual, write):
    nodes = {
        "guard": {"type": "scene.object", "children": ["tag", "menus", "life"]},
        **{name: {"type": f"{name}.graph.toml"} for name in ("tag", "menus", "life")},
    }
    health = {"health": {"default": 0.25, "scope": "agent"}}
    write("life.graph.toml", toml("activity", variables=health, nodes={"a": {"type": "on.start"}}))
    game = scene_game(write("main.scene.toml", toml("scene", nodes=nodes)), None)
    game.input.tap("control:p")
    game.advance(0.1)
    assert game.is_paused and game.ui.screens == ["tag", "pause"] and game.ui.read("bar") == 0.25
    game.ui.back()
    game.advance(0.1)
    assert not game.is_paused and game.ui.screens == ["tag"]


def test_in_a_picture_of_a_screen_alone_other_objects_are_gone(graph):
    nodes = {
        "bar": ui("bar", value=wire("health")),
        "health": {"type": "object.variable", "object": "hero", "variable": "hp", "otherwise": 0.5},
    }
    game = scene_game(graph("screen", nodes), None, (100, 200))
    assert game.ui.read("bar") == 0.5 and game.view().screens[0].size == (360, 720)


def test_the_manuals_widget_is_one_definition(manual, write):
    nodes = {"stars": {"type": "game.stars", "count": 11, "lit": wire("variables.rating")}}
    path = write("rate.graph.toml", toml("screen", variables={"rating": 2}, nodes=nodes))
    assert "port 'count'" in faults(path)[0]
    nodes["stars"] |= {"count": 3, "style": {"width": 96, "height": 32}}
    screen = load(write(path.name, toml("screen", variables={"rating": 2}, nodes=nodes)))()
    for _ in range(2):
        screen.tree["stars"].on_step(1, 0)
    [part] = paint(screen.tree, (1280, 720)).parts
    assert screen.rating == 3 and len(part.painted.shapes) == 3


def test_a_faulty_widget_is_reported(write):
    write("wirework.toml", 'name = "faulty_widgets"')
    head = "from wirework.nodes.widgets import Widget, widget\n"
    write("nodes/a.py", head + "@widget('a.a')\nclass A(Widget):\n    paint: int = 0\n")
    write("nodes/b.py", head + "@widget('a.b', entries=['go'])\nclass B(Widget): ...\n")
    write("nodes/c.py", head + "@widget('a.c')\nclass C(Widget):\n    size: int\n")
    found = "\n".join(faults(write("a.graph.toml", toml("screen", nodes={"a": ui("label")}))))
    assert "every widget has a 'paint'" in found and "its entry 'go' must be a method" in found
    assert "'size' of C needs a value to start with" in found
