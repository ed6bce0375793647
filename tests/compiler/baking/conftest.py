import pytest

from support.graphs import toml
from wirework.compiler.baking import bake

NODES = """
    from dataclasses import dataclass
    from pathlib import Path
    from typing import Annotated

    import numpy as np

    from wirework.nodes import Asset
    from wirework.nodes.baking import BakeError, Result, Work, bake_node

    from .factors import FACTOR


    @dataclass
    class Numbers:
        values: np.ndarray


    @bake_node("my.read")
    def read(path: Annotated[str, Asset(".txt")]) -> Numbers:
        return Numbers(np.loadtxt(path, ndmin=1))


    @bake_node("my.scale")
    def scale(work: Work, numbers: Numbers, by: float = 1.0) -> Numbers:
        if by < 0:
            raise BakeError("it can't be negative")
        work.progress(0.5, "scaling")
        return Numbers(numbers.values * by * FACTOR)


    @bake_node("my.total")
    def total(numbers: Numbers) -> float:
        return float(numbers.values.sum())


    @bake_node("my.write")
    def write(work: Work, numbers: Numbers, path: Annotated[str, Result(".txt")]) -> None:
        Path(path).write_text("half")
        work.progress(0.5)
        Path(path).write_bytes(b"".join(b"%g\\n" % each for each in numbers.values))
"""


class Kitchen:
    """A project whose nodes work on lists of numbers."""

    def __init__(self, root, write):
        self.root, self.write = root, write
        write("wirework.toml", 'name = "kitchen"\n')
        write("nodes/numbers.py", NODES)
        write("nodes/factors.py", "FACTOR = 1\n")
        write("assets/a.txt", "1\n2\n")

    def graph(self, name, nodes, **sections):
        return self.write(f"graphs/{name}.graph.toml", toml("bake", nodes=nodes, **sections))

    def chain(self, name="main", source="assets/a.txt", by=2.0, result="baked/b.txt"):
        nodes = {
            "read": {"type": "my.read", "path": source},
            "scale": {"type": "my.scale", "numbers": {"from": "read"}, "by": by},
            "save": {"type": "my.write", "numbers": {"from": "scale"}, "path": result},
        }
        return self.graph(name, nodes)

    def bake(self, path="", **options):
        """What happened to each node, in the end."""
        events = []
        bake(self.root / path, watch=events.append, **options)
        return {each.node: each.what for each in events}

    def numbers(self, path="baked/b.txt"):
        return [float(each) for each in (self.root / path).read_text().split()]


@pytest.fixture
def kitchen(tmp_path, write, monkeypatch):
    monkeypatch.setenv("WIREWORK_CACHE", str(tmp_path / ".cache"))
    return Kitchen(tmp_path.resolve(), write)
