"""Lists what a graph can reach. Its file says what there is, and its debug module what was kept."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...graphs import GraphFile
from ...graphs.diagnostics import Location
from ...graphs.model import Node, items_of, wires_in
from ...nodes.catalog import Catalog
from ...nodes.library import structure
from ..units import Unit
from .results import Sort

Key = tuple[str, str, Any]  # a kind, a node and a detail, as in `trace.tallying`
KINDS = ("statechart", "activity", "screen", "nfa", "behavior", "rules", "fuzzy")

_CHOOSERS = ("flow.branch", "flow.switch")  # of which even an exit with no wire is a way to go
_CONDITIONS = ("behavior.condition", "behavior.guard", "flow.branch")


@dataclass
class Target:
    """One thing to reach."""

    key: Key
    sort: Sort
    node: str
    line: int
    text: str
    part: int | str | None = None
    ways_in: Sequence[Key] = ()  # it can't be reached unless one of these is
    shown_by: Sequence[Key] = ()  # for one that has no trace call of its own
    never: str = ""


def targets_of(graph: GraphFile, unit: Unit, catalog: Catalog) -> list[Target]:
    """In the order of the file's lines. The unit is a debug build that has compiled."""
    lister = _Lister(graph, unit, catalog)
    listing = {"behavior": lister.tree, "rules": lister.rules, "fuzzy": lister.fuzzy_rules}
    found = listing.get(unit.kind, lister.chart)()
    return sorted(filter(lister.keeps, found), key=lambda each: each.line)


def _calls(calls: Iterable[ast.Call]) -> Iterator[Key]:
    """Only a trace call is given the graph itself."""
    for each in calls:
        match each:
            case ast.Call(
                ast.Attribute(ast.Name(), kind),
                [ast.Name("self"), ast.Constant(str() as node), *more],
            ):
                detail = more[0].value if more and isinstance(more[0], ast.Constant) else None
                if kind in ("entered", "fired", "ran", "took"):
                    yield kind, node, detail
                elif kind == "judged":
                    yield kind, node, None
                elif kind == "tried" and detail is None:
                    yield from (("held", node, outcome) for outcome in (True, False))


def _reasons(calls: Iterable[ast.Call]) -> Iterator[tuple[Key, str]]:
    """Why a transition has no code, as its row in `ABOUT` has it."""
    for each in calls:
        match each:
            case ast.Call(
                ast.Attribute(ast.Name(), "Transition"), [ast.Constant(state), ast.Constant(index)]
            ):
                told = (ast.literal_eval(key.value) for key in each.keywords if key.arg == "never")
                yield ("fired", str(state), index), next(told, "another always comes first")


def _words(written: Any) -> str:
    if isinstance(written, dict):
        written = written.get("expr", written.get("from", ""))
    if isinstance(written, list):
        return ", ".join(map(_words, written))
    if isinstance(written, float):
        return f"{written:g}"
    return str(written).lower() if isinstance(written, bool) else " ".join(str(written).split())


def transition_text(state: str, table: dict[str, Any]) -> str:
    """As its author would say it. The studio finds a transition that has moved by this."""
    ends = f"{state} → {_words(table['to'])}" if table.get("to") else f"of {state}"
    forms = {"on": "on {}", "after": "after {} s", "if": "if {}", "weight": "weight {}"}
    parts = [form.format(_words(table[key])) for key, form in forms.items() if key in table]
    return ", ".join([f"transition {ends}", *parts])


def _asked(node: Node) -> str:
    return f" ({_words(node.keys['condition'])})" if "condition" in node.keys else ""


