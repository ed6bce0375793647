"""Holds a scene's animators, and its modifiers' joints, against the models that they act on."""

import functools
from collections.abc import Iterator

from ....nodes.library.animation_scene import place_animation
from ....nodes.library.scene import place_crowd, place_object
from ....nodes.node_types import NodeType
from ....runtime.modifiers.links import whole_paths
from ...dataflow import Dataflow
from ...report import Problem
from ...units import Job, Unit, with_subgraphs
from .contents import contents_of
from .modifiers import is_modifier
from .placed import Placed, placed_in


def is_animator(node_type: NodeType) -> bool:
    """Whether a type of node animates its parent."""
    unit = node_type.definition
    return unit is place_animation or (isinstance(unit, Unit) and unit.kind == "animation")


def models_in(scene: Unit) -> dict[str, str | None]:
    """By the path of each object or crowd: empty if it has none, and None if that is wired."""
    things = placed_in(scene, lambda each: each.definition in (place_object, place_crowd))
    return {each.path: each.values["model"] for each in things}


def check_animators(flow: Dataflow) -> None:
    """Reports to the job. What is wired or spawned can't be known yet, and the game checks it."""
    job = flow.job
    if not any(map(_uses_rigs, with_subgraphs([job.unit]))):
        return
    models, judge, animated = models_in(job.unit), _Judge(job), set[str]()
    told: set[tuple[str, str]] = set()
    for each in placed_in(job.unit, lambda each: is_animator(each) or is_modifier(each)):
        if is_modifier(each.type):
            faults = judge.of_joint(each, models)
        elif each.parent in animated:
            faults = [("", f"{each.parent!r} is animated already. Remove one of the two.")]
        else:
            animated.add(each.parent)
            faults = judge.of_animator(each, models.get(each.parent))
        for port, fault in faults:
            if (each.node, fault) not in told:  # a table may place it a thousand times
                told.add((each.node, fault))
                bound = flow.nodes[each.node]
                job.report.error(bound.at(port) if port else bound.node.location, fault)


def _uses_rigs(unit: Unit) -> bool:
    for inner in contents_of(unit).nodes.values():
        ports = {*inner.values, *(port for row in (inner.rows or {}).values() for port in row)}
        if is_animator(inner.type) or any(port.rpartition(".")[2] == "joint" for port in ports):
            return True
    return False


class _Judge:
    """Each fault comes after its port, if it has one."""

    def __init__(self, job: Job) -> None:
        from ....runtime.animation.poses import Body
        from ..animation import checks

        self._checks = checks
        self._body = functools.cache(lambda model: Body(checks.rig_named(job, model)))
        self._misfits = functools.cache(lambda graph, model: list(self._misfits_of(graph, model)))

    def of_animator(self, animator: Placed, model: str | None) -> Iterator[tuple[str, str]]:
        from ....runtime.animation.cast_files import clip_in

        if model == "" or not animator.parent:
            yield "", "it animates nothing. List it in the `children` of an object with a `model`."
        elif model:
            try:
                rig = self._body(model).rig
                if isinstance(graph := animator.type.definition, Unit):
                    yield from self._misfits(graph, model)
                elif animator.values["clip"] or not rig.clips:
                    clip_in(rig, animator.values["clip"] or "", model)
            except self._checks.Unbaked:
                pass
            except Problem as problem:
                yield "", str(problem)
            except LookupError as error:
                yield "clip", str(error) + "." * (not str(error).endswith("?"))

    def of_joint(
        self, modifier: Placed, models: dict[str, str | None]
    ) -> Iterator[tuple[str, str]]:
        if not (joint := modifier.values.get("joint")):
            return
        for target in whole_paths(modifier.parent, [modifier.values["target"] or ""]):
            if (model := models.get(target)) == "":
                below = [p for p, each in models.items() if each and p.startswith(f"{target}/")]
                advice = f"Did you mean {below[0]!r}?" if below else "Remove `joint`."
                yield "target", f"{target!r} has no model, and so no joint {joint!r}. {advice}"
            elif model:
                try:
                    if fault := self._checks.name_fault(self._body(model), "joint", joint):
                        yield "joint", fault.replace("the model", model, 1)
                except self._checks.Unbaked:
                    pass
                except Problem as problem:
                    yield "joint", str(problem)

    def _misfits_of(self, graph: Unit, model: str) -> Iterator[tuple[str, str]]:
        """The graph has been checked against its own model already."""
        from ..animation.facts import facts_of

        if facts_of(graph).model != model:
            for node, fault in self._checks.misfits(graph, self._body(model)):
                yield "", f"{graph.source} doesn't fit {model}. Its node {node!r}: {fault}"
