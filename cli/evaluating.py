"""`eval` and `simulate`: one graph, run alone."""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..graphs.diagnostics import suggestion
from .faults import WrongCall, compiled, running

MAX_SECONDS = 86_400


def evaluate(graph: Path, *, input: Path, seed: int = 0) -> None:
    """Run the rows of a table, in order, through one instance of a function or rules graph.

    Args:
        graph: The graph file.
        input: A CSV file, with a column for each input.
        seed: Decides the random numbers.
    """
    from ..compiler import load
    from ..runtime import Context
    from .tables import read_rows, write_rows

    interface = compiled(graph, "function", "rules").interface
    rows = read_rows(input, list(interface.inputs.values()))
    done = 0

    def results() -> Iterator[Sequence[Any]]:
        nonlocal done
        instance = load(graph)(Context(seed=seed))
        for row in rows:
            yield instance(**{interface.keywords[name]: value for name, value in row.items()})
            done += 1

    with running(graph, lambda: f"(in data row {done + 1} of {input})"):
        write_rows(sys.stdout, list(interface.outputs.values()), results())


def simulate(graph: Path, *steps: str, seed: int = 0) -> None:
    """Print a statechart's active states, at the start and after each step.

    Args:
        graph: The graph file.
        steps: Events to send, and times to let pass, such as `+2.5`.
        seed: Decides the random numbers.
    """
    from ..compiler import load
    from ..graphs import GraphError
    from ..runtime import Context

    times = {step: _seconds(step) for step in steps if step.startswith("+")}
    interface = compiled(graph, "statechart").interface
    if needed := [name for name, port in interface.inputs.items() if port.required]:
        raise GraphError.at(graph, f"input {needed[0]!r} needs a default, to be simulated.")
    for event in dict.fromkeys(steps):
        if event not in times and event not in interface.events:
            advice = " To let time pass, put + before it." * event.replace(".", "").isdigit()
            advice = advice or suggestion(event, interface.events)
            print(f"warning: no transition is on {event!r}.{advice}", file=sys.stderr)
    with running(graph):
        chart = load(graph)(Context(seed=seed))
        _print_states(chart.states)
        for step in steps:
            if step in times:
                chart.advance(times[step])
            else:
                chart.send(step)
            _print_states(chart.states)


def _print_states(states: list[str]) -> None:
    print(json.dumps({"states": states}, ensure_ascii=False))


def _seconds(step: str) -> float:
    try:
        seconds = float(step)
    except ValueError:
        seconds = math.nan
    if not seconds <= MAX_SECONDS:
        raise WrongCall(f"{step!r} is no time. Write seconds up to {MAX_SECONDS:,}, as in +2.5")
    return seconds
