import pytest

from support.charts import state, to
from support.graphs import toml


@pytest.fixture
def checked(write, cli, tmp_path):
    def checked(project=True, **files):
        if project:
            write("wirework.toml", 'name = "game"')
        for name, text in files.items():
            write(f"{name}.{'scene' if 'scene.' in text else 'graph'}.toml", text)
        result = cli("check", tmp_path)
        assert result.code == 0, result.err
        return [line.partition("warning: ")[2] for line in result.err.splitlines()]

    return checked


def doing(action, **sections):
    return toml("statechart", nodes={"a": state(entry=to("act")), "act": action}, **sections)


def hearing(event, **sections):
    return toml("statechart", nodes={"a": state({"on": event, "to": "a"})}, **sections)


def thing(*children, **keys):
    return {"type": "scene.object", "children": list(children), **keys}


def test_habits_from_scxml_are_warned_of_even_with_no_project(checked, write, cli, tmp_path):
    assert checked(False, ear=hearing("x y")) == [
        """nobody sends 'x y'. For several events, write `on = ["x", "y"]`."""
    ]
    assert checked(False, ear=hearing("x y", events={"x y": {"outside": True}})) == []
    assert checked(False, ear=hearing("error")) == []
    scxml = write(
        "ear.scxml",
        '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">'
        '<state id="a"><transition event="error.*" target="a"/></state></scxml>',
    )
    assert cli("import", scxml, "-o", tmp_path / "ear.graph.toml", "--overwrite").code == 0
    (warning,) = checked(False)
    assert warning.startswith("nobody sends 'error'. A fault stops the graph")


def hurt(**fields):
    return {"hurt": {"fields": {name: {"type": each} for name, each in fields.items()}}}


@pytest.mark.parametrize(
    ("heard", "message"),
    [
        (hurt(damage="float", by="str"), None),
        (hurt(by="str"), None),
        (hurt(damage="int"), "its field 'damage' is int here, but float in mouth.graph.toml."),
        (hurt(amount="float"), "it has 'amount' here, but 'damage', 'by' in mouth.graph.toml."),
    ],
)
def test_two_declarations_of_an_event_must_agree(checked, heard, message):
    mouth = doing({"type": "event.send", "event": "hurt"}, events=hurt(damage="float", by="str"))
    found = checked(ear=hearing("hurt", events=heard), mouth=mouth)
    assert (len(found) == 2 and message in found[0]) if message else found == []


def test_an_event_that_stays_inside_its_graph_clashes_with_none(checked):
    nodes = {
        "a": state({"on": "hurt"}, entry=to("act")),
        "act": {"type": "event.raise", "event": "hurt"},
    }
    first, second = (toml("statechart", nodes=nodes, events=hurt(n=t)) for t in ("int", "str"))
    assert checked(first=first, second=second) == []


@pytest.mark.parametrize(
    ("scope", "objects", "where"),
    [
        ("agent", {"a": thing("whole", "part")}, "on 'a' in main.scene.toml"),
        ("agent", {"a": thing("whole", "b"), "b": thing("part")}, None),
        ("squad", {"a": thing("whole"), "b": thing("part")}, "in main.scene.toml"),
        ("squad", {"a": thing("whole", "b", squad="red"), "b": thing("part")}, "squad 'red'"),
        ("squad", {"a": thing("whole", squad="red"), "b": thing("part")}, None),
        ("graph", {"a": thing("whole", "part")}, None),
    ],
)
def test_a_shared_variable_clashes_only_where_graphs_meet(checked, scope, objects, where):
    graphs = {
        name: toml("statechart", nodes={"a": state()}, variables={"hp": hp | {"scope": scope}})
        for name, hp in {"whole": {"default": 1}, "part": {"default": 0.5}}.items()
    }
    attached = {name: {"type": f"{name}.graph.toml"} for name in graphs}
    found = checked(main=toml("scene", nodes=objects | attached), **graphs)
    assert len(found) == 2 * bool(where) and all(where in each for each in found)


