from pathlib import Path

import pytest
import toml_rs

from wirework.graphs import EditError, GraphFile, migrations
from wirework.graphs.review.merging import merge
from wirework.graphs.review.resolving import resolved

PATH = Path("any.graph.toml")
BASE = """\
# The guard.

kind = "statechart"

[variables]
health = 100

[nodes.alive]
type = "chart.state"
children = ["patrol", "chase"]

# Hunts.
[nodes.chase]
type = "chart.state"
entry = { to = "shout" }
transitions = [
    { if = "health < 25", to = "patrol" },  # hurt
    { after = 5.0, to = "patrol" },
]

[nodes.patrol]
type = "chart.state"

[nodes.shout]
type = 'pack.unknown'
volume   = 0x10  # loud

[layout]
chase = [0, 0]
"note/1" = { text = "Hello", at = [0, 0], size = [9, 9] }
"""


def edited(*pairs, text=BASE):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def merged(base, ours, theirs):
    result = merge(base.encode(), ours.encode(), theirs.encode(), PATH)
    graph = GraphFile(PATH, result.content.decode("utf-8-sig"))
    assert len(result.faults) == len(graph.conflicts)
    return graph


def with_key(key, value):
    return "[nodes.n]\ntype = 't'\n" + (f"{key} = {value}\n" if value else "")


def names(letters):
    return str(list(letters))


@pytest.mark.parametrize(
    ("key", "base", "ours", "theirs", "wanted"),
    [
        ("children", *map(names, ["abc", "abcx", "abcy", "abcxy"])),
        ("children", *map(names, ["abc", "axbc", "ac", "axc"])),
        ("children", *map(names, ["abc", "abxc", "axbc"]), None),
        ("children", *map(names, ["abc", "abcxy", "abcx", "abcxy"])),
        ("children", *map(names, ["abcde", "bcade", "aebcd", "ebcad"])),
        ("children", *map(names, ["abcde", "bcade", "bcdea"]), None),
        ("children", *map(names, ["abcd", "bacd", "abdc", "badc"])),
        ("children", *map(names, ["abc", "bac", "acb"]), None),
        ("children", *map(names, ["abc", "bca", "bc", "bc"])),
        ("children", "", names("x"), names("y"), names("xy")),
        ("children", names("a"), "", names("ay"), names("y")),
        ("position", "[0, 0, 0]", "[1, 0, 0]", "[0, 0, 1]", None),
        ("color", "'#000000'", "'#ff0000'", "'#0000ff'", None),
        ("route", "[[0,0],[1,1]]", "[[0,5],[1,1]]", "[[0,0],[1,1],[2,2]]", "[[0,5],[1,1],[2,2]]"),
        ("route", "[[0,0],[1,1]]", "[[0,5],[1,1]]", "[[5,0],[1,1]]", None),
        ("route", "", "[[0,5]]", "[[5,0]]", None),
        ("speed", "1", "1.0", "2", "2.0"),
        ("speed", "1", "true", "2", None),
        ("speed", "1", "", "2", None),
        ("speed", "1", "nan", "nan", "nan"),
        ("a", "{from='x'}", "{from='x.out'}", "{from='y'}", "{from='y'}"),
        ("a", "{from='x'}", "{from='x', weight=2}", "{from='y'}", "{from='y', weight=2}"),
        ("a", "{from='x'}", "{from='z'}", "{from='y'}", None),
        ("a", "{doc='x'}", "{doc='x', from='z'}", "{doc='x', expr='1'}", None),
        ("go", "{to='x'}", "[{to='x'},{to='y'}]", "[{to='w'},{to='x'}]",
         "[{to='w'},{to='x'},{to='y'}]"),
        ("go", "{on='a'}", "{on=['a','b']}", "{on=['a','c']}", "{on=['a','b','c']}"),
        ("transitions", "", "[{on='a',to='x'}]", "[{on='b',to='x'}]",
         "[{on='a',to='x'},{on='b',to='x'}]"),
        ("transitions", "", "[{on='a',to='x'}]", "[{on='a',to='y'}]", None),
        ("transitions", "", "[{on=['a','b'],to='x'}]", "[{on='a',to='y'}]", None),
        ("transitions", "[{on='a',to='x'}]", "[{on='b',to='x'}]", "[{on='a',to='y'}]",
         "[{on='b',to='y'}]"),
        ("transitions", "[{on='a',to='x'}]", "", "[{on='a',to='x',if='p'}]", None),
        ("glsl", r'"a\nb\nc"', r'"A\nb\nc"', r'"a\nB\nc\n"', r'"A\nB\nc\n"'),
        ("glsl", r'"a\nb"', r'"a\nx\nb"', r'"a\ny\nb"', None),
        ("text", r'"a\n"', r'"a\nx\n"', r'"a\ny\n"', r'"a\nx\ny\n"'),
        ("text", r'"a\nb\n"', r'"a\nx\n"', r'"a\ny\n"', None),
    ],
)  # fmt: skip
def test_one_key_merges_or_conflicts_alike_either_way_round(key, base, ours, theirs, wanted):
    def value(graph):
        return repr(graph.toml.data["nodes"]["n"].get(key))

    for sides in ((ours, theirs), (theirs, ours)):
        graph = merged(*(with_key(key, each) for each in (base, *sides)))
        if wanted:
            assert not graph.conflicts
            assert value(graph) == repr(toml_rs.loads(f"v = {wanted}")["v"])
            continue
        assert [conflict.at for conflict in graph.conflicts] == [("nodes", "n", key)]
        for side, written in zip(("ours", "theirs"), sides, strict=True):
            taken = GraphFile(PATH, resolved(graph, 0, side))
            assert value(taken) == value(GraphFile(PATH, with_key(key, written)))


