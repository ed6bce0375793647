"""Bakes the results that a game names and that aren't there yet, and no others."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from ..places import path_of
from ..units import Unit
from ..workspace import Workspace
from .results import KIND


def unbaked(workspace: Workspace, units: Iterable[Unit]) -> list[Path]:
    """The missing results that some graphs name. A bake graph's wait until it is run."""
    if not workspace.awaited:
        return []
    used = workspace.with_used(unit for unit in units if unit.kind != KIND)
    named = {path_of(source, workspace.root) for unit in used for source, _ in unit.assets}
    return sorted(path for path in named & workspace.awaited if not path.is_file())


def bake_needed(workspace: Workspace, units: Iterable[Unit]) -> bool:
    """Whether there were any, and so they must be compiled afresh. Raises `GraphError`."""
    bake_missing(workspace.root, missing := unbaked(workspace, units))
    return bool(missing)


def bake_missing(root: Path, missing: list[Path]) -> None:
    """Some results, with progress. Raises `GraphError`."""
    if not missing:
        return
    from .engine import Engine
    from .planning import Planner
    from .showing import shown

    planner = Planner(Workspace(root))
    names = ", ".join(map(planner.name_of, missing))
    print(f"Baking what is needed for the first time: {names}", file=sys.stderr)
    with shown(sys.stderr) as watch:
        Engine(planner, "missing", watch).save(*filter(None, map(planner.maker, missing)))


def with_results(
    open_workspace: Callable[[], Workspace], compile_in: Callable[[Workspace], Unit]
) -> tuple[Workspace, Unit]:
    """A graph that is about to be played, compiled once all that it names is there."""
    unit = compile_in(workspace := open_workspace())
    if bake_needed(workspace, [unit]):
        unit = compile_in(workspace := open_workspace())
    return workspace, unit
