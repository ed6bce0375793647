"""Finds the states and arrows of any graph, however faulty."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from ....graphs import Diagnostic, GraphFile, Node
from ....graphs.diagnostics import Location
from ....graphs.model import BOUNDARIES, items_of, wires_in
from ...diagram.values import short_text
from .labels import words_of
from .model import CHART, SHAPES, TRANSITIONS, Arrow, ArrowId, Chart, Row, State, Word

HOOKS = ("entry", "tick", "exit")
STARTS = ("initial", "default")  # these lead both to states and to actions


def chart_of(graph: GraphFile, faults: Mapping[str | None, Sequence[Diagnostic]]) -> Chart:
    """A transition that leads to no state that exists is a row, like one with no target."""
    names = {n for n, node in graph.nodes.items() if node.type in SHAPES and n not in BOUNDARIES}
    names.discard(CHART)
    is_flat = graph.kind == "nfa"
    states: dict[str, State] = {}
    arrows: dict[ArrowId, Arrow] = {}

    def add(name: str, parent: str) -> None:
        node = graph.nodes[name]
        own = list(_transitions(node, names, faults.get(name, ()), is_ranked=not is_flat))
        arrows.update((arrow.id, arrow) for arrow in own)
        shape = SHAPES[node.type]
        children = tuple(child for child in graph.children_of(name) if child in names)
        states[name] = State(
            shape,
            parent,
            children,
            tuple(_rows(node, own, names)),
            short_text(node.keys.get("id")),
            is_region=parent != CHART and states[parent].shape == "parallel" and shape != "history",
            is_deep=node.keys.get("deep") is True,
            is_possibility=is_flat,
            faults=tuple(f for f in faults.get(name, ()) if all(f not in a.faults for a in own)),
        )
        for child in children:
            add(child, name)

    for name in sorted(names):
        if graph.parents.get(name) not in names:
            add(name, CHART)
    tree = Chart(states)
    starts = {arrow.id: arrow for arrow in _starts(graph, tree)}
    return Chart(states, starts | arrows, is_flat)


def names_in(value: Any) -> list[str]:
    """The one name or the list of names that a `to` or the chart's `initial` holds."""
    return [name for _, name in items_of(value, ()) if isinstance(name, str)]


def is_arrow(location: Location, target: str, states: Collection[str]) -> bool:
    """Whether a state's control wire is drawn as an arrow or a row, and not as a wire."""
    if location[0] == TRANSITIONS:
        return "do" not in location
    return location[0] in STARTS and target in states


def _transitions(
    node: Node, names: Collection[str], faults: Sequence[Diagnostic], *, is_ranked: bool
) -> Iterator[Arrow]:
    tables = items_of(node.keys.get(TRANSITIONS), (TRANSITIONS,))
    priorities = list(_priorities([table for _, table in tables]))
    for number, (path, table) in enumerate(tables):
        if not isinstance(table, Mapping):
            continue
        wanted = list(dict.fromkeys(names_in(table.get("to"))))
        words = list(words_of(table))
        if missing := [name for name in wanted if name not in names]:
            words.append(Word(f"→ {', '.join(missing)}", "aside"))
        if table.get("internal") is True and wanted:
            words.append(Word("internal", "aside"))
        yield Arrow(
            ArrowId(node.name, TRANSITIONS, number),
            path,
            tuple(name for name in wanted if name in names),
            tuple(words),
            priorities[number] if is_ranked and priorities[-1] > 1 else 0,
            str(table.get("doc", "")),
            tuple(f for f in faults if f.location[2 : 2 + len(path)] == path),
        )


def _priorities(tables: list[Any]) -> Iterator[int]:
    """Neighbours that have a weight share one."""
    priority, was_weighted = 0, False
    for table in tables:
        is_weighted = isinstance(table, Mapping) and "weight" in table
        priority += not (is_weighted and was_weighted)
        was_weighted = is_weighted
        yield priority


def _rows(node: Node, arrows: list[Arrow], states: Collection[str]) -> Iterator[Row]:
    others = [key for key in node.keys if key not in (*HOOKS, TRANSITIONS, "id", "deep")]
    for key in (*HOOKS, *others):
        wires = list(wires_in(value := node.keys.get(key), (key,)))
        if led := [w.node for w in wires if not is_arrow(w.location, w.node, states)]:
            sign = "/" if wires[0].direction == "to" else "←"
            yield Row((Word(key, "aside"), Word(f"{sign} {', '.join(led)}", "action")), (key,))
        elif key in others and not wires:
            yield Row((Word(key, "aside"), Word(short_text(value), "guard")), (key,))
    for arrow in arrows:
        if not arrow.targets:
            yield Row(arrow.words or (Word("always", "aside"),), arrow.path, arrow)


def _starts(graph: GraphFile, tree: Chart) -> Iterator[Arrow]:
    outer = tree.children(CHART)
    alone = list(outer) if len(outer) == 1 and graph.kind != "activity" else []
    written = names_in(graph.settings.get("initial")) or alone
    if targets := tuple(dict.fromkeys(name for name in written if name in tree.states)):
        yield Arrow(ArrowId(CHART, "initial"), ("initial",), targets)
    for name, state in tree.states.items():
        key = "default" if state.shape == "history" else "initial"
        wires = wires_in(graph.nodes[name].keys.get(key), ())
        led = list(dict.fromkeys(wire.node for wire in wires if wire.node in tree.states))
        if state.shape == "state":
            plain = [child for child in state.children if tree.states[child].shape != "history"]
            led = [each for each in led if name in tree.lineage(each)[:-1]] or plain[:1]
        if led and state.shape in ("state", "history"):
            yield Arrow(ArrowId(name, key), (key,), tuple(led))
