import pytest

from wirework.graphs import Document, EditError

TEXT = b"""kind = "function"

[inputs]
speed = { type = "float" }  # metres a second

[nodes.a]
type = "math.sin"
value = { from = "inputs" }
"""


@pytest.fixture
def document():
    return Document("a.graph.toml", TEXT)


def test_a_second_input_leaves_a_wire_to_the_only_one_working(document):
    with document.edit("Add") as edit:
        assert edit.declare("inputs", "speed", {"type": "int"}) == "speed_2"
        assert edit.declare("variables", "speed", {"type": "int"}) == "speed_3"
    assert document.graph.nodes["a"].keys == {"value": {"from": "inputs.speed"}}


def test_renaming_keeps_wires_and_comments(document):
    with document.edit("Rename") as edit:
        edit.declare("inputs", "mass", {"type": "float"})
        edit.rename_declaration("inputs", "speed", "pace")
        with pytest.raises(EditError, match="already"):
            edit.rename_declaration("inputs", "pace", "mass")
    assert list(document.graph.inputs) == ["pace", "mass"]
    assert "# metres a second" in document.text
    assert document.graph.nodes["a"].keys == {"value": {"from": "inputs.pace"}}


def test_removing_cuts_wires(document):
    with document.edit("Remove") as edit:
        edit.remove_declaration("inputs", "speed")
    assert (document.graph.inputs, document.graph.nodes["a"].keys) == ({}, {})


@pytest.mark.parametrize(("there", "after"), [("bd", "abcd"), ("db", "acdb")])
def test_many_nodes_are_placed_without_reordering_the_rest(there, after):
    text = "[layout]\n" + "".join(f"{name} = [0, 0]\n" for name in there)
    document = Document("a.graph.toml", text.encode())
    with document.edit("Move") as edit:
        edit.move_nodes({"c": (1.4, 2), "a": (3, 4)})
    assert "".join(document.graph.positions) == after
    assert document.graph.positions["c"] == (1, 2)
