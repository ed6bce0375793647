import contextlib
import errno
import os
import re
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wirework.graphs import Document, EditError, GraphError, migrations

TEXT = """\
# Opening words.

format = 1
kind   = "function"   # spaced out
initial = "b"
mystery = { kept = true }

[inputs]
x = { type = "float" } # why x

# About b.
[nodes.b] # beside b
type = 'pack.missing'
children = ["d"]
# Above a.
a = { from = "d.out", weight = 0x10 } # beside a

[nodes.d]
type = "math.add"
many = [
    { from = "b" }, # first
    { from = "inputs.x" },
]
then = { to = "b" }

[outputs]
y = { from = "b", doc = "The result." }

[layout]
# Above a place.
b = [0, 0] # beside a place
d = [240, 0]
"""
FORMS = {
    "plain": TEXT.encode(),
    "windows": b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").encode(),
    "no last newline": TEXT.rstrip().encode(),
    "inline": b'kind = "function"\nnodes = { b = { type = "t" }, d.type = "t" }\n',
    "empty": b"",
}


@pytest.fixture
def document(write):
    return Document.open(write("a.graph.toml", TEXT))


def comments(text):
    return sorted(re.findall(r"#[^\r\n]*", text))


@pytest.mark.parametrize("form", FORMS)
def test_opening_and_saving_changes_no_byte(tmp_path, form):
    path = tmp_path / "a.graph.toml"
    path.write_bytes(FORMS[form])
    document = Document.open(path)
    with document.edit("Nothing"):
        pass
    assert not document.modified and document.undo_label is None
    document.save()
    assert path.read_bytes() == FORMS[form]


names = st.sampled_from(["a", "b", "c", "d", "class", "敌人 1", 'q"\\', "a.b", "inputs"])
ports = st.tuples(st.just("nodes"), names, st.sampled_from(["a", "many", "then", "new key"]))
values = st.one_of(st.integers(-9, 9), st.floats(), st.text(max_size=4), st.lists(st.booleans()))
places = st.tuples(st.integers(-999, 999), st.integers(-999, 999))
edits = st.one_of(
    st.tuples(st.just("add_node"), names, st.just("math.add"), st.none(), st.none() | places),
    st.tuples(st.just("remove_node"), names),
    st.tuples(st.just("rename_node"), names, names),
    st.tuples(st.just("move_node"), names, places),
    st.tuples(st.just("connect"), names, ports | st.just(("outputs", "y"))),
    st.tuples(st.sampled_from(["disconnect", "unset"]), ports),
    st.tuples(st.sampled_from(["set", "append"]), ports, values),
    st.tuples(st.just("set"), st.tuples(st.just("variables"), names), st.just({"type": "int"})),
)


@settings(max_examples=150)
@given(st.sampled_from(list(FORMS)), st.lists(edits, min_size=1, max_size=12))
def test_any_run_of_edits_undoes_to_the_original_bytes_and_redoes_to_the_last(form, run):
    document = Document("a.graph.toml", FORMS[form], on_disk=True)
    seen = [document.content]
    for method, *arguments in run:
        with contextlib.suppress(EditError), document.edit(method) as edit:
            getattr(edit, method)(*arguments)
        if document.content != seen[-1]:
            seen.append(document.content)
    if form == "windows":
        assert b"\n" not in seen[-1].replace(b"\r\n", b"") and seen[-1].startswith(b"\xef\xbb\xbf")
    for earlier in reversed(seen[:-1]):
        assert document.undo()
        assert document.content == earlier
    assert not document.undo() and not document.modified
    while document.redo():
        pass
    assert document.content == seen[-1]


def test_an_edit_changes_only_its_own_line(document):
    with document.edit("Rewire") as edit:
        edit.connect("inputs.x", ("nodes", "b", "a"))
    assert document.text == TEXT.replace('"d.out"', '"inputs.x"')


def test_moving_a_node_touches_only_the_layout(document):
    with document.edit("Move") as edit:
        edit.move_node("d", (10.2, -7.8))
    assert document.text == TEXT.replace("[240, 0]", "[10, -8]")


