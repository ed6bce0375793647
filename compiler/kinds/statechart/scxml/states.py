"""Turns states and transitions into nodes, and declares the events that they use."""

import dataclasses

from .....graphs.migrations import current_format
from .....graphs.model import MAX_DEPTH, name_fault
from .....runtime.events import descriptor, descriptors
from ....dataflow.events import name_fault as event_fault
from ....report import Problem
from .content import ContentReader
from .data_model import DataModel
from .elements import Element, Faults, nearest
from .schema import STATES
from .translation import Translator
from .variables import read_variables, spelled_type
from .writing import Nodes, Table, doc_of, one_or_all, wires

# These come from the chart's processor, and never from the program round it.
_NOT_FROM_OUTSIDE = ("*", "done", "error")


class ChartReader:
    """One reading of a chart whose shape is sound. It gives a `header` and `sections`."""

    def __init__(self, root: Element, model: DataModel, faults: Faults) -> None:
        self._faults = faults
        self._heard: dict[str, None] = {}
        self._parents = {child: each for each in root.walk() for child in each.children}
        self._by_id: dict[str, Element] = {}
        states = [each for each in root.walk() if each.tag in STATES]
        for state in (each for each in states if each.get("id")):
            if (first := self._by_id.setdefault(state.get("id"), state)) is not state:
                faults.add(state, f"the id {state.get('id')!r} is taken, at line {first.line}.")
        self._nodes = Nodes(self._by_id)
        self._names = {state: self._name_for(state) for state in states}
        can_be_active = {key for key, state in self._by_id.items() if state.tag != "history"}
        self._translator = Translator(root.get("datamodel").lower(), model, can_be_active)
        variables = read_variables(root, self._translator, faults)
        self.header: Table = {"format": current_format(), "kind": "statechart"}
        self.header["doc"] = doc_of(root, *root.named("datamodel")) or root.get("name")
        with faults.catching(root):
            if not (outer := root.named(*STATES)):
                raise Problem("it has no states.")
            initial = self._targets(root, "initial") or [self._names[outer[0]]]
            self.header["initial"] = one_or_all(initial)
        for state in root.named(*STATES):
            self._state(state, 1)
        self.sections = {
            "variables": variables,
            "events": self._events(model),
            "nodes": self._nodes.tables,
        }

    def _name_for(self, state: Element) -> str:
        written = state.get("id")
        return self._nodes.free_name(written or state.tag) if name_fault(written) else written

    def _state(self, state: Element, depth: int) -> None:
        name = self._names[state]
        table = self._nodes.add(name, f"chart.{state.tag}")
        table["doc"] = doc_of(state, *state.named("onentry", "onexit", "initial", "datamodel"))
        if state.get("id") not in ("", name):
            table["id"] = state.get("id")
        children = state.named(*STATES)
        table["children"] = [self._names[child] for child in children]
        with self._faults.catching(state):
            if depth == MAX_DEPTH and children:
                raise Problem(f"states nest deeper than the limit of {MAX_DEPTH}.")
            if state.tag == "history":
                table.update(self._history(state))
            else:
                table["initial"] = wires(self._initial(state))
        for key, tag in (("entry", "onentry"), ("exit", "onexit")):
            actions = [action for block in state.named(tag) for action in block.children]
            table[key] = wires(self._content(state, actions, self._translator))
        if state.tag != "history":
            table["transitions"] = [self._transition(state, t) for t in state.named("transition")]
        for child in children:
            self._state(child, depth + 1)

    def _history(self, history: Element) -> Table:
        if (sort := history.get("type")) not in ("", "shallow", "deep"):
            raise Problem(f"`type` must be 'shallow' or 'deep', and not {sort[:40]!r}.")
        default = self._default_entry(history, self._parents[history]) if history.children else []
        return ({"deep": True} if sort == "deep" else {}) | {"default": wires(default)}

    def _initial(self, state: Element) -> list[str]:
        elements = state.named("initial")
        if len(elements) + bool(state.get("initial")) > 1:
            raise Problem("it says twice where it starts. Keep one `initial` or one <initial>.")
        if elements:
            with self._faults.catching(elements[0]):
                return self._default_entry(elements[0], state)
        return self._targets(state, "initial", inside=state)

    def _default_entry(self, holder: Element, state: Element) -> list[str]:
        """The states and then the actions of the one transition in an <initial> or a <history>."""
        match holder.children:
            case [way] if way.get("target") and not (way.get("event") or way.get("cond")):
                actions = self._content(state, way.children, self._translator)
                return self._targets(way, "target", inside=state) + actions
        raise Problem("it must hold one <transition>, with a `target` and no `event` or `cond`.")

    def _targets(self, element: Element, key: str, inside: Element | None = None) -> list[str]:
        names = []
        for each in dict.fromkeys(element.get(key).split()):
            if self._faults.is_full:
                break
            if (target := self._by_id.get(each)) is None:
                advice = nearest(each, self._by_id)
                self._faults.add(element, f"`{key}` is {each[:80]!r}, which is no state.{advice}")
            elif inside is not None and not self._is_inside(target, inside):
                outer = inside.get("id") or self._names[inside]
                self._faults.add(element, f"`{key}` is {each!r}, which is not inside {outer!r}.")
            else:
                names.append(self._names[target])
        return names

    def _is_inside(self, state: Element, outer: Element) -> bool:
        parent = self._parents.get(state)
        return parent is not None and (parent is outer or self._is_inside(parent, outer))

    def _transition(self, state: Element, element: Element) -> Table:
        events = list(dict.fromkeys(map(descriptor, element.get("event").split())))
        self._heard |= dict.fromkeys(events)
        translator = dataclasses.replace(self._translator, events=events)
        # Written out, so that the checks can tell the processor's errors from a program's event.
        table: Table = {"on": one_or_all(["error.*" if e == "error" else e for e in events])}
        for fault in filter(None, (event_fault(each) for each in events if each != "*")):
            self._faults.add(element, fault)
        with self._faults.catching(element):
            if element.get("cond"):
                table["if"] = translator.condition(element.get("cond"))
            if not (events or element.get("target") or ("if" in table and element.children)):
                raise Problem("it needs an `event`, a `target`, or a `cond` and something to do.")
        table["to"] = one_or_all(self._targets(element, "target"))
        if (sort := element.get("type")) not in ("", "external", "internal"):
            self._faults.add(
                element, f"`type` must be 'internal' or 'external', not {sort[:40]!r}."
            )
        table["internal"] = sort == "internal" and bool(table["to"])
        table["do"] = wires(self._content(state, element.children, translator))
        table["doc"] = " ".join(doc_of(element).split())
        return {key: value for key, value in table.items() if value}

    def _content(self, state: Element, actions: list[Element], translator: Translator) -> list[str]:
        if self._faults.is_full:
            return []
        return ContentReader(self._nodes, translator, self._faults, self._names[state]).read(
            actions
        )

    def _events(self, model: DataModel) -> dict[str, Table]:
        """Those that have fields, and those that the chart hears but never sends."""
        sent = {table["event"] for table in self._nodes.tables.values() if "event" in table}
        own = {each for name in sent for each in descriptors(name)}
        events: dict[str, Table] = {
            name: {"outside": True}
            for name in self._heard
            if name not in own and name.partition(".")[0] not in _NOT_FROM_OUTSIDE
        }
        for name, fields in model.payloads().items():
            declared = {field: {"type": spelled_type(each)} for field, each in fields.items()}
            events.setdefault(name, {})["fields"] = declared
        return dict(sorted(events.items()))
