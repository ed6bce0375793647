"""Turns executable content into action nodes."""

import ast
import dataclasses
import re
from contextlib import suppress

from .....runtime.events import SELF
from ....dataflow.events import name_fault
from ....report import Problem
from .data_model import NUMBERS, item_of
from .elements import Element, Faults, nearest
from .translation import Translator, Typed
from .variables import assigned, constant, port_value
from .writing import Nodes, Table, wires

_INTERNAL = "#_internal"
_OWN_PROCESSOR = ("", "scxml", "http://www.w3.org/TR/scxml/#SCXMLEventProcessor")
_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3_600, "d": 86_400}
_DURATION = re.compile(rf"([0-9]+\.?[0-9]*|\.[0-9]+)\s*({'|'.join(_UNITS)})")


class ContentReader:
    """Reads the actions of one state, or of one of its transitions."""

    def __init__(self, nodes: Nodes, translator: Translator, faults: Faults, state: str) -> None:
        self._nodes, self._translator, self._faults = nodes, translator, faults
        self._model, self._state = translator.model, state

    def read(self, elements: list[Element]) -> list[str]:
        """The nodes that do what some elements do, in order."""
        readers = {
            "raise": self._raise,
            "send": self._send,
            "cancel": self._cancel,
            "assign": self._assign,
            "log": self._log,
            "if": self._if,
            "foreach": self._foreach,
        }
        names = []
        for element in elements:
            with self._faults.catching(element):
                names.append(readers[element.tag](element))
        return names

    def _add(self, wanted: str, node_type: str, source: Element | None, **keys: object) -> str:
        name = self._nodes.free_name(wanted)
        self._nodes.add(name, node_type, source).update(keys)
        return name

    def _raise(self, element: Element) -> str:
        event = _event_name(element.get("event"))
        return self._add(f"raise_{event}", "event.raise", element, event=event)

    def _send(self, element: Element) -> str:
        event, target, keys = "", "", {}
        with self._faults.catching(element):
            if (processor := self._fixed(element, "type")) not in _OWN_PROCESSOR:
                raise Problem(f"it sends through {processor!r}, which can't be kept.")
        with self._faults.catching(element):
            if (target := self._fixed(element, "target")) not in ("", _INTERNAL):
                raise Problem(
                    f"it sends to {target!r}, and only an event for the chart itself can be kept. "
                    "Remove `target`, and set the node's `receiver` after the import."
                )
        with self._faults.catching(element):
            if delay := self._delay(element):
                keys["delay"] = delay
                if target == _INTERNAL:
                    raise Problem(f"an event for {_INTERNAL} can't have a delay.")
        with self._faults.catching(element):
            event = _event_name(self._fixed(element, "event"))
        fields = self._fields(element, event)
        if target == _INTERNAL:
            name = self._add(f"raise_{event}", "event.raise", element, event=event)
        else:
            name = self._add(f"send_{event}", "event.send", element, event=event, receiver=SELF)
            if element.get("id"):
                keys["id"] = element.get("id")
        self._nodes.tables[name].update(keys | fields)
        return name

    def _fixed(self, element: Element, attribute: str) -> str:
        """An attribute's text, which may also be written as an expression that never changes."""
        if not (source := _expression_for(element, attribute)):
            return element.get(attribute)
        value = self._translator.value(source, "str")
        with suppress(Problem):
            return str(constant(value, {}))
        raise Problem(f"`{attribute}expr` can't be kept unless it is fixed text. Use an <if>.")

    def _delay(self, element: Element) -> float | Table:
        if source := _expression_for(element, "delay"):
            with self._translator.parsed(source) as tree:
                match tree:
                    case ast.BinOp(amount, ast.Add(), ast.Constant("s" | "ms" as unit)):
                        if unit == "ms":
                            amount = ast.BinOp(amount, ast.Div(), ast.Constant(1000))
                        if (seconds := self._translator.read(amount, "float")).type in NUMBERS:
                            return port_value(seconds)
        if (written := self._fixed(element, "delay")) in ("", "0"):
            return 0
        if not (found := _DURATION.fullmatch(written)):
            raise Problem(f"the delay {written[:40]!r} is no time, such as '2.5s' or '200ms'.")
        return round(float(found[1]) * _UNITS[found[2]], 12)

    def _fields(self, send: Element, event: str) -> Table:
        sources = [(send, name, name) for name in send.get("namelist").split()]
        sources += [(p, p.get("name"), p.get("expr") or p.get("location")) for p in send.children]
        fields = {}
        for element, field, source in sources:
            with self._faults.catching(element):
                if (port := self._model.name_of_field(field)) in fields or not source:
                    raise Problem(f"{field!r} needs exactly one value.")
                value = self._translator.value(source)
                try:
                    self._model.send(event, field, value.type)
                except Problem:
                    raise Problem(f"{field!r} has another type elsewhere in {event!r}.") from None
                fields[port] = port_value(value)
        return fields

    def _cancel(self, element: Element) -> str:
        if source := _expression_for(element, "sendid"):
            if (value := self._translator.value(source, "str")).type != "str":
                raise Problem(f"`sendidexpr` must be text, and not {value.type}.")
            return self._add("cancel", "event.cancel", element, id=port_value(value))
        if not (send_id := element.get("sendid")):
            raise Problem("it needs `sendid`.")
        return self._add(f"cancel_{send_id}", "event.cancel", element, id=send_id)

    def _assign(self, element: Element) -> str:
        variable, known = element.get("location"), self._model.variables
        if variable not in known:
            if re.search(r"[.\[]", variable):
                raise Problem(f"only a whole variable can be set, and not `{variable[:80]}`.")
            raise Problem(f"no <data> declares {variable[:80]!r}.{nearest(variable, known)}")
        if (value := assigned(element, variable, self._translator)) is None:
            raise Problem("it needs `expr`.")
        return self._set(variable, port_value(value), element)

    def _set(self, variable: str, value: object, source: Element | None = None) -> str:
        name = self._model.name_of(variable)
        return self._add(f"set_{name}", "variable.set", source, variable=name, value=value)

    def _log(self, element: Element) -> str:
        label, source = element.get("label"), element.get("expr")
        message: object = ": ".join(filter(None, (label, source)))
        translator = dataclasses.replace(self._translator, is_for_log=True)
        with suppress(Problem):  # a log changes nothing, so its text will do
            value = translator.value(source)
            if label:
                text = translator.spelled(value).tree
                value = Typed(ast.BinOp(ast.Constant(f"{label}: "), ast.Add(), text), "str")
            message = port_value(value)
        return self._add(f"log_{self._state}", "flow.log", element, message=message)

    def _if(self, element: Element) -> str:
        parts: list[tuple[Element, list[Element]]] = [(element, [])]
        for child in element.children:
            if child.tag not in ("elseif", "else"):
                parts[-1][1].append(child)
            elif parts[-1][0].tag == "else":
                self._faults.add(child, "it comes after <else>, so it is never reached.")
            else:
                parts.append((child, []))
        first, table = "", {}
        for test, actions in parts:
            if test.tag == "else":
                table["else"] = wires(self.read(actions))
                break
            name = self._add(f"if_{self._state}", "flow.branch", test)
            table["else"] = wires([name])
            first, table = first or name, self._nodes.tables[name]
            with self._faults.catching(test):
                table["condition"] = {"expr": self._translator.condition(test.get("cond"))}
            table["then"] = wires(self.read(actions))
        return first

    def _foreach(self, element: Element) -> str:
        name = self._add(f"for_each_{element.get('item')}", "flow.for_each", element)
        table, steps = self._nodes.tables[name], []
        with self._faults.catching(element):
            items = self._translator.value(element.get("array"))
            if (item := item_of(items.type)) is None:
                raise Problem(f"`array` must be a list, and not {items.type}.")
            table["items"] = {"expr": items.text}
            for port, port_type in (("item", item), ("index", "int")):
                if variable := element.get(port):
                    self._model.assign(variable, port_type)
                    steps.append(self._set(variable, {"from": f"{name}.{port}"}))
        table["body"] = wires(steps + self.read(element.children))
        return name


def _expression_for(element: Element, attribute: str) -> str:
    """The text of `eventexpr` for `event`, and its like."""
    if (source := element.get(f"{attribute}expr")) and element.get(attribute):
        raise Problem(f"it has both `{attribute}` and `{attribute}expr`. Remove one of them.")
    return source


def _event_name(written: str) -> str:
    if len(written.split()) != 1 or name_fault(written):
        raise Problem(f"`event` must be one name, such as 'door.opened', and not {written[:40]!r}.")
    return written
