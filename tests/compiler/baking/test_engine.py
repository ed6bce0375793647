import json
import os
import re
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.graphs import code_of, faults, toml, wire
from wirework.compiler import GraphError
from wirework.compiler.baking import bake, records, stale_results, value_of
from wirework.nodes.baking import Cancelled

ALL_RAN = {"read": "finished", "scale": "finished", "save": "saved"}


def test_only_what_follows_a_change_runs_again(kitchen):
    kitchen.chain()
    assert kitchen.bake() == ALL_RAN
    assert kitchen.bake() == {"save": "fresh"}
    kitchen.chain(by=3.0)
    assert kitchen.bake() == ALL_RAN | {"read": "cached"}
    assert kitchen.numbers() == [3, 6]
    (kitchen.root / "baked/b.txt").unlink()
    assert kitchen.bake() == {"scale": "cached", "save": "saved"}
    assert kitchen.bake(force=True) == ALL_RAN
    kitchen.write("assets/a.txt", "1\n5\n")
    assert kitchen.bake() == ALL_RAN
    kitchen.write("nodes/factors.py", "FACTOR = 10\n")
    kitchen.bake()
    assert kitchen.numbers() == [30, 150]


def test_a_damaged_cache_only_costs_its_steps(kitchen):
    kitchen.chain()
    kitchen.bake()
    for entry in (kitchen.root / ".cache").rglob("*.asset"):
        entry.write_bytes(entry.read_bytes()[:-70] + bytes([255]) * 70)
    (kitchen.root / "baked/b.txt").unlink()
    assert kitchen.bake() == ALL_RAN
    assert kitchen.numbers() == [2, 4]


def test_a_clone_with_other_line_ends_knows_what_is_stale(kitchen, tmp_path_factory, monkeypatch):
    kitchen.chain()
    kitchen.chain("after", "baked/b.txt", 5.0, "baked/c.txt")
    bake(kitchen.root / "baked/c.txt")
    assert kitchen.numbers("baked/c.txt") == [10, 20]
    clone = tmp_path_factory.mktemp("clone") / "copy"
    shutil.copytree(kitchen.root, clone, ignore=shutil.ignore_patterns("build", ".*", "__*"))
    for file in filter(Path.is_file, clone.rglob("*")):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setenv("WIREWORK_CACHE", "off")
    assert stale_results(clone) == {}
    (clone / "assets/a.txt").write_text("7")
    assert sorted(each.name for each in stale_results(clone)) == ["b.txt", "c.txt"]


@pytest.mark.parametrize(("was_baked", "words"), [(False, "wasn't made"), (True, "been changed")])
def test_a_file_that_is_not_the_bakes_own_is_never_overwritten(kitchen, was_baked, words):
    kitchen.chain()
    if was_baked:
        kitchen.bake()
    kitchen.write("baked/b.txt", "42")
    with pytest.raises(GraphError, match=f"node 'save': 'b.txt' .*{words}"):
        kitchen.bake(force=True)
    assert kitchen.numbers() == [42]


def test_a_cancelled_save_leaves_the_old_result(kitchen):
    kitchen.chain()
    kitchen.bake()
    kitchen.chain(by=3.0)
    cancel = threading.Event()

    def watch(event):
        if (event.node, event.what) == ("save", "progress"):
            cancel.set()

    with pytest.raises(Cancelled):
        bake(kitchen.root, watch=watch, cancel=cancel)
    assert kitchen.numbers() == [2, 4]
    assert sorted(os.listdir(kitchen.root / "baked")) == ["b.txt", "b.txt.baked"]
    assert kitchen.bake() == {"scale": "cached", "save": "saved"}


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_bake_that_dies_between_any_two_writes_can_go_on(tmp_path, monkeypatch, writes):
    (draft := tmp_path / "draft/a.txt").parent.mkdir()
    result, real, left = tmp_path / "a.txt", records.replacing, iter(range(writes))
    draft.write_text("old")
    records.commit(draft, result, "first")
    draft.write_text("new")
    with monkeypatch.context() as patch:
        patch.setattr(records, "replacing", lambda path: (next(left), real(path))[1])
        with pytest.raises(StopIteration):
            records.commit(draft, result, "second")
    assert result.read_text() == ("new" if writes == 2 else "old")
    assert records.state_of(result, "second") == "stale"
    records.commit(draft, result, "second")
    assert records.state_of(result, "second") == "fresh"


