"""The class of a graph that runs in time: it keeps its inputs, hears events and nests others."""

import re
from collections.abc import Iterable, Mapping

from ...runtime.actor import Actor
from ..dataflow import Dataflow, Step
from ..expressions.form import Expr, Read
from ..units import Unit
from .code import Code, quoted
from .graph_class import GraphClass
from .module import RUNTIME
from .names import class_name, identifier
from .printer import Site
from .sharing import is_mutable
from .stubs import Stub, events_heard


class ActorClass(GraphClass):
    """A kind adds its methods, names what it `hears`, and calls `finish`."""

    def __init__(self, flow: Dataflow, base: type[Actor]) -> None:
        super().__init__(flow, base, keeps_inputs=True)
        self.hears: set[str] = set()  # whatever its actions are waiting for
        self.payloads: dict[str, str] = {}  # the attribute that holds each event's last one
        # For the stub: each property's type that is narrower than its base's, and their classes.
        self.properties: dict[str, str] = {}
        self.public_records: list[Code] = []
        self._records = Code()
        self._methods: dict[tuple[str, str], str] = {}
        self._tables = Code()
        goes_on = self.job.graph.settings.get("while_paused", False)
        if not isinstance(goes_on, bool):
            self.job.report.error(("while_paused",), "`while_paused` must be true or false.")
        elif goes_on:
            self.constants.add("WHILE_PAUSED = True")
        self.job.unit.interface.fields = {name: self._variables[name] for name in flow.variables}

    def method(self, verb: str, node: str) -> str:
        """The name of one of a node's methods."""
        if (verb, node) not in self._methods:
            name = self.members.fresh(f"_{verb}_{word(node)}")
            self._methods[verb, node] = name
        return self._methods[verb, node]

    def index(self, name: str, rows: Mapping[str, str]) -> None:
        """Adds a table after the methods, which its rows can name. An empty one is left out."""
        if rows:
            pairs = ", ".join(f"{quoted(key)}: {row}" for key, row in rows.items())
            self._tables.add(f"{name}: {self.module.use('typing', 'ClassVar')} = {{{pairs}}}")

    def call(self, node: str, method: str, values: Mapping[str, Expr]) -> str:
        """A call of a node's function, or of one of its methods."""
        if self._nested(node):
            return f"{self.memory(node)}.{method}({', '.join(self.keywords(node, values))})"
        return super().call(node, method, values)

    def finish(self, *before: Code, last_setup: str = "self._start()") -> None:
        """Gives the unit its code."""
        if hears := sorted({*self.hears, *self.payloads}):
            self.constants.add(f"HEARS = {self.module.refer(frozenset)}({strings(hears)})")
        if self.payloads:
            pairs = (f"{quoted(name)}: {quoted(at)}" for name, at in sorted(self.payloads.items()))
            self.table("PAYLOADS", f"{{{', '.join(pairs)}}}")
            self._write_unread_fields()
        events = self.job.unit.interface.events
        events.update(hears, *(each.interface.events for each in self.job.unit.subgraphs.values()))
        self.job.unit.interface.payloads = events_heard(self.flow, set(hears))
        self.job.unit.write_stub = lambda: Stub(self).text()
        if self._tables.lines:
            self.methods.blank()
            self.methods.extend(self._tables)
        if self.job.debug:
            self._setup.add(f"{self.module.use(RUNTIME, 'trace')}.follow(self)")
        self._write_slots()
        records = [self._records] if self._records.lines else []
        super().finish(*records, *before, last_setup=last_setup)

    def _write_unread_fields(self) -> None:
        rows = [
            f"{quoted(name)}: {strings(each.fields)}"
            for name, each in sorted(self.flow.events.items())
            if each.fields and name not in self.payloads
            if any(name.startswith(f"{read}.") for read in self.payloads)
        ]
        if rows:
            self.table("UNREAD_FIELDS", f"{{{', '.join(rows)}}}")

    def _write_slots(self) -> None:
        shared = {name for name, each in self.flow.variables.items() if each.scope != "graph"}
        slots = [attribute for name, attribute in self._variables.items() if name not in shared]
        if slots := [*slots, *self._attributes.values(), *self.payloads.values()]:
            names = ", ".join(map(quoted, sorted(slots, key=_slot_order)))
            self.constants.add(f"__slots__ = ({names}{',' * (len(slots) == 1)})")

    def _nested(self, node: str) -> Unit | None:
        definition = self.flow.nodes[node].type.definition
        return definition if isinstance(definition, Unit) and definition.interface.exits else None

    def _value_of(self, step: Step) -> str:
        value, node = super()._value_of(step), step.key[0]
        return f"self._once({quoted(node)}, lambda: {value})" if self._remembers(node) else value

    def _state_of(self, node: str) -> tuple[str, str]:
        if unit := self._nested(node):
            nested, graph = self.module.use(RUNTIME, "Nested"), self.class_of(unit)
            return f"{nested}[{graph}]", f"{nested}({graph}, self.context.at({quoted(node)}))"
        return super()._state_of(node)

    def _name_of(self, read: Read) -> str:
        if read.scope == "state":
            return f"self.is_in({quoted(read.name)})"
        if read.scope == "event":
            return f"self.{self._payload(read.name)}"
        return super()._name_of(read)

    def _payload(self, event: str) -> str:
        if event not in self.payloads:
            attribute = self.payloads[event] = self.members.fresh(f"_last_{identifier(event)}")
            record = self._write_record(event)
            self._declare(attribute, f"events/{event}", record)  # no node's name has a slash
            self._setup.add(f"self.{attribute} = {record}()")
        return self.payloads[event]

    def _write_record(self, event: str) -> str:
        code, module, events = self._records, self.module, self.flow.events
        fields = events.fields_of(event)
        for name in fields:  # in the class they would hide an import
            if name not in module.names:
                module.names.fresh(name)
        record = module.names.fresh(f"{class_name(event)}Event")
        if code.lines:
            code.blank()
            code.blank()
        code.add(f"@{module.use('dataclasses', 'dataclass')}(frozen=True)")
        with code.block(f"class {record}"):
            if doc := (events[event].doc if event in events else "").strip():
                code.docstring(doc)
                code.blank()
            for name, each in fields.items():
                assert each.default
                first = self.printer.fresh(each.default, Site(event))
                if is_mutable(each.port.type) and first != "None":
                    maker = "list" if first == "[]" else f"lambda: {first}"
                    first = f"{module.use('dataclasses', 'field')}(default_factory={maker})"
                code.comment(each.port.doc)
                code.add(f"{name}: {module.annotation(each.port.type)} = {first}")
        return record


def _slot_order(name: str) -> str:
    """As linters sort them: by code point, but with `a2` before `a10`."""
    return re.sub(r"(?<!\d)[1-9]\d*", lambda number: f"1{len(number[0]):04}{number[0]}", name)


def word(name: str) -> str:
    """A name as part of a method's, where a keyword does no harm."""
    return identifier(name).rstrip("_")


def strings(names: Iterable[str]) -> str:
    """A list of string literals."""
    return f"[{', '.join(map(quoted, names))}]"
