"""A stock pipeline is compiled once, but only for projects in which it would come out the same."""

import pytest

from wirework.compiler import stock_units
from wirework.compiler.places import STOCK
from wirework.compiler.workspace import Workspace

FORWARD, LENS = STOCK / "forward.graph.toml", STOCK / "tiers" / "lens.graph.toml"


@pytest.fixture
def folder(write, monkeypatch):
    monkeypatch.setattr(stock_units, "_known", {})
    return lambda name: write(f"{name}/wirework.toml", f'name = "{name}"\n').parent


def test_a_second_project_gets_the_same_code_and_notes_the_same_files(folder, monkeypatch):
    first = Workspace(folder("one")).compile(FORWARD)
    second = Workspace(folder("two"))
    assert second.compile(FORWARD) is first
    monkeypatch.setattr(stock_units, "_known", {})
    afresh = Workspace(folder("two"))
    assert afresh.compile(FORWARD) is not first and afresh.compile(FORWARD).code == first.code
    assert second.read == afresh.read and LENS in second.read


def test_debugging_an_edited_subgraph_and_a_taken_name_each_get_their_own(folder, write):
    plain = Workspace(folder("one")).compile(FORWARD)
    assert Workspace(folder("one"), debug=True).compile(FORWARD) is not plain
    assert not Workspace(folder("one"), texts={LENS: "["}).compile(FORWARD).code
    write(f"two/{plain.module}.graph.toml", 'kind = "function"')
    assert Workspace(folder("two")).compile(FORWARD).module != plain.module


def test_a_project_that_hides_a_built_in_type_gets_its_own(folder, write):
    assert Workspace(folder("one")).compile(FORWARD).code
    write(
        "hiding/nodes/own.py",
        """
        from wirework.nodes import node

        @node("render.tone_map")
        def tone_map() -> float:
            return 1.0
        """,
    )
    assert not Workspace(folder("hiding")).compile(FORWARD).code