def test_their_edit_of_a_transition_is_not_put_on_another_that_took_its_place():
    versions = "[{on='a',to='x'}]", "[{after=1,to='y'}]", "[{on='a',to='x',if='p'}]"
    (conflict,) = merged(*(with_key("transitions", each) for each in versions)).conflicts
    assert conflict.ours == [{"after": 1, "to": "y"}]
    assert {"on": "a", "to": "x", "if": "p"} in conflict.theirs and len(conflict.theirs) == 2


def test_our_bytes_are_kept_and_their_comments_and_spelling_come_along():
    own = ("volume   = 0x10", "volume   = 0x20", "# Hunts.", "# Hunts.\n# Fast.")
    other = (
        *("# The guard.", "# The night guard."),
        *("[nodes.patrol]\n", "# Walks.\n[nodes.patrol] # slowly\n"),
        *("5.0, to = \"patrol\" },\n", "6.0, to = \"patrol\" }, # bored\n"),
        *("[layout]", "# New.\n[nodes.yell]\ntype  =  'x'  # odd\nglsl = '''\na\n'''\n\n[layout]"),
        *('kind = "statechart"\n', 'kind = "statechart"\nmystery = 1\n'),
    )  # fmt: skip
    for style in (str, lambda text: "\ufeff" + text.replace("\n", "\r\n")):
        result = merge(BASE.encode(), style(edited(*own)).encode(), edited(*other).encode(), PATH)
        assert result[:2] == (style(edited(*own, *other)).encode(), [])


def test_comments_follow_renames_and_moves_and_none_that_is_new_is_lost():
    hurt = '    { if = "health < 25", to = "patrol" },  # hurt\n'
    ours = edited("chase", "hunt", "# loud", "# very loud")
    theirs = edited(hurt, "", "\n]\n", f"\n{hurt}]\n", "# Hunts.", "# Runs.", "# loud", "# noisy")
    text = merged(BASE, ours, theirs).toml.text
    assert "# Runs.\n[nodes.hunt]" in text and "very loud noisy" in text
    assert 'to = "patrol" },\n' + hurt in text
    removed = edited("volume   = 0x10  # loud\n", "")
    assert merged(BASE, removed, edited("# loud", "# 90 dB")).toml.text.endswith("# 90 dB\n")


def test_a_comment_stays_if_theirs_kept_it_when_removing_the_node_below():
    base = "kind = 'x'\n\n# Combat\n\n[nodes.a]\ntype = 'a'\n\n[nodes.b]\ntype = 'b'\n"
    theirs = edited("[nodes.a]\ntype = 'a'\n\n", "", text=base)
    assert merged(base, base + "x = 1\n", theirs).toml.text == theirs + "x = 1\n"


def test_a_comment_that_theirs_removed_goes():
    text = merged(BASE, edited("0x10", "3"), edited("# Hunts.\n", "", "  # hurt", "")).toml.text
    assert "Hunts" not in text and "hurt" not in text and "# loud" in text


