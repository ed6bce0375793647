"""Turns an outline into the statements of a frame, and works out which target each wire means.

A target is one variable, however many passes draw on it. A wire from one of them stands for a
`Version`: that target, once certain passes have run.
"""

import dataclasses
import itertools
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ....nodes.passes import VIEWS
from ....nodes.port_types import ANY, Maybe, PortType
from ....runtime.render import ShadowMap, Target
from ...dataflow import Step
from ...expressions.form import Const, Expr, Invoke, Op, Read, reads
from .outline import AFTER, BEFORE, Outline, Part, holds, is_resource, rewritten
from .tiers import Tier, chosen


class Version(NamedTuple):
    """A target at one point of the frame."""

    target: str
    after: frozenset[str] = frozenset()  # the passes that have drawn on it
    tree: str = ""  # a tree whose other passes may have drawn on it too


@dataclass
class Task:
    """One statement. A `view` reads a target's image, and a `store` keeps a value for a frame."""

    role: Literal["pass", "off", "value", "view", "store"]
    node: str
    step: Step | None = None
    reads: set[str] = field(default_factory=set)  # the tasks whose results it takes
    uses: list[Version] = field(default_factory=list)
    target: str = ""  # what it draws on
    follows: set[str] = field(default_factory=set)  # other tasks that it must come after

    @property
    def sources(self) -> set[str]:
        """The tasks that must come before it."""
        return self.reads.union(self.follows, *(version.after for version in self.uses))


def task_name(node: str, port: str | None) -> str:
    """The name of the task that assigns a step's key."""
    return f"{node}.{port}" if port else node


