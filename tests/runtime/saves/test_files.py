import gzip
import json
import os
from pathlib import Path

import pytest

from wirework.runtime import SaveError
from wirework.runtime.saves import files

FIRST_FORMAT = Path(__file__).with_name("format_1.json")


def rewrite(path, change):
    data = json.loads(gzip.decompress(path.read_bytes()))
    change(data)
    path.write_bytes(gzip.compress(json.dumps(data).encode()))


def test_a_loaded_game_goes_on_as_the_saved_one(project):
    game, other = project.played(), project.game(seed=5)
    assert other.load("one") == []
    for each in (game, other):
        each.advance(3)
    assert other.snapshot() == game.snapshot()


def test_a_save_of_the_first_format_opens(project, tmp_path):
    (path := tmp_path / "old.save").write_bytes(gzip.compress(FIRST_FORMAT.read_bytes()))
    game = project.game()
    assert game.load(path) == []
    assert (game.graphs["hero/mind"].gold, game.graphs["hero/mind"].states) == (10, ["busy"])


def test_every_earlier_format_has_a_migration():
    assert sorted(files.MIGRATIONS) == list(range(1, files.FORMAT))


def test_migrations_run_in_order_and_a_newer_format_is_refused(project, monkeypatch):
    game = project.played()

    def gilding(change):
        def migrate(data):
            variables = data["snapshot"]["graphs"]["hero/mind"]["variables"]
            variables["gold"] = change(variables["gold"])
            return data

        return migrate

    with monkeypatch.context() as later:
        later.setattr(files, "FORMAT", 3)
        later.setattr(
            files, "MIGRATIONS", {1: gilding(lambda n: n + 1), 2: gilding(lambda n: n * 2)}
        )
        game.load("one")
        assert game.graphs["hero/mind"].gold == 22
        game.save("two")
    with pytest.raises(SaveError, match=r"format 3\. Upgrade"):
        game.load("two")


def test_a_cut_or_altered_file_is_refused(project, saves_folder):
    game = project.played()
    path, before = saves_folder / "slot-one.save", game.snapshot()
    content = path.read_bytes()
    cuts = [content[:end] for end in range(0, len(content), 97)] + [content[:-1]]
    flips = [
        content[:at] + bytes([content[at] ^ 85]) + content[at + 1 :]
        for at in range(20, len(content), 97)
    ]
    for damaged in (*cuts, *flips, b"{}", gzip.compress(b"[]"), gzip.compress(b"[" * 10**5)):
        path.write_bytes(damaged)
        with pytest.raises(SaveError, match=r"slot-one\.save: this (save is damaged|is no save)"):
            game.load("one")
    assert game.snapshot() == before


def test_a_save_with_any_part_missing_or_wrong_loads_or_is_refused_whole(project, saves_folder):
    project.played()
    project.settings = 'renamed = [{ graph = "mind.graph.toml", node = "x", to = "y" }]'
    game, path = project.game(), saves_folder / "slot-one.save"
    content, before, refused = path.read_bytes(), game.snapshot(), 0

    def places(data, depth):
        for key in data if isinstance(data, dict) and depth else ():
            yield (key,)
            yield from ((key, *rest) for rest in places(data[key], depth - 1))

    for number, place in enumerate(places(json.loads(gzip.decompress(content)), 4)):

        def spoil(data, place=place, number=number):
            for key in place[:-1]:
                data = data[key]
            data.pop(place[-1]) if number % 2 else data.update({place[-1]: [7]})

        path.write_bytes(content)
        rewrite(path, spoil)
        try:
            game.load("one")
            game.restore(before)
        except SaveError:
            refused += 1
            assert game.snapshot() == before
    assert refused > 30


def test_a_save_past_the_limit_is_refused(project, monkeypatch):
    game = project.played()
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    for deed in (game.save, game.load):
        with pytest.raises(SaveError, match="at most"):
            deed("one")


def test_a_failed_write_leaves_the_former_save(project, saves_folder, monkeypatch):
    game = project.played()
    content = (saves_folder / "slot-one.save").read_bytes()
    game.step()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SaveError, match="No space left"):
        game.save("one")
    assert [each.read_bytes() for each in saves_folder.iterdir()] == [content]


def test_a_slots_name_is_text(project, saves_folder):
    game = project.game()
    names = ["../up", "a/b", "a\\b", "con", "A", "a", "Été 1: ?*", "保存", ".", "%41"]
    for name in names:
        game.save(name)
    found = [each.name for each in saves_folder.parents[1].rglob("*") if each.is_file()]
    assert len({each.casefold() for each in found}) == len(list(saves_folder.iterdir())) == 10
    assert not set("".join(found)) & set('<>:"/\\|?*')
    assert sorted(game.saves()) == sorted(names)
    game.delete_save(" E\u0301te\u0301 1: ?* ")
    assert len(game.saves()) == 9
    for name in ("", " ", "a\0", "x" * 65, "É" * 64):
        with pytest.raises(SaveError, match=r"can't name|too long"):
            game.save(name)


def test_a_save_holds_no_bindings_and_what_is_held_stays_held(project, saves_folder):
    project.settings = '[input]\njump = ["space"]'
    game = project.game()
    game.input.feed([["bind", "jump", ["j"]]])
    game.step()
    game.save("one")
    assert b"rebound" not in gzip.decompress((saves_folder / "slot-one.save").read_bytes())
    game.input.feed([["bind", "jump", ["k"]], ["k", 1]])
    game.advance(1)
    game.load("one")
    game.step()
    assert game.input["jump"].held and not game.input["jump"].pressed
    assert game.snapshot()["input"]["actions"]["rebound"] == {"jump": ["k"]}


def test_bodies_need_none_of_rapiers_bytes(project, saves_folder):
    project.scene |= {
        "ball": {"type": "scene.object", "position": [0, 50, 0], "children": ["body", "shell"]},
        "body": {"type": "scene.body"},
        "shell": {"type": "scene.collider", "shape": "sphere"},
    }
    game, other, third = project.played(), project.game(), project.game()
    assert b'"cache"' not in gzip.decompress((saves_folder / "slot-one.save").read_bytes())
    other.load("one")
    foreign = game.snapshot()
    foreign["systems"]["bodies"]["cache"] |= {"fingerprint": "another version", "world": "AAAA"}
    third.restore(foreign)
    for each in (game, other, third):
        each.advance(0.5)
        assert each.world.find("ball").position.y == pytest.approx(50 - 9.81 / 2, abs=0.1)


def test_run_starts_from_a_save(project, cli, saves_folder):
    project.played()
    run = "run", project.root, "--headless", "--frames", 1, "--load"
    assert cli(*run, "one").code == cli(*run, saves_folder / "slot-one.save").code == 0
    assert cli(*run, "one", "--seed", 3).code == 2
    assert "no such save" in cli(*run, "two").err
    project.variables["gold"] = {"type": "bool"}
    project.mind["earn"] = project.mind.pop("tally")
    project.game()
    refused, loaded = cli(*run, "one"), cli(*run, "one", "--partial")
    assert (
        (refused.code, loaded.code) == (1, 0) and "'gold'" in refused.err and "'gold'" in loaded.err
    )
