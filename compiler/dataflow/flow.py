"""A graph's data nodes, sorted and checked, as the assignments that compute them."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...graphs.model import wires_in
from ...nodes.catalog import Make, Split, key_of_field
from ...nodes.library import heights, structure
from ...nodes.node_types import RESULT
from ...nodes.port_types import ANY, FLOAT, PortType
from ..expressions import operators
from ..expressions.conversions import convert, fits, widen
from ..expressions.folding import build
from ..expressions.form import Const, Expr, Invoke, Key, Op, Read, reads
from ..expressions.inlining import inline
from ..expressions.literals import constant_of, guess, zero
from ..kinds import Kind
from ..report import Problem, Report
from ..units import Job
from .action_outputs import deciding, has_open_outputs, outputs_of_action
from .binding import Bound, bind_nodes, setting_of
from .declarations import read_section
from .height_nodes import blank_masks, checked_formula
from .inference import Arguments, Checker
from .sorting import Edge, sort, spelled
from .stubs import stub_data_node, stubs_in, with_stubs
from .values import SwitchedOff, Values, is_computed

# A type can only widen from int to float to a vector to an optional one.
_MAX_WIDENINGS = 4


@dataclass(frozen=True, slots=True)
class Step:
    """One assignment. A Previous node's also stores `update`, once every other step is done."""

    key: Key
    value: Expr
    update: Expr | None = None


