"""Checks an animation graph's nodes, and tells poses from the values that steer them."""

import dataclasses
from collections.abc import Iterator

from ....nodes.animation import POSE, CastNode
from ....nodes.library.animation.clips import KEYED_SUFFIX, PlayClip, RootMotion
from ....nodes.library.animation.mixing import Blend, Blend2D, CrossFade
from ....nodes.node_types import NodeType
from ....nodes.port_types import FLOAT, INT, STR, VEC2, VEC3, core
from ....nodes.ports import Port
from ....runtime.assets.formats import MODEL_SUFFIXES
from ...dataflow import Dataflow, Step
from ...dataflow.asset_ports import checked_asset
from ...dataflow.binding import Bound, setting_of
from ...dataflow.named_graphs import use_graph
from ...emit.callable_graph import read_outputs
from ...expressions.form import Const, Expr, Invoke, Op, Read, reads
from ...report import Problem, Report
from ...units import Job, Unit
from .. import Kind
from .facts import facts_of

HELD = (FLOAT, INT, VEC2, VEC3)  # what a tick can keep, for a pose that is made later
_MODEL = Port("model", STR, asset=tuple(MODEL_SUFFIXES), asset_form="model")


def is_nested(node_type: NodeType) -> bool:
    """Whether it is another animation graph."""
    return isinstance(node_type.definition, Unit) and node_type.definition.kind == "animation"


def is_cast_class(node_type: NodeType) -> bool:
    """Whether it is a class that is made once for a cast."""
    return isinstance(node_type.definition, type) and issubclass(node_type.definition, CastNode)


def gives_pose(node_type: NodeType) -> bool:
    """Whether it is run when a pose is asked for."""
    if isinstance(node_type.definition, Unit):
        return is_nested(node_type)
    return [each.type for each in node_type.outputs.values()] == [POSE]


def is_on_arrays(node_type: NodeType) -> bool:
    """Whether it is called once for a whole cast."""
    return is_cast_class(node_type) or "Stage" in node_type.needs or gives_pose(node_type)


def is_typed(value: Expr) -> bool:
    """Whether it is the same for every character, in every tick."""
    return not any(reads(value))


def method_of(node_type: NodeType, port: str) -> list[str]:
    """The methods that take a port. A computed one goes where its sort belongs."""
    if named := [name for name, each in node_type.methods.items() if port in each.ports]:
        return named
    declared = node_type.inputs[port]
    home = "__call__" if core(declared.type) == POSE else "start" if declared.setting else "tick"
    method = node_type.methods.get(home)
    return [home if method and method.takes_computed else "__call__"]