def test_a_graph_shares_variables_with_those_that_it_runs(checked):
    inner = hearing("*", variables={"hp": {"default": 1, "scope": "agent"}})
    variables = {"hp": {"default": 1.0, "scope": "agent"}}
    outer = doing({"type": "inner.graph.toml"}, variables=variables)
    assert (
        "is int here, but float in outer.graph.toml" in checked(False, inner=inner, outer=outer)[0]
    )


SCENES = {
    "main": toml("scene", nodes={"player": thing("sword", tags=["hero"]), "sword": thing()}),
    "slime": toml("scene", nodes={"slime": thing("eye", tags=["foe"]), "eye": thing()}),
    "camp": toml("scene", nodes={"tent": thing(), "fire": thing()}),
}


def sending(receiver):
    send = {"type": "event.send", "event": "x", "receiver": receiver}
    return doing(send, events={"x": {"outside": True}})


def test_paths_that_some_scene_or_prefab_has_are_sound(checked):
    paths = ["", ".", "./", "..", "*", "@graph", "@host", "player/sword", "./sword", "../../eye"]
    paths += ["slime.12", "player/slime.1/eye", "camp.1/tent", "./slime.2"]
    assert checked(**SCENES, **{f"g{i}": sending(path) for i, path in enumerate(paths)}) == []


@pytest.mark.parametrize(
    ("path", "meant"),
    [
        ("playre", "player"),
        ("sword", "player/sword"),
        ("./swrod", "./sword"),
        ("../eey", "../eye"),
        ("@hots", "@host"),
    ],
)
def test_a_path_that_no_scene_has_gets_the_nearest(checked, path, meant):
    assert checked(**SCENES, graph=sending(path)) == [
        f"no scene or prefab has an object {path!r}. Did you mean {meant!r}?"
    ]


def test_a_path_may_be_a_host_programs_or_a_nodes(checked, write):
    assert checked(graph=sending("ghost")) == []
    write("nodes/haunting.py", "NAME = 'ghost'")
    assert checked(**SCENES) == []


def test_tags_and_agent_variables_get_the_nearest(checked):
    variables = {"health": {"default": 1, "scope": "agent"}}
    assert checked(
        **SCENES,
        a=doing({"type": "object.find_nearest", "tag": "foe"}, variables=variables),
        b=doing({"type": "object.find_nearest", "tag": "heor"}),
        c=doing({"type": "object.add_to_variable", "variable": "health"}),
        d=doing({"type": "object.add_to_variable", "variable": "helth"}),
    ) == [
        "no object in any scene has the tag 'heor'. Did you mean 'hero'?",
        "no graph has an agent variable 'helth'. Did you mean 'health'?",
    ]


def test_a_layer_that_nothing_is_in_is_warned_of(checked):
    shape = {"type": "scene.collider", "collides_with": ["default", "wals"]}
    box = toml("scene", nodes={"box": thing("shape"), "shape": shape})
    placed = {"type": "box.scene.toml", "shape.layer": "walls", "shape.ignores": ["ghost"]}
    nodes = {"a": placed, "map": {"type": "scene.path_map", "layers": ["walls", "Default"]}}
    nodes["wood"] = {"type": "scene.vegetation", "layers": ["turf"]}  # a terrain's, so no warning
    files = {"box": box, "main": toml("scene", nodes=nodes)}
    assert [each.partition("the layer ")[2] for each in checked(**files)] == [
        "'wals'. Did you mean 'walls'?",
        "'ghost'. The layers are 'default', 'walls'.",
        "'Default'. Did you mean 'default'?",
    ]
    nodes["b"] = {"type": "scene.collider", "layer": {"from": "inputs.side"}}
    assert checked(main=toml("scene", nodes=nodes, inputs={"side": {"default": "x"}})) == []