def test_inline_dotted_and_section_tables_merge_with_each_other():
    base = "[nodes.a]\ntype = 't'\n"
    styles = ["nodes = { a = { type = 't', x = 1 } }\n", "nodes.a.type = 't'\nnodes.a.x = 1\n"]
    theirs = base + "y = 2\n[[nodes.a.go]]\nto = 'b'\n[nodes.b]\ntype = 'u'\n[outputs]\no = 1\n"
    for ours in (*styles, "[nodes]\na = { type = 't', x = 1 }\n"):
        for sides in ((ours, theirs), (theirs, ours)):
            a = {"type": "t", "x": 1, "y": 2, "go": [{"to": "b"}]}
            wanted = {"nodes": {"a": a, "b": {"type": "u"}}, "outputs": {"o": 1}}
            assert merged(base, *sides).toml.data == wanted


def test_a_renamed_variable_is_followed_into_their_new_expression():
    theirs = edited("after = 5.0", "if = \"health > hit.health or 'health'\"", "= 100", "= 80")
    graph = merged(BASE, edited("health", "vigour"), theirs)
    assert graph.variables == {"vigour": 80}
    assert graph.nodes["chase"].keys["transitions"][1]["if"] == "vigour > hit.health or 'health'"


def test_a_rename_is_followed_into_the_text_where_its_author_followed_it():
    base = with_key("text", r'"if hot then a\nif cold then b\n"') + "[nodes.hot]\ntype='u'\nx=1\n"
    theirs = edited("then a", r"then A\nif not hot then c", text=base)
    graph = merged(base, base.replace("hot", "warm"), theirs)
    assert graph.nodes["n"].keys["text"] == "if warm then A\nif not warm then c\nif cold then b\n"


def test_a_renamed_state_or_event_is_followed_into_their_guards_and_triggers():
    base = BASE + "[events]\nhit = { doc = 'x' }\n"
    more = 'on = ["hit.fire", "done.state.patrol", "hits"], if = "In(\'patrol\') or hit.hard"'
    theirs = edited("after = 5.0", more, text=base)
    names = "patrol", "walk", "hit ", "hurt "
    result = merge(*(t.encode() for t in (base, edited(*names, text=base), theirs)), PATH)
    assert result.content.decode() == edited(*names, "hit.", "hurt.", text=theirs)
    assert "node 'patrol' was taken to be renamed to 'walk'" in result.guesses[1]
    untouched = BASE, edited("patrol", "walk"), edited("0x10", "1")
    assert not merge(*(t.encode() for t in untouched), PATH).guesses


def test_a_node_is_followed_when_a_new_one_takes_its_name():
    ours = edited("[nodes.shout]", "[nodes.shout]\ntype = 'new'\n[nodes.yell]")
    assert merged(BASE, ours, edited("0x10", "3")).toml.text == edited("0x10", "3", text=ours)


def test_two_nodes_of_different_types_are_followed_when_they_swap_names():
    def graph(near, far, value, wire):
        return (
            f"[nodes.{near}]\ntype = 'one'\nvalue = {value}\n"
            f"[nodes.{far}]\ntype = 'other'\nvalue = 2\n"
            f"[nodes.reader]\ntype = 'third'\n{wire and f'x = {{ from = {wire!r} }}'}\n"
        )

    base, swapped, wired = graph("a", "b", 1, ""), graph("b", "a", 1, ""), graph("a", "b", 7, "a")
    for sides in ((swapped, wired), (wired, swapped)):
        result = merged(base, *sides)
        assert not result.conflicts
        assert toml_rs.loads(result.toml.text) == toml_rs.loads(graph("b", "a", 7, "b"))


CRATES = """\
[variables]
full = false
[nodes]
yard = { type = 't', children = ['crate'] }
crate = { type = 't', model = 'assets/crate.glb', tag = 'crate', scale = 2, position = [1, 0, 0] }
fill = { type = 'variable.set', variable = 'full' }
"""


