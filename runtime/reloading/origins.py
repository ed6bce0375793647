"""What fitting needs to know of a build that is gone: how it starts a game, as plain data.

Only by that can it tell the author's changes from the player's. A save holds it.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from .. import Activity, Actor, Context, Game, Graph, Nested, Nfa, Statechart
from ..blackboard import Shared
from ..graph import _state_of
from ..levels import LevelWorld
from ..network import Network
from ..outline import Outline, State
from ..scene_crowds import SceneCrowd
from ..world import GameObject
from .merging import UNSAVED, Saved, plain

_DECLARATION = "__wirework__"  # which `@node` and `@action` put on a class


class StillGame(Game):
    """A game whose graphs have their starting values, and have run no action."""

    def _context_of(self, world: LevelWorld, owner: GameObject, name: str) -> Context:
        context = super()._context_of(world, owner, name)
        context._is_dormant = True
        return context


@dataclass
class Shape:
    """What all the instances of one graph have in common."""

    code: int = 0  # a checksum, which only serves to skip work
    types: dict[str, list[str]] = field(default_factory=dict)  # of nodes: each's name, then former
    actions: list[str] = field(default_factory=list)  # that take time
    parents: dict[str, str | None] = field(default_factory=dict)  # of states, outermost first
    parallel: list[str] = field(default_factory=list)
    histories: dict[str, str] = field(default_factory=dict)  # the state that has each
    scopes: dict[str, str] = field(default_factory=dict)  # of the variables that are shared
    # The timers and actions that each state holds. Those of no state are under "".
    held: dict[str, list[str]] = field(default_factory=dict)
    initial: list[str] = field(default_factory=list)  # of a recogniser
    weights: int = 0  # a checksum of a network's

    def outline(self) -> Outline:
        """Its states, with nothing to run."""
        kinds: dict[str, Any] = dict.fromkeys(self.parallel, "parallel")
        states = self.parents.items()
        outline = Outline({n: State(up, id, id, kind=kinds.get(n, "state")) for n, up in states})
        outline.owners = self.histories
        return outline


@dataclass
class Origin:
    """A level as one build starts it, with a game's spawned objects."""

    tick_rate: int
    objects: dict[str, Saved] = field(default_factory=dict)
    modifiers: dict[str, Any] = field(default_factory=dict)
    masses: dict[str, Any] = field(default_factory=dict)
    joints: dict[str, Any] = field(default_factory=dict)
    graphs: dict[str, Saved] = field(default_factory=dict)  # `source`, `variables` and `nodes`
    crowds: dict[str, Saved] = field(default_factory=dict)  # `source`, `area` and `variables`
    shapes: dict[str, Shape] = field(default_factory=dict)  # by source
    animators: dict[str, Saved] = field(default_factory=dict)  # the inputs of each
    animation_graphs: dict[str, str] = field(default_factory=dict)  # the source, by animator


def origin_of(start: Game) -> Origin:
    """From a game that has yet to run a tick."""
    world, shapes = start.world, dict[str, Shape]()
    systems: dict[str, Any] = world._systems.loaded
    modifiers, masses = (
        systems[name].snapshot() if name in systems else {} for name in ("modifiers", "masses")
    )
    animation = systems["animation"].snapshot() if "animation" in systems else {}
    characters = animation.get("characters", {})
    everyone = systems["animation"].everyone() if "animation" in systems else ()
    has_joints = "bodies" in systems and _has_joints(world)
    return Origin(
        start.settings.tick_rate,
        world.snapshot(),
        modifiers,
        masses.get("groups", {}),
        systems["bodies"].snapshot().get("joints", {}) if has_joints else {},
        {name: _starts_of(graph, shapes) for name, graph in start.graphs.items()},
        {name: _crowd_starts(crowd, shapes) for name, crowd in world._schedule.crowds.items()},
        shapes,
        {path: each["inputs"] for path, each in characters.items()},
        {each.path: each.part.graph.SOURCE for each in everyone if each.part.graph},
    )


def _has_joints(world: LevelWorld) -> bool:
    from ..physics.rigid.parts import JointPart

    return any(isinstance(thing.part, JointPart) for thing in world.objects)


