import pytest

from wirework.compiler import load_game


def test_a_save_follows_every_sort_of_rename(project, cli):
    project.settings = "renamed = []"
    game, root = project.played(), project.root
    for what, file, *names in [
        ("variable", "mind.graph.toml", "gold", "purse"),
        ("variable", "mind.graph.toml", "purse", "coins"),
        ("variable", "mind.graph.toml", "lives", "gold"),
        ("variable", "mind.graph.toml", "score", "points"),
        ("node", "mind.graph.toml", "busy", "toil"),
        ("node", "mind.graph.toml", "chore", "task"),
        ("node", "chore.graph.toml", "rest", "doze"),
        ("file", "chore.graph.toml", "task"),
        ("variable", "task.graph.toml", "rounds", "laps"),
        ("node", "ears.graph.toml", "pause", "delay"),
        ("event", "", "ring", "chime"),
        ("node", "main.scene.toml", "hero", "knight"),
        ("node", "main.scene.toml", "mind", "wits"),
        ("file", "main.scene.toml", "hall"),
    ]:
        assert cli("rename", what, root / file, *names).code == 0
    new = load_game(root)
    assert new.load("one") == []
    new.save("two")  # which has the new names, and must not be renamed again
    assert new.load("two") == []
    for ticks in range(0, 120, 10):
        old, now = game.graphs["hero/mind"], new.graphs["knight/wits"]
        assert (now.coins, now.gold, new.variables) == (10, 3, {"points": 2})
        assert (now.states == ["toil"]) == (old.states == ["busy"]), ticks
        assert now._task.graph.laps == old._chore.graph.rounds
        assert new.graphs["knight/ears"].heard == game.graphs["hero/ears"].heard
        assert new.world.find("knight").position == game.world.find("hero").position
        game.advance(1 / 6)
        new.advance(1 / 6)


@pytest.mark.parametrize("saves", ["", "by a node", "from Python"])
def test_renames_are_noted_only_in_a_project_that_saves(project, cli, saves):
    if saves == "from Python":
        project.write("main.py", "game.save('quick')")
    elif saves:
        project.ears["pause"] = {"type": "game.save", "then": {"to": "note"}}
    project.settings = "[window]\nvsync = false"
    project.game()
    assert cli("rename", "node", project.root / "mind.graph.toml", "busy", "toil").code == 0
    noted = [{"graph": "mind.graph.toml", "node": "busy", "to": "toil"}]
    assert list(load_game(project.root).settings.renamed) == noted * bool(saves)


def test_a_wrong_entry_is_a_diagnostic(project, cli):
    project.game()
    project.write(
        "wirework.toml", 'scene = "main.scene.toml"\nrenamed = [{ node = "a", to = "b" }]'
    )
    result = cli("check", project.root)
    assert result.code == 1 and "wirework.toml:2: `renamed` must be" in result.out + result.err
