import ast
import errno
import os
import random
import shutil
import tracemalloc
from pathlib import Path
from unittest.mock import Mock

import pytest

from support.asset_projects import TABLE, compiled, glb, looks
from wirework.compiler import load_game
from wirework.compiler.packing.including import included
from wirework.compiler.refactoring import carry_out, move_files
from wirework.compiler.refactoring.moving import by_folders
from wirework.compiler.replaying import game_maker
from wirework.compiler.workspace import Workspace
from wirework.graphs import EditError, GraphError
from wirework.runtime.replay import Trace

MODELS = ["assets/ship.gltf", *(f"assets/models/{n}" for n in ("buoy.glb", "boat.obj", "scan.ply"))]
NAMES = ["plain", "two words", "船", "a;b,c", "100%41", "-dash", "=sum", "it's", "é+&"]


def on_disk(root):
    return {p.relative_to(root).as_posix(): p.is_file() and p.read_bytes() for p in root.rglob("*")}


def meaning(root, places):
    """The code with each path as it first was, less the docstrings, which are wrapped."""
    first = {now: was for was, now in places.items()}
    trees = {first[source]: ast.parse(code) for source, code in compiled(root).items()}
    for node in (node for tree in trees.values() for node in ast.walk(tree)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = "" if "Generated" in node.value else first.get(node.value, node.value)
    workspace = Workspace(root)
    packed, faults = included(workspace.project, root)
    assert places["data/words.json"] in packed and not faults
    assert workspace.find(workspace.project.scene, root / "_") == root / places[START]
    models = [looks(root / places[each]) for each in MODELS]
    return {source: ast.unparse(tree) for source, tree in trees.items()}, models


START = "scenes/main.scene.toml"


@pytest.mark.parametrize("seed", [54, 120])
def test_random_moves_keep_the_code_and_the_models(root, seed):
    dice = random.Random(seed)
    places = {name: name for name, content in on_disk(root).items() if content}
    del places["wirework.toml"], places["assets/models/boat.obj.import.toml"]
    before = meaning(root, places)
    assert [len(each) for each in before[1]] == [1, 1, 3, 1]
    for turn in range(8):
        files = [root / each for each in places.values()]
        folders = sorted({each.parent for each in files} - {root})
        old = dice.choice(dice.choice([files, files, folders or files]))
        folder = dice.choice([root, old.parent, *folders, root / dice.choice(NAMES) / "in"])
        name = dice.choice([old.name, old.name.swapcase(), dice.choice(NAMES) + old.suffix])
        # A graph keeps its name, which is that of its class.
        new = folder / (old.name if old.suffix == ".toml" else name)
        if os.path.lexists(new) or new.is_relative_to(old):
            continue
        try:
            plan = move_files(Workspace(root), {old: new})
        except EditError as error:
            assert "there is already" in str(error)
            continue
        if turn % 3 == 2:  # as a file manager would
            new.parent.mkdir(parents=True, exist_ok=True)
            old.rename(new)
            plan = move_files(Workspace(root), {old: new})
        carry_out(plan)
        for was, now in places.items():
            if (root / now).is_relative_to(old):
                places[was] = (new / (root / now).relative_to(old)).relative_to(root).as_posix()
        assert sum(map(bool, on_disk(root).values())) == len(places) + 2
        if turn % 2:
            assert meaning(root, places) == before, (old, new)


def test_only_the_paths_change_in_each_format(root, cli):
    before = on_disk(root)
    cli("rename", "file", "assets/models/boat.obj", "assets/models/scan.ply", "sea; deep/")
    cli("rename", "file", "assets/models/trim.mtl", "my trim")
    cli("rename", "file", "assets/maps/red one.png", "rouge é")
    now = on_disk(root)
    assert now["tables/props.csv"].decode() == TABLE.replace(
        "assets/models/scan.ply", "sea; deep/scan.ply"
    ).replace("ASSETS\\models\\boat.obj", '"sea; deep/boat.obj"')
    libraries = b"mtllib ../assets/models/boat.mtl\r\nmtllib ../assets/models/my trim.mtl"
    for old, new, was, becomes in [
        ("assets/ship.gltf", "", b"red%20one", b"rouge%20%C3%A9"),
        ("assets/models/boat.mtl", "", rb"..\maps\RED one", "../maps/rouge é".encode()),
        ("assets/models/boat.obj", "sea; deep", b"mtllib boat.mtl trim.mtl", libraries),
        ("assets/models/boat.obj.import.toml", "sea; deep", b"../maps", b"../assets/maps"),
        ("scenes/main.scene.toml", "", b"assets/models/boat", b"sea; deep/boat"),
    ]:
        name = f"{new}/{Path(old).name}" if new else old
        assert now[name] == before[old].replace(was, becomes) != before[old]


def test_a_rename_of_case_alone_shows_in_the_paths(root, cli):
    assert cli("rename", "file", "assets/maps", "Maps").code == 0
    assert cli("rename", "file", "ASSETS/maps/Blue.png", "navy").code == 0
    assert (root / "assets/Maps/navy.png").exists()
    assert "Maps" in os.listdir("assets") and "maps" not in os.listdir("assets")
    assert (root / "assets/models/buoy.glb").read_bytes() == glb("../Maps/green.png")
    assert "assets/Maps/red one.png" in (root / "scenes/prop.scene.toml").read_text()


def test_a_file_that_would_hide_another_leaves_the_other_in_use(root, cli):
    before = compiled(root)
    shutil.copy("assets/maps/blue.png", "red one.png")
    assert cli("rename", "file", "red one.png", "scenes/assets/maps/").code == 0
    assert compiled(root) == before


@pytest.mark.parametrize(
    "fault",
    [
        ("prop", '"scene.object"', '"pack.missing"'),
        ("prop", "nodes.body", "<<<<<<< ours\nnodes.body"),
        ("main", "[nodes.one]", "[nodes.one]\nposition = { from = 'gone' }\nchildren = ['one']"),
        ("main", 'kind = "scene"', 'kind = "scen"'),
    ],
)
def test_graphs_with_faults_are_mended(root, cli, fault):
    path = root / f"scenes/{fault[0]}.scene.toml"
    path.write_text(path.read_text().replace(*fault[1:]))
    assert cli("rename", "file", "assets", "art").code == 0
    path.write_text(path.read_text().replace(*fault[:0:-1]))
    code = "".join(compiled(root).values())
    assert "art/models/scan.ply" in code and "assets/" not in code


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("assets/maps/blue.png|Green", "there is already 'assets/maps/green.png'"),
        ("assets/maps/blue.png|../blue.png", "not inside the project"),
        ("assets/maps/blue.png|blue.jpg", "doesn't convert"),
        ("assets/maps/blue.png|build/", "doesn't look for files"),
        ("assets/maps/blue.png|Assets/x/", "there is already 'assets'"),
        ("assets/maps/green.png|a #b", "starts a comment"),
        ("assets|assets/maps/", "inside itself"),
        ("assets/models/boat.obj.import.toml|data/", "where its asset goes"),
        ("assets/gone.glb|other.glb", "there is no 'assets/gone.glb'"),
    ],
)
def test_a_move_that_cannot_be_made_changes_nothing(root, cli, call, message):
    before, result = on_disk(root), cli("rename", "file", *call.split("|"))
    assert result.code == 1 and message in result.err and on_disk(root) == before


