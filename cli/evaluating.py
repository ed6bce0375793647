"""`eval`: one graph, run alone over a table."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .faults import compiled, running


def evaluate(graph: Path, *, input: Path, seed: int = 0) -> None:
    """Run the rows of a table, in order, through one instance of a graph that is called.

    Args:
        graph: The graph file.
        input: A CSV file, with a column for each input.
        seed: Decides the random numbers.
    """
    from ..compiler import load
    from ..compiler.kinds import CALLED
    from ..compiler.tables import read_rows, write_rows
    from ..runtime import Context

    interface = compiled(graph, *CALLED, "physics").interface
    rows = read_rows(input, list(interface.inputs.values()))
    done = 0

    def results() -> Iterator[Sequence[Any]]:
        nonlocal done
        cls, instance = load(graph), None
        for row in rows:
            inputs = {interface.keywords[name]: value for name, value in row.items()}
            if instance is None:  # one that runs in time takes its inputs from the start
                instance = cls(Context(seed=seed), **(inputs if interface.exits else {}))
            yield instance(**inputs)
            done += 1

    with running(graph, lambda: f"(in data row {done + 1} of {input})"):
        write_rows(sys.stdout, list(interface.outputs.values()), results())
