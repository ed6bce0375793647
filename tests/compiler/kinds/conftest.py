import pytest

from support.graphs import ruff, toml


@pytest.fixture
def graph(write, tmp_path):
    """Writes a graph with a `log`. Whatever the test then compiles must pass ruff."""
    write("wirework.toml", 'name = "charts"')

    def graph(kind, nodes, name="chart", **sections):
        if kind == "statechart":
            sections = {"initial": next(iter(nodes)), **sections}
        sections["variables"] = {"log": {"type": "list[str]"}, **sections.get("variables", {})}
        return write(f"{name}.graph.toml", toml(kind, nodes=nodes, **sections))

    yield graph
    if modules := sorted(tmp_path.glob("build/*.py")):
        assert ruff("check", *modules) + ruff("format", "--diff", *modules) == ""