@pytest.mark.parametrize(
    ("ours", "theirs", "sort", "at"),
    [
        (("['crate']", "['box']", "crate =", "box =", "[1,", "[9,"), ("= 2", "= 3"),
         "removal", ("nodes", "crate")),
        (("full =", "wet =", ", variable = 'full'", ""), ("= 2", "= { expr = 'full' }"),
         "removal", ("variables", "full")),
        (("full = false", "", ", variable = 'full'", ""), ("= 2", "= 2, variable = 'full'"),
         "removal", ("variables", "full")),
        (("'variable.set', variable = 'full'", "'flow.wait'"), ("'full'", "'full', value = true"),
         "value", ("nodes", "fill", "value")),
    ],
)  # fmt: skip
def test_their_edit_is_not_put_on_something_else_that_came_in_its_stead(ours, theirs, sort, at):
    sides = edited(*ours, text=CRATES), edited(*theirs, text=CRATES)
    for own, other in (sides, sides[::-1]):
        assert [(c.sort, c.at) for c in merged(CRATES, own, other).conflicts] == [(sort, at)]


def test_a_rename_is_not_followed_into_values_that_only_look_like_the_name():
    spare = "spare = { type = 't', model = 'assets/crate.glb', tag = 'crate' }\n"
    lid = CRATES + "lid = { type = 't', model = 'assets/crate.glb' }\n"
    ours = edited("crate", "barrel", text=lid)
    assert merged(lid, ours, lid + spare).toml.text == ours + spare


def test_a_transition_that_was_led_away_from_a_removed_state_keeps_their_tuning():
    patrol = '[nodes.patrol]\ntype = "chart.state"\n\n'
    ours = edited(patrol, "", '"patrol", ', "", "patrol", "alive")
    for sides in ((ours, edited("5.0", "6.0")), (edited("5.0", "6.0"), ours)):
        assert merged(BASE, *sides).toml.text == edited("5.0", "6.0", text=ours)


def test_two_new_first_children_of_a_state_conflict():
    ours, theirs = edited('"patrol", "chase"', '"chase", "patrol"'), edited('["pa', '["wake", "pa')
    (conflict,) = merged(BASE, ours, theirs).conflicts
    assert conflict.ours == ["chase", "wake", "patrol"]
    assert conflict.theirs == ["wake", "chase", "patrol"]


def test_a_parent_that_comes_back_leaves_a_child_in_its_new_home():
    yard = "yard = { type = 't', children = ['crate'] }\n"
    ours = edited(yard, "", "'full'", "'full', children = ['crate']", text=CRATES)
    graph = merged(CRATES, ours, edited("['crate']", "['crate'], x = 1", text=CRATES))
    assert graph.parents == {"crate": "fill"} and graph.nodes["yard"].keys == {"x": 1}
    assert not graph.nodes["yard"].children


def test_a_declaration_merges_across_its_two_spellings():
    graph = merged(BASE, edited("= 100", "= 80"), edited("= 100", "= { default = 100, max = 120 }"))
    assert graph.variables == {"health": {"default": 80, "max": 120}}


def test_a_variable_that_is_removed_while_the_other_side_reads_it_conflicts():
    ours = edited("health = 100\n", "", 'if = "health < 25", ', "on = 'x', ")
    graph = merged(BASE, ours, edited("volume ", "pitch = { expr = 'health' }\nvolume "))
    assert graph.variables == {"health": 100}
    assert "ours removed variable 'health', and theirs used it in node 'shout'" in str(
        graph.faults[0]
    )


def test_a_removed_family_comes_back_whole_if_one_of_it_was_edited():
    ours = 'kind = "statechart"\n[variables]\nhealth = 100\n'
    theirs = edited("[nodes.patrol]\n", "[nodes.patrol]\ndoc = 'x'\n")
    graph = merged(BASE, ours, theirs)
    (conflict,) = graph.conflicts
    assert (conflict.at, conflict.along) == (("nodes", "patrol"), ("alive", "chase", "shout"))
    assert graph.nodes == GraphFile(PATH, theirs).nodes
    assert not GraphFile(PATH, resolved(graph, 0, "ours")).nodes


def test_layout_never_conflicts_and_a_note_keeps_the_words_of_both():
    ours = edited("chase = [0, 0]", "chase = [1, 1]", "Hello", "Hi")
    graph = merged(BASE, ours, edited("chase = [0, 0]", "chase = [2, 2]", "Hello", "Ho"))
    assert not graph.conflicts and graph.positions["chase"] == (1, 1)
    assert graph.panels["note/1"].text == "Hi\nHo"