@pytest.mark.parametrize(("has_links", "steps"), [(True, 12), (False, 16)])
def test_a_dry_run_and_a_failure_at_any_point_change_nothing(
    root, cli, monkeypatch, has_links, steps
):
    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", Mock(side_effect=PermissionError))
    before = on_disk(root)
    told = cli("rename", "file", "assets/models/boat.obj", "new/place/", "--dry-run").out
    assert told.count("Would change") == 4 and told.count("Would move") == 2
    plan = move_files(Workspace(root), {root / "assets/models/boat.obj": root / "a/b/boat.obj"})

    def failing(real):
        def call(*arguments):
            if len(calls := tried.setdefault(turn, [])) == turn:
                calls.append(real)
                raise OSError(errno.ENOSPC, "No space left on device")
            calls.append(real)
            return real(*arguments)

        return call

    tried = {}
    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, failing(getattr(os, name)))
    monkeypatch.setattr(os, "fsync", failing(lambda _: None))
    for turn in range(100):  # noqa: B007
        try:
            carry_out(plan)
            break
        except GraphError as error:
            assert "nothing was changed" in str(error) and on_disk(root) == before
    assert len(tried) >= steps and (root / "a/b/boat.obj.import.toml").exists()


def test_a_large_model_is_mended_without_being_held(root, monkeypatch):
    monkeypatch.setattr("wirework.graphs.files.MAX_FILE_BYTES", 1 << 16)  # each read reserves it
    (root / "assets/models/buoy.glb").write_bytes(glb("../maps/green.png", 12 << 20))
    workspace = Workspace(root)
    move_files(workspace, {root / "data": root / "warm"})
    tracemalloc.start()
    carry_out(move_files(workspace, {root / "assets/models/buoy.glb": root / "buoy.glb"}))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 << 20
    assert (root / "buoy.glb").read_bytes() == glb("assets/maps/green.png", 12 << 20)