class AnimationFlow(Dataflow):
    """`output` is the pose that the graph gives, if that is sound."""

    def __init__(self, job: Job, kind: Kind) -> None:
        self.facts = facts_of(job.unit)
        self.keyed: dict[str, Unit] = {}  # the keyed clip of each node that plays one
        super().__init__(job, dataclasses.replace(kind, has_actions=True))  # to share variables
        with job.report.catching(("model",), "`model`: "):
            if not isinstance(model := job.graph.settings.get("model", ""), str):
                raise Problem("it must be a model's path, in quotes.")
            self.facts.model = checked_asset(job, _MODEL, model, ("model",))
        self.output = self._read_output()
        self._check_declarations()
        self._gather_facts()

    def sources_of(self, node: str) -> list[Read]:
        """The poses that are wired to a node, in the order of its ports."""
        ports, values = self.nodes[node].type.inputs, self.arguments[node].values
        return [each for port in ports if port in values for each in self.poses_in(values[port])]

    def poses_in(self, value: Expr) -> Iterator[Read]:
        """The nodes and inputs whose poses a port has."""
        if isinstance(value, Op) and value.op == "list":
            for each in value.operands:
                yield from self.poses_in(each)
        elif isinstance(value, Read) and core(value.type) == POSE:
            yield value

    def _check(self, bound: Bound, report: Report) -> dict[str, Expr | Problem]:
        name, node_type = bound.name, bound.type
        if node_type.definition is PlayClip and isinstance(bound.keys.get("marks"), dict):
            example = 'marks = [{ event = "step", at = 0.5 }]'  # unlike those of import settings
            raise Problem(f"port 'marks': it is a list here, as in {example}.", bound.at("marks"))
        outputs = super()._check(bound, report)
        if name in self.arguments and is_on_arrays(node_type):
            self._check_cast_node(bound)
            if gives_pose(node_type):
                return dict.fromkeys(outputs, Read(POSE, "node", name))
            known = {port: each for port, each in outputs.items() if not isinstance(each, Problem)}
            return self._assign(name, known, report) if len(known) > 1 else outputs
        steps = [each for key, each in self.steps.items() if key[0] == name]
        match steps:
            case [Step(key, Read(scope="node" | "input") as pose)] if pose.type == POSE:
                del self.steps[key]  # it only gives a pose another name
                return dict.fromkeys(outputs, pose)
        for step in steps:
            _check_plain(step)
        return outputs

    def _check_cast_node(self, bound: Bound) -> None:
        node_type, values = bound.type, self.arguments[bound.name].values
        if "Context" in node_type.needs and not is_nested(node_type):
            raise Problem(f"{node_type.name} works on a whole cast, so it can't take a Context.")
        for port, value in values.items():
            if core(value.type) == POSE and not gives_pose(node_type):
                raise Problem(f"{node_type.name} takes a pose, so it must give one.")
            if core(value.type) == POSE and not _is_wired(value):
                message = f"port {port!r}: wire poses straight from the nodes that give them."
                raise Problem(message, bound.at(port))
            if any(each.scope == "event" for each in reads(value)):
                raise Problem(f"port {port!r}: {_DEAF}", bound.at(port))
            if is_typed(value) or core(value.type) == POSE or is_nested(node_type):
                continue
            methods = method_of(node_type, port)
            if "start" in methods:
                raise Problem(f"port {port!r} is read once, so it can't be wired.", bound.at(port))
            if "__call__" in methods and gives_pose(node_type) and value.type not in HELD:
                message = f"port {port!r}: only numbers and vectors can be wired to it."
                raise Problem(message, bound.at(port))
        if node_type.definition in (Blend, Blend2D):
            _check_places(bound, len(self.sources_of(bound.name)))
        for motion in setting_of(bound, "returning") if node_type.definition is CrossFade else ():
            if not any(map(self._may_end, self.poses_in(values[motion]))):
                message = (
                    f"{motion!r} never ends, so it can't return. Give its clip `loop = false`."
                )
                raise Problem(message, bound.at("returning"))
        file = values.get("file") if node_type.definition is PlayClip else None
        if isinstance(file, Const) and file.value.lower().endswith(KEYED_SUFFIX):
            self.job.unit.assets.pop((file.value, "model"), None)
            try:
                file = setting_of(bound, "file")
                self.keyed[bound.name] = use_graph(self.job, file, "clip", "not a clip")
            except Problem as problem:
                raise Problem(f"port 'file': {problem}", bound.at("file")) from None

    def _may_end(self, pose: Read) -> bool:
        pending, seen = [pose], set[Read]()
        while pending:
            seen.add(pose := pending.pop())
            if pose.scope == "input" or is_nested((bound := self.nodes[pose.name]).type):
                return True
            if bound.type.definition is PlayClip and not setting_of(bound, "loop"):
                return True
            if bound.type.definition is not CrossFade:
                pending += set(self.sources_of(pose.name)) - seen
        return False

    def _read_output(self) -> Expr | None:
        outputs, written = read_outputs(self), self.job.graph.outputs
        poses = [name for name, value in outputs.items() if value.type == POSE]
        if not written:
            advice = 'Add `pose = { from = "node" }` under [outputs].'
            self.job.report.error(("outputs",), f"it gives no pose. {advice}")
        for name in outputs.keys() - poses[:1]:
            advice = "Remove this one." if poses else "Wire a pose to it."
            message = f"output {name!r}: an animation graph has one output, a pose. {advice}"
            self.job.report.error(("outputs", name), message)
        if poses and not isinstance(outputs[poses[0]], Read):
            message = f"output {poses[0]!r}: wire it straight from the node that gives the pose."
            self.job.report.error(("outputs", poses[0]), message)
        return outputs[poses[0]] if poses else None

    def _check_declarations(self) -> None:
        report = self.job.report
        for name, each in self.inputs.items():
            if core(each.port.type) == POSE and each.port.type != POSE:
                report.error(("inputs", name), f"input {name!r}: it can take only one pose.")
        for name, each in self.variables.items():
            if each.scope == "graph":
                advice = 'Share it, as with `scope = "agent"`, or make it an input.'
                report.error(("variables", name), f"variable {name!r}: nothing sets it. {advice}")

    def _gather_facts(self) -> None:
        facts, live = self.facts, self.needed([self.output] if self.output else [])
        facts.variables |= self.variables
        for name in dict.fromkeys(step.key[0] for step in live):
            definition = (bound := self.nodes[name]).type.definition
            if definition is CrossFade:
                facts.motions += setting_of(bound, "motions")
            facts.has_root_motion |= definition is RootMotion
            if is_nested(bound.type):
                inner = facts_of(bound.type.definition)
                facts.motions += inner.motions
                facts.has_root_motion |= inner.has_root_motion
                for key, each in inner.variables.items():
                    own = facts.variables.setdefault(key, each)
                    if (own.scope, own.port.type) != (each.scope, each.port.type):
                        message = (
                            f"it gives the variable {key!r} another type or scope. Change one."
                        )
                        self.job.report.error(bound.node.location, message)
        facts.motions = list(dict.fromkeys(facts.motions))


_DEAF = "an animation graph hears no events. Have game logic set an input or a shared variable."


def _is_wired(value: Expr) -> bool:
    if isinstance(value, Op) and value.op == "list":
        return all(map(_is_wired, value.operands))
    return isinstance(value, Read | Const)


def _check_plain(step: Step) -> None:
    found = list(reads(step.value))
    gives = core(step.value.type) == POSE
    if gives or any(core(each.type) == POSE for each in found):
        sort = "that node" if isinstance(step.value, Invoke) else "arithmetic"
        raise Problem(
            f"poses can't go through {sort}. Use animation.blend or animation.cross_fade."
        )
    if any(each.scope == "event" for each in found):
        raise Problem(_DEAF)


def _check_places(bound: Bound, poses: int) -> None:
    places = [repr(each + 0.0) for each in setting_of(bound, "at")]
    if len(places) != poses or not poses:
        message = f"it has {poses} poses, and `at` has {len(places)} values. Give one for each."
        raise Problem(message, bound.at("at"))
    if len(set(places)) < poses:
        raise Problem("two of its poses are at the same place. Move one.", bound.at("at"))
