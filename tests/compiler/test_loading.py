import os
import sys

import pytest

from support.graphs import in_new_process, toml, wire
from wirework.compiler import GraphError, load, load_game

SCALE = """
    from wirework.nodes import node
    from ..constants import FACTOR

    @node("own.scale", inline={inline})
    def scale(x: float) -> float:
        return x * FACTOR + {offset}
"""


def uses(node_type, **keys):
    return toml(nodes={"n": {"type": node_type, **keys}}, outputs={"y": wire("n")})


@pytest.fixture
def project(write):
    def project(folder="one", name="one", inline=False, offset=0, factor=2):
        write(f"{folder}/wirework.toml", f'name = "{name}"')
        write(f"{folder}/constants.py", f"FACTOR = {factor}")
        write(f"{folder}/nodes/scale.py", SCALE.format(inline=inline, offset=offset))
        write(f"{folder}/graphs/inner.graph.toml", uses("own.scale", x=10))
        return write(f"{folder}/graphs/outer.graph.toml", uses("inner.graph.toml"))

    return project


def test_a_fresh_build_loads_without_the_compiler_and_runs_without_numpy(project):
    program = """
import sys
from wirework.compiler import load
result = load(sys.argv[1])()().y
print(result, *{"networkx", "numpy", "moderngl", "tomlrt"} & set(sys.modules))
"""
    path = project()
    assert "networkx" in in_new_process(program, path)
    assert in_new_process(program, path) == "20.0"


def test_an_unchanged_graph_gives_the_same_class_whatever_its_dates(project):
    path = project()
    first = load(path)
    os.utime(path, (0, 0))
    assert load(str(path)) is first


def test_a_change_to_a_subgraph_makes_the_build_stale(project, write):
    path = project()
    old = load(path)
    write("one/graphs/inner.graph.toml", uses("own.scale", x=11))
    assert (load(path)()().y, old()().y) == (22, 20)


@pytest.mark.parametrize("inline", [False, True])
def test_a_change_to_a_nodes_python_or_its_helper_makes_the_build_stale(project, inline):
    assert load(project(inline=inline))()().y == 20
    assert load(project(inline=inline, offset=1))()().y == 21
    assert load(project(inline=inline, offset=1, factor=3))()().y == 31


def test_a_new_node_file_can_take_over_a_built_in_type(project, write):
    project()
    path = write("one/graphs/sum.graph.toml", uses("math.add", a=1.0, b=2.0))
    assert load(path)()().y == 3
    source = "@node('math.add')\ndef add(a: float, b: float) -> float:\n    return a - b"
    write("one/nodes/more.py", f"from wirework.nodes import node\n{source}")
    assert load(path)()().y == -1


def test_a_module_that_was_edited_or_deleted_is_written_again(project, tmp_path):
    path = project()
    load(path)
    module = tmp_path / "one/build/inner.py"
    module.write_text(module.read_text().replace("10.0", "99.0"))
    assert load(path)()().y == 20
    module.unlink()
    assert load(path)()().y == 20 and module.exists()


@pytest.mark.parametrize("second_name", ["one", "two"])
def test_two_projects_share_a_process(project, second_name):
    paths = project(), project("two", second_name, factor=5)
    first, second = map(load, paths)
    assert [first()().y, second()().y, load(paths[0])()().y] == [20, 50, 20]


def test_a_project_named_as_a_python_module_is_refused_and_hides_nothing(project):
    with pytest.raises(
        GraphError, match=r"wirework\.toml:1: Python already has a module named 'json'"
    ):
        load(project(name="json"))
    assert sys.modules["json"].loads("1") == 1


def test_files_whose_names_collide_get_modules_of_their_own(write):
    write("wirework.toml", "")
    names = ["a-b", "a_b", "red/guard", "blue/guard", "class", "敌人 1"]
    for value, name in enumerate(names):
        write(f"graphs/{name}.graph.toml", uses("math.constant", value=value))
    nodes = {f"n{i}": {"type": f"{name}.graph.toml"} for i, name in enumerate(names)}
    path = write("graphs/all.graph.toml", toml(nodes=nodes, outputs={n: wire(n) for n in nodes}))
    assert load(path)()() == tuple(range(6))


def test_a_users_own_file_in_build_is_never_replaced(write):
    own = write("build/a.py", "mine = 1")
    with pytest.raises(GraphError, match="won't replace"):
        load(write("a.graph.toml", uses("math.add")))
    assert own.read_text() == "mine = 1"


def test_a_graph_in_a_read_only_folder_loads(write, tmp_path, monkeypatch):
    path, access = write("a.graph.toml", uses("math.add", a=4)), os.access
    monkeypatch.setattr(os, "access", lambda at, mode: at != tmp_path and access(at, mode))
    assert load(path)()().y == 4 and not (tmp_path / "build").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: `scene`: the project has none"),
        (
            '\nscene = "man.scene.toml"',
            ":1: `scene`: there is no file 'man.scene.toml'. Did you mean 'main",
        ),
        ('scene = "f.graph.toml"', "is a function graph, not a scene"),
        (
            'scene = "main.scene.toml"\npipeline = "r.graph.toml"',
            ":2: `pipeline`: .* needs an output `screen`",
        ),
        ('scene = "main.scene.toml"\ntick_rate = 0', ":2: `tick_rate` must be"),
        ('scene = "main.scene.toml"\nwindow.size = [1]', r":2: `size` must be \[width"),
        ("format = 2", "Upgrade Wirework"),
    ],
)
def test_a_faulty_project_file_is_explained(write, tmp_path, text, message):
    write("wirework.toml", text)
    write("main.scene.toml", toml("scene"))
    write("f.graph.toml", toml())
    write("r.graph.toml", toml("render"))
    with pytest.raises(GraphError, match=message):
        load_game(tmp_path)


def test_a_missing_asset_makes_a_fresh_build_stale(write, tmp_path):
    write("wirework.toml", 'scene = "main.scene.toml"')
    write("main.scene.toml", toml("scene", nodes={"a": {"type": "scene.object", "model": "a.obj"}}))
    model = write("a.obj", "")
    load_game(tmp_path)
    model.unlink()
    with pytest.raises(GraphError, match=r"node 'a': port 'model': there is no file 'a\.obj'"):
        load_game(tmp_path)