class Dataflow:
    """Checks every node on construction, and reports to the job."""

    LOOP_CLOSER = "a time.previous node"
    VALUES = Values

    def __init__(self, job: Job, kind: Kind) -> None:
        self.job = job
        self.inputs = read_section(job, "inputs")
        self.variables = read_section(job, "variables", can_share=kind.has_actions)
        job.unit.interface.inputs = {name: each.port for name, each in self.inputs.items()}
        job.unit.interface.variables = {name: each.port for name, each in self.variables.items()}
        scopes = {name: each.scope for name, each in self.variables.items()}
        job.unit.interface.scopes = {n: scope for n, scope in scopes.items() if scope != "graph"}
        self.events = job.files.events.extended(job.graph.events, job.report, job.catalog)
        self.nodes = bind_nodes(job, kind, self.events)
        self.stubs = stubs_in(job)
        self._stubbed = with_stubs(job, kind, self.nodes)
        heard = self.events if kind.has_actions else None
        self.values = self.VALUES(job, self.inputs, self.variables, heard, _state_names(self.nodes))
        self.steps: dict[Key, Step] = {}
        self.arguments: dict[str, Arguments] = {}  # of the nodes that are called
        self.initial: dict[str, Expr] = {}  # what each Previous node gives first
        self._assumed: dict[str, PortType] = {}  # the types of Previous nodes in loops
        self._order = self._sort()
        self._rank = {name: index for index, name in enumerate(self._order)}
        for _ in range(_MAX_WIDENINGS):
            trial, assumed = job.report.copy(), dict(self._assumed)
            try:
                self._check_nodes(trial)
            finally:
                if self._assumed == assumed:
                    job.report.adopt(trial)
            if self._assumed == assumed:
                return
        self._check_nodes(job.report, may_widen=False)

    def needed(self, results: Iterable[Expr]) -> list[Step]:
        """The steps that some values depend on, in order. Every other node is dead."""
        found: dict[Key, Step] = {}
        pending = list(results)
        while pending:
            for read in reads(pending.pop()):
                key = read.name, read.port
                if read.scope == "node" and key not in found:
                    found[key] = step = self.steps[key]
                    pending += [step.value, step.update] if step.update else [step.value]
        return sorted(found.values(), key=lambda s: (self._rank[s.key[0]], s.key[1] or ""))

    def sources(self, results: list[Expr]) -> Iterator[Read]:
        """All that some values read, themselves or through data nodes."""
        for value in (*results, *(step.value for step in self.needed(results))):
            yield from reads(value)

    def check_arguments(self, bound: Bound) -> Arguments:
        """The arguments of an action. Raises `AlreadyReported`."""
        self.arguments[bound.name] = Checker(self.job, self.job.report, self.values, bound).check()
        return self.arguments[bound.name]

    def _edges_of(self, bound: Bound) -> Iterator[Edge]:
        """What must be typed before a node. A kind that allows cycles leaves some out."""
        return _edges_into(bound)

    def _sort(self) -> list[str]:
        data = {n: each for n, each in self.nodes.items() if not each.type.declaration.is_action}
        data |= {n: deciding(each) for n, each in self.nodes.items() if has_open_outputs(each)}
        edges = [edge for each in data.values() for edge in self._edges_of(each)]
        delayed = [edge for edge in edges if _is_previous(data[edge[1]])]
        order, cycles = sort(data, edges, delayed)
        for cycle in cycles:
            message = f"its data goes round in a cycle: {spelled(cycle)}. "
            advice = f"Remove a wire, or put {self.LOOP_CLOSER} in the loop."
            self.job.report.error(("nodes", cycle[0]), message + advice)
        return order

    def _check_nodes(self, report: Report, may_widen: bool = True) -> None:
        outputs = self.values.outputs
        for name, bound in self.nodes.items():
            outputs.pop(name, None)
            if bound.type.declaration.is_action and not has_open_outputs(bound):
                outputs[name] = outputs_of_action(bound)
        for name in self._order:
            with report.catching(("nodes", name)):
                found = self._check(self.nodes[name], report)
                outputs[name] = self._stub(name, report, found) if name in self._stubbed else found
        for name in self._order:
            if _is_previous(self.nodes[name]) and (name, None) in self.steps and name in outputs:
                with report.catching(self.nodes[name].at("value"), "port 'value': "):
                    self._close_previous(self.nodes[name], may_widen)

    def _check(self, bound: Bound, report: Report) -> dict[str, Expr | Problem]:
        name, node_type = bound.name, bound.type
        if _is_previous(bound):
            return {RESULT: self._open_previous(bound)}
        if node_type.declaration.is_action:
            arguments = Checker(self.job, report, self.values, deciding(bound)).check()
            self.job.unit.nodes[name] = arguments.concrete(node_type)
            return outputs_of_action(bound, arguments)
        is_expression = node_type.definition is structure.expression
        checker = Checker(self.job, report, self.values, bound)
        arguments = checker.check(all_required=not (is_expression or bound.node.bypass))
        self.job.unit.nodes[name] = node_type = arguments.concrete(node_type)
        bound = Bound(bound.node, node_type, bound.keys)
        if bound.node.bypass:
            return _passed_through(bound, arguments) | blank_masks(bound)
        if is_expression:
            return self._assign(name, {RESULT: self._expression(bound, arguments)}, report)
        if node_type.declaration.inline:
            return self._assign(name, _inlined(bound, arguments), report)
        if node_type.definition is heights.formula:
            arguments.values["formula"] = checked_formula(bound, arguments)
        self.arguments[name] = arguments
        result = node_type.outputs[RESULT].type if node_type.result == "single" else ANY
        given = [port for port in node_type.inputs if port in arguments.values]
        call = Invoke(result, name, tuple(given), tuple(arguments.values[port] for port in given))
        self.steps[name, None] = Step((name, None), call)
        return dict(_outputs_of_call(bound, Read(result, "node", name)))

    def _stub(
        self, name: str, report: Report, real: dict[str, Expr | Problem]
    ) -> dict[str, Expr | Problem]:
        call, outputs = stub_data_node(self, self.nodes[name], report, real)
        self.steps = {key: step for key, step in self.steps.items() if key[0] != name}
        self.steps[name, None] = Step((name, None), call)
        return outputs

    def _expression(self, bound: Bound, arguments: Arguments) -> Expr:
        def lookup(name: str) -> Expr:
            if name in arguments.values:
                return arguments.values[name]
            try:
                return self.values.declared(name)
            except Problem as problem:
                raise Problem(f"port {name!r} has no value, and {problem}") from None

        try:
            value = self.values.parser(lookup).parse(setting_of(bound, "expression"))
        except Problem as problem:
            raise Problem(str(problem), bound.at("expression")) from None
        ports = {**bound.type.inputs}
        ports |= {
            n: dataclasses.replace(ports[n], type=v.type) for n, v in arguments.values.items()
        }
        output = {RESULT: dataclasses.replace(bound.type.outputs[RESULT], type=value.type)}
        self.job.unit.nodes[bound.name] = dataclasses.replace(
            bound.type, inputs=ports, outputs=output
        )
        return value

    def _assign(
        self, name: str, results: dict[str, Expr], report: Report
    ) -> dict[str, Expr | Problem]:
        outputs: dict[str, Expr | Problem] = {}
        for port, value in results.items():
            key = name, port if len(results) > 1 else None
            if isinstance(value, Const):
                outputs[port] = Const(value.type, value.value, key)
            else:
                self.steps[key] = Step(key, value)
                outputs[port] = Read(value.type, "node", *key)
        return outputs

    def _open_previous(self, bound: Bound) -> Expr:
        """Its output is needed before its input is known, if they are in a loop."""
        name, keys = bound.name, bound.keys
        if bound.node.bypass:
            raise Problem("a Previous node can't be bypassed. Remove `bypass`.")
        if "value" not in keys:
            raise Problem("port 'value' has no value. Wire it.")
        if is_computed(keys.get("initial")):
            raise Problem("port 'initial' can't be wired. Type its value.", bound.at("initial"))
        is_known = all(source in self.values.outputs for source, _ in _edges_into(bound))
        known = self.values.read(keys["value"], ANY).type if is_known else None
        wanted = self._assumed.get(name, known)
        try:
            if "initial" not in keys:
                initial = zero(wanted or FLOAT)
            elif wanted and not (known and guess(keys["initial"]).type == FLOAT):
                initial = self.values.read(keys["initial"], wanted)
            else:
                initial = guess(keys["initial"], numeric=True)
        except Problem as problem:
            raise Problem(f"port 'initial': {problem}", bound.at("initial")) from None
        self.initial[name] = initial
        self.steps[name, None] = Step((name, None), Read(initial.type, "memory", name))
        self.job.unit.nodes[name] = Arguments({}, {"T": initial.type}).concrete(bound.type)
        return Read(initial.type, "node", name)

    def _close_previous(self, bound: Bound, may_widen: bool) -> None:
        step = self.steps[bound.name, None]
        value, held = self.values.read(bound.keys["value"], ANY), step.value.type
        wider = widen(held, value.type, splat=True)
        if "initial" not in bound.keys and not fits(value.type, held) and wider != held:
            wider = value.type
        if may_widen and wider and wider != held:
            self._assumed[bound.name] = wider
        else:
            self.steps[step.key] = dataclasses.replace(
                step, update=convert(value, held, splat=True)
            )


