"""The names and events that a project's sounds have, and the slips in the nodes that use them."""

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..graphs import GraphFile
from ..graphs.diagnostics import Location, suggestion
from ..graphs.model import Node
from ..nodes.library import scene_sound, sound, sound_control
from ..nodes.node_types import NodeType
from ..runtime.assets.files import AssetError
from ..runtime.assets.settings import read_settings
from ..runtime.audio.lengths import READERS, facts_of
from ..runtime.audio.playbacks import MUSIC
from ..runtime.events import SOUND_ENDED, VIDEO_ENDED
from .dataflow.events import name_fault
from .places import path_of
from .report import Problem
from .survey import Finding, Survey
from .units import Unit

_PLAYERS = scene_sound.place_sound, sound.play, sound.Perform
_VIDEOS = "scene.video", "ui.video"


def sound_events(graphs: Mapping[Unit, GraphFile], root: Path) -> set[str]:
    """What the marks and the ends of some graphs' sounds and videos send."""
    events = {
        f"{end}.{name}" for name in _names(graphs) if name for end in (SOUND_ENDED, VIDEO_ENDED)
    }
    for source in {source for unit in graphs for source, form in unit.assets if form == "media"}:
        with contextlib.suppress(AssetError):  # the file's own check says why
            events |= read_settings(path := path_of(source, root)).marks.keys()
            if path.suffix.lower() in READERS:
                events |= {each.name for each in facts_of(path).markers}
    for unit, graph in graphs.items():
        for node, node_type in _live(unit, graph):
            if _plays_media(node_type):
                events |= {str(mark.get("event")) for _, mark in _marks(node)}
    return events


def sound_slips(survey: Survey) -> Iterator[Finding]:
    """Each would only be silent in the game."""
    names: set[str | None] | None = None
    for unit in survey.asked:
        for node, node_type in _live(unit, survey.graphs[unit]):
            if node_type.definition in (*_PLAYERS, sound.music) or node_type.name in _VIDEOS:
                faults = _playing_faults(survey, unit, node, node_type)
                yield from ((unit, location, message) for location, message in faults)
            elif _controls(node_type) and isinstance(name := node.keys.get("name"), str) and name:
                names = names or _names(survey.graphs)
                is_sure = survey.is_complete and None not in names
                if is_sure and name not in names and not survey.is_in_python(name):
                    advice = suggestion(name, filter(None, names), "Give it to one as its `name`.")
                    yield unit, (*node.location, "name"), f"no sound is named {name!r}.{advice}"


def _live(unit: Unit, graph: GraphFile) -> Iterator[tuple[Node, NodeType]]:
    for name, node_type in unit.nodes.items():
        if name in graph.nodes and not graph.nodes[name].bypass:
            yield graph.nodes[name], node_type


def _controls(node_type: NodeType) -> bool:
    return getattr(node_type.definition, "__module__", "") == sound_control.__name__


def _plays_media(node_type: NodeType) -> bool:
    return node_type.name.startswith(
        ("sound.", "speech.", "scene.sound", "scene.video", "ui.video")
    )


def _names(graphs: Mapping[Unit, GraphFile]) -> set[str | None]:
    """None stands for one that is wired."""
    names: set[str | None] = set()
    for unit, graph in graphs.items():
        for node, node_type in _live(unit, graph):
            if node_type.definition is sound.music:
                names.add(MUSIC)
            elif _plays_media(node_type) and not _controls(node_type):
                is_named = "Place" in node_type.needs or node_type.name == "ui.video"
                name = node.keys.get("name", node.name if is_named else "")
                names.add(name if isinstance(name, str) else None)
    return names


def _marks(node: Node) -> Iterator[tuple[Location, Mapping[str, Any]]]:
    marks = node.keys.get("marks")
    for index, mark in enumerate(marks if isinstance(marks, list) else ()):
        if isinstance(mark, Mapping):
            yield (*node.location, "marks", index), mark


def _playing_faults(
    survey: Survey, unit: Unit, node: Node, node_type: NodeType
) -> Iterator[tuple[Location, str]]:
    keys, length = node.keys, None
    if not (keys.get("file") or keys.get("files") or node_type.definition is sound.music):
        others = ", or several `files`" * ("files" in node_type.inputs)
        yield node.location, f"it plays nothing. Give it a `file`{others}."
    near, reach = keys.get("near", 1.0), keys.get("range", 50.0)
    if isinstance(near, int | float) and isinstance(reach, int | float) and near > reach:
        message = f"`near` is {near:g} m, which is beyond its `range` of {reach:g} m. Change one."
        yield (*node.location, "near"), message
    if keys.get("marks") and isinstance(file := keys.get("file"), str) and not keys.get("files"):
        with contextlib.suppress(AssetError, Problem):
            length = facts_of(survey.workspace.find(file, unit.path)).length
    for location, mark in _marks(node):
        event, at = str(mark.get("event", "")), mark.get("at", 0)
        if fault := name_fault(event):
            yield location, fault
        elif length is not None and isinstance(at, int | float) and at > length:
            yield location, f"{event!r} is at {at:g} s, and the file lasts only {length:.4g} s."
