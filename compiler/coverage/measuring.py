"""Sets what the tests reached against what a project's graphs can reach."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from ...graphs import GraphError
from ..finding import source_name
from ..places import path_of
from ..units import Unit, with_subgraphs
from ..workspace import Workspace
from .collecting import Hit, own_graphs
from .results import GraphCoverage, Item, Status, digest_of
from .targets import KINDS, Key, Target, targets_of


def measure(root: Path, hits: Collection[Hit]) -> dict[str, GraphCoverage]:
    """Each graph that has something to reach, or doesn't compile. Raises `GraphError`."""
    workspace, reached = Workspace(root, debug=True), defaultdict[str, set[Key]](set)
    for source, kind, node, detail in hits:
        reached[source].add((kind, node, detail))
    unseen = set(_in_kernels(workspace, hits))
    found = {}
    for source, path in own_graphs(root).items():
        try:
            if (graph := workspace.graph(path)).kind not in KINDS:
                continue
            workspace.require([unit := workspace.compile(path)])
        except GraphError as error:
            fault = next(each for each in error.diagnostics if each.severity == "error")
            place = f"{source_name(Path(fault.path), root)}:{fault.line}"
            found[source] = GraphCoverage("", [], f"{place}: {fault.message}")
            continue
        if targets := targets_of(graph, unit, workspace.catalog):
            items = _items(targets, reached[source], "unmeasured" if unit in unseen else "missed")
            found[source] = GraphCoverage(digest_of(graph), items)
    return found


def _in_kernels(workspace: Workspace, hits: Collection[Hit]) -> Iterator[Unit]:
    """The graphs that have run where no trace call tells of them."""
    for source, kind, _, is_traced in hits:
        if kind == "crowded":
            inside = with_subgraphs([workspace.compile(path_of(source, workspace.root))])
            yield from (each for each in inside if each.kind == "fuzzy" or not is_traced)


def _items(targets: list[Target], reached: set[Key], otherwise: Status) -> list[Item]:
    items = []
    for each in targets:
        is_reached = not reached.isdisjoint([each.key, *each.shown_by])
        status = "reached" if is_reached else "missed" if each.never else otherwise
        items.append(
            Item(each.sort, each.node, each.line, each.text, status, each.part, each.never)
        )
    _fold(targets, items)
    return items


def _fold(targets: list[Target], items: list[Item]) -> None:
    """Puts a miss behind another, if every way to it was missed. Dead code stays in sight."""
    missed = {each.key: at for at, each in enumerate(targets) if items[at].status == "missed"}
    followers, firsts = defaultdict[int, list[int]](list), list[int]()
    for at in missed.values():
        ways = [missed.get(way, -1) for way in targets[at].ways_in]
        is_dead_end = items[at].never and not all(items[way].never for way in ways)
        if ways and -1 not in ways and not is_dead_end:
            for way in ways:
                followers[way].append(at)
        else:
            firsts.append(at)
    for first in firsts:
        pending = [first]
        while pending:
            for at in followers[pending.pop()]:
                if items[at].behind is None:
                    items[at].behind = first
                    pending.append(at)
