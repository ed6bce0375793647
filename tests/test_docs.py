"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from support.graphs import faults, toml
from wirework.compiler.expressions.functions import FUNCTIONS
from wirework.nodes import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [
        *("README.md", "docs/statecharts.md", "docs/activities.md", "docs/python.md"),
        *("docs/crowds.md", "docs/tracing.md", "docs/host-worlds.md", "docs/building-graphs.md"),
    ],
)
def test_a_pages_python_runs(page, write, tmp_path, monkeypatch):
    write("damage.graph.toml", blocks("README.md", "toml")[0])
    write("guard.graph.toml", blocks("docs/statecharts.md", "toml")[0])
    write("door.graph.toml", blocks("docs/activities.md", "toml")[0])
    monkeypatch.chdir(tmp_path)
    program = "\n".join(blocks(page, "python"))
    assert "assert " in program
    exec(program, {})  # noqa: S102


def test_the_manuals_node_types_compile(write):
    write("wirework.toml", 'name = "manual"')
    for index, source in enumerate(blocks("docs/writing-nodes.md", "python")):
        write(f"nodes/example{index}.py", source)
    nodes = {
        "s": {"type": "chart.state", "entry": {"to": "rise"}},
        "rise": {"type": "game.rise", "metres": {"from": "go"}},
        "go": {"type": "game.go", "velocity": 2, "milliseconds": 500},
        "seek": {"type": "game.seek", "position": 0, "target": 1},
        "vote": {"type": "game.majority", "count": 1, "vote_1": {"from": "cool"}},
        "cool": {"type": "game.cooldown"},
    }
    assert faults(write("a.graph.toml", toml("statechart", nodes=nodes))) == []


def test_the_node_reference_is_current():
    written = (ROOT / "docs/node-reference.md").read_text("utf-8")
    assert written == reference.page(), "python -m wirework.nodes.reference docs/node-reference.md"


def test_every_function_of_expressions_is_documented():
    words = set(re.findall(r"\w+", (ROOT / "docs/expressions.md").read_text("utf-8")))
    assert FUNCTIONS.keys() <= words


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
