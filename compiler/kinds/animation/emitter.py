"""Writes an animation graph's class: a method for each of building, a tick and a pose."""

import dataclasses
from collections.abc import Mapping

from ....nodes.animation import POSE
from ....nodes.library.animation.clips import PlayClip
from ....nodes.library.animation.senses import Smooth
from ....nodes.port_types import FLOAT, INT, VEC2, VEC3, PortType, core
from ....runtime.animation.graph import AnimationGraph, Input, Variable
from ....runtime.context import Context
from ...dataflow import Step
from ...emit.array_printer import ARRAYS, ArrayPrinter, has_array_form
from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from ...emit.names import identifier
from ...emit.printer import Site
from ...expressions.form import Const, Expr, Invoke, Read, reads
from ...expressions.literals import constant_of, zero
from ...units import Unit
from .flow import (
    AnimationFlow,
    gives_pose,
    is_cast_class,
    is_nested,
    is_on_arrays,
    is_typed,
    method_of,
)

_API, _LIBRARY = "wirework.nodes.animation", "wirework.nodes.library."


def write_animation(flow: AnimationFlow, output: Expr) -> None:
    """Gives the unit its code."""
    _Writer(flow).write(output)


class _Writer(GraphClass):
    """`printer` writes one character's Python, and `arrays` a whole cast's."""

    flow: AnimationFlow  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(self, flow: AnimationFlow) -> None:
        super().__init__(flow, AnimationGraph)
        names = self.module.names
        self.arrays = ArrayPrinter(self.module, self._name_of, self._invoke, self.doc_of)
        self._stage, self._posing = names.fresh("stage"), names.fresh("posing")
        self._node, self._context = names.fresh("node"), names.fresh("context")
        self._build, self._typed, self._tick, self._pose = Code(), Code(), Code(), Code()
        self._singles = Code()  # methods for one character
        self._members: dict[str, str] = {}
        for taken in ("_stage", "_path", "_nodes", "_output"):
            self.members.fresh(taken)

    def write(self, output: Expr) -> None:
        assert isinstance(output, Read)
        steps = self.flow.needed([output])
        interface = self.job.unit.interface
        interface.fields, interface.has_memory = {name: name for name in interface.outputs}, True
        self._write_tables()
        self._read_declared(steps)
        for step in steps:
            node_type = self.flow.nodes[step.key[0]].type
            if step.key[1] is None and gives_pose(node_type):
                (self._add_nested if is_nested(node_type) else self._add_pose_node)(step.key[0])
            else:
                self._add_value(step)
        for step in (each for each in steps if each.update):
            value = self._column(step.update or step.value, step.key[0], "value")
            self._tick.add(f"{self._member(step.key[0])}.hold({value})", step.key[0])
        self._write_methods(output)
        self.finish()

    def _write_tables(self) -> None:
        facts, refer, keywords = (
            self.flow.facts,
            self.module.refer,
            self.job.unit.interface.keywords,
        )
        poses = [keywords[n] for n, each in self.flow.inputs.items() if each.port.type == POSE]
        if facts.model:
            self.constants.add(f"MODEL = {quoted(facts.model)}")
        for title, names in ("MOTIONS", facts.motions), ("POSES", poses):
            if names:
                self.constants.add(
                    f"{title} = ({', '.join(map(quoted, names))}{',' * (len(names) == 1)})"
                )
        for title, is_so in (
            ("HAS_ROOT_MOTION", facts.has_root_motion),
            ("IS_TRACED", self.job.debug),
        ):
            if is_so:
                self.constants.add(f"{title} = True")
        inputs, variables = [], []
        for name, each in self.flow.inputs.items():
            if each.port.type != POSE:
                parts = self._typed_value(
                    each.default or zero(each.port.type), each.port.type, name
                )
                parts += f", {quoted(keywords[name])}" * (keywords[name] != name)
                inputs.append(f"{quoted(name)}: {refer(Input)}({parts})")
        for name, each in facts.variables.items():
            parts = self._typed_value(each.default or zero(each.port.type), each.port.type, name)
            variables.append(f"{quoted(name)}: {refer(Variable)}({quoted(each.scope)}, {parts})")
        for title, entries in ("INPUTS", inputs), ("VARIABLES", variables):
            if entries:
                self.table(title, f"{{{', '.join(entries)}}}")

    def _typed_value(self, value: Expr, port_type: PortType, name: str) -> str:
        return f"{self.module.annotation(port_type)}, {self.printer.fresh(value, Site(name))}"

    def _read_declared(self, steps: list[Step]) -> None:
        values = [value for step in steps for value in (step.value, step.update) if value]
        read = {each.name for value in values for each in reads(value) if each.scope == "variable"}
        for name, each in self.flow.inputs.items():
            if each.port.type != POSE:
                self._trace(
                    f"inputs.{name}", self.job.unit.interface.keywords[name], each.port.type
                )
        for name in sorted(read):
            annotation = self.module.annotation(self.flow.variables[name].port.type)
            self._tick.add(
                f"{self.attribute(name)} = {self._stage}.shared({quoted(name)}, {annotation})"
            )

    def _write_methods(self, output: Read) -> None:
        use, inputs = self.module.use, self.flow.inputs
        keywords = self.job.unit.interface.keywords

        def parameters(are_poses: bool, annotation: str, module: str = _API) -> list[str]:
            names = [n for n, each in inputs.items() if (each.port.type == POSE) == are_poses]
            return ["*", *(f"{keywords[n]}: {use(module, annotation)}" for n in names)] * bool(
                names
            )

        code = self.methods
        with code.method("_build", *parameters(True, "PoseNode"), returns=use(_API, "PoseNode")):
            code.extend(self._build)
            code.add(f"return {self._source(output)}")
        if self._typed.lines:
            with code.method("_set_typed_values"):
                code.extend(self._typed)
        if self._tick.lines:
            stage = f"{self._stage}: {use(_API, 'Stage')}"
            with code.method("_tick", stage, *parameters(False, "Array", ARRAYS)):
                if self.arrays.may_warn:
                    with code.block(f'with {use(ARRAYS, "np")}.errstate(all="ignore")'):
                        code.extend(self._tick)
                else:
                    code.extend(self._tick)
        posing = f"{self._posing}: {use(_API, 'Posing')}"
        with code.method("_pose", posing, *parameters(True, "Pose"), returns=use(_API, "Pose")):
            code.extend(self._pose)
            code.add(f"return {self._name_of(output)}")
        code.extend(self._singles)

    # Nodes that work on a whole cast.

    def _add_pose_node(self, name: str) -> None:
        node_type, member = self.flow.nodes[name].type, self._member(name)
        sources = [self._source(each) for each in self.flow.sources_of(name)]
        self._add_cast_node(name, sources)
        given = {}
        for port, value in self._values_for(name, "__call__").items():
            if core(value.type) == POSE:
                given[port] = self.printer.text(value, Site(name, port))
            elif is_typed(value):
                given[port] = self._argument(name, port, value)
            else:  # the tick keeps it
                kept = f"{identifier(port).rstrip('_')}_port"
                first = self.printer.fresh(
                    zero(FLOAT if value.type == INT else value.type), Site(name)
                )
                self._build.add(f"{member}.keep({quoted(kept)}, {first})", name)
                self._tick.add(f"{member}.{kept} = {self._argument(name, port, value)}", name)
                given[port] = f"{self._posing}[{member}.{kept}]"
        callee = member if is_cast_class(node_type) else self._function(name)
        call = self._called(callee, name, "__call__", given)
        if not node_type.definition.__module__.startswith(_LIBRARY):
            call = f"{self._posing}.checked({call})"
        self._pose.add(f"{self.local(name)} = {call}", name)

    def _add_cast_node(self, name: str, sources: list[str]) -> None:
        node_type, member = self.flow.nodes[name].type, self._member(name)
        definition = node_type.definition
        made = (
            self._function(name) if is_cast_class(node_type) else self.module.use(_API, "PoseNode")
        )
        self._build.comment(self.doc_of(name))
        self._build.add(
            f"{member} = self._add({', '.join([quoted(name), f'{made}()', *sources])})", name
        )
        if "start" in node_type.methods:
            values = self._values_for(name, "start")
            given = {
                port: self.printer.fresh(each, Site(name, port)) for port, each in values.items()
            }
            if name in self.flow.keyed:
                given["file"] = self.class_of(self.flow.keyed[name])
            self._build.add(self._called(f"{member}.start", name, "start", given), name)
        if "tick" in node_type.methods:
            values = self._values_for(name, "tick")
            given = {port: self._argument(name, port, each) for port, each in values.items()}
            is_steady = definition.STEADY and all(map(is_typed, values.values()))
            is_steady &= not node_type.methods["tick"].supplied
            if given or definition is not PlayClip:  # which starts as its defaults would leave it
                code = self._typed if is_steady else self._tick
                code.add(self._called(f"{member}.tick", name, "tick", given), name)

    def _add_nested(self, name: str) -> None:
        node_type, member = self.flow.nodes[name].type, self._member(name)
        unit: Unit = node_type.definition
        given, keywords = self.flow.arguments[name].values, unit.interface.keywords
        sources, poses, values = [], [], []
        for port, declared in node_type.inputs.items():
            if isinstance(value := given.get(port), Read) and declared.type == POSE:
                sources.append(f"{keywords[port]}={self._source(value)}")
                poses.append(f"{keywords[port]}={self._name_of(value)}")
            else:
                value = value or dataclasses.replace(
                    constant_of(declared.default), type=declared.type
                )
                values.append(f"{keywords[port]}={self._column(value, name, port)}")
        self._build.comment(self.doc_of(name))
        nested = ", ".join([quoted(name), self.class_of(unit), *sources])
        self._build.add(f"{member} = self._nest({nested})", name)
        self._typed.add(f"{member}._set_typed_values()", name)
        self._tick.add(f"{member}._tick({', '.join([self._stage, *values])})", name)
        self._pose.add(
            f"{self.local(name)} = {member}._pose({', '.join([self._posing, *poses])})", name
        )

    def _values_for(self, node: str, method: str) -> dict[str, Expr]:
        node_type, values = self.flow.nodes[node].type, self.flow.arguments[node].values
        ports = (port for port in node_type.inputs if port in values)
        return {port: values[port] for port in ports if method in method_of(node_type, port)}

    def _called(self, callee: str, node: str, method: str, given: Mapping[str, str]) -> str:
        signature, arguments = self.flow.nodes[node].type.methods[method], []
        is_in_tick = method == "tick" or (
            method == "__call__" and not gives_pose(self.flow.nodes[node].type)
        )
        for name, kind in signature.supplied.items():
            value = (
                self._posing if kind == "Posing" else self._stage if is_in_tick else "self._stage"
            )
            arguments.append(value if signature.parameters[:1] == (name,) else f"{name}={value}")
        arguments += [f"{port}={text}" for port, text in given.items() if identifier(port) == port]
        if awkward := [f"{quoted(p)}: {text}" for p, text in given.items() if identifier(p) != p]:
            arguments.append(f"**{{{', '.join(awkward)}}}")
        return f"{callee}({', '.join(arguments)})"

    def _function(self, node: str) -> str:
        node_type = self.flow.nodes[node].type
        alias = "" if is_cast_class(node_type) else identifier(node_type.name)
        return self.module.refer(node_type.definition, alias)

    def _member(self, node: str) -> str:
        if node not in self._members:
            self._members[node] = self.members.fresh(f"_{identifier(node)}")
        return f"self.{self._members[node]}"

    def _source(self, pose: Read) -> str:
        return self._member(pose.name) if pose.scope == "node" else self._name_of(pose)

    # Values.

    def _add_value(self, step: Step) -> None:
        (name, port), value = step.key, step.value
        node_type, local = self.flow.nodes[name].type, self.local(*step.key)
        if step.update:
            first = self._typed_value(self.flow.initial[name], value.type, name)
            self._build.add(f"{self._member(name)} = self._remember({quoted(name)}, {first})", name)
            text = f"{self._member(name)}.values"
        elif is_on_arrays(node_type) and isinstance(value, Invoke):
            if is_cast_class(node_type):
                self._add_cast_node(name, [])
            values = self._values_for(name, "__call__")
            given = {port: self._argument(name, port, each) for port, each in values.items()}
            callee = self._member(name) if is_cast_class(node_type) else self._function(name)
            text = self._called(callee, name, "__call__", given)
        elif is_on_arrays(node_type):  # one of its several outputs
            text = self.printer.text(value, Site(name))
        else:
            text = self._column(value, name, "")
        self._tick.comment("" if is_cast_class(node_type) else self.doc_of(name))
        self._tick.add(f"{local} = {text}", name)
        if port or node_type.result == "single" or not is_on_arrays(node_type):
            self._trace(f"{name}.{port}" if port else name, local, value.type)

    def _argument(self, node: str, port: str, value: Expr) -> str:
        """A typed value stays single, and broadcasts."""
        if self.flow.nodes[node].type.inputs[port].setting:
            return self.printer.text(value, Site(node, port))
        if is_typed(value):
            printer = self.arrays if isinstance(value, Const) else self.printer
            return printer.text(value, Site(node, port))
        text = self._column(value, node, port)
        may_be_nan = self.arrays.may_warn and value.type in (FLOAT, VEC2, VEC3)
        ends = [node, value.name] if isinstance(value, Read) and value.scope == "node" else [node]
        # Smooth takes any number, and gives only finite ones.
        may_be_nan &= all(self.flow.nodes[each].type.definition is not Smooth for each in ends)
        return f"{self.module.use(ARRAYS, 'finite')}({text})" if may_be_nan else text

    def _column(self, value: Expr, node: str, port: str) -> str:
        """An array, with a place for each character."""
        site = Site(node, port)
        if is_typed(value) and not isinstance(value, Invoke):
            annotation = self.module.annotation(value.type)
            return f"{self._stage}.full({self.printer.text(value, site)}, {annotation})"
        if has_array_form(value):
            return self.arrays.text(value, site)
        return self._one_by_one(value, site)

    def _one_by_one(self, value: Expr, site: Site) -> str:
        """Adds a method for one character, and gives the call that runs it for each."""
        annotation, node_type = self.module.annotation, self.flow.nodes[site.node].type
        read = dict(sorted({self._name_of(e): self._type_of(e) for e in reads(value)}.items()))
        parameters = [f"{name}: {annotation(each)}" for name, each in read.items()]
        columns, is_unit = list(read), isinstance(node_type.definition, Unit)
        if isinstance(value, Invoke) and (is_unit or node_type.has_state or node_type.needs):
            held = [self._state_of(site.node)[0]] if is_unit or node_type.has_state else []
            made = f"self._for_each({', '.join([quoted(site.node), *held])})"
            self._build.add(f"{self._member(site.node)} = {made}", site.node)
            context = f"{self._context}: {self.module.refer(Context)}"
            parameters[:0] = [f"{self._node}: {held[0] if held else None}", context]
            columns.insert(0, self._member(site.node))
        title = identifier(f"{site.node}_{site.port}").rstrip("_")
        method = self.members.fresh(f"_one_{title}")
        with self._singles.method(method, *parameters, returns=annotation(value.type)):
            self._singles.add(f"return {self.printer.text(value, site)}", site.node)
        return f"{self._stage}.one_by_one({', '.join([f'self.{method}', *columns])})"

    def _type_of(self, read: Read) -> PortType:
        """A read may have been narrowed or widened, and its array has not."""
        if read.scope == "node":
            return self.flow.steps[read.name, read.port].value.type
        return (self.flow.inputs if read.scope == "input" else self.flow.variables)[
            read.name
        ].port.type

    def _trace(self, node: str, local: str, port_type: PortType) -> None:
        if self.job.debug:
            self._tick.add(
                f"self._trace({quoted(node)}, {local}, {self.module.annotation(port_type)})"
            )

    # Where one character's Python differs from a function graph's.

    def memory(self, node: str) -> str:
        return self._node

    def scoped(self, kind: str, node: str) -> str:
        return self._context

    def _name_of(self, read: Read) -> str:
        return self.attribute(read.name) if read.scope == "variable" else super()._name_of(read)

    def _constructor(self, last_setup: str) -> Code:
        return Code()
