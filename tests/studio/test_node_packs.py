from support.graphs import toml, wire
from support.node_packs import install
from support.packs import put
from wirework.studio.panels.palette import Palette

DOUBLE = toml(
    doc="Twice as much.",
    inputs={"amount": {"type": "float", "default": 1.0}},
    nodes={"twice": {"type": "math.multiply", "a": wire("inputs.amount"), "b": 2.0}},
    outputs={"value": wire("twice")},
)


def test_a_packs_graph_is_offered_and_opens_read_only(studio, tmp_path, monkeypatch):
    files = {
        "sums/__init__.py": "",
        "sums/double.graph.toml": DOUBLE,
        "sums/_own.graph.toml": DOUBLE,
    }
    monkeypatch.syspath_prepend(install(tmp_path / "site", "sums", "1", files))
    root = put(tmp_path / "game", {"wirework.toml": "", "a.graph.toml": toml()})
    window = studio(root).window
    palette = window.findChild(Palette)
    palette.parentWidget().raise_()
    palette.show_type("sums:double.graph.toml")
    assert [name for name in palette.items if ":" in name] == ["sums:double.graph.toml"]
    assert palette.tree.currentItem().parent().text(0) == "sums graphs"
    assert "amount" in palette.help.toPlainText()

    window.tabs.editor.add_node("sums:double.graph.toml")
    assert window.tabs.editor.document.graph.nodes["double"].type == "sums:double.graph.toml"
    window.tabs.editor.opened.emit("double")
    inner = window.tabs.editor
    assert inner.document.path.name == "double.graph.toml"
    inner.add_node("math.add")
    assert inner.document.text == DOUBLE
    assert "node pack 'sums'" in inner.document.lock
