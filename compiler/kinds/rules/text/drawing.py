"""Turns a rule set into nodes and wires: a new graph, or the least change to one that exists."""

import ast
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlrt

from .....graphs import GraphError, GraphFile
from .....graphs.diagnostics import Location
from .....graphs.edits import Edit
from .....graphs.files import decode, read_bytes
from .....graphs.migrations import current_format
from .....graphs.model import BOUNDARIES, wires_in
from .....nodes.library.structure import CONSTANTS
from .....nodes.node_types import RESERVED_KEYS
from ....emit.names import Names, identifier
from .model import EXPRESSION, FACT, RULE, TRUE, Declaration, Formula, RuleSet, Source, TextRule
from .parser import parse
from .printing import is_automatic
from .reading import Drawn, read_graph

Table = dict[str, Any]

_LONGEST_NAME = 40
_PLACED_SINGLY = 10
_SIGNS = {"<=": "at most", ">=": "at least", "==": "is", "!=": "is not", "<": "below", ">": "above"}
_SIGNS |= {"+": "plus", "-": "minus", "*": "times", "/": "over"}


def import_rules(path: Path) -> str:
    """The graph file for a file of rules. Raises `GraphError`."""
    rules = parse(decode(read_bytes(path), path), path)
    if not rules.facts:
        raise GraphError.at(path, "there are no rules. Write some, as in `if hungry then eat`.")
    return graph_text(rules)


def graph_text(rules: RuleSet) -> str:
    """A whole graph file."""
    document, section = tomlrt.Document({"format": current_format()}), tomlrt.Table.section
    document.update({"kind": "rules", **_present(doc=rules.doc)})
    if rules.inputs:
        document["inputs"] = section({n: _input(each) for n, each in rules.inputs.items()})
    for name, table in sorted(_Drafter(rules, Drawn()).nodes.items()):
        document.install(("nodes", name), section(table))
    if rules.outputs:
        document["outputs"] = section({name: {"from": name} for name in rules.outputs})
    return tomlrt.dumps(document)


def redraw(edit: Edit, graph: GraphFile, text: str) -> None:
    """Makes a graph say what a text does. Whatever the two agree on keeps its bytes.

    Raises `GraphError`, with the text's line numbers.
    """
    drawn = read_graph(graph)
    old, new = drawn.rules, parse(text, graph.path, drawn.rules.others)
    before, after = _Drafter(old, drawn).nodes, _Drafter(new, drawn).nodes
    for name in old.outputs:
        if name not in new.outputs:
            edit.unset(("outputs", name))
    owned = graph.nodes.keys() - old.others
    kept = {name for name in owned & after.keys() if after[name]["type"] == graph.nodes[name].type}
    _remove_nodes(edit, graph, owned - kept, owned)
    for name in old.inputs.keys() - new.inputs.keys():
        edit.remove_declaration("inputs", name)
    _change(edit, (), _present(doc=_tidy(old.doc)), _present(doc=new.doc))
    for name, declared in new.inputs.items():
        if not isinstance(graph.inputs.get(name), dict):
            if old.inputs.get(name) != declared:
                edit.set(("inputs", name), _input(declared))
        else:
            _change(edit, ("inputs", name), _input(old.inputs[name]), _input(declared))
    for name in sorted(kept):
        _change(edit, ("nodes", name), before.get(name, {}), after[name])
    _add_nodes(edit, {name: after[name] for name in sorted(after.keys() - kept)})
    for name in new.outputs:
        if name not in graph.outputs:
            edit.set(("outputs", name), {"from": name})


def _remove_nodes(edit: Edit, graph: GraphFile, names: set[str], owned: set[str]) -> None:
    """`remove_node` searches the whole file, which only wires that text doesn't own call for."""
    foreign = (w for w in graph.wires() if w.location[0] != "nodes" or w.location[1] not in owned)
    wired = {wire.node for wire in foreign if edit.get(wire.location) is not None}
    wired.update(end for route in graph.routes for end in route[:2])
    for name in sorted(names - wired):
        edit.unset(("nodes", name))
        edit.unset(("layout", name))
    for name in sorted(names & wired):
        edit.remove_node(name)


def _add_nodes(edit: Edit, tables: dict[str, Table]) -> None:
    """`add_node` sorts the file each time, so a flood of nodes is sorted once."""
    was_sorted = (names := list(edit.get(("nodes",)) or ())) == sorted(names)
    for count, (name, table) in enumerate(tables.items()):
        if count < _PLACED_SINGLY:
            edit.add_node(name, table["type"], table)
        else:
            edit.set(("nodes", name), tomlrt.Table.section(table))
    if was_sorted and len(tables) > _PLACED_SINGLY:
        edit.get(("nodes",)).sort(key=str)


def _change(edit: Edit, location: Location, before: Table, after: Table) -> None:
    for key in before.keys() - after.keys():
        edit.unset((*location, key))
    for key, value in after.items():
        if repr(before.get(key)) != repr(value):
            edit.set((*location, key), value)


