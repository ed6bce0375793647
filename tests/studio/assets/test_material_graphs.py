import pytest

from support.asset_hands import drop
from support.graphs import toml
from wirework.studio.assets.child import Reader
from wirework.studio.assets.drops import carrying
from wirework.studio.editors.material.painter import Painter
from wirework.studio.editors.scene.painter import Painter as ScenePainter

TRIANGLE = "mtllib wood.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"


@pytest.fixture(autouse=True)
def no_preview(monkeypatch):
    monkeypatch.setattr(Painter, "_send", lambda _: None)
    monkeypatch.setattr(ScenePainter, "_go_on", lambda _: None)


def test_a_models_material_opens_as_a_graph_in_one_step(browsing, asked, root, qtbot):
    (root / "assets/crate.obj").write_text(TRIANGLE)
    hands = browsing()
    window, graph = hands.window, root / "materials/crate_wood.graph.toml"
    settings = root / "assets/crate.obj.import.toml"
    window.assets.reveal(root / "assets/crate.obj")
    qtbot.waitUntil(lambda: "Open as Graph" in hands.details.form.buttons)
    hands.details.form.buttons["Open as Graph"].click()
    qtbot.waitUntil(lambda: hands.document.path == graph)
    assert 'graph = "../materials/crate_wood.graph.toml"' in settings.read_text()
    assert window.project.problems() == []

    hands.editor.add_node("material.time")
    window.assets.history.undo()
    assert graph.exists()
    hands.editor.undo()
    window.assets.history.undo()
    assert not graph.exists()
    assert not settings.exists()
    assert graph not in window.project.documents
    window.assets.history.redo()
    assert hands.document.path == graph


def test_a_material_is_listed_and_dropped_on_an_object(browsing, asked, root, write):
    for name in ("rust", "moss"):
        inputs = {name: {"type": "float", "default": 0.5}}
        write(f"game/assets/{name}.graph.toml", toml("material", inputs=inputs, outputs={"x": 1}))
    assert "no such output" in describe(root, "assets/rust.graph.toml")["fault"]
    hands = browsing()
    hands.window.assets.reveal(root / "assets")
    kinds = {each.path.name: each.kind for each in hands.grid.entries}
    assert kinds["rust.graph.toml"] == "material"
    hands.window.assets.toggle()
    for name in ("rust", "moss"):
        inputs = {name: {"type": "float", "default": 0.5}}
        write(f"game/assets/{name}.graph.toml", toml("material", inputs=inputs))
    hands.window.project.recompile()
    hands.window.scenes.show_editor(True)
    tree = hands.window.scenes.page.tree
    at = tree.visualItemRect(tree.rows["crate"]).center()
    assert drop(tree.viewport(), carrying(["assets/rust.graph.toml"]), at)
    hands.enter(("rust",), "0.9")
    assert hands.keys_of("crate_material") == {"graph": "assets/rust.graph.toml", "rust": 0.9}
    assert drop(tree.viewport(), carrying(["assets/moss.graph.toml"]), at)
    assert hands.keys_of("crate_material") == {"graph": "assets/moss.graph.toml"}


def describe(root, path):
    return Reader(root).answer({"do": "describe", "path": str(root / path)})