def _starts_of(graph: Graph, shapes: dict[str, Shape]) -> Saved:
    starts: Saved = {"source": graph.SOURCE, "variables": {}, "nodes": {}}
    if getattr(graph, "WHILE_PAUSED", False):
        starts["while_paused"] = True
    if graph.SOURCE not in shapes:
        shapes[graph.SOURCE] = _shape_of(graph)
    for (section, name), (attribute, _) in _state_of(type(graph)).items():
        if isinstance(value := inner_of(getattr(graph, attribute)), Graph):
            starts[section][name] = _starts_of(value, shapes)
        elif (data := plain(value)) is not UNSAVED:
            starts[section][name] = data
        if name.endswith("/.rows"):  # a screen's start with none, but their graph has a shape
            _starts_of(getattr(graph, attribute)._new(0), shapes)
    return starts


def inner_of(node: Any) -> Any:
    """A node's memory. For a graph that its host starts, it is one that hasn't started."""
    if not isinstance(node, Nested):
        return node
    return node.graph._dormant(node.context) if node._has_started else node.graph


def _crowd_starts(crowd: SceneCrowd, shapes: dict[str, Shape]) -> Saved:
    if crowd.graph.SOURCE not in shapes:
        _starts_of(crowd.graph._dormant(Context()), shapes)
    place = None if crowd.placed_in is None else crowd.placed_in.to_list()
    variables = {
        name: values[:1] if values == values[:1] * len(values) else values
        for name, values in crowd.agents._plain_variables().items()
    }
    area = plain([crowd.plan.shape, crowd.plan.area, place])
    return {"source": crowd.graph.SOURCE, "area": area, "variables": variables}


def _shape_of(graph: Graph) -> Shape:
    shape = Shape(_checksum_of(type(graph)))
    for (section, name), (attribute, _) in _state_of(type(graph)).items():
        if section == "nodes":
            shape.types[name] = _type_names(getattr(graph, attribute))
        elif isinstance(shared := getattr(type(graph), attribute, None), Shared):
            shape.scopes[name] = shared._scope
    if isinstance(graph, Actor):
        shape.actions = sorted(graph.TICKS)
    if isinstance(graph, Statechart):
        states = graph.STATES
        shape.parents = {name: state.parent for name, state in states.items()}
        shape.parallel = [name for name, state in states.items() if state.kind == "parallel"]
        shape.histories = dict(graph._OUTLINE.owners)
        exits = {"": type(graph)._cancel} | {name: state.exit for name, state in states.items()}
        shape.held = {name: _held_by(name, method, graph) for name, method in exits.items()}
    if isinstance(graph, Activity):
        shape.held[""] = sorted({*shape.held[""], *graph.TRIGGERS})
    if isinstance(graph, Nfa):
        shape.initial = sorted(graph.INITIAL)
    if isinstance(graph, Network):
        weights = graph.WEIGHTS._asdict()
        described = [(name, weights[name].tolist()) for name in sorted(weights)]
        shape.weights = zlib.crc32(repr([sorted(graph.WIRING.items()), described]).encode())
    return shape


def _type_names(node: object) -> list[str]:
    """Never a generated name, which a later compiler may change."""
    if isinstance(graph := node.graph if isinstance(node, Nested) else node, Graph):
        return [graph.SOURCE]
    declared = vars(type(node)).get(_DECLARATION)
    return [declared.name, *declared.former_names] if declared else [""]


def _held_by(state: str, exit: Any, graph: Actor) -> list[str]:
    """A state's exit names each timer and action that it ends."""
    texts = (each for each in exit.__code__.co_consts if isinstance(each, str))
    return sorted({each for each in texts if each in graph.TICKS or each.startswith(f"{state}/")})


def _checksum_of(graph: type[Graph]) -> int:
    codes = (each.__code__ for each in vars(graph).values() if hasattr(each, "__code__"))
    return zlib.crc32(repr([part for code in codes for part in _parts_of(code)]).encode())


def _parts_of(code: CodeType) -> Iterator[object]:
    yield code.co_code, code.co_names
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _parts_of(each)
        else:
            yield sorted(map(repr, each)) if isinstance(each, frozenset) else each
