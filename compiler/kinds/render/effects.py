"""Merges objects' effects into a pipeline's frame."""

import dataclasses
import itertools
import re

from ....nodes.port_types import PortType, core, type_of
from ....runtime.render import Depth, GBuffer, Objects, ShadowMap, Target, Texture
from ...expressions.conversions import fits
from ...expressions.form import Const, Expr, Invoke, Read
from ...finding import stem_of
from ...report import Problem
from ...units import Unit
from .ordering import LAYERS
from .outline import AFTER, holds, is_resource
from .sequence import Sequence, needed
from .tasks import Task, Tasks, Version

Guard = tuple[str, ...]  # the prefixes of effects

_SUPPLIED = Objects, Target, Texture, Depth


def fault_of(effect: Unit) -> str | None:
    """Why a graph that compiles can't be an object's effect, if it can't."""
    inputs = effect.interface.inputs
    targets = [p for p in inputs.values() if holds(p.type, Target) and (p.in_place or p.required)]
    if not _leads(effect) and (len(targets) != 1 or not _drawn(effect)):
        return "an effect has one input that is a Target or a ShadowMap, and draws on it."
    for name, port in inputs.items():
        if port.required and not any(holds(port.type, each) for each in _SUPPLIED):
            return f"its input {name!r} needs a default."
    return None


def merge(tasks: Tasks, first: Sequence, outputs: Task, effects: list[Unit]) -> dict[str, str]:
    """Adds effects to a sorted frame, which then needs sorting again. Says why any is left out."""
    own = [outputs, *tasks.tasks.values(), *(task for _, task in tasks.wires.values())]
    drawing = {target: first.drawing_on(tasks, target) for target in tasks.targets}
    left_out, joined = {}, dict[str, list[tuple[int, str]]]()
    tasks.views.clear()  # the pipeline's own will show the effects, so those can't share them
    for effect in effects:
        if not (wanted := _drawn(effect)):
            continue
        hosts = _hosts(tasks, first, wanted)
        if not hosts:
            left_out[effect.source] = f"the pipeline has no {wanted} for it to draw on"
        for host in hosts:
            is_plain = len(hosts) == 1 and not holds(wanted, ShadowMap)
            name = stem_of(effect.path) + ("" if is_plain else f"_{host}")
            prefix = _fresh(tasks, name.replace("/", "_").replace(".", "_"))
            joined.setdefault(host, []).extend(_join(tasks, effect, prefix, host, drawing[host]))
    for effect in filter(_leads, reversed(effects)):
        if lit_target(tasks, first):
            _put_first(tasks, effect, outputs)
        else:
            left_out[effect.source] = "the pipeline draws the scene on no Target of its own"
    for task in own:
        task.uses[:] = [_later(task, each, drawing, joined) for each in task.uses]
    return left_out


def lit_target(tasks: Tasks, frame: Sequence) -> str:
    """The target on which the scene is drawn, if there is one. Raises `Problem`."""
    return next(iter(_hosts(tasks, frame, type_of(Target))), "")


def _leads(effect: Unit) -> bool:
    """One that has no images, and only looks through other cameras, runs before all else."""
    ports = effect.interface.inputs.values()
    parts = effect.outline.parts.values() if effect.outline else ()
    return not any(is_resource(p.type) for p in ports) and any(part.redraws for part in parts)


def _put_first(tasks: Tasks, effect: Unit, outputs: Task) -> None:
    assert effect.outline
    known, prefix = set(tasks.tasks), _fresh(tasks, stem_of(effect.path))
    _, reader = tasks.add(effect.outline.embedded(prefix, {}))
    own = needed(tasks, reader.sources)
    for name in known - own:
        if tasks.tasks[name].role == "pass":
            tasks.tasks[name].follows |= reader.sources
    tasks.joined |= own - known
    outputs.reads |= reader.reads


def _lighting_wires(tasks: Tasks, drawing: list[str]) -> dict[str, Expr]:
    """What the first pass that lights a target is given, by port."""
    for part in (tasks.parts[name] for name in drawing):
        call = part.steps[0].value if part.steps else None
        if part.layer in ("opaque", "lighting") and isinstance(call, Invoke):
            return dict(zip(call.ports, call.operands, strict=True))
    return {}


def _drawn(effect: Unit) -> PortType | None:
    return next((port.type for port in effect.interface.inputs.values() if port.in_place), None)


def _hosts(tasks: Tasks, first: Sequence, wanted: PortType) -> list[str]:
    """Every shadow map; or the targets of the trees that take effects; or else the lit one."""
    fitting = sorted(
        name
        for name in tasks.targets
        if name.partition(".")[0] in first.tasks
        and fits(kind := tasks.type_of(name), wanted)
        and all(holds(kind, each) == holds(wanted, each) for each in (ShadowMap, GBuffer))
    )
    if holds(wanted, ShadowMap):
        return fitting
    marked = {tasks.target_of_part(name) for name, p in tasks.parts.items() if p.takes_effects}
    if chosen := [name for name in fitting if name in marked]:
        return chosen
    layers = {
        name: {tasks.parts[each].layer for each in first.drawing_on(tasks, name)}
        for name in fitting
    }
    lit = [name for name in fitting if layers[name] & {"opaque", "lighting"}]
    hosts = lit or [name for name in fitting if layers[name]] or fitting
    if len(hosts) > 1:
        message = f"objects' effects could draw on {' or '.join(map(repr, hosts))}."
        advice = "Set `effects = true` on a render.tree that draws on the right one."
        raise Problem(f"{message} {advice}", ("nodes", re.split(r"[./]", hosts[0])[0]))
    return hosts