def test_a_fault_names_its_node_and_the_other_results_are_still_made(kitchen, cli):
    kitchen.chain("bad", by=-1.0, result="baked/bad.txt")
    kitchen.chain()
    code, out, err = cli("bake", kitchen.root, "--json")
    assert code == 1
    assert re.search(r"bad.graph.toml:\d+: node 'scale': it can't be negative\.\n", err)
    events = [json.loads(line) for line in out.splitlines()]
    assert [each["path"] for each in events if each["what"] == "saved"] == ["baked/b.txt"]
    assert (overall := [each["overall"] for each in events]) == sorted(overall)
    assert overall[-1] == 1
    assert cli("bake", "--check", kitchen.root / "graphs/main.graph.toml").code == 0
    assert "'baked/bad.txt' has not been baked" in cli("bake", "--check", kitchen.root).err


def test_maths_and_subgraphs_wait_for_what_they_read(kitchen):
    kitchen.graph(
        "shares",
        {
            "total": {"type": "my.total", "numbers": wire("inputs.numbers")},
            "part": {"type": "math.divide", "a": wire("inputs.whole"), "b": wire("total")},
            "scale": {"type": "my.scale", "numbers": wire("inputs.numbers"), "by": wire("part")},
        },
        inputs={"numbers": {"type": "Numbers"}, "whole": {"type": "float"}},
        outputs={"shares": wire("scale")},
    )
    nodes = {
        "read": {"type": "my.read", "path": "assets/a.txt"},
        "six": {"type": "math.multiply", "a": 2.0, "b": 3.0},
        "inner": {"type": "shares.graph.toml", "numbers": wire("read"), "whole": wire("six")},
        "save": {"type": "my.write", "numbers": wire("inner"), "path": "baked/b.txt"},
    }
    main = kitchen.graph("main", nodes)
    assert [value_of(main, each) for each in ("inner/total", "inner/part", "six")] == [3, 2, 6]
    assert value_of(main, "inner.shares").values.tolist() == [2, 4]
    assert not (kitchen.root / "baked").exists()
    assert kitchen.bake() == {"inner/scale": "cached", "save": "saved"}
    inner = kitchen.root / "graphs/shares.graph.toml"
    inner.write_text(inner.read_text().replace("math.divide", "math.multiply"))
    kitchen.bake()
    assert kitchen.numbers() == [18, 36]


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ("Baked/B.txt", "also saved by 'save' in graphs/main.graph.toml"),
        ("assets/a.txt", "is a source of this very result"),
        ("../b.txt", "outside the project"),
        ("/b.txt", "not in the project"),
        ("baked/b.png", "not of a kind that it writes"),
        ("baked/nul.txt", "on every system"),
    ],
)
def test_a_save_to_a_wrong_place_is_an_error(kitchen, result, words):
    kitchen.chain()
    [fault] = faults(kitchen.chain("other", result=result))
    assert words in fault


def test_results_made_from_one_another_are_an_error(kitchen):
    kitchen.chain("one", "baked/b.txt", result="baked/c.txt")
    kitchen.chain("two", "baked/c.txt", result="baked/b.txt")
    with pytest.raises(GraphError, match=r"in a loop: 'baked/c.txt', 'baked/b.txt'"):
        kitchen.bake()


def test_the_manuals_own_node_and_graph_work(kitchen):
    manual = (Path(__file__).parents[3] / "docs/baking.md").read_text("utf-8")
    graph, node = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    kitchen.write("graphs/rock.graph.toml", graph)
    kitchen.write("nodes/posterize.py", node)
    Image.fromarray(np.arange(256, dtype=np.uint8)[None]).save(kitchen.root / "assets/rock.png")
    kitchen.bake()
    thirds = [round(255 * (1.055 * (n / 3) ** (1 / 2.4) - 0.055)) for n in (1, 2, 3)]
    assert np.unique(Image.open(kitchen.root / "baked/rock.png")).tolist() == [0, *thirds]


def test_the_generated_code_is_a_line_for_each_node(kitchen):
    code = code_of(kitchen.chain())
    assert "NamedTuple" not in code
    assert [line.strip() for line in code.splitlines()[-3:]] == [
        'read = bake.step("read", my_read, path="assets/a.txt")',
        'scale = bake.step("scale", my_scale, numbers=read, by=2.0)',
        'bake.step("save", write, numbers=scale, path="baked/b.txt")',
    ]


def test_bake_nodes_and_nodes_with_memory_keep_to_their_kinds(kitchen):
    plain = kitchen.write("f.graph.toml", toml(nodes={"a": {"type": "bake.fill"}}))
    assert "The kinds that take it: bake." in faults(plain)[0]
    assert "a bake has only one" in faults(kitchen.graph("g", {"a": {"type": "time.previous"}}))[0]