class _Lister:
    def __init__(self, graph: GraphFile, unit: Unit, catalog: Catalog) -> None:
        self._graph, self._unit, self._catalog = graph, unit, catalog
        calls = [each for each in ast.walk(ast.parse(unit.code)) if isinstance(each, ast.Call)]
        self._calls, self._reasons = set(_calls(calls)), dict(_reasons(calls))
        self._types = unit.nodes
        self._warnings = {
            (each.node, each.line): each.message
            for each in unit.diagnostics
            if "never" in each.message
        }

    def keeps(self, target: Target) -> bool:
        """Gives one that has no code its reason, unless its author has bypassed it."""
        if not self._calls.isdisjoint([target.key, *target.shown_by]):
            target.never = ""
            return True
        name: str | None = target.node
        while name:
            if self._graph.nodes[name].bypass:
                return False
            name = self._graph.parents.get(name)
        warning = self._warnings.get((target.node, target.line), "").partition(". ")[0]
        target.never = warning.removesuffix(".") or target.never or "nothing can lead to it"
        return True

    def _at(self, key: Key, sort: Sort, at: Location, text: str, **more: Any) -> Target:
        return Target(key, sort, str(at[1]), self._graph.toml.line_of(at), text, **more)

    def _is_state(self, name: str) -> bool:
        return name in self._types and bool(structure.kind_of_state(self._types[name].definition))

    def _is_action(self, name: str) -> bool:
        is_action = name in self._types and self._types[name].declaration.is_action
        return is_action and not self._is_state(name)

    def chart(self) -> Iterator[Target]:
        ways_in: defaultdict[str, list[Key]] = defaultdict(list)
        nodes = sorted(self._graph.nodes.values(), key=lambda node: node.name)
        for node in nodes:
            for port, written in node.keys.items():
                for wire in wires_in(written, (port,)):
                    if wire.direction == "to" and not wire.port:
                        ways_in[wire.node].append(self._start_of(node, wire.location))
        for node in nodes:
            if self._is_state(node.name):
                yield from self._state(node)
            elif self._is_action(node.name):
                yield from self._action(node, ways_in[node.name])

    def _start_of(self, node: Node, at: Location) -> Key:
        """What must happen for a control wire to be followed."""
        if not self._is_state(node.name):
            took = "took", node.name, at[0]
            return took if took in self._calls else ("ran", node.name, None)
        if at[0] != "transitions":
            return "entered", node.name, None
        return "fired", node.name, at[1] if at[1:] and isinstance(at[1], int) else 0

    def _state(self, node: Node) -> Iterator[Target]:
        name, parent = node.name, self._graph.parents.get(node.name)
        if self._types[name].definition is structure.history:  # it only stands for others
            return
        key, around = ("entered", name, None), [("entered", parent, None)] * bool(parent)
        if self._unit.kind == "nfa" and not node.bypass:  # whose runtime tells of its states
            self._calls.add(key)
        yield self._at(key, "state", node.location, f"state {name}", ways_in=around)
        listed = items_of(node.keys.get("transitions"), (*node.location, "transitions"))
        for index, (at, table) in enumerate(listed):
            text, fired = transition_text(name, table), ("fired", name, index)
            never = self._reasons.get(fired, "")
            yield self._at(fired, "transition", at, text, part=index, ways_in=[key], never=never)

    def _action(self, node: Node, ways_in: list[Key]) -> Iterator[Target]:
        name, node_type = node.name, self._types[node.name]
        wires = {exit: [*wires_in(node.keys.get(exit), (exit,))] for exit in node_type.exits}
        is_trigger, ran = node_type.declaration.trigger, ("ran", name, None)
        if is_trigger and not any(wires.values()):  # it is there for its outputs
            return
        what = f"{node.type} {_words(node.keys['event'])}" if "event" in node.keys else node.type
        text = f"{'trigger' if is_trigger else 'action'} {name} ({what})"
        yield self._at(ran, "action", node.location, text, ways_in=ways_in)
        into: defaultdict[str, list[Key]] = defaultdict(list)
        for exit, led in wires.items():
            took, is_chooser = ("took", name, exit), node_type.name in _CHOOSERS
            if took in self._calls and (led or is_chooser):
                text = f"exit {exit} of {name}{_asked(node)}"
                text += f" → {', '.join(each.node for each in led)}" * bool(led)
                at = (*node.location, exit) if led else node.location
                yield self._at(took, "branch", at, text, part=exit, ways_in=[ran])
            for wire in led:
                into[wire.node].append(self._start_of(node, wire.location))
        for state, ways in into.items():
            if (fired := ("fired", name, state)) in self._calls:
                at = (*node.location, ways[0][2]) if ways[0][2] else node.location
                text = f"transition {name} → {state}"
                yield self._at(fired, "transition", at, text, part=state, ways_in=ways)

    def tree(self) -> Iterator[Target]:
        graph = self._graph
        for node in sorted(graph.nodes.values(), key=lambda node: node.name):
            name, parent = node.name, graph.parents.get(node.name)
            if node.bypass or not (node.type.startswith("behavior.") or self._is_action(name)):
                continue
            while parent and graph.nodes[parent].bypass:
                parent = graph.parents.get(parent)
            above = ("held", parent, True)
            way = [above if above in self._calls else ("ran", parent, None)] * bool(parent)
            ran, text = ("ran", name, None), f"node {name} ({node.type})"
            below = [*self._signs(name)]
            yield self._at(ran, "action", node.location, text, ways_in=way, shown_by=below)
            if node.type not in _CONDITIONS or self._calls.isdisjoint(below):
                continue
            asked, at = f"condition {name}{_asked(node)}", (*node.location, "condition")
            outcomes = {True: "true", False: "false"}
            for held, word in outcomes.items() if ("held", name, True) in self._calls else ():
                text = f"{asked} being {word}"
                yield self._at(("held", name, held), "branch", at, text, part=word, ways_in=[ran])
            if ("held", name, True) not in self._calls:
                text, never = f"the other way of {asked}", "the condition is constant"
                yield self._at(("held", name, None), "branch", at, text, part="other", never=never)

    def _signs(self, name: str) -> Iterator[Key]:
        """A tree's branch has run if anything in it has."""
        yield from (("ran", name, None), ("held", name, True), ("held", name, False))
        for child in self._graph.children_of(name):
            yield from self._signs(child)

    def rules(self) -> Iterator[Target]:
        from ..kinds.rules.text import read_graph
        from ..kinds.rules.text.printing import rule_line

        rules = read_graph(self._graph).rules
        never = "it is always false, another always wins, or no output needs it"
        for rule in rules.rules:
            text = f"rule {rule.name}: {rule_line(rules, rule)}"
            yield self._at(
                ("ran", rule.name, None), "rule", ("nodes", rule.name), text, never=never
            )

    def fuzzy_rules(self) -> Iterator[Target]:
        from ..kinds.fuzzy.reading import read_system
        from ..kinds.fuzzy.text import rule_text, spelled

        lines = self._graph.toml.text.split("\n")
        for _, rule in read_system(self._graph, self._catalog).rules():
            is_typed = rule.key != rule.node
            said = rule_text(rule, lambda name: spelled(name.removeprefix("inputs.")))
            target = self._at(
                ("ran", rule.key, None),
                "rule",
                ("nodes", rule.node, *["text"] * is_typed),
                f"rule {rule.name or rule.key}: {said}",
                part=rule.key if is_typed else None,
                shown_by=[("judged", rule.key, None)],
                never="no output needs it",
            )
            opening = lines[target.line - 1].rstrip()
            if is_typed and ('"""' in opening or "'''" in opening):  # TOML drops a first line end
                target.line += rule.line - (not opening.endswith(('"""', "'''")))
            yield target