def _fresh(tasks: Tasks, wanted: str) -> str:
    taken = {name.partition("/")[0] for name in tasks.parts}
    names = itertools.chain([wanted], (f"{wanted}_{n}" for n in itertools.count(2)))
    return next(name for name in names if name not in taken)


def _count_up_to(tasks: Tasks, drawing: list[str], layer: str) -> int:
    """How many of a target's passes come before one more in some layer."""
    layer = "lighting" if layer == "opaque" else layer  # deferred lighting draws the opaque parts
    ranks = [LAYERS.index(tasks.parts[name].layer) for name in drawing]
    return max((i for i, rank in enumerate(ranks, 1) if rank <= LAYERS.index(layer)), default=0)


def _join(
    tasks: Tasks, effect: Unit, prefix: str, host: str, drawing: list[str]
) -> list[tuple[int, str]]:
    """Adds one effect. Returns its passes on the host, each with how many others come first."""
    assert effect.outline
    hub, inputs = f"{prefix}/inputs", dict[str, Expr]()
    wires = _lighting_wires(tasks, drawing)
    for name, port in effect.interface.inputs.items():
        if port.in_place:
            start = _count_up_to(tasks, drawing, port.in_place)
            tasks.given[hub] = Version(host, frozenset(drawing[:start]))
            inputs[name] = Read(port.type, "node", hub, AFTER)
        elif holds(port.type, Objects):
            inputs[name] = Const(port.type, Objects(effect=effect.source), (prefix, name))
        elif holds(port.type, Texture) or holds(port.type, Depth):
            view = "depth" if holds(port.type, Depth) else "color"
            inputs[name] = Read(port.type, "node", hub, view)
        elif name in wires and is_resource(port.type) and core(port.type) == core(wires[name].type):
            inputs[name] = wires[name]
    known, outline = set(tasks.tasks), effect.outline.embedded(prefix, inputs)
    _, reader = tasks.add(outline)
    fresh = sorted(needed(tasks, reader.sources) - known)
    tasks.joined |= {name for name in tasks.tasks if name not in known}
    own = [name for name in fresh if name in outline.parts]
    _keep_fixed_orders(tasks, own)
    queries = [each for each in inputs.values() if holds(each.type, Objects)]
    if queries and not holds(tasks.type_of(host), ShadowMap) and not _reaches_further(effect):
        tasks.guards[prefix] = queries[0]
    by_layer = {
        name: _count_up_to(tasks, drawing, tasks.parts[name].layer)
        for name in own
        if tasks.tasks[name].target == host
    }
    # A wire outranks a layer, so a pass comes no earlier than those that it needs.
    counts = {
        name: max(by_layer.get(each, 0) for each in needed(tasks, [name], in_trees=False))
        for name in by_layer
    }
    for name in own:
        earlier = drawing[: counts.get(name, 0)]
        tasks.tasks[name].follows.update(earlier)
        parent = tasks.parts[earlier[-1]].parent if earlier else ""
        tasks.parts[name] = dataclasses.replace(tasks.parts[name], parent=parent, place=())
    for name in (name for name, part in outline.parts.items() if part.role == "tree"):
        tasks.dropped[name] = ""
    return [(count, name) for name, count in counts.items()]


def _reaches_further(effect: Unit) -> bool:
    """Whether it may show while its objects don't: by its memory, a camera or a shadow."""
    assert effect.outline
    always = effect.outline.defaults.get("always")
    return (isinstance(always, Const) and always.value is True) or any(
        part.redraws
        or part.role == "last_frame"
        or part.initial
        or part.bound.type.has_state
        or any(holds(port.type, ShadowMap) for port in part.bound.type.outputs.values())
        for part in effect.outline.parts.values()
    )


def guarded(tasks: Tasks, names: list[str]) -> dict[str, Guard]:
    """The tasks that run only while an effect's objects are in view, or those of one of several."""
    found: dict[str, Guard] = {}
    readers: dict[str, set[str]] = {}
    for name in reversed(names):
        effects = {name.partition("/")[0], *readers.get(name, ())}
        if effects <= tasks.guards.keys():
            found[name] = tuple(sorted(effects))
        for read in tasks.tasks[name].reads:
            readers.setdefault(read, set()).update(found.get(name, [""]))
    return found


def _keep_fixed_orders(tasks: Tasks, names: list[str]) -> None:
    """An effect's trees are taken apart, so that its passes can be sorted among the others."""
    passes = [name for name in names if tasks.tasks[name].role in ("pass", "off")]
    places = {name: tasks.places_of(name) for name in passes}
    for early, late in itertools.permutations(passes, 2):
        if any(place < places[late].get(tree, ()) for tree, place in places[early].items()):
            tasks.tasks[late].follows.add(early)


def _later(
    task: Task,
    version: Version,
    drawing: dict[str, list[str]],
    joined: dict[str, list[tuple[int, str]]],
) -> Version:
    """What a wire of the pipeline means, now that effects draw on its target too."""
    if version.target not in joined:
        return version
    own = drawing[version.target]
    if task.node in own and task.target == version.target:
        count = own.index(task.node)
    else:
        count = max((i for i, name in enumerate(own, 1) if name in version.after), default=0)
    earlier = {name for before, name in joined[version.target] if before <= count}
    return version._replace(after=version.after | earlier)
