import os
import shlex
import shutil
import sys

import pytest
from packaging.requirements import Requirement

from support.graphs import toml, wire
from support.node_packs import install, install_guard_kit
from support.packs import TRIANGLE, head_of, packed, project, put
from wirework.compiler import load, load_game
from wirework.compiler.building import compile_path
from wirework.compiler.coverage.collecting import own_graphs
from wirework.compiler.output import files_of
from wirework.compiler.places import why_read_only
from wirework.compiler.refactoring import expand
from wirework.compiler.workspace import Workspace
from wirework.graphs import EditError, GraphError
from wirework.runtime.assets import load_model
from wirework.runtime.node_packs import asset_path
from wirework.runtime.packs import open_pack
from wirework.runtime.replay import changes_since
from wirework.runtime.replay.header import header_of
from wirework.runtime.replay.recording import Recording

POST = {"post": {"type": "guard_kit:scenes/post.scene.toml"}}
LISTED = '[packs]\nguard-kit = ">=1.2"\n'


def number(value):
    nodes = {"sum": {"type": "math.add", "a": value, "b": 0.0}}
    return toml(nodes=nodes, outputs={"value": wire("sum")})


def using(path):
    return toml(nodes={"it": {"type": path}}, outputs={"value": wire("it")})


def reported(root):
    workspace, units, _ = compile_path(root)
    return [
        str(each).replace(str(each.path), each.path.name) for each in workspace.diagnostics(units)
    ]


@pytest.fixture(scope="module")
def kit_site(tmp_path_factory):
    yield install_guard_kit(tmp_path_factory.mktemp("site"))
    for name in [name for name in sys.modules if name.startswith("guard_kit")]:
        del sys.modules[name]


@pytest.fixture
def kit(kit_site, monkeypatch):
    monkeypatch.syspath_prepend(kit_site)
    return kit_site / "guard_kit"


@pytest.fixture
def add_pack(tmp_path, monkeypatch):
    """Installs a pack with no Python, inside the project's folder as a `.venv` would be."""
    (site := tmp_path / "game" / "libs").mkdir(parents=True)
    monkeypatch.syspath_prepend(site)

    def add(name, version, files):
        for old in site.glob(f"{name}*"):
            shutil.rmtree(old)
        own = {f"{name}/{path}": text for path, text in (files | {"__init__.py": ""}).items()}
        install(site, name, version, own)
        names.append(name)
        os.utime(site, (len(names), len(names)))  # a coarse clock would hide a quick upgrade
        return site / name

    names = []
    yield add
    for name in names:
        sys.modules.pop(name, None)


def test_the_documented_pack_plays_with_its_own_assets(kit, tmp_path, capsys):
    decoys = {"assets/post.obj": "no model", "assets/shouts.txt": "Not this."}
    root = project(tmp_path / "game", POST, LISTED, decoys)
    assert reported(root) == reported(kit) == []
    game = load_game(root)
    for _ in range(61):
        game.step()
    assert capsys.readouterr().out == "Who goes there?\n"
    assert list(game.view().models) == ["guard_kit:assets/post.obj"]


def test_generated_code_has_no_path_of_this_machine(kit, tmp_path):
    workspace, units, _ = compile_path(project(tmp_path / "game", POST, LISTED))
    files = files_of(workspace.with_used(units), tmp_path)
    assert b'lines="guard_kit:assets/shouts.txt"' in files[tmp_path / "guard_kit_alarm.py"]
    assert not any(kit.parent.name.encode() in content for content in files.values())


def test_a_shipped_game_has_its_own_copy_of_a_packs_assets(add_pack, tmp_path):
    thing = toml("scene", nodes={"it": {"type": "scene.object", "model": "assets/b.obj"}})
    folder = add_pack("props", "1", {"thing.scene.toml": thing, "assets/b.obj": TRIANGLE})
    file = packed(project(tmp_path / "game", {"it": {"type": "props:thing.scene.toml"}}))
    assert head_of(file)["node_packs"] == {}
    shutil.rmtree(folder.parent)
    game = open_pack(file).game()
    (source,) = game.view().models
    (part,) = load_model(asset_path(game.folder, source)).parts
    assert len(part.mesh.positions) == 3


def test_a_pack_uses_another_and_an_upgrade_makes_builds_stale(add_pack, tmp_path):
    add_pack("inner", "1", {"graphs/n.graph.toml": number(1.0)})
    outer = add_pack("outer", "1", {"graphs/n.graph.toml": using("inner:graphs/n.graph.toml")})
    files = {
        "wirework.toml": '[packs]\nouter = "<2"',
        "n.graph.toml": using("outer:graphs/n.graph.toml"),
    }
    root = put(tmp_path / "game", files)
    assert reported(root) == []
    assert load(root / "n.graph.toml")()().value == 1.0
    add_pack("inner", "1.1", {"graphs/n.graph.toml": number(2.0)})
    assert load(root / "n.graph.toml")()().value == 2.0
    assert load("outer:graphs/n.graph.toml")()().value == 2.0
    assert not list(outer.rglob("build"))
    add_pack("outer", "2", {"graphs/n.graph.toml": using("inner:graphs/n.graph.toml")})
    with pytest.raises(GraphError, match=r'is at 2, and <2 is needed. Run `pip install "outer<2"`'):
        load(root / "n.graph.toml")


