"""Checks a node's arguments, and infers its generic types from them."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

from ...graphs.diagnostics import suggestion
from ...nodes.node_types import NodeType
from ...nodes.port_types import (
    ANY,
    COLOR,
    FLOAT,
    INT,
    STR,
    Generic,
    ListOf,
    Maybe,
    Plain,
    PortType,
    core,
)
from ...nodes.ports import Port
from ..expressions.conversions import convert, fits, widen
from ..expressions.folding import build
from ..expressions.form import Const, Expr, Read
from ..expressions.literals import checked, constant_of, guess, literal, zero
from ..report import AlreadyReported, Problem, Report
from ..units import Job
from .asset_ports import checked_asset, default_asset
from .binding import Bound, setting_of
from .level_names import named_level
from .values import Values, is_computed


@dataclass
class Arguments:
    """What a node is called with. A port that keeps its default is left out."""

    values: dict[str, Expr] = field(default_factory=dict)
    generics: dict[str, PortType] = field(default_factory=dict)

    def resolve(self, port_type: PortType) -> PortType:
        """A type with what was inferred in place of its variables."""
        if isinstance(port_type, ListOf | Maybe):
            inner = self.resolve(port_type.item)
            is_double = isinstance(port_type, Maybe) and isinstance(inner, Maybe)
            return inner if is_double else type(port_type)(inner)
        return (
            self.generics.get(port_type.name, ANY) if isinstance(port_type, Generic) else port_type
        )

    def concrete(self, node_type: NodeType) -> NodeType:
        """The type with these types on its ports."""
        if not self.generics:
            return node_type
        inputs, outputs = (
            {
                n: dataclasses.replace(port, type=self.resolve(port.type))
                for n, port in ports.items()
            }
            for ports in (node_type.inputs, node_type.outputs)
        )
        return dataclasses.replace(node_type, inputs=inputs, outputs=outputs)


def _variable_in(port: Port) -> Generic | None:
    inner = core(port.type)
    return inner if isinstance(inner, Generic) and inner.name else None


class Checker:
    """Works out one node's arguments. Every faulty port is reported before it gives up."""

    def __init__(self, job: Job, report: Report, values: Values, bound: Bound) -> None:
        self._job, self._report, self._values, self._bound = job, report, values, bound
        self._arguments = Arguments()
        self._failed = False

    def check(self, *, all_required: bool = True) -> Arguments:
        """The arguments, or `AlreadyReported`."""
        bound, keys = self._bound, self._bound.keys
        ports = bound.type.inputs.values()
        # Wires decide a generic type, and typed values are then read as that type if they can be.
        for port in sorted(ports, key=lambda port: not is_computed(keys.get(port.name))):
            if port.name in keys:
                self._attempt(port, self._read)
            elif port.asset is not None and port.default and not port.required:
                self._attempt(port, self._read_default_asset)
            elif port.required and all_required:
                self._failed = True
                is_handle = isinstance(port.type, Plain) and port.type.is_handle
                advice = f"Wire a {port.type} to it." if is_handle else "Type one, or wire it."
                message = f"port {port.name!r} has no value. {advice}"
                self._report.error(bound.node.location, message)
        if self._failed:
            raise AlreadyReported
        generic = [port for port in ports if _variable_in(port)]
        for step in (self._settle_type, self._settle_value):
            for port in generic:
                self._attempt(port, step)
        if self._failed:
            raise AlreadyReported
        return self._arguments

    def _attempt(self, port: Port, step: Any) -> None:
        try:
            step(port)
        except Problem as problem:
            message = str(problem) if problem.location else f"port {port.name!r}: {problem}"
            self._report.error(problem.location or self._bound.at(port.name), message)
            self._failed = True
        except AlreadyReported:
            self._failed = True

    def _read(self, port: Port) -> None:
        written = self._bound.keys[port.name]
        self._warn_of_wire_keys(port, written)
        if port.setting and is_computed(written):
            raise Problem("it is a setting, so it can't be wired. Type its value.")
        if port.asset is not None:
            paths = setting_of(self._bound, port.name)
            is_list = isinstance(port.type, ListOf)
            at = self._bound.at(port.name)
            found = [
                checked_asset(self._job, port, each, at) for each in (paths if is_list else [paths])
            ]
            value = Const(port.type, list(dict.fromkeys(found)) if is_list else found[0])
        elif variable := _variable_in(port):
            value = self._read_generic(written, port.type, variable)
            self._learn(port.type, value.type)
        else:
            value = self._values.read(written, port.type)
        if port.refers == "level":
            value = named_level(self._job, value)
        if port.refers and isinstance(value, Read) and value.scope == "input":
            inputs = self._job.unit.interface.inputs
            inputs[value.name] = dataclasses.replace(inputs[value.name], refers=port.refers)
        self._arguments.values[port.name] = value if is_computed(written) else checked(value, port)

    def _read_default_asset(self, port: Port) -> None:
        if found := default_asset(self._job, self._bound, port):
            self._arguments.values[port.name] = Const(port.type, found)

    def _warn_of_wire_keys(self, port: Port, written: Any) -> None:
        if isinstance(written, dict) and len(written) > 1 and is_computed(written):
            for key in written.keys() - {"from", "expr", "doc"}:
                advice = suggestion(key, ["doc"], 'A port is named as in { from = "node.port" }.')
                message = f"port {port.name!r}: its wire has an unknown key {key!r}.{advice}"
                self._report.warning(self._bound.at(port.name), message)

    def _read_generic(self, written: Any, pattern: PortType, variable: Generic) -> Expr:
        if isinstance(pattern, Maybe):
            pattern = pattern.item
        if isinstance(pattern, ListOf) and isinstance(written, list):
            items = []
            for each in written:
                items.append(self._read_generic(each, pattern.item, variable))
                self._learn(pattern.item, items[-1].type)
            item_type = self._arguments.resolve(pattern.item)
            splat = bool(variable.options)
            converted = [convert(each, item_type, splat=splat) for each in items]
            return build(ListOf(item_type), "list", *converted)
        if is_computed(written):
            return self._values.read(written, ANY)
        known = self._arguments.generics.get(variable.name)
        if known and not isinstance(written, int | float):
            try:
                return literal(written, known)
            except Problem:
                pass  # it may be the wider of the two
        if isinstance(written, str) and variable.options and STR not in variable.options:
            return literal(written, COLOR if written.startswith("#") else FLOAT)
        return guess(written, numeric=bool(variable.options))

    def _learn(self, pattern: PortType, actual: PortType) -> None:
        generics = self._arguments.generics
        if actual == ANY:
            return
        if isinstance(pattern, Maybe):
            self._learn(pattern.item, actual.item if isinstance(actual, Maybe) else actual)
        elif isinstance(pattern, ListOf):
            if not isinstance(actual, ListOf):
                raise Problem(f"expected a list, but this is {actual}. Put it in [ ].")
            self._learn(pattern.item, actual.item)
        elif isinstance(pattern, Generic):
            known = generics.get(pattern.name, ANY)
            _option_for(pattern, actual)
            if (wider := widen(known, actual, splat=bool(pattern.options))) is None:
                raise Problem(f"this is {actual}, but the node's other values are {known}.")
            generics[pattern.name] = wider

    def _settle_type(self, port: Port) -> None:
        variable, generics = _variable_in(port), self._arguments.generics
        assert variable
        if port.name not in self._arguments.values and not port.required:
            default = constant_of(port.default)
            # A whole default, such as 0.0, doesn't turn the ints that it meets into floats.
            is_fraction = isinstance(port.default, float) and not port.default.is_integer()
            if variable.name not in generics or (is_fraction and generics[variable.name] == INT):
                self._learn(port.type, default.type if port.default is not None else ANY)
        if variable.name in generics:
            generics[variable.name] = _option_for(variable, generics[variable.name])

    def _settle_value(self, port: Port) -> None:
        variable, values = _variable_in(port), self._arguments.values
        assert variable
        wanted = self._arguments.resolve(port.type)
        if port.name in values:
            values[port.name] = convert(values[port.name], wanted, splat=bool(variable.options))
        elif not port.required and not fits((default := constant_of(port.default)).type, wanted):
            if wanted == INT and default.type == FLOAT:
                default = Const(INT, int(default.value))
            try:
                values[port.name] = convert(default, wanted, splat=True)
            except Problem:
                values[port.name] = zero(wanted)


def _option_for(variable: Generic, actual: PortType) -> PortType:
    """The type that a constrained variable takes for a value."""
    if not variable.options or actual in variable.options:
        return actual
    for splat in (False, True):
        for option in variable.options:
            if widen(actual, option, splat=splat) == option:
                return option
    raise Problem(f"expected {variable}, but this is {actual}. Convert it.")
