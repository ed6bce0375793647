from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wirework.graphs import GraphError, GraphFile
from wirework.graphs.files import MAX_FILE_BYTES

PATH = Path("a.graph.toml")


def refusal(text):
    with pytest.raises(GraphError) as caught:
        GraphFile(PATH, text)
    return str(caught.value)


def faults(text):
    return [str(fault) for fault in GraphFile(PATH, text).faults]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("speed = 1,5", "decimals with a point"),
        ("[nodes.敌人]", "name in quotes"),
        ("type = “math.add”", "straight double quotes"),
        ('model = "assets\\models\\a.glb"', "paths with /"),
        ("\u00a0speed = 1", "invisible character U+00A0"),
        ("bypass = True", "lower case"),
        ("<<<<<<< HEAD", "git merge"),
        ('kind = "again"', "Rename or remove"),
    ],
)
def test_bad_toml_names_the_line_and_the_cure(line, advice):
    message = refusal(f'kind = "function"\n\n{line}\n')
    assert message.startswith("a.graph.toml:3: bad TOML") and advice in message


def test_a_newer_format_is_refused():
    assert refusal("\nformat = 99").startswith("a.graph.toml:2: the file has format 99")


@pytest.mark.parametrize(
    "deep",
    [
        "a = " + "[" * 100_000,
        "a = " + "{ a = " * 100_000,
        "a = " + "[}" * 100_000,
        "a" + ".a" * 100_000 + " = 1",
    ],
    ids=range(4),
)
def test_deep_nesting_is_refused_before_it_can_crash_the_parser(deep):
    assert "deeper than the limit" in refusal(deep)


@pytest.mark.parametrize("start", ["[x'", '"unclosed\nb = ', ".1'''\"\"\"\r", "{\\\"\"\"'''"])
def test_deep_nesting_behind_a_stray_quote_is_refused_as_bad_toml(start):
    assert "bad TOML" in refusal(f"a = {start}" + "={[" * 100_000)


def test_brackets_in_text_and_comments_are_not_nesting():
    many = "[" * 99
    text = f'a = "\\"{many}" # {many}\nb = \'\'\'\n{many}\'\'\'\nc = """{many}""""\nd = \'{many}\''
    assert GraphFile(PATH, text).settings["c"] == many + '"'


def test_a_file_over_the_limit_is_refused(tmp_path):
    path = tmp_path / "big.graph.toml"
    path.write_bytes(b"#" * (MAX_FILE_BYTES + 1))
    with pytest.raises(GraphError, match="over the limit of 16 MiB"):
        GraphFile.read(path)


def test_another_encoding_is_named(tmp_path):
    path = tmp_path / "a.graph.toml"
    path.write_bytes('kind = "function"\ndoc = "café"'.encode("cp1252"))
    with pytest.raises(GraphError, match=":2: the file is not UTF-8"):
        GraphFile.read(path)


def test_lines_are_found_for_headers_keys_and_items():
    text = '# é\n[nodes.empty]\n\n[nodes."a b"]\nvalue = 1\nlist = [\n  1,\n  { to = "x" },\n]\n'
    toml = GraphFile(PATH, text).toml
    assert toml.line_of(("nodes", "empty")) == 2
    assert toml.line_of(("nodes", "a b", "absent")) == 4
    assert toml.line_of(("nodes", "a b", "value")) == 5
    assert toml.line_of(("nodes", "a b", "list", 1, "to")) == 8


def test_faults_of_shape_come_all_at_once_and_the_rest_is_read():
    text = '[nodes]\na = 1\nb = { type = 2 }\n"c/d" = { type = "t" }\n'
    text += 'e = { type = "t", children = ["ee"] }'
    assert [fault.split(": ")[:2] for fault in faults(text)] == [
        ["a.graph.toml:2", "node 'a'"],
        ["a.graph.toml:3", "node 'b'"],
        ["a.graph.toml:4", "node 'c/d'"],
        ["a.graph.toml:5", "node 'e'"],
    ]


def family(*links):
    return "\n".join(f'nodes.{a} = {{ type = "t", children = {b!r} }}' for a, b in links)


def test_a_loop_of_children_names_its_path():
    (fault,) = faults(family(("a", ["b"]), ("b", ["c"]), ("c", ["a"])))
    assert "a -> b -> c -> a" in fault


def test_children_nest_to_the_limit_and_no_further():
    def chain(depth):
        return family(*((f"n{i}", [f"n{i + 1}"] * (i + 1 < depth)) for i in range(depth)))

    assert faults(chain(64)) == []
    assert "deeper than the limit of 64" in faults(chain(65))[0]


@given(st.text("[]{}\"'#\\.=, \r\nab1é", max_size=30))
def test_any_text_is_read_or_refused_with_a_line(text):
    try:
        diagnostics = GraphFile(PATH, text).faults
    except GraphError as error:
        diagnostics = error.diagnostics
    assert all(1 <= each.line <= text.count("\n") + 1 for each in diagnostics)
