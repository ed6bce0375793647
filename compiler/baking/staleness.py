"""Says which results are out of date, and why. It writes none, and needs nothing cached."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...graphs import Diagnostic, GraphError
from ...nodes.baking import BakeError
from ...nodes.baking.steps import Step
from ..units import Unit
from ..workspace import Workspace
from . import records
from .engine import Engine
from .planning import Planner
from .results import KIND

_BAKE = "Run `wirework bake`"
_WORDS = {
    "missing": f"has not been baked. {_BAKE}",
    "stale": f"is stale. {_BAKE}",
    "foreign": "is not as a bake left it, so it won't be overwritten. Delete it, to bake it again",
}


def stale_among(planner: Planner, saves: Iterable[Step]) -> dict[Path, Diagnostic]:
    """A warning for each result of some steps, or of those that they wait for, that isn't fresh."""
    engine, found, unsound = Engine(planner), dict[Path, Diagnostic](), set[Step]()
    for step in planner.upstream(*saves):
        if waits := not unsound.isdisjoint(planner.needs(step)):
            unsound.add(step)
        for result in planner.results(step):
            recipe = engine.recipe(step) if result.is_file() and not waits else None
            try:
                words = _WORDS.get(records.state_of(result, recipe))
            except BakeError as error:
                words = f"can't be checked: {error}"
            if words:
                unsound.add(step)
                found[result] = planner.diagnostic(
                    step, f"{planner.name_of(result)!r} {words}", True
                )
    return found


def stale_warnings(
    workspace: Workspace, units: Iterable[Unit], more: Iterable[Path] = ()
) -> list[Diagnostic]:
    """For the results that some graphs save or use. One that is missing is baked on first need."""
    planner, faults = Planner(workspace), dict[Diagnostic, None]()
    used = workspace.with_used(units)
    own = {unit.path for unit in used if unit.kind == KIND}
    named = {source for unit in used for source, _ in unit.assets} | {*map(planner.name_of, more)}
    for save, *_ in workspace.saves.values():
        if save.graph in own or planner.name_of(save.path) in named:
            try:
                stale = stale_among(planner, filter(None, [planner.maker(save.path)]))
            except GraphError as error:
                # A game whose results are there can be played and packed without their sources.
                is_spared = save.graph not in own and save.path.is_file()
                known = workspace.diagnostics(used)
                for each in (each for each in error.diagnostics if each not in known):
                    faults[replace(each, severity="warning") if is_spared else each] = None
            else:
                faults |= dict.fromkeys(each for path, each in stale.items() if path.exists())
    return list(faults)
