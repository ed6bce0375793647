"""Coverage in words, for the terminal and the studio."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .results import SORTS, Coverage, GraphCoverage, Item, Sort, share


class Miss(NamedTuple):
    """A line of the list. With no item, it speaks of the whole graph."""

    item: Item | None
    text: str


def percent(items: Iterable[Item]) -> str:
    """Rounded down, so that 100% means all."""
    reached, measured = share(items)
    return f"{100 * reached // measured}%" if measured else "-"


def misses(graph: GraphCoverage) -> Iterator[Miss]:
    """What follows from another miss is only counted."""
    if graph.fault:
        yield Miss(None, f"not measured, as it doesn't compile: {graph.fault}")
    if graph.never_ran:
        yield Miss(None, f"nothing in it was reached ({_counted(graph.items)})")
    if unmeasured := [each for each in graph.items if each.status == "unmeasured"]:
        yield Miss(None, f"not measured inside a crowd's kernel ({_counted(unmeasured)})")
    behind: dict[int | None, list[Item]] = {}
    for each in graph.items:
        behind.setdefault(each.behind, []).append(each)
    for at, each in enumerate(graph.items):
        if each.status == "missed" and each.behind is None and (each.never or not graph.never_ran):
            text = each.text + (f" [left out: {each.never}]" if each.never else "")
            yield Miss(each, text + (f" (and so {_counted(behind[at])})" if at in behind else ""))


def caveats(coverage: Coverage) -> Iterator[str]:
    """What to bear in mind."""
    if coverage.partial:
        yield f"This run was partial: {coverage.partial}."
    if failed := coverage.failed:
        yield f"{failed} test{'s' * (failed != 1)} failed, and may have stopped short."


def report(coverage: Coverage, path_of: Callable[[str], str]) -> Iterator[str]:
    """A table, and then each miss with its file and line."""
    if not coverage.graphs:
        yield "No graph has a state, a transition, a rule or a branch."
        return
    everything = coverage.items
    sorts: list[Sort] = [sort for sort in SORTS if any(each.sort == sort for each in everything)]
    groups = [(source, graph.items) for source, graph in coverage.graphs.items()]
    rows = [["", *map(_plural, sorts), "reached"]]
    for title, items in [*groups, ("all", everything)]:
        shares = (share(each for each in items if each.sort == sort) for sort in sorts)
        rows.append([title, *(f"{a}/{b}" if b else "-" for a, b in shares), percent(items)])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for title, *cells in rows:
        yield "  ".join([title.ljust(first), *map(str.rjust, cells, widths)])
    lines = [
        f"{path_of(source)}:{item.line if item else 1}: {text}"
        for source, graph in coverage.graphs.items()
        for item, text in misses(graph)
    ]
    yield from ["", "Never reached:", *lines] if lines else ()
    yield from caveats(coverage)


def _plural(sort: Sort) -> str:
    return "branches" if sort == "branch" else f"{sort}s"


def _counted(items: Iterable[Item]) -> str:
    counts = Counter(each.sort for each in items)
    return ", ".join(f"{n} {s if n == 1 else _plural(s)}" for s in SORTS if (n := counts[s]))