def _present(**keys: Any) -> Table:
    return {key: value for key, value in keys.items() if value}


def _tidy(doc: str) -> str:
    """A doc as it comes back from comments."""
    return "\n".join(line.rstrip() for line in doc.strip().splitlines())


def _input(declared: Declaration) -> Table:
    default = {"default": declared.default.literal()} if declared.default else {}
    return {**_present(type=declared.type), **default, **_present(doc=_tidy(declared.doc))}


class _Drafter:
    """Works out the table of each node, reusing the names and wires of what is already drawn."""

    def __init__(self, rules: RuleSet, drawn: Drawn) -> None:
        self._rules, self._drawn = rules, drawn
        self._chosen = {*rules.facts, *(rule.name for rule in rules.rules)}
        former = (*drawn.expressions, *(rule.name for rule in drawn.rules.rules))
        self._names = Names([*BOUNDARIES, *self._chosen, *rules.others, *former])
        self._made: dict[Formula, Table] = {}
        self.nodes: dict[str, Table] = {}
        for name, fact in rules.facts.items():
            self.nodes[name] = {"type": FACT, **_present(doc=_tidy(fact.doc))}
        for name, rule in zip(self._name_rules(), rules.rules, strict=True):
            self.nodes[name] = self._rule(rule)
            for fact in rule.facts:
                self.nodes[fact].setdefault("rules", []).append({"from": name})
        for name, fact in rules.facts.items():
            if fact.default:
                self.nodes[name]["default"] = self._value(fact.default)

    def _name_rules(self) -> list[str]:
        """A rule with no label is the drawn one that it is most like, or else new."""
        names = [rule.name for rule in self._rules.rules]
        free = [rule for rule in self._drawn.rules.rules if rule.name not in self._chosen]
        for depth in (3, 2, 1):
            alike: dict[object, list[TextRule]] = {}
            for rule in reversed(free):
                if is_automatic(rule):
                    alike.setdefault(_likeness(rule)[:depth], []).append(rule)
            for place, rule in enumerate(self._rules.rules):
                if not names[place] and (found := alike.get(_likeness(rule)[:depth])):
                    names[place] = found.pop().name
            taken = set(names)
            free = [rule for rule in free if rule.name not in taken]
        pairs = zip(names, self._rules.rules, strict=True)
        return [name or self._names.fresh(f"{rule.facts[0]}_rule") for name, rule in pairs]

    def _rule(self, rule: TextRule) -> Table:
        ports: dict[str, list[Any]] = {"when": [], "unless": []}
        for port, written in map(self._condition, rule.conditions):
            ports[port].append(written)
        table = {"type": RULE, **_present(doc=_tidy(rule.doc), **ports)}
        if rule.gives != TRUE:
            table["gives"] = self._value(rule.gives)
        return table | _present(priority=rule.priority, bypass=rule.bypass)

    def _condition(self, formula: Formula) -> tuple[str, Any]:
        if (found := self._drawn.conditions.get(formula)) and self._keeps(found[1]):
            return found
        match formula.tree:
            case ast.UnaryOp(ast.Not(), Source(id=source)):
                return "unless", {"from": source}
        return "when", self._value(formula)

    def _value(self, formula: Formula) -> Any:
        if formula in self._drawn.values and self._keeps(self._drawn.values[formula]):
            return self._drawn.values[formula]
        if isinstance(formula.tree, Source):
            return {"from": formula.tree.id}
        if (value := formula.literal()) is not None:
            return value
        if formula not in self._made:
            name = self._names.fresh(_title(self._rules.show(formula)))
            self.nodes[name], self._made[formula] = _expression(formula), {"from": name}
        return self._made[formula]

    def _keeps(self, written: Any) -> bool:
        """Whether the nodes behind a drawn value can stay, which they then do."""
        nodes = [w.node for w in wires_in(written, ()) if w.node in self._drawn.expressions]
        if self._chosen.intersection(nodes):
            return False
        self.nodes |= {node: {"type": EXPRESSION} for node in nodes}
        return True


def _likeness(rule: TextRule) -> tuple[object, ...]:
    return frozenset(rule.facts), rule.gives, frozenset(rule.conditions)


def _expression(formula: Formula) -> Table:
    words = {source: _word_for(source) for source in formula.sources()}
    names = Names([*RESERVED_KEYS, *CONSTANTS, "expression", "from", "to"])
    ports: Mapping[str, str] = {source: names.fresh(word) for source, word in words.items()}
    wires = {port: {"from": source} for source, port in ports.items()}
    return {"type": EXPRESSION, "expression": formula.text(ports.__getitem__), **wires}


def _word_for(source: str) -> str:
    return identifier(source.removeprefix("inputs."))


def _title(text: str) -> str:
    """`health_below_25`, of `health < 25`."""
    words = re.sub(r"[<>=!]=|[-+*/<>]", lambda sign: f" {_SIGNS[sign[0]]} ", text)
    name = identifier(words)
    return name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME].rsplit("_", 1)[0]
