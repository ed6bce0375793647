"""The stub of a graph that runs in time: what a host may use, with its events and states as types.

They stand in a file of their own, since overloads that never run would only clutter the module.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ...nodes.library.event import WaitForEvent
from ...nodes.library.on import OnEvent
from ...nodes.library.structure import kind_of_state
from ...nodes.port_types import VEC2, VEC3, ListOf, PortType
from ...nodes.ports import Port
from ...runtime.events import ANY_EVENT, BUILT_IN, descriptor, descriptors
from ...runtime.plane import Point
from ..dataflow import Dataflow
from ..expressions.form import Const
from .code import Code, quoted
from .module import RUNTIME

if TYPE_CHECKING:
    from .actor_class import ActorClass

STUB_SUFFIX = ".pyi"
# It narrows its base's methods on purpose.
_HEAD = "# pyright: reportIncompatibleMethodOverride=false\n# mypy: disable-error-code=override\n"


def events_heard(flow: Dataflow, listened_for: set[str]) -> dict[str, dict[str, Port]]:
    """The fields of each event that a graph or its subgraphs may answer. `*` stands for any."""
    heard = {*listened_for, *_awaited(flow)}
    known = {name for name in flow.events if name not in BUILT_IN and descriptors(name) & heard}
    own = {
        name: {field: each.port for field, each in flow.events.fields_of(name).items()}
        for name in heard | known
    }
    for unit in flow.job.unit.subgraphs.values():
        for name, fields in unit.interface.payloads.items():
            own[name] = fields | own.get(name, {})
    return own


def _awaited(flow: Dataflow) -> Iterator[str]:
    for name, arguments in flow.arguments.items():
        if flow.nodes[name].type.definition in (WaitForEvent, OnEvent):
            value = arguments.values.get("event")
            written = value.value if isinstance(value, Const) else ANY_EVENT
            yield from map(descriptor, written if isinstance(written, list) else [written])


class Stub:
    """Written once the module is, so that both use the same names."""

    def __init__(self, cls: "ActorClass") -> None:
        self._cls, self._module, self._code = cls, cls.module.for_stub(), Code()
        self._aliases = Code()

    def text(self) -> str:
        """The whole file."""
        cls, code, unit = self._cls, self._code, self._cls.job.unit
        blocks = [_without_defaults(each) for each in cls.public_records]
        with code.block(f"class {unit.class_name}({self._module.refer(cls.base)})"):
            self._write_attributes()
            self._write_constructor()
            self._write_send(unit.interface.payloads)
            self._write_states()
            self._write_readings()
        blocks += [self._aliases] if self._aliases.lines else []
        draft, _ = self._module.text("", unit.source, *blocks, code)
        names = (each.id for each in ast.walk(ast.parse(draft)) if isinstance(each, ast.Name))
        self._module.keep_imports(set(names))
        text, _ = self._module.text(unit.doc, unit.source, *blocks, code)
        return _HEAD + text.replace("\n\n\n", "\n\n")

    def _write_attributes(self) -> None:
        flow, start = self._cls.flow, len(self._code.lines)
        converted: list[tuple[str, str, str, str]] = []
        for name, each in {**flow.inputs, **flow.variables}.items():
            attribute, kind = self._cls.attribute(name), self._module.annotation(each.port.type)
            if (accepted := self._accepted(each.port.type)) == kind:
                self._code.add(f"{attribute}: {kind}")
                self._code.docstring(each.port.doc)
            else:
                converted.append((attribute, kind, accepted, each.port.doc))
        if len(self._code.lines) > start:
            self._code.blank()
        for attribute, kind, accepted, doc in converted:
            self._code.add(f"@{self._module.refer(property)}")
            if doc:
                with self._code.block(f"def {attribute}(self) -> {kind}"):
                    self._code.docstring(doc)
            else:
                self._declare(attribute, ["self"], kind)
            self._code.add(f"@{attribute}.setter")
            self._declare(attribute, ["self", f"value: {accepted}"], "None")

    def _write_constructor(self) -> None:
        inputs, keywords = self._cls.flow.inputs, self._cls.job.unit.interface.keywords
        parameters = ["self", f"context: {self._module.use(RUNTIME, 'Context')} | None = None"]
        parameters += ["*"] * bool(inputs)
        for name, each in inputs.items():
            default = " = ..." * (each.default is not None)
            parameters.append(f"{keywords[name]}: {self._accepted(each.port.type)}{default}")
        self._declare("__init__", parameters, "None")

    def _write_send(self, events: Mapping[str, Mapping[str, Port]]) -> None:
        groups: dict[tuple[str, ...], list[str]] = {}
        for name in sorted(events.keys() - {ANY_EVENT}):
            ports = events[name].items()
            fields = (f"{field}: {self._accepted(port.type)} = ..." for field, port in ports)
            groups.setdefault(tuple(fields), []).append(name)
        forms = [
            [f"event: {self._one_of(names)}", "/", *["*"] * bool(fields), *fields]
            for fields, names in groups.items()
        ]
        if ANY_EVENT in events:
            text, anything = self._module.refer(str), self._module.use("typing", "Any")
            forms.append([f"event: {text}", "/", f"**payload: {anything}"])
        for form in forms:
            if len(forms) > 1:
                self._code.add(f"@{self._module.use('typing', 'overload')}")
            self._declare("send", ["self", *form], "None")

    def _write_states(self) -> None:
        names = {
            name: None
            for node, each in sorted(self._cls.flow.nodes.items())
            if kind_of_state(each.type.definition) not in (None, "history")
            for name in (node, str(each.keys.get("id") or node))
        }
        if names and hasattr(self._cls.base, "is_in"):
            state, refer = self._module.names.fresh("_State"), self._module.refer
            alias = self._module.use("typing", "TypeAlias")
            self._aliases.add(f"{state}: {alias} = {self._one_of(list(names))}")
            self._code.add(f"@{refer(property)}")
            self._declare("states", ["self"], f"{refer(list)}[{state}]")
            self._declare("is_in", ["self", f"state: {state}"], refer(bool))

    def _write_readings(self) -> None:
        for name, annotation in self._cls.properties.items():
            self._code.add(f"@{self._module.refer(property)}")
            self._declare(name, ["self"], annotation)

    def _declare(self, method: str, parameters: Sequence[str], returns: str) -> None:
        self._code.add(f"def {method}({', '.join(parameters)}) -> {returns}: ...")

    def _one_of(self, names: Sequence[str]) -> str:
        return f"{self._module.use('typing', 'Literal')}[{', '.join(map(quoted, names))}]"

    def _accepted(self, port_type: PortType) -> str:
        """A host's own points are converted as they come in."""
        if port_type in (VEC2, VEC3):
            return self._module.refer(Point)
        if port_type in (ListOf(VEC2), ListOf(VEC3)):
            return f"{self._module.use('collections.abc', 'Sequence')}[{self._accepted(VEC2)}]"
        return self._module.annotation(port_type)


def _without_defaults(record: Code) -> Code:
    code = Code()
    for line in record.lines:
        is_field = line.is_code and line.depth and " = " in line.text
        if is_field and isinstance(field := ast.parse(line.text).body[0], ast.AnnAssign):
            head = line.text.encode()[: field.annotation.end_col_offset].decode()
            line = line._replace(text=f"{head} = ...")
        code.lines.append(line)
    return code
