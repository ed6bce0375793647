"""What a chat box, a themed menu and a project's own widget need."""

import ast
import re
from pathlib import Path

import pytest
from PIL import Image

import wirework.nodes.library.ui
from support.charts import to
from support.graphs import code_of, through_json, toml, wire
from support.screens import desk, expr, put, ui
from wirework.compiler import load, load_game
from wirework.nodes.widgets import Widget
from wirework.runtime import Color
from wirework.runtime.ui.layout import lay_out
from wirework.runtime.ui.painting.retained import paint
from wirework.runtime.ui.tree import Tree

PICTURE = 1280, 720


@pytest.fixture
def project(write):
    return desk(write)


def test_a_chat_follows_its_end_unless_it_is_scrolled_back_and_gives_up_the_keys(project):
    del project.flow["open"]["entry"], project.flow["form"]
    project.graphs["hud.graph.toml"] = {
        "kind": "screen",
        "variables": {"said": {"type": "list[str]", "default": list("abcd")}},
        "nodes": {
            "box": ui("panel", "log", "entry"),
            "log": ui("scroll", "lines", follows_end=True, style={"height": 100}),
            "lines": {"type": "line.graph.toml", "each": wire("variables.said")},
            "entry": ui("text_field", submitted=to("add")),
            "add": put("said", expr("said + ['more']"), then=to("entry.unfocus")),
        },
    }
    game = project.game()

    def left_after_a_line():
        game.ui.type("entry", "more", submit=True)
        lay_out((log := game.ui.find("log")).tree, PICTURE)
        return log.scroll_range[1] - log.offset()[1]

    assert left_after_a_line() == 0 and not game.ui.focused
    game.ui.find("log").on_wheel(1)
    assert left_after_a_line() > 80
    game.ui.find("log").on_wheel(-9)
    game.restore(through_json(game.snapshot()))
    assert left_after_a_line() == 0


def test_a_component_lies_over_its_hosts_look_unless_it_has_another_theme(project, write):
    write("game.theme.toml", "[styles.button]\nradius = 1\n[styles.wide]\nmin_width = 333")
    write("other.theme.toml", "")
    project.graphs["form.graph.toml"] |= {"theme": "game.theme.toml", "colors": {"raised": "red"}}
    project.graphs["line.graph.toml"]["styles"] = {"button": {"border": 5}}
    project.graphs["dial.graph.toml"]["theme"] = "other.theme.toml"
    project.graphs["dial.graph.toml"]["nodes"]["slider"]["classes"] = "button"
    project.form["lines"]["classes"] = "wide"
    lay_out(tree := project.game().ui.find("done").tree, PICTURE)
    drop, slider = tree["lines/1/drop"].look, tree["dial/slider"].look
    assert (drop.radius[0], drop.border, drop.background) == (1, 5, Color(1, 0, 0, 1))
    assert tree["lines/1"].look.min_width == 333 and tree["done"].look.border == 1
    assert slider.radius[0] == 8 and slider.background != drop.background


@pytest.mark.parametrize(("keeps", "focused"), [(True, "done"), (False, "name")])
def test_a_screen_can_keep_its_focus_for_its_next_run(project, keeps, focused):
    project.graphs["form.graph.toml"]["keeps_focus"] = keeps
    game = project.game()
    game.ui.click("Done")
    game.restore(through_json(game.snapshot()))
    game.send("again")
    game.step()
    assert game.ui.focused == focused


def test_a_row_shows_its_tooltip_while_its_button_has_the_focus(project):
    project.line["tip"] = ui("label", text="Gone for good", visible=wire("drop.is_focused"))
    project.line["row"]["children"].append("tip")
    game = project.game()
    game.ui.click("lines/1/tick")  # or the text field would keep the focus
    game.ui.hover("lines/1/drop")
    assert [game.ui.shows(f"lines/{row}/tip") for row in (0, 1)] == [False, True]
    game.input.tap("pad_up")
    game.step()
    assert [game.ui.shows(f"lines/{row}/tip") for row in (0, 1)] == [True, False]


def test_bindings_tell_of_a_control_that_they_share(project):
    project.settings = '[input]\njump = ["space"]\nfire = ["f"]\nunlisted = ["f"]\n'
    project.form |= {name: ui("binding", action=name) for name in ("jump", "fire")}
    project.form["root"]["children"] += ["jump", "fire"]
    game, clashes = project.game(), []
    for key in "j", "f", "k":
        game.ui.click("jump")
        game.input.tap(key)
        game.advance(0.05)
        clashes.append([game.ui.find(name).clashes for name in ("jump", "fire")])
    assert clashes == [[False, False], [True, True], [False, False]]


def test_a_widget_with_no_style_of_its_own_shows_the_focus():
    tree = Tree(type("Dial", (Widget,), {"FOCUSABLE": True})("dial"))
    assert not paint(tree, PICTURE).parts
    tree["dial"].focus()
    assert paint(tree, PICTURE).parts


def test_an_image_is_laid_out_again_when_it_is_saved_at_another_size(write, tmp_path):
    Image.new("RGB", (8, 4)).save(tmp_path / "icon.png")
    nodes = {
        "root": ui("panel", "icon", style={"align": "start"}),
        "icon": ui("image", file="icon.png"),
    }
    paint(tree := load(write("icon.graph.toml", toml(kind="screen", nodes=nodes)))().tree, PICTURE)
    Image.new("RGB", (30, 50)).save(tmp_path / "icon.png")
    paint(tree, PICTURE)
    assert tree["icon"].rect[2:] == (30, 50)


def test_rename_follows_an_exit_a_style_class_and_a_name_in_an_f_string(project, write, cli):
    theme = write("game.theme.toml", "[styles.loud]  # kept\nfont_size = 44\n")
    project.graphs["form.graph.toml"]["theme"] = theme.name
    project.form["done"]["classes"] = "primary loud"
    project.form["echo"]["classes"] = expr("['row'] if dropped == 'loud' else ['loud']")
    project.form["echo"]["text"] = expr("f'é {volume} volume {volume:.2f}'")
    project.game()
    form = project.root / "form.graph.toml"
    assert cli("rename", "exit", form, "finished", "over").code == 0
    assert cli("rename", "variable", form, "volume", "level").code == 0
    assert cli("rename", "style", project.root, "loud", "big").code == 0
    assert "already" in cli("rename", "style", project.root, "big", "card").err
    assert theme.read_text() == "[styles.big]  # kept\nfont_size = 44\n"
    assert "['row'] if dropped == 'loud' else ['big']" in form.read_text()
    game = load_game(project.root)
    assert game.ui.read("echo") == "é 0.5 volume 0.50"
    game.ui.click("Done")
    assert game.graphs["hero/flow"].states == ["shut"]


def test_generated_screens_import_only_public_packages_and_node_types(project):
    project.game()
    imported = set(
        re.findall(r"from wirework\.(\S+) import", code_of(project.root / "form.graph.toml"))
    )
    assert {each for each in imported if not each.startswith("nodes.library.")} == {
        "runtime",
        "runtime.ui",
    }


def test_built_in_widgets_reach_into_the_interface_only_to_edit_text():
    reaching = {
        (file.stem, each.module.rpartition(".")[0])
        for file in Path(wirework.nodes.library.ui.__file__).parent.glob("*.py")
        for each in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(each, ast.ImportFrom) and (each.module or "").startswith("runtime.ui")
    }
    assert reaching == {("text_field", "runtime.ui.text")}
