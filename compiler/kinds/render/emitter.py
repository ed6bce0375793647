"""A render graph's class: straight-line calls for each tier, which let go of images early."""

import contextlib
import copy
from collections.abc import Iterable

from ....nodes.port_types import ANY, type_of
from ....runtime.render import Objects, Target
from ....runtime.render.residency.marks import streams
from ...dataflow import Dataflow
from ...emit.callable_graph import outputs_class, returned, trace_inputs, write_method
from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from ...emit.module import RUNTIME
from ...expressions.form import Op
from .effects import Guard, guarded
from .frames import SortedFrame
from .outline import Part, holds, is_resource
from .tasks import Task
from .tiers import Tier


def write(flow: Dataflow, frames: list[SortedFrame]) -> None:
    """Gives the unit its code."""
    parts = {name: part for frame in frames for name, part in frame.tasks.parts.items()}
    cls = _RenderClass(_flattened(flow, frames, parts), parts)
    name, outputs = outputs_class(cls)
    parameters = [f"{cls.frame}: {cls.module.use(RUNTIME, 'Frame')}", *cls.parameters()]
    call, methods = Code(), Code()
    passed = [f"{each}={each}" for each in flow.job.unit.interface.keywords.values()]

    def by_tier(code: Code, tiers: list[SortedFrame], prefix: str, returns: str) -> None:
        bodies = [_Body(cls, frame, "" if prefix else returns).code for frame in tiers]
        if all(body.lines == bodies[0].lines for body in bodies):
            code.extend(bodies[0])
            return
        for frame, body in zip(tiers, bodies, strict=True):
            tier = frame.schedule.tier
            method = cls.members.fresh(f"{prefix}_{'_with_'.join([tier.quality, *tier.needs])}")
            with methods.method(method, *parameters, returns=returns):
                methods.extend(body)
            _call_if(cls, code, tier, f"return self.{method}({', '.join([cls.frame, *passed])})")

    trace_inputs(cls, call)
    if scenes := [frame.scene for frame in frames if frame.scene]:
        scene, partial = cls.members.fresh("_scene"), cls.module.use("functools", "partial")
        call.add(
            f"{cls.frame}.redraws_with(self, {partial}({', '.join([f'self.{scene}', *passed])}))"
        )
        by_tier(call, frames, "", name)
        body, target = Code(), cls.module.annotation(type_of(Target))
        body.docstring("The scene alone, for the passes that look through other cameras.")
        # The last tier here takes whatever device is left.
        last = scenes[-1]._replace(schedule=frames[-1].schedule)
        by_tier(body, [*scenes[:-1], last], scene, target)
        with methods.method(scene, *parameters, returns=target):
            methods.extend(body)
    else:
        by_tier(call, frames, "", name)
    write_method(cls, parameters, name, call)
    cls.methods.extend(methods)
    running = (frame.tasks.tasks[each] for frame in frames for each in frame.sequence.tasks)
    called = (parts[task.node].bound for task in running if task.step and task.node in parts)
    if any(streams(each.type.definition) and not each.node.bypass for each in called):
        cls.constants.add("STREAMS = True")
    cls.finish(outputs)
    flow.job.unit.origins = {
        name: parts[name].origins
        for name in flow.job.unit.lines.values()
        if "/" in name
        if name in parts
    }


def _call_if(cls: "_RenderClass", code: Code, tier: Tier, statement: str) -> None:
    if tier == Tier():
        code.add(statement)
        return
    with code.block(
        f"if {cls.frame}.allows({', '.join(map(quoted, [tier.quality, *tier.needs]))})"
    ):
        code.add(statement)


def _flattened(flow: Dataflow, frames: list[SortedFrame], parts: dict[str, Part]) -> Dataflow:
    """The flow as if all the parts were its own nodes, which is what `GraphClass` names."""
    flat = copy.copy(flow)
    running = (frame.tasks.tasks[name] for frame in frames for name in frame.sequence.tasks)
    flat.steps = {t.step.key: t.step for t in running if t.step and t.role != "store"}
    flat.nodes = {name: part.bound for name, part in parts.items()}
    flat.initial = {name: part.initial for name, part in parts.items() if part.initial}
    flat.arguments = {name: part.arguments for name, part in parts.items() if part.arguments}
    return flat