def _state_names(nodes: dict[str, Bound]) -> dict[str, str]:
    """The state that each name or `id` stands for."""
    states = {n: each for n, each in nodes.items() if structure.kind_of_state(each.type.definition)}
    states = {
        n: each for n, each in states.items() if each.type.definition is not structure.history
    }
    ids = {str(each.keys["id"]): name for name, each in states.items() if "id" in each.keys}
    return ids | {name: name for name in states}


def _is_previous(bound: Bound) -> bool:
    return bound.type.definition is structure.previous


def _edges_into(bound: Bound) -> Iterator[Edge]:
    for port, written in bound.keys.items():
        if port in bound.type.inputs:
            wires = wires_in(written, ())
            yield from ((wire.node, bound.name) for wire in wires if wire.direction == "from")


def _inlined(bound: Bound, arguments: Arguments) -> dict[str, Expr]:
    node_type, values = bound.type, arguments.values
    if isinstance(make := node_type.definition, Make):
        fields = [name for name in _field_names(make) if key_of_field(name) in values]
        operands = [values[key_of_field(name)] for name in fields]
        return {RESULT: build(make.record, "make", *operands, detail=tuple(fields))}
    if isinstance(node_type.definition, Split):
        return {name: operators.field(values[RESULT], name) for name in node_type.outputs}
    defaults = {
        name: convert(constant_of(port.default), port.type)
        for name, port in node_type.inputs.items()
        if name not in values
    }
    results = inline(node_type, values | defaults)
    return {name: convert(results[name], port.type) for name, port in node_type.outputs.items()}


def _field_names(make: Make) -> list[str]:
    return [each.name for each in dataclasses.fields(make.record.python)]


def _outputs_of_call(bound: Bound, result: Read) -> Iterator[tuple[str, Expr]]:
    interface = getattr(bound.type.definition, "interface", None)
    for name, port in bound.type.outputs.items():
        if bound.type.result == "single":
            yield name, result
        elif bound.type.result == "keys":
            yield name, Op(port.type, "index", (result, constant_of(name)))
        else:
            yield (
                name,
                Op(port.type, "field", (result,), interface.fields[name] if interface else name),
            )


def _passed_through(bound: Bound, arguments: Arguments) -> dict[str, Expr | Problem]:
    """Each output of a bypassed node is its first input of that type, a wired one if possible."""
    inputs = [name for name, port in bound.type.inputs.items() if not port.setting]
    given = [name for name in inputs if name in arguments.values]
    given.sort(key=lambda name: not is_computed(bound.keys.get(name)))
    outputs: dict[str, Expr | Problem] = {}
    for name, port in bound.type.outputs.items():
        fitting = (arguments.values[n] for n in given if fits(arguments.values[n].type, port.type))
        lacking = SwitchedOff(
            f"{bound.name!r} is bypassed, and has no {port.type} input to pass on."
        )
        outputs[name] = next(fitting, lacking)
    return outputs
