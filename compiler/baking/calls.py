"""Baking from Python."""

import re
import threading
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ...graphs import Diagnostic, GraphError
from ...graphs.diagnostics import suggestion
from ...nodes.baking.steps import Step, filled, steps_in
from ..places import PROJECT_FILE
from ..workspace import Workspace
from .engine import Engine
from .events import Event
from .planning import Planner
from .results import KIND, same_file
from .staleness import stale_among

_SAYS_BAKE = re.compile(rb"""["']bake["']""")  # so that one which won't parse is reported

Watch = Callable[[Event], None]


def bake(
    path: str | PathLike[str] = ".",
    *,
    force: bool = False,
    watch: Watch | None = None,
    cancel: threading.Event | None = None,
    threads: int | None = None,
    texts: Mapping[Path, str] | None = None,
) -> list[Path]:
    """Bakes what is stale or missing of a project, a folder, a bake graph or one result.

    Returns the files that it saved. Raises `GraphError`, and `Cancelled` once `cancel` is set.
    With `force` every step runs again. `watch` is called with each `Event`. `texts` stand in for
    graphs' files, by their whole paths.
    """
    planner, saves, faults = _saves_at(Path(path), texts)
    engine = Engine(planner, "all" if force else "stale", watch, cancel, threads)
    try:
        engine.save(*saves)
    except GraphError as error:
        if not faults:
            raise
        faults += error.diagnostics
    if faults:
        raise GraphError(list(dict.fromkeys(faults)))
    return engine.saved


def stale_results(path: str | PathLike[str] = ".") -> dict[Path, Diagnostic]:
    """What `bake` would make, each with the reason. Raises `GraphError`."""
    planner, saves, faults = _saves_at(Path(path))
    if faults:
        raise GraphError(list(dict.fromkeys(faults)))
    return stale_among(planner, saves)


def value_of(
    graph: str | PathLike[str],
    node: str,
    *,
    watch: Watch | None = None,
    cancel: threading.Event | None = None,
    text: str | None = None,
) -> Any:
    """What a node gives: `unwrap`, `unwrap.model`, or `walls/unwrap` in a subgraph.

    It saves nothing but a missing result that the node reads. A save node gives its inputs, by
    port. `text` stands in for the graph's file. Raises as `bake` does.
    """
    path = Path(graph).resolve()
    planner = Planner(Workspace(path, texts=None if text is None else {path: text}))
    return value_in(planner, path, node, watch, cancel)


def value_in(
    planner: Planner, path: Path, node: str, watch: Watch | None, cancel: threading.Event | None
) -> Any:
    """As `value_of`, for one who has a planner."""
    values = planner.plan_of(path).values | planner.workspace.compile(path).constants
    name, _, port = (node, "", "") if node in values else node.partition(".")
    if name not in values:
        raise GraphError.at(path, f"it has no node {node!r}.{suggestion(name, values)}")
    engine, value = Engine(planner, "missing", watch, cancel), values[name]
    steps = list(steps_in(value))
    own = steps[0] if steps and planner.results(steps[0]) else None
    engine.save(*(steps_in(own.ports) if own else steps))
    if own:
        inputs = {key: filled(each, engine.value) for key, each in own.ports.items()}
        return inputs[port] if port else inputs
    value = filled(value, engine.value)
    return getattr(value, port) if port and (port != "value" or hasattr(value, port)) else value


def _saves_at(
    path: Path, texts: Mapping[Path, str] | None = None
) -> tuple[Planner, list[Step], list[Diagnostic]]:
    """Those of the sound graphs, and the faults of the rest."""
    path = (path.parent if path.name == PROJECT_FILE else path).resolve()
    workspace = Workspace(path, texts=texts)
    planner = Planner(workspace)
    if same_file(path) in workspace.saves:
        return planner, list(filter(None, [planner.maker(path)])), []
    if not path.exists():
        raise GraphError.at(path, "there is no such file or folder, and no bake graph saves it.")
    if path.is_file() and path.suffix.lower() != ".toml":
        raise GraphError.at(path, "this is not a bake graph, and no bake graph saves it.")
    if path.is_file():
        return planner, planner.saves_of(path), []
    saves, faults = list[Step](), list[Diagnostic]()
    for graph in (each for each in workspace.graphs if each.is_relative_to(path)):
        try:
            content = texts[graph].encode() if texts and graph in texts else graph.read_bytes()
            if _SAYS_BAKE.search(content) and workspace.graph(graph).kind == KIND:
                workspace.require([unit := workspace.compile(graph)])
                saves += planner.saves_of(graph) if unit.results else []
        except GraphError as error:
            faults += error.diagnostics
    below = (save for save, *_ in workspace.saves.values() if path in save.path.parents)
    for save in below if not faults else ():
        saves += filter(None, [planner.maker(save.path)])
    return planner, list(dict.fromkeys(saves)), faults
