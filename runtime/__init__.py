"""What runs compiled graphs. It imports no compiler, and loads only what a graph uses."""

import importlib
from typing import TYPE_CHECKING, Any

from . import trace
from .actor import Actor
from .blackboard import Blackboard, Shared
from .clock import Clock
from .context import Context
from .errors import RunawayError, SaveError, SnapshotError, WireworkError
from .events import Event
from .graph import Graph
from .maths import Color, Quat, Vec2, Vec3, copied, divided
from .outline import State
from .protocols import Movement, Positions
from .source_maps import name_nodes
from .statechart import Statechart

if TYPE_CHECKING:
    from .activity import Activity, Trigger
    from .behavior import BehaviorTree
    from .game import Game
    from .nested import Nested
    from .network import Network
    from .nfa import Nfa
    from .paths import PathMap
    from .physics.graph import Physics
    from .places import Place
    from .render import Frame
    from .rules import Explanation, Rule, Rules
    from .settings import Settings
    from .ui.screen import Screen
    from .world import GameObject, World

_ON_FIRST_USE = {
    "Activity": ".activity",
    "BehaviorTree": ".behavior",
    "Explanation": ".rules",
    "Frame": ".render",
    "Game": ".game",
    "GameObject": ".world",
    "Nested": ".nested",
    "Network": ".network",
    "Nfa": ".nfa",
    "PathMap": ".paths",
    "Physics": ".physics.graph",
    "Place": ".places",
    "Rule": ".rules",
    "Rules": ".rules",
    "Screen": ".ui.screen",
    "Settings": ".settings",
    "Trigger": ".activity",
    "World": ".world",
}

__all__ = [
    "Activity",
    "Actor",
    "BehaviorTree",
    "Blackboard",
    "Clock",
    "Color",
    "Context",
    "Event",
    "Explanation",
    "Frame",
    "Game",
    "GameObject",
    "Graph",
    "Movement",
    "Nested",
    "Network",
    "Nfa",
    "PathMap",
    "Physics",
    "Place",
    "Positions",
    "Quat",
    "Rule",
    "Rules",
    "RunawayError",
    "SaveError",
    "Screen",
    "Settings",
    "Shared",
    "SnapshotError",
    "State",
    "Statechart",
    "Trigger",
    "Vec2",
    "Vec3",
    "WireworkError",
    "World",
    "copied",
    "divided",
    "name_nodes",
    "trace",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_ON_FIRST_USE[name], __name__), name)