class _RenderClass(GraphClass):
    def __init__(self, flow: Dataflow, parts: dict[str, Part]) -> None:
        super().__init__(flow)
        self.parts = parts
        self.frame = self.module.names.fresh("frame")
        self._flags: dict[str, str] = {}

    def flag_of(self, effect: str) -> str:
        """The variable that says whether an effect's objects are in view."""
        if effect not in self._flags:
            self._flags[effect] = self.module.names.fresh(f"{effect}_is_in_view")
        return self._flags[effect]

    def doc_of(self, node: str) -> str:
        return self.parts[node].bound.node.doc if node in self.parts else ""

    def scoped(self, kind: str, node: str) -> str:
        return f"{self.frame}.at({quoted(node)})"


class _Body:
    """The statements of one tier. With no class of `outputs`, it returns its one result."""

    def __init__(self, cls: _RenderClass, frame: SortedFrame, outputs: str) -> None:
        self._cls, self._tasks = cls, frame.tasks.tasks
        self._names = frame.sequence.tasks
        self._position = {name: index for index, name in enumerate(self._names)}
        self.code = Code()
        ends = self._ends(frame.outputs)
        shown = self._shown(frame) if cls.job.debug and outputs else {}
        opens = _trees_opened_by(frame)
        self._guards, self._frame = guarded(frame.tasks, self._names), frame
        self._open: Guard = ()
        self._blocks, self._asked = contextlib.ExitStack(), set[str]()
        for index, name in enumerate(self._names):
            for objects in frame.narrowings if index == frame.leading else ():
                self.code.add(f"{cls.frame}.narrow({cls.text(objects, 'outputs')})", "outputs")
            task = self._tasks[name]
            if task.step:
                self._within(self._guards.get(name, ()))
            for tree in opens.get(name, ()):
                self.code.comment(cls.doc_of(tree))
            # A Previous node goes by the picture's frames, not by other cameras'.
            if outputs or task.role != "store" or cls.parts[task.node].role == "last_frame":
                self._write(name, task, frame)
            for key, text in shown.get(index, {}).items():
                self._trace(key, text)
            if index < len(self._names) - 1:
                self._let_go(ends.get(index, []))
        self._within(())
        if outputs:
            self.code.add(returned(cls, outputs, frame.results), "outputs")
        else:
            self.code.add(f"return {cls.text(frame.results['target'], 'outputs')}", "outputs")

    def _within(self, guard: Guard) -> None:
        """What follows runs only while one of some effects is in view; with none, always."""
        if guard == self._open:
            return
        self._blocks.close()
        self._open, cls = guard, self._cls
        for effect in (each for each in guard if each not in self._asked):
            self._asked.add(effect)
            objects = cls.text(self._frame.tasks.guards[effect], node := self._node_of(effect))
            self.code.add(f"{cls.flag_of(effect)} = {cls.frame}.stage.sees({objects})", node)
        if guard:
            header = f"if {' or '.join(map(cls.flag_of, guard))}"
            self._blocks.enter_context(self.code.block(header, self._node_of(guard[0])))

    def _node_of(self, effect: str) -> str:
        return next(name for name in self._cls.parts if name.startswith(f"{effect}/"))

    def _trace(self, key: str, text: str) -> None:
        """A wire is shown where all that it reads is sure to exist."""
        reads = self._frame.tasks.wires[key][1].reads
        guards = [self._guards[name] for name in reads if name in self._guards]
        guard = tuple(e for e in guards[0] if all(e in each for each in guards)) if guards else ()
        if guard or not guards:
            self._within(guard)
            self._cls.trace(self.code, "value", key, text)

    def _let_go(self, names: list[str]) -> None:
        """Likewise, a variable is deleted where it is sure to exist."""
        guards = {self._guards.get(name, ()) for name in names}
        for guard in sorted(guards, key=lambda each: (each != self._open, each)):
            own = [self._tasks[name].step for name in names if self._guards.get(name, ()) == guard]
            self._within(guard)
            self.code.add(f"del {', '.join(self._cls.local(*each.key) for each in own if each)}")

    def _write(self, name: str, task: Task, frame: SortedFrame) -> None:
        cls, code, node = self._cls, self.code, task.node
        if task.step is None:
            return
        value = task.step.value
        if task.role == "store" and cls.parts[node].role == "last_frame":
            code.add(f"{cls.scoped('Frame', node)}.remember({cls.text(value, node)})", node)
        elif task.role == "store":
            code.add(f"{cls.memory(node)} = {cls.text(value, node)}", node)
        elif task.role == "view" and isinstance(value, Op):
            arguments = [cls.text(value.operands[0], node)]
            arguments += ["copy=True"] * self._is_drawn_on_later(name, task.uses[0].target, frame)
            call = f"{cls.scoped('Frame', name)}.{value.detail}({', '.join(arguments)})"
            cls.printer.may_raise = True
            code.add(f"{cls.local(name)} = {call}", node)
        elif task.target:
            code.comment(cls.doc_of(node))
            code.add(cls.text(value, node), node)
        elif is_resource(value.type):  # it is traced with the wires, once it has been drawn on
            code.comment(cls.doc_of(node))
            code.add(f"{cls.local(*task.step.key)} = {cls.text(value, node)}", node)
        else:
            cls.compute(code, [task.step])

    def _is_drawn_on_later(self, name: str, target: str, frame: SortedFrame) -> bool:
        """By a pass of this frame, or by a caller who has the target too."""
        later = (self._tasks[each] for each in self._names[self._position[name] :])
        is_shared = target.startswith("inputs.") or any(
            version.target == target for version in frame.outputs.uses
        )
        return is_shared or any(task.target == target and task.role == "pass" for task in later)

    def _ends(self, outputs: Task) -> dict[int, list[str]]:
        """The tasks whose results may hold images, by the statement that reads them last."""
        last = {
            read: index
            for index, name in enumerate(self._names)
            for read in self._tasks[name].reads
            if read in self._position and read not in outputs.reads
        }
        ends: dict[int, list[str]] = {}
        for name in sorted(last, key=self._position.__getitem__):
            step = self._tasks[name].step
            if step and holds(step.value.type, Objects):
                continue
            if step and (is_resource(step.value.type) or _is_bundle(self._tasks[name])):
                ends.setdefault(last[name], []).append(name)
        return ends

    def _shown(self, frame: SortedFrame) -> dict[int, dict[str, str]]:
        """What each wire carries, by the statement after which it is so."""
        shown: dict[int, dict[str, str]] = {}
        for key, (value, task) in frame.tasks.wires.items():
            if task.sources and task.sources <= self._position.keys():
                index = self._last_of(task.sources)
                if all(self._is_held(name, index) for name in task.reads):
                    shown.setdefault(index, {})[key] = self._cls.text(value, task.node)
        return shown

    def _last_of(self, names: Iterable[str]) -> int:
        return max(map(self._position.__getitem__, names))

    def _is_held(self, name: str, index: int) -> bool:
        later = (self._tasks[each] for each in self._names[index:])
        return self._position[name] == index or any(name in task.reads for task in later)


def _is_bundle(task: Task) -> bool:
    """Whether it gives several outputs, among which there may be images."""
    return task.role == "pass" and task.step is not None and task.step.value.type == ANY


def _trees_opened_by(frame: SortedFrame) -> dict[str, list[str]]:
    opens: dict[str, list[str]] = {}
    trees: list[str] = []
    for turn in frame.sequence.turns:
        if turn.name in frame.tasks.tasks:
            opens[turn.name], trees = trees, []
        else:
            trees.append(turn.name)
    return opens