def test_a_packs_files_are_not_the_projects_to_change_or_to_cover(add_pack, tmp_path):
    inner = add_pack(
        "inner", "1", {"a.graph.toml": using("b.graph.toml"), "b.graph.toml": number(1.0)}
    )
    root = put(
        tmp_path / "game", {"wirework.toml": "", "n.graph.toml": using("inner:a.graph.toml")}
    )
    theirs, ours = inner / "a.graph.toml", root / "n.graph.toml"
    workspace = Workspace(root, texts={theirs: theirs.read_text("utf-8")})
    assert workspace.graphs == list(own_graphs(root).values()) == [ours]
    assert "node pack 'inner'" in why_read_only(theirs, root)
    plan = expand(workspace, ours, "it")
    assert list(plan.texts) == [ours]
    assert '"inner:b.graph.toml"' in plan.texts[ours]
    with pytest.raises(EditError, match="node pack 'inner'"):
        expand(workspace, theirs, "it")


def test_a_missing_pack_is_one_error_and_hides_no_other(tmp_path):
    graphs = {
        "a.graph.toml": toml(nodes={f"n{n}": {"type": "guard_kit.shout"} for n in range(3)}),
        "b.graph.toml": using("a.graph.toml"),
        "c.graph.toml": toml(outputs={"value": wire("nothing")}),
        "d.graph.toml": using("math.multply"),
        "e.graph.toml": using("guards.other_family"),
    }
    root = project(tmp_path, POST, '[packs]\nGuard-Kit = ">= 1.2, < 2, != 1.3.*"', graphs)
    lacking, other, typo = reported(root)
    assert lacking.startswith("wirework.toml:4: the node pack 'Guard-Kit' isn't installed. Run")
    _, _, requirement = shlex.split(lacking.split("`")[1])
    assert Requirement(requirement) == Requirement("Guard-Kit>=1.2,<2,!=1.3.*")
    assert other.startswith("c.graph.toml")
    assert "Did you mean 'math.multiply'" in typo


def test_a_packs_sources_in_the_project_are_its_own_and_compile_to_the_same(add_pack, tmp_path):
    def built():
        workspace, units, _ = compile_path(root)
        assert workspace.diagnostics(units) == []
        return workspace, files_of(workspace.with_used(units), root)

    files = {"wirework.toml": 'packs.inner = "*"', "n.graph.toml": using("inner:a/n.graph.toml")}
    root = put(tmp_path / "game", files)
    inner = add_pack("inner", "1", {"a/n.graph.toml": using("m.graph.toml")})
    put(inner, {"m.graph.toml": number(1.0)})
    _, installed = built()
    info = (inner.parent / "inner-1.dist-info").rename(inner.parent / "inner.egg-info")
    (info / "METADATA").rename(info / "PKG-INFO")  # as `pip install -e` leaves it
    os.utime(inner.parent, (9, 9))
    workspace, editable = built()
    assert editable == installed
    assert not why_read_only(inner / "m.graph.toml", root)
    assert inner / "m.graph.toml" in own_graphs(root).values()
    assert list(expand(workspace, inner / "a/n.graph.toml", "it").texts)


def test_a_trace_names_what_has_changed_in_a_pack(add_pack, tmp_path):
    thing = {"type": "scene.object"}
    add_pack("props", "1", {"it.scene.toml": toml("scene", nodes={"a": thing})})
    root = project(tmp_path / "game", {"it": {"type": "props:it.scene.toml"}})
    header = header_of(Recording(load_game(root)))
    add_pack("unused", "1", {"n.graph.toml": number(1.0)})
    assert changes_since(header, load_game(root)) == []
    add_pack("props", "2", {"it.scene.toml": toml("scene", nodes={"b": thing})})
    assert changes_since(header, load_game(root)) == ["props:it.scene.toml has changed"]


def test_an_unlisted_pack_is_told_once_whether_installed_or_not(tmp_path, request):
    root = project(tmp_path, POST | {"second": POST["post"]})
    (fault,) = reported(root)
    assert 'Run `pip install "guard-kit"`' in fault
    request.getfixturevalue("kit")
    (warning,) = reported(root)
    assert "warning: main.scene.toml uses the node pack 'guard-kit'" in warning
    project(tmp_path, POST, f"[packs]\n{warning.split('`')[1]}")
    assert reported(root) == []


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('guard_kit = "*"', None),
        ('guard-kit = "~=1.0"', None),
        ('guard-kit = "1.2"', '">=1.2" for that version or later'),
        ("guard-kit = 1.2", '">=1.2" for that version or later'),
        ('guard-kit = "^1.2"', '">=1.2" for that version or later'),
        ('guard-kit = "latest"', "versions as pip takes them"),
        ('guard-kit = "===$HOME"', "versions as pip takes them"),
        ("guard-kit = true", "versions as pip takes them"),
        ('guard.kit = "*"', "a name with a dot in quotes"),
        ('"guard kit" = "*"', "no name that pip knows"),
        ('pytest = "*"', "is no node pack"),
    ],
)
def test_an_entry_of_packs_is_understood_or_explained(kit, tmp_path, line, said):
    found = reported(put(tmp_path, {"wirework.toml": f"[packs]\n{line}"}))
    assert [each.startswith("wirework.toml:2") and said in each for each in found] == [True] * bool(
        said
    )