class Tasks:
    """The tasks of one frame, at one tier. Effects are added after the pipeline.

    Attributes:
        dropped: Why each part that was left out has no task. Nothing, if that needs no telling.
        faults: What is wrong with a task, if it turns out to be needed.
        given: Versions for the reads of nodes that don't exist, which stand for an effect's inputs.
        alternatives: For each `render.quality` node, a task that reads all of them.
        joined: The tasks that effects have brought.
        guards: By an effect's prefix, the objects of which one must be in view for it to run.
    """

    def __init__(self, tier: Tier) -> None:
        self.parts: dict[str, Part] = {}
        self.tasks: dict[str, Task] = {}
        self.targets: dict[str, Expr] = {}  # what holds each target
        self.wires: dict[str, tuple[Expr, Task]] = {}
        self.dropped: dict[str, str] = {}
        self.faults: dict[str, str] = {}
        self.given: dict[str, Version] = {}
        self.alternatives: dict[str, Task] = {}
        self.joined: set[str] = set()
        self.guards: dict[str, Expr] = {}
        self._tier = tier
        self._chosen: dict[str, Expr] = {}
        self._drawn: dict[str, str] = {}  # the target of each pass that draws, and of each tree
        self._members: dict[str, set[str]] = {}  # the passes in each tree that draw
        self._twins: dict[str, str] = {}
        self._signatures: dict[str, str] = {}
        self.views: dict[tuple[Version, str], str] = {}

    def add(self, outline: Outline) -> tuple[dict[str, Expr], Task]:
        """Adds an outline's parts. Returns its results, and a task that reads them."""
        self.parts |= outline.parts
        for name, part in outline.parts.items():
            if part.role == "quality":
                self._chosen[name] = self._choose(chosen(part.steps[0].value, self._tier))
        for name, part in outline.parts.items():
            if part.layer:
                self._find_target(name, part)
        drawn = set(self._drawn.values())
        for name, part in outline.parts.items():
            if part.role == "off" and part.layer:
                self.tasks[name] = Task("off", name, target=self._drawn[name])
                self._resolve(Read(ANY, "node", name, BEFORE), self.tasks[name])
            for step in part.steps if part.role != "quality" else ():
                self._add_step(step, part, drawn)
        for name, part in outline.parts.items():
            for step in (step for step in part.steps if step.update):
                task = Task("store", name, follows={name})
                task.step = Step((name, "kept"), self._resolve(step.update or step.value, task))
                self.tasks[f"{name}.kept"] = task
            if part.role == "quality":
                self.alternatives[name] = Task("value", name)
                self._resolve(part.steps[0].value, self.alternatives[name])
        reader = Task("value", "outputs")
        results = {name: self._resolve(each, reader) for name, each in outline.results.items()}
        for key, value in outline.wires.items():
            task = Task("value", key)
            self.wires[key] = self._resolve(value, task), task
        return results, reader

    def read(self, values: list[Expr]) -> tuple[list[Expr], Task]:
        """Values of an outline that has been added, and a task that reads them."""
        reader = Task("value", "outputs")
        return [self._resolve(each, reader) for each in values], reader

    def trees_of(self, name: str) -> list[str]:
        """The trees that a part is in, innermost first."""
        parent = self.parts[name].parent
        return [parent, *self.trees_of(parent)] if parent else []

    def type_of(self, target: str) -> PortType:
        """As its maker declares it. A wire has the type of the port that it goes to."""
        node, _, port = target.partition(".")
        if node not in self.parts:
            return self.targets[target].type
        outputs = self.parts[node].bound.type.outputs
        return (outputs[port] if port else next(iter(outputs.values()))).type

    def target_of_part(self, name: str) -> str:
        """What a pass or a tree draws on, or nothing."""
        return self._drawn.get(name, "")

    def places_of(self, name: str) -> dict[str, tuple[int, ...]]:
        """Where the author has put a part in each fixed tree that it is in."""
        pairs = itertools.pairwise([name, *self.trees_of(name)])
        places = ((tree, self.parts[child].place) for child, tree in pairs)
        return {tree: place for tree, place in places if place and self.parts[tree].is_fixed}

    def drawing_in(self, tree: str, target: str) -> set[str]:
        """The passes inside a tree that draw on a target."""
        return {name for name in self._members.get(tree, ()) if self._drawn[name] == target}

    def _choose(self, expr: Expr) -> Expr:
        def choose(leaf: Expr) -> Expr:
            if isinstance(leaf, Read) and leaf.scope == "node":
                return self._chosen.get(leaf.name, leaf)
            return leaf

        return rewritten(expr, choose) if self._chosen else expr

    def _find_target(self, name: str, part: Part) -> None:
        if part.target is None:
            target = self._drawn.get(part.parent, "")
        else:
            target = self._target_of(self._choose(part.target))
        self._drawn[name] = target
        if part.role == "tree":
            return
        if not target:
            self.faults[name] = (
                "it has no target to draw on. Wire one to it, or to a tree that it is in."
                if part.target is None
                else "what it draws on must be known before the frame runs. "
                "Choose between targets with render.quality."
            )
        for tree in self.trees_of(name):
            self._members.setdefault(tree, set()).add(name)

    def _target_of(self, expr: Expr) -> str:
        """The name of the target that a value is, or nothing if it may be one of several."""
        match expr:
            case Read(scope="node") if expr.name in self.given:
                return self.given[expr.name].target
            case Read(scope="node") if expr.name in self._drawn:
                return self._drawn[expr.name] if expr.port in (AFTER, BEFORE) else ""
            case Read(scope="input"):
                name = f"inputs.{expr.name}"
            case Read(scope="node") if self.parts[expr.name].role == "pass":
                name = expr.name
            case Op(op="field", operands=(Read(scope="node") as whole,)):
                name = f"{whole.name}.{expr.detail}"
            case _:
                return ""
        if not holds(expr.type, Target):
            return ""
        self.targets.setdefault(name, expr)
        return name

    def _version(self, expr: Expr) -> Version:
        """The point in a target's life that a value stands for."""
        if not (isinstance(expr, Read) and expr.scope == "node"):
            return Version(self._target_of(expr))
        if expr.name in self.given:
            return self.given[expr.name]
        if expr.name not in self._drawn:
            return Version(self._target_of(expr))
        name, part, target = expr.name, self.parts[expr.name], self._drawn[expr.name]
        if expr.port != BEFORE and part.role != "tree":
            return Version(target, frozenset([name]))
        if part.target:
            entry = self._version(self._choose(part.target))
        elif part.parent:
            entry = self._version(Read(expr.type, "node", part.parent, BEFORE))
        else:
            entry = Version("")
        if part.role != "tree":
            return entry
        if expr.port == BEFORE:
            return entry._replace(tree=entry.tree or name)
        inside = self.drawing_in(name, target)
        return Version(target, entry.after | inside) if inside else entry

    def _resolve(self, expr: Expr, task: Task) -> Expr:
        """A value with plain variables for its targets and views. Notes what the task reads."""

        def resolve(leaf: Expr) -> Expr:
            if isinstance(leaf, Read) and leaf.scope == "node":
                if leaf.name in self._drawn or leaf.name in self.given:
                    return self._through_target(leaf, task)
                leaf = dataclasses.replace(leaf, name=self._twins.get(leaf.name, leaf.name))
            if target := self._target_of(leaf):
                task.uses.append(Version(target))
            return leaf

        resolved = rewritten(self._choose(expr), resolve)
        task.reads |= {task_name(r.name, r.port) for r in reads(resolved) if r.scope == "node"}
        return resolved

    def _through_target(self, read: Read, task: Task) -> Expr:
        version = self._version(read)
        if not version.target:
            if read.name in self.faults:
                task.follows |= {read.name} - {task.node}
            else:
                self.faults.setdefault(task.node, f"it reads {read.name!r}, which has no target.")
            return Const(Maybe(read.type), None)
        if read.port not in VIEWS:
            task.uses.append(version)
            return self.targets[version.target]
        name = self.views.setdefault((version, read.port), f"{read.name}.{read.port}")
        if name not in self.tasks:
            if holds(self.type_of(version.target), ShadowMap):
                self.faults[name] = f"it draws on a shadow map, which has no `{read.port}` to read."
            holder = self.targets[version.target]
            call = Op(read.type, "view", (holder,), read.port)
            sources = {task_name(r.name, r.port) for r in reads(holder) if r.scope == "node"}
            self.tasks[name] = Task("view", read.name, Step((name, None), call), sources, [version])
        return Read(read.type, "node", name)

    def _add_step(self, step: Step, part: Part, drawn: set[str]) -> None:
        name = task_name(*step.key)
        role = "value" if part.role == "value" else "pass"
        task = Task(role, step.key[0], target=self._drawn.get(name, ""))
        task.step = Step(step.key, self._resolve(step.value, task))
        is_drawn_on = any(target.partition(".")[0] == name for target in drawn)
        is_pure = part.role == "pass" and not (part.layer or part.bound.type.has_state)
        if is_pure and not is_drawn_on and isinstance(call := task.step.value, Invoke):
            signature = repr((part.bound.type.name, call.ports, _plain(call), task.uses))
            if (first := self._signatures.setdefault(signature, name)) != name:
                self._twins[name] = first
                self.dropped[name] = f"it is the same as {first!r}, which runs once for both"
                if part.parent or self.parts[first].parent:  # it has to suit the readers of both
                    self.parts[first] = dataclasses.replace(self.parts[first], parent="", place=())
                return
        self.tasks[name] = task


def _plain(call: Invoke) -> list[Expr]:
    """A call's arguments, less the names of the nodes that its constants were folded from."""

    def unnamed(leaf: Expr) -> Expr:
        return Const(leaf.type, leaf.value) if isinstance(leaf, Const) else leaf

    return [rewritten(each, unnamed) for each in call.operands]


def resources_of(task: Task) -> frozenset[str]:
    """The images and the like that a task takes, other than the target that it draws on."""
    found = reads(task.step.value) if task.step else ()
    names = {task_name(each.name, each.port) for each in found if is_resource(each.type)}
    return frozenset(names - {task.target})
