"""The lines that graphs speak: their slips, and their takes for a pack."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..graphs import Diagnostic, GraphFile
from ..graphs.model import Node
from ..nodes.library.speech import Prepare, Say
from ..runtime.audio.speech.scripts import (
    DEFAULT_VOICE,
    NO_EXTRA,
    Script,
    SpeechError,
    model_file,
)
from ..runtime.packs.archive import Progress
from .survey import Finding, Survey
from .units import Unit
from .workspace import Workspace

_UNKNOWN = (
    "its line isn't known until the game runs, so players need the `speech` extra and the voice "
    "to hear it. List the lines that it can have in a speech.prepare."
)


def speech_slips(survey: Survey) -> Iterator[Finding]:
    """Each would only be silent in the game."""
    told = set[str]()
    for unit in survey.asked:
        for node, port in _speakers(unit, survey.graphs[unit]):
            from ..runtime.audio.speech.synthesis import has_extra

            if not node.keys.get(port):
                yield unit, node.location, f"it says nothing. Give it `{port}`."
            for fault in dict.fromkeys(each.fault for each in _scripts(node, port) or ()):
                if fault:
                    yield unit, (*node.location, port), f"{fault}."
            if isinstance(voice := node.keys.get("voice"), str):
                try:
                    model_file(voice, survey.workspace.root)
                except SpeechError as error:
                    yield unit, (*node.location, "voice"), f"{error}."
            if not (told or has_extra()):
                told.add(NO_EXTRA)
                yield unit, node.location, f"{NO_EXTRA}."


def takes_for_pack(
    workspace: Workspace, units: Iterable[Unit], progress: Progress
) -> tuple[dict[str, Path], list[Diagnostic]]:
    """The files of all the lines that are typed in graphs, by their paths in the pack."""
    speaking = [u for u in units if any(e.definition in (Say, Prepare) for e in u.nodes.values())]
    if not speaking:
        return {}, []
    from ..runtime.audio.speech.store import cached_path, packed_path, take_for

    graphs = [(unit, workspace.graph(unit.path)) for unit in speaking]
    nodes = [(graph, *each) for unit, graph in graphs for each in _speakers(unit, graph)]
    is_prepared = any(port == "texts" for _, _, port in nodes)
    files, faults = dict[str, Path](), dict[object, Diagnostic]()
    for done, (graph, node, port) in enumerate(nodes):
        progress(f"Speaking {node.name}", done / len(nodes))
        if (scripts := _scripts(node, port)) is None and not is_prepared:
            faults[len(faults)] = graph.toml.diagnostic(node.location, _UNKNOWN, "warning")
        for script in (each for each in scripts or () if each.words):
            try:
                if script.fault:
                    raise SpeechError(script.fault)
                key, _ = take_for(script, workspace.root)
                files[packed_path(key)] = cached_path(key)
            except SpeechError as error:
                message = f"its line can't be packed: {error}."
                faults.setdefault(message, graph.toml.diagnostic(node.location, message))
    return files, list(faults.values())


def _speakers(unit: Unit, graph: GraphFile) -> Iterator[tuple[Node, str]]:
    """Each with the port that has its words."""
    for name, node_type in unit.nodes.items():
        node = graph.nodes.get(name)
        if node and not node.bypass and node_type.definition in (Say, Prepare):
            yield node, "text" if node_type.definition is Say else "texts"


def _scripts(node: Node, port: str) -> list[Script] | None:
    """None if they depend on a wire."""
    keys = node.keys
    texts = [keys.get(port, "")] if port == "text" else keys.get(port, [])
    voice, speed = keys.get("voice", DEFAULT_VOICE), keys.get("speed", 1.0)
    speaker = keys.get("speaker", "")
    if not (isinstance(texts, list) and isinstance(speed, int | float)):
        return None
    if not all(isinstance(each, str) for each in (voice, speaker, *texts)):
        return None
    return [Script(text, voice, float(speed), speaker) for text in texts]