def test_a_file_that_both_added_is_their_union_and_conflicts_where_they_differ():
    graph = merged("", edited("0x10", "1") + "[nodes.a]\ntype='a'", BASE + "[nodes.b]\ntype='b'")
    assert {"a", "b"} < graph.nodes.keys()
    (conflict,) = graph.conflicts
    assert (conflict.ours["volume"], conflict.theirs["volume"]) == (1, 16)


def test_a_rename_to_the_name_of_their_new_node_keeps_both_with_their_own_wires():
    theirs = edited(
        "[nodes.patrol]\n", "[nodes.yell]\ntype='y'\n[nodes.patrol]\nexit={to='yell'}\n"
    )
    graph = merged(BASE, edited("shout", "yell"), theirs)
    assert graph.nodes["chase"].keys["entry"] == {"to": "yell"}
    assert graph.nodes["patrol"].keys["exit"] == {"to": "yell_theirs"}
    kept = GraphFile(PATH, resolved(graph, 0, None))
    assert not kept.faults and kept.nodes == graph.nodes


def test_conflicts_outlast_another_merge_and_a_rename_by_resolving():
    ours, theirs = edited("shout", "yell", "0x10", "1"), edited("shout", "call", "0x10", "2")
    graph = merged(BASE, ours, theirs)
    assert len(merged(BASE, edited("5.0", "7.0"), graph.toml.text).conflicts) == 2
    for _ in range(2):
        graph = GraphFile(PATH, resolved(graph, 0, "theirs"))
    assert graph.toml.text == theirs


def test_a_base_that_git_merged_from_two_sides_with_neither():
    ours, theirs = edited("0x10", "1"), edited("0x10", "2")
    assert merged(merged(BASE, ours, theirs).toml.text, ours, theirs).conflicts


@pytest.mark.parametrize(
    "table", ["3", "[{}]", "[{at=['nodes','gone','x']}]", "[{sort='new',at=['a']}]"]
)
def test_a_mangled_conflict_still_blocks_and_can_be_dismissed(table):
    graph = GraphFile(PATH, f"conflicts = {table}\n")
    assert "merge conflict" in str(graph.faults[0])
    with pytest.raises(EditError):
        resolved(graph, 0, "theirs")
    assert resolved(graph, 0, None) == ""


def test_older_formats_are_migrated_first(monkeypatch):
    def step(document):
        shout = document["nodes"]["shout"]
        shout["loudness"] = shout.pop("volume")

    monkeypatch.setattr(migrations, "MIGRATIONS", [step])
    newer = edited("kind =", "format = 2\nkind =", "volume   =", "pitch = 2\nloudness =")
    for sides in ((newer, edited("0x10", "3")), (edited("0x10", "3"), newer)):
        graph = merged(BASE, *sides)
        assert graph.nodes["shout"].keys == {"loudness": 3, "pitch": 2}
        assert "format = 2" in graph.toml.text


@pytest.mark.parametrize(
    ("line", "cause"),
    [(b"volume = [", "bad TOML"), (b"volume = '\xe9'", "not UTF-8"), (b"[x]]", "bad TOML")],
)
def test_a_side_that_cannot_be_read_is_merged_by_lines(line, cause):
    theirs = edited("5.0", "6.0").encode().replace(b"volume   = 0x10", line)
    content, (fault,), _ = merge(BASE.encode(), edited("0x10", "1").encode(), theirs, PATH)
    assert "theirs can't be read" in fault.message and cause in fault.message
    marked = b"<<<<<<< ours\nvolume   = 1  # loud\n=======\n%s  # loud\n>>>>>>> theirs\n" % line
    assert marked in content and b"6.0" in content


def test_an_empty_side_is_not_taken_for_the_removal_of_everything():
    ours = edited("[layout]", "[nodes.new]\ntype = 't'\n[layout]").encode()
    content, (fault,), _ = merge(BASE.encode(), ours, b"", PATH)
    assert "empty" in fault.message and ours in content


def test_a_newer_format_is_not_guessed_at():
    theirs = edited("kind =", "format = 99\nkind =")
    content, (fault,), _ = merge(BASE.encode(), edited("0x10", "1").encode(), theirs.encode(), PATH)
    assert "Upgrade Wirework" in fault.message
    assert content.decode() == edited("0x10", "1", text=theirs)
