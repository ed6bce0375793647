"""Checks the nodes of a render graph, and gathers them into its outline."""

import dataclasses
from collections.abc import Iterator, Mapping

from ....nodes.library.render import structure
from ....nodes.node_types import RESULT
from ....nodes.passes import LAYER, VIEWS, drawn_port
from ....nodes.port_types import ANY, Maybe
from ....nodes.ports import Port
from ....runtime.source_maps import Origin
from ...dataflow import Dataflow, Step
from ...dataflow.binding import Bound, setting_of
from ...dataflow.inference import Arguments, Checker
from ...dataflow.sorting import Edge
from ...dataflow.values import is_computed
from ...expressions.form import Expr, Invoke, Read
from ...report import Problem, Report
from ...units import Job, Unit
from .. import Kind
from .outline import AFTER, BEFORE, Outline, Part, Role, is_resource

Outputs = dict[str, Expr | Problem]


class RenderFlow(Dataflow):
    """Dataflow in which a target may come from a tree, and subgraphs are taken apart."""

    LOOP_CLOSER = "a render.last_frame node (time.previous, for a value)"

    def __init__(self, job: Job, kind: Kind) -> None:
        self._parts: dict[str, Part] = {}
        self._inner: dict[str, Outline] = {}
        super().__init__(job, kind)
        for name, bound in self.nodes.items():
            if bound.node.children and not _is_tree(bound):
                job.report.error(bound.at("children"), "only a render.tree can have children.")
            if bound.type.definition is structure.last_frame and name in self.values.outputs:
                with job.report.catching(bound.at("color"), "port 'color': "):
                    self._close_last_frame(bound)

    def outline(self, results: Mapping[str, Expr]) -> Outline:
        """The whole graph, once it has been found sound."""
        declared = {**self.inputs, **self.variables}
        defaults = {name: each.default for name, each in declared.items() if each.default}
        outline = Outline(results=dict(results), defaults=defaults)
        steps: dict[str, list[Step]] = {}
        for step in self.steps.values():
            steps.setdefault(step.key[0], []).append(step)
        for name in self._order:
            part = self._parts.get(name) or self._plain_part(self.nodes[name])
            outline.parts[name] = dataclasses.replace(
                part,
                steps=tuple(steps.get(name, ())),
                initial=self.initial.get(name),
                arguments=self.arguments.get(name),
            )
            if inner := self._inner.get(name):
                outline.parts |= inner.parts
                outline.wires |= inner.wires
                outline.narrowings += inner.narrowings
            outline.wires |= self._wires_of(name)
        outline.wires |= self._wires_of("inputs")
        return outline

    def _wires_of(self, name: str) -> dict[str, Expr]:
        outputs = self.values.outputs[name]
        return {
            name if len(outputs) == 1 and name != "inputs" else f"{name}.{port}": value
            for port, value in outputs.items()
            if not isinstance(value, Problem) and is_resource(value.type)
        }

    def _edges_of(self, bound: Bound) -> Iterator[Edge]:
        if bound.type.definition is structure.last_frame:
            bound = _without(bound, "color")
        yield from super()._edges_of(bound)
        if (parent := self.job.graph.parents.get(bound.name)) and self._inherits(bound):
            yield parent, bound.name

    def _check(self, bound: Bound, report: Report) -> Outputs:
        definition = bound.type.definition
        if isinstance(definition, Unit) and definition.kind == "render":
            return self._subgraph(bound, definition, report)
        if port := drawn_port(bound.type.inputs):
            return self._drawing(bound, port, report)
        if bound.node.bypass and definition is structure.last_frame:
            raise Problem("it may close a loop, so it can't be bypassed. Bypass what reads it.")
        if bound.node.bypass:
            return super()._check(bound, report)
        if definition is structure.quality:
            return self._quality(bound, report)
        if definition is structure.last_frame:
            self._parts[bound.name] = self._part(bound, "last_frame")
            return super()._check(_without(bound, "color"), report)
        return super()._check(bound, report)

    def _inherits(self, bound: Bound) -> bool:
        """Whether it draws on its parent's target. A tree needs none, if its children don't."""
        port = drawn_port(bound.type.inputs)
        is_child = bound.name in self.job.graph.parents
        return bool(port and port.name not in bound.keys and (is_child or _is_tree(bound)))

    def _arguments(self, bound: Bound, report: Report) -> Arguments:
        if self._inherits(bound) and (port := drawn_port(bound.type.inputs)):
            inputs = {**bound.type.inputs, port.name: dataclasses.replace(port, default=None)}
            bound = Bound(bound.node, dataclasses.replace(bound.type, inputs=inputs), bound.keys)
        checker = Checker(self.job, report, self.values, bound)
        arguments = checker.check(all_required=not bound.node.bypass)
        self.job.unit.nodes[bound.name] = arguments.concrete(bound.type)
        return arguments

    def _drawing(self, bound: Bound, port: Port, report: Report) -> Outputs:
        name, arguments = bound.name, self._arguments(bound, report)
        # What comes out has the type of what went in, which may be a ShadowMap.
        target = self.values.read(bound.keys[port.name], ANY) if port.name in bound.keys else None
        role = "off" if bound.node.bypass else "tree" if _is_tree(bound) else "pass"
        self._parts[name] = dataclasses.replace(
            self._part(bound, role),
            layer=setting_of(bound, LAYER) if LAYER in bound.type.inputs else port.in_place,
            target=target,
            is_fixed=role == "tree" and setting_of(bound, "order") == "fixed",
            takes_effects=role == "tree" and setting_of(bound, "effects"),
        )
        if role == "pass":
            given = {key: each for key, each in arguments.values.items() if key != LAYER}
            given[port.name] = target or Read(port.type, "node", name, BEFORE)
            call = Invoke(port.type, name, tuple(given), tuple(given.values()))
            self.steps[name, None], self.arguments[name] = Step((name, None), call), arguments
        after = Read(target.type if target else port.type, "node", name, AFTER)
        shown = self.job.unit.nodes[name]
        outputs = {**shown.outputs}
        outputs[port.name] = dataclasses.replace(outputs[port.name], type=after.type)
        self.job.unit.nodes[name] = dataclasses.replace(shown, outputs=outputs)
        views = {view: Read(outputs[view].type, "node", name, view) for view in VIEWS}
        return {port.name: after, **views}

    def _subgraph(self, bound: Bound, unit: Unit, report: Report) -> Outputs:
        """In a tree, a subgraph is a tree of its own nodes."""
        name, port = bound.name, drawn_port(bound.type.inputs)
        is_child = name in self.job.graph.parents
        if bound.node.bypass and not self._inherits(bound):
            return super()._check(bound, report)
        inputs = self._arguments(bound, report).values
        if is_child:
            role = "off" if bound.node.bypass else "tree"
            self._parts[name] = dataclasses.replace(self._part(bound, role), layer="effect")
        if port and self._inherits(bound):
            inputs[port.name] = Read(port.type, "node", name, BEFORE)
        if port and bound.node.bypass:
            return _handed_on(bound, port)
        assert unit.outline
        inner = unit.outline.embedded(name, inputs, (Origin(self.job.unit.source, name),))
        for key, part in inner.parts.items() if is_child else ():
            inner.parts[key] = dataclasses.replace(part, parent=part.parent or name)
        self._inner[name] = inner
        return dict(inner.results)

    def _quality(self, bound: Bound, report: Report) -> Outputs:
        outputs = super()._check(bound, report)
        value = outputs[RESULT]
        assert isinstance(value, Read)
        if is_resource(value.type):
            self._parts[bound.name] = self._part(bound, "quality")
        for tier in ("medium", "high"):
            if f"{tier}_needs" in bound.keys and tier not in bound.keys:
                message = f"it has no `{tier}` alternative, so `{tier}_needs` does nothing."
                report.warning(bound.at(f"{tier}_needs"), message)
        if "low" in bound.keys:
            return outputs
        if not is_resource(value.type):
            raise Problem("port 'low' has no value. Type one, or wire it.")
        return {RESULT: dataclasses.replace(value, type=Maybe(value.type))}

    def _close_last_frame(self, bound: Bound) -> None:
        if not is_computed(written := bound.keys.get("color")):
            raise Problem("it has nothing to remember. Wire it.")
        kept = self.values.read(written, bound.type.outputs[RESULT].type)
        step = self.steps[bound.name, None]
        self.steps[step.key] = dataclasses.replace(step, update=kept)

    def _plain_part(self, bound: Bound) -> Part:
        draws = "Frame" in bound.type.needs and bound.type.definition is not structure.quality
        return self._part(bound, "off" if bound.node.bypass else "pass" if draws else "value")

    def _part(self, bound: Bound, role: Role) -> Part:
        """A tree that is switched off hands its children to its own parent."""
        graph, child, is_spare = self.job.graph, bound.name, False
        place: tuple[int, ...] = ()
        while parent := graph.parents.get(child, ""):
            place = graph.nodes[parent].children.index(child), *place
            if not graph.nodes[parent].bypass:
                break
            child, is_spare = parent, True
        origins = (Origin(self.job.unit.source, bound.name),)
        return Part(bound, role, origins, parent=parent, place=place, is_spare=is_spare)


def _is_tree(bound: Bound) -> bool:
    return bound.type.definition is structure.tree


def _without(bound: Bound, port: str) -> Bound:
    return Bound(bound.node, bound.type, {k: v for k, v in bound.keys.items() if k != port})


def _handed_on(bound: Bound, target: Port) -> Outputs:
    lacking = Problem(f"{bound.name!r} is bypassed, and has only its target to pass on.")
    return {
        name: Read(port.type, "node", bound.name, AFTER) if port.type == target.type else lacking
        for name, port in bound.type.outputs.items()
    }
