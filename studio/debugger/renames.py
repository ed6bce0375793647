"""Keeps breakpoints and watches on their nodes through edits.

It compares each graph with how it was, and so follows an undo, or `wirework rename` in a terminal,
just as it does a rename in the studio.
"""

import contextlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec import structs
from PySide6.QtCore import QObject

from ...compiler.dataflow.events import Events
from ...compiler.finding import source_name
from ...compiler.refactoring.terms import can_stand_in_expressions, respelled
from ...compiler.report import Report, TooManyErrors
from ...graphs import GraphFile
from ..open_project import OpenProject
from .notes import Breakpoint, Notes, Place
from .places import graph_at, transitions_of


class Following(QObject):
    """The breakpoint of a deleted node waits for an undo. That of a deleted transition goes."""

    def __init__(self, project: OpenProject, notes: Notes) -> None:
        super().__init__(notes)
        self._project, self._notes = project, notes
        self._graphs: dict[str, GraphFile] = {}
        self._events = Events()  # of the project and of those graphs
        project.changed.connect(self._follow_edits)
        project.history.moved.connect(self._follow_move)
        notes.changed.connect(self._look_at_new)
        self._look_at_new()

    def _look_at_new(self) -> None:
        sources = {place.source for place in self._notes.breakpoints}
        sources |= {watch.source for watch in self._notes.watches if watch.source}
        graphs = {each: self._graphs.get(each) or graph_at(self._project, each) for each in sources}
        self._graphs = {source: graph for source, graph in graphs.items() if graph}
        if self._notes.breakpoints or self._notes.watches:
            self._events = self._known_events()

    def _known_events(self) -> Events:
        workspace = self._project.workspace
        events = workspace.events
        for graph in self._graphs.values():
            with contextlib.suppress(TooManyErrors):
                events = events.extended(graph.events, Report(graph.toml), workspace.catalog)
        return events

    def _follow_move(self, old: Path, new: Path) -> None:
        was, now = (source_name(each, self._project.root) for each in (old, new))
        if was in self._graphs:
            self._graphs[now] = self._graphs.pop(was)
        self._notes.replace(
            [
                structs.replace(each, place=place._replace(source=now))
                if place.source == was
                else each
                for place, each in self._notes.breakpoints.items()
            ],
            [structs.replace(w, source=now) if w.source == was else w for w in self._notes.watches],
        )

    def _follow_edits(self) -> None:
        events = self._events
        for source, old in list(self._graphs.items()):
            if (new := graph_at(self._project, source)) and new.toml.text != old.toml.text:
                self._graphs[source] = new
                self._follow(source, old, new, events)
        self._look_at_new()
        self._follow_events(events, self._events)

    def _follow_events(self, old: Events, new: Events) -> None:
        """An event takes its family with it, so several may be renamed at once."""
        gone, come = sorted(old.keys() - new.keys()), sorted(new.keys() - old.keys())
        if not gone or [[*old[e].fields] for e in gone] != [[*new[e].fields] for e in come]:
            return
        names = dict(zip(gone, come, strict=True))

        def spelled(text: str) -> str:
            return respelled(text, old, lambda t: names.get(t.name) if t.role == "event" else None)

        points = self._notes.breakpoints.values()
        self._notes.replace(
            [structs.replace(each, condition=spelled(each.condition)) for each in points],
            [structs.replace(each, text=spelled(each.text)) for each in self._notes.watches],
        )

    def _follow(self, source: str, old: GraphFile, new: GraphFile, events: Events) -> None:
        nodes = _renamed(old.nodes, new.nodes, lambda node: (node.type, node.doc, set(node.keys)))
        names = nodes | _renamed(old.variables, new.variables) | _renamed(old.inputs, new.inputs)
        usable = {was: now for was, now in names.items() if can_stand_in_expressions(now)}

        def spelled(text: str) -> str:
            by_role = {"state": nodes, "value": usable, "event": {}}
            return respelled(text, events, lambda term: by_role[term.role].get(term.name))

        def followed(point: Breakpoint) -> Breakpoint | None:
            _, was, way = point.place
            node = nodes.get(was, was)
            if isinstance(way, int) and was in old.nodes and node in new.nodes:
                way = _moved(way, transitions_of(old, was), transitions_of(new, node))
                if way is None:
                    return None
            place = Place(source, node, nodes.get(way, way) if isinstance(way, str) else way)
            return structs.replace(point, place=place, condition=spelled(point.condition))

        points = self._notes.breakpoints.values()
        self._notes.replace(
            filter(None, [followed(p) if p.place.source == source else p for p in points]),
            [
                structs.replace(each, text=spelled(each.text)) if each.source == source else each
                for each in self._notes.watches
            ],
        )


def _renamed(
    old: Mapping[str, Any], new: Mapping[str, Any], look: Callable[[Any], object] = lambda v: v
) -> dict[str, str]:
    """One name has gone, and one has come that looks the same."""
    gone, come = [*old.keys() - new.keys()], [*new.keys() - old.keys()]
    is_rename = len(gone) == len(come) == 1 and look(old[gone[0]]) == look(new[come[0]])
    return {gone[0]: come[0]} if is_rename else {}


def _moved(index: int, old: list[object], new: list[object]) -> int | None:
    """Where a transition is now. One that was edited has kept its place."""
    if index >= len(old) or old[index : index + 1] == new[index : index + 1]:
        return index
    if old[index] in new:
        return new.index(old[index])
    return index if len(old) == len(new) else None
