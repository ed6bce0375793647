"""One graph that runs in time, alone in a tiny game, which can be recorded and debugged as any."""

import inspect
import posixpath
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .actor import Actor
from .errors import WireworkError
from .events import EVERYONE, Event
from .game import Game
from .maths import Vec3
from .object_paths import whole_path
from .places import Place
from .plain_data import from_plain, to_plain
from .settings import Settings

OBJECT, NODE = "self", "graph"
NAME = f"{OBJECT}/{NODE}"


class SoloGame(Game):
    """Its graph is `self/graph`. Events for objects that it lacks are lost. It spawns nothing."""

    _has_prefabs = False

    @property
    def graph(self) -> Actor:
        """The one. It is another instance after some restores, so don't keep it."""
        return self.graphs[NAME]

    def _post(self, event: Event) -> None:
        to = whole_path(event.sender.rpartition("/")[0], event.to)
        if to == EVERYONE or self.world.find(to):
            super()._post(event)


def solo_game(
    graph: type[Actor],
    folder: Path,
    *,
    seed: int = 0,
    inputs: Mapping[str, Any] | None = None,
    objects: Mapping[str, Vec3 | Sequence[float]] | None = None,
    tick_rate: int = 60,
    _make: typing.Callable[..., SoloGame] = SoloGame,
) -> SoloGame:
    """A game of one object, `self`, with a graph on it.

    Args:
        graph: A statechart, an activity, a behaviour tree or the like.
        folder: What its `SOURCE` and its assets are relative to.
        seed: Decides the random numbers.
        inputs: The graph's, as values or as plain data.
        objects: The positions of `self` or of more objects, by path. Each has its name as a tag.
        tick_rate: Ticks a second.
    """
    plain = to_plain(dict(inputs or {}), f"the inputs of {graph.SOURCE}")
    positions = {name: list(Vec3(*place)) for name, place in (objects or {}).items()}
    inspect.signature(graph).bind(None, **plain)
    types = typing.get_type_hints(graph.__init__)

    class Alone:
        SOURCE, GRAPH = graph.SOURCE, graph
        ALONE: typing.ClassVar = {"graph": graph.SOURCE, "inputs": plain, "objects": positions}

        def __call__(self, place: Place) -> None:
            things = {OBJECT: place.at(OBJECT).add()}
            for path, position in positions.items():
                way = ""
                for name in path.split("/"):
                    parent, way = things.get(way), posixpath.join(way, name)
                    if way not in things:
                        things[way] = place.at(name, parent).add(tags=(name,))
                things[path].position = Vec3(*position)
            given = {
                name: from_plain(value, types[name], f"input {name!r} of {graph.SOURCE}")
                for name, value in plain.items()
            }
            place.at(NODE, things[OBJECT]).attach(graph, **given)

    name = Path(graph.SOURCE).name.partition(".")[0]
    return _make(Settings(name, Alone, _no_pipeline, tick_rate), folder, seed)


def _no_pipeline() -> typing.NoReturn:
    raise WireworkError("a graph that runs alone has no picture")
