import math

import pytest

from support.charts import to
from support.graphs import through_json, wire
from support.screens import desk, expr, fill_in, put, ui
from wirework.compiler import load_game
from wirework.runtime import Game, Vec3
from wirework.runtime.packs import open_pack
from wirework.runtime.reloading import carry_over
from wirework.runtime.replay import Timeline


@pytest.fixture
def project(write, tmp_path, monkeypatch):
    monkeypatch.setenv("WIREWORK_SAVES", str(tmp_path / ".saves"))
    return desk(write)


def entered(game):
    """What `fill_in` leaves."""
    ui = game.ui
    readings = [ui.read(path) for path in ("name", "echo", "lines/5/tick", "dial/slider")]
    return *readings, ui.find("area").scroll[1] > 0, ui.focused


FILLED = "Ada", "Ada", True, 1.0, True, "dial/slider"


def form_of(game):
    return game.ui.find("name").screen


def test_a_chart_shows_a_screen_until_its_exit_and_a_hud_reads_another_object(project):
    game = project.game()
    assert game.ui.screens == ["hud", "form"]
    assert game.ui.find("bar").value == 0.75  # although the hero's graph started after it
    assert entered(fill_in(game)) == FILLED and form_of(game).volume == 1
    game.ui.click("Done")
    assert game.ui.screens == ["hud"] and game.graphs["hero/flow"].states == ["shut"]
    game.send("hit")
    game.advance(0.05)
    assert game.ui.find("bar").value == 0.5
    game.send("again")
    game.step()
    assert game.ui.read("name") == ""
    game.destroy("a_sign")
    assert game.ui.screens == ["form"]


def test_a_button_opens_a_screen_in_front_and_a_restore_takes_it_away(project):
    project.form["done"]["clicked"] = to("more")
    project.form["more"] = {"type": "dial.graph.toml"}
    del project.form["leave"], project.flow["form"]["finished"]
    game = project.game()
    before = game.snapshot()
    game.ui.click("Done")
    after = game.snapshot()
    assert game.ui.screens == ["hud", "form", "dial"]
    game.restore(before)
    assert game.ui.screens == ["hud", "form"]
    game.restore(after)
    assert game.ui.screens == ["hud", "form", "dial"]


def test_a_restored_or_rewound_game_goes_on_alike(project):
    game = project.game()
    with Timeline(game) as timeline:
        saved, tick = through_json(fill_in(game).snapshot()), game.clock.tick
        assert form_of(game).dropped == ""
        other = Game(game.settings, game.folder)
        other.restore(saved)
        assert entered(other) == FILLED and through_json(other.snapshot()) == saved
        for each in (game, other):
            each.advance(0.2)
            each.ui.type("name", "!")
        assert other.snapshot() == game.snapshot() and form_of(game).dropped == "e"
        game.ui.click("Done")
        timeline.seek(tick)
        assert through_json(game.snapshot()) == saved and entered(game) == FILLED


def edit(project):
    project.form["root"]["children"].insert(0, "title")
    project.form["title"] = ui("label", text=wire("name.text"))
    del project.form["echo"]["style"]
    project.form["done"]["text"] = "Finish"
    project.line["tick"]["changed"] = to("count")
    dial = project.graphs["dial.graph.toml"]
    dial["inputs"]["name"], project.form["dial"]["name"] = {"type": "str"}, "Loud"
    dial["nodes"]["row"]["children"].append("caption")
    dial["nodes"]["caption"] = ui("label", text=expr("name + ':'"))
    project.line["count"] = put("changes", 1)
    project.graphs["line.graph.toml"]["variables"] = {"changes": 0}


def test_hot_reload_keeps_focus_scroll_and_text_and_shows_the_edit_at_once(project):
    game = fill_in(project.game())
    edit(project)
    edited, notes = carry_over(game, project.game().settings)
    assert notes == [] and entered(edited) == FILLED
    assert edited.ui.read("title") == "Ada" and edited.ui.find("echo").style == {}
    assert edited.ui.read("dial/caption") == "Loud:"
    edited.ui.click("lines/0/tick")
    assert edited.ui.find("lines/0/tick").screen.changes == 1
    edited.advance(0.2)
    assert form_of(edited).dropped == "e"

    project.form["name"]["text"] = "Bo"
    assert carry_over(game, project.game().settings)[0].ui.read("echo") == "Bo"


def test_a_save_opens_after_edits_and_renames(project, cli):
    project.settings = "renamed = []"
    fill_in(project.game()).save("one")
    edit(project)
    game = project.game()
    assert game.load("one") == [] and entered(game) == FILLED
    assert game.ui.read("title") == "Ada" and game.ui.shows("Finish")

    form = project.root / "form.graph.toml"
    for what, path, old, new in [
        ("node", form, "name", "who"),
        ("node", form, "lines", "tasks"),
        ("node", project.root / "line.graph.toml", "tick", "box"),
        ("variable", form, "volume", "level"),
        ("input", project.root / "dial.graph.toml", "value", "amount"),
    ]:
        assert cli("rename", what, path, old, new).code == 0
    game = load_game(project.root)
    assert game.load("one") == []
    assert [game.ui.read(each) for each in ("who", "tasks/5/box", "slider")] == ["Ada", True, 1]


def test_a_pack_holds_screens_and_their_theme_after_a_move(project, write, cli, tmp_path):
    write("look.theme.toml", "[styles.text_field]\nfont_size = 33")
    project.graphs["form.graph.toml"]["theme"] = "look.theme.toml"
    project.game()
    assert (
        cli("rename", "file", tmp_path / "look.theme.toml", tmp_path / "ui/look.theme.toml").code
        == 0
    )
    assert cli("pack", tmp_path, "-o", tmp_path / "out/game.pack").code == 0
    (tmp_path / "ui/look.theme.toml").unlink()
    pack = open_pack(tmp_path / "out/game.pack")
    game = pack.game()
    assert entered(fill_in(game)) == FILLED and game.ui.find("name").look.font_size == 33


def test_a_pin_stands_where_the_camera_shows_its_object(project):
    project.hud["pin"] = ui("pin", "bar", object="hero", above=[0, 1, 0], range=20)
    project.scene["eye"] = {"type": "scene.camera", "position": [0, 0, 10], "fov": 60}
    game = project.game()
    hero, bar = game.world.find("hero"), game.ui.find("bar")

    def foot(share=1.0):
        shows = len(game.view(share).screens) == 2
        return (bar.rect.x + bar.rect.width / 2, bar.rect.y + bar.rect.height) if shows else None

    metre = 360 / math.tan(math.radians(30)) / 10  # in units, at the hero's distance
    game.step()
    hero.position = Vec3(2, 0, 0)
    assert foot() == pytest.approx((640 + 2 * metre, 360 - metre), abs=0.01)
    assert foot(0.5) == pytest.approx((640 + metre, 360 - metre), abs=0.01)
    for away in (Vec3(0, 0, 11), Vec3(0, 0, -11)):
        hero.position = away
        assert foot() is None
    hero.position, hero.visible = Vec3(0), False
    assert foot() is None