def test_what_git_has_moved_is_mended_once(root, cli):
    boat = looks(root / "assets/models/boat.obj")
    os.rename("assets/models/boat.obj", "data/boat.obj")
    told = cli("rename", "file", "assets/models/boat.obj", "data").out
    assert "boat.obj.import.toml" in told and looks(root / "data/boat.obj") == boat
    assert "data/boat.obj" in compiled(root)[START]
    mended = on_disk(root)
    assert "nothing names" in cli("rename", "file", "assets/models/boat.obj", "data").out
    assert on_disk(root) == mended


def test_a_save_follows_a_folder_and_the_asset_in_a_variable(root, cli):
    settings, door = root / "wirework.toml", root / "graphs/door.graph.toml"
    settings.write_text("renamed = []\n" + settings.read_text())
    door.write_text(
        door.read_text() + 'variables = { skin = { default = "" }, at = { default = "" } }'
    )
    game = load_game(root)
    game.graphs["ship/brain"].skin, game.graphs["ship/brain"].at = "assets/ship.gltf", "assets/a"
    game.save(root / "one.save")
    for old, new in ("assets", "art"), ("scenes", "levels"), ("graphs", "logic"):
        assert cli("rename", "file", old, new).code == 0
    game = load_game(root)
    assert game.load(root / "one.save") == []
    brain = game.graphs["ship/brain"]
    assert (brain.skin, brain.at, game.level) == (
        "art/ship.gltf",
        "assets/a",
        "levels/main.scene.toml",
    )


def test_a_trace_replays_alike_after_its_level_has_moved(root, cli):
    settings = root / "wirework.toml"
    settings.write_text("renamed = []\n" + settings.read_text())
    assert cli("run", root, "--headless", "--frames", 3, "--record", "run.trace").code == 0
    assert cli("rename", "file", "scenes", "levels").code == 0
    assert game_maker(Trace(root / "run.trace"), root)().level == "levels/main.scene.toml"
    assert cli("replay", "run.trace").code == 0


def test_the_files_that_a_watcher_saw_move_are_taken_for_their_folder(root):
    names = "maps/blue.png", "models/boat.obj", "ship.bin"
    os.rename("assets", "art")
    seen = {root / "assets" / name: root / "art" / name for name in names}
    assert by_folders(seen) == {root / "assets": root / "art"}
    seen[root / "assets/ship.bin"] = root / "data/ship.bin"
    assert set(by_folders(seen)) == {root / "assets" / n for n in ("maps", "models", "ship.bin")}