def test_new_nodes_go_in_name_order(document):
    with document.edit("Add") as edit:
        for name in "eac":
            edit.add_node(name, "math.add", position=(0, 0))
    assert re.findall(r"^\[(.*?)\]", document.text, re.MULTILINE) == [
        "inputs", *(f"nodes.{name}" for name in "abcde"), "outputs", "layout",
    ]  # fmt: skip
    assert list(document.graph.positions) == list("abcde")
    assert comments(document.text) == comments(TEXT)


def test_a_new_graph_gets_its_sections_in_reading_order(tmp_path):
    document = Document.new(tmp_path / "new.graph.toml", "function")
    with document.edit("Build") as edit:
        edit.add_node("sum", "math.add", {"a": 1}, position=(0, 0))
        edit.connect("sum", ("outputs", "y"))
        edit.set(("inputs", "x"), {"type": "float"})
    document.save()
    saved = tomllib.loads(document.path.read_text())
    assert list(saved) == ["format", "kind", "inputs", "nodes", "outputs", "layout"]


def test_renaming_follows_every_mention_and_keeps_every_comment(document):
    with document.edit("Rename") as edit:
        edit.rename_node("b", "敌人 1")
        edit.rename_node("d", "e")
    expected = TEXT.replace('"b"', '"敌人 1"').replace("nodes.b", 'nodes."敌人 1"')
    expected = expected.replace("\nb =", '\n"敌人 1" =').replace("\nd =", "\ne =")
    assert document.text == expected.replace('"d', '"e').replace("nodes.d", "nodes.e")


def test_removing_a_node_takes_its_wires_and_leaves_outputs_declared(document):
    with document.edit("Delete") as edit:
        edit.remove_node("b")
    graph = document.graph
    assert graph.nodes["d"].keys == {"many": [{"from": "inputs.x"}]}
    assert graph.outputs == {"y": {"doc": "The result."}}
    assert graph.settings == {"initial": "d", "mystery": {"kept": True}}  # it was b's first child
    assert list(graph.positions) == ["d"]


def test_removing_a_guards_node_does_not_unguard_the_transition():
    text = b'nodes.g.type = "t"\nnodes.s = { type = "t", go = [{ to = "s", if.from = "g" }] }'
    document = Document("a.graph.toml", text)
    with document.edit("Delete") as edit:
        edit.remove_node("g")
    assert document.graph.nodes["s"].keys["go"] == [{"to": "s", "if": {"from": "g"}}]


def test_an_edit_that_fails_half_way_changes_nothing(document):
    with pytest.raises(EditError, match="already a node 'd'"), document.edit("Two") as edit:
        edit.add_node("c", "math.add")
        edit.add_node("d", "math.add")
    assert document.text == TEXT and document.undo_label is None
    with document.edit("Next") as edit:
        edit.move_node("d", (1, 1))
    assert "c" not in document.graph.nodes


def test_a_full_disk_leaves_the_old_file_whole(document, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    document.replace_text(TEXT + "# more\n", "Type")
    with pytest.raises(GraphError, match="not saved: No space left"):
        document.save()
    assert document.path.read_text() == TEXT and document.modified
    assert list(document.path.parent.iterdir()) == [document.path]


def test_saving_does_not_overwrite_someone_elses_change_unasked(document):
    document.replace_text(TEXT + "# mine\n", "Type")
    document.path.write_bytes((TEXT + "# theirs\n").encode())
    with pytest.raises(GraphError, match="changed on disk"):
        document.save()
    document.reload()
    assert document.text.endswith("# theirs\n") and not document.modified
    document.undo()
    assert document.text.endswith("# mine\n")


def test_an_older_format_is_read_through_its_migration_and_rewritten_on_edit(write, monkeypatch):
    def rename_mystery(toml):
        toml["solved"] = toml.pop("mystery")

    monkeypatch.setattr(migrations, "MIGRATIONS", [rename_mystery])
    document = Document.open(write("old.graph.toml", TEXT))
    assert document.graph.settings["solved"] == {"kept": True}
    assert document.content == TEXT.encode()
    with document.edit("Move") as edit:
        edit.move_node("d", (1, 1))
    assert "format = 2" in document.text and "mystery" not in document.text
    assert comments(document.text) == comments(TEXT)
    document.undo()
    assert document.content == TEXT.encode()
