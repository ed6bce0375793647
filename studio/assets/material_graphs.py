"""Open as Graph: makes a graph of a model's material, and has the model use it."""

import functools
import itertools
import re
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from ...compiler.finding import source_name
from ...graphs import EditError, GraphError
from ...runtime.assets.settings import SettingsFile, settings_path
from ..errands import run_aside
from .history import Step, content_of, replace
from .settings_edits import with_value

if TYPE_CHECKING:
    from ..window import StudioWindow

FOLDER, KEY = "materials", "graph"
_UNNAMED = re.compile(r"material(_\d+)+")  # as `material_names` gives them
Files = dict[Path, bytes | None]


def open_as_graph(window: "StudioWindow", model: Path, material: str) -> None:
    """One step of the asset browser's history. A material that has a graph just opens that."""
    root, history, settings = window.project.root, window.assets.history, settings_path(model)
    title = material or model.stem

    def take(made: "Future[tuple[Path, Files]]") -> None:
        try:
            graph, files = made.result()
            before = {**dict.fromkeys(files), settings: content_of(settings)}
            written = source_name(graph, model.parent)
            after = with_value(before[settings], ("materials", material, KEY), written)
            now = {**files, settings: after}
            redo = functools.partial(_make, window, graph, before, now)
            redo()
        except (EditError, GraphError, OSError) as error:
            history.refused.emit(f"Can't open {title} as a graph", error)
        else:
            undo = functools.partial(_unmake, window, graph, now, before)
            history.note(Step(f"Open {title} as a graph", undo, redo))

    if (graph := _graph_of(model, material)) and graph.is_file():
        window.tabs.open(graph)
    else:
        window.say(f"Reading {model.name}…")
        run_aside(window, lambda: _imported(model, material, root / FOLDER), take)


def _make(window: "StudioWindow", graph: Path, before: Files, after: Files) -> None:
    replace(before, after)
    window.tabs.open(graph)


def _unmake(window: "StudioWindow", graph: Path, after: Files, before: Files) -> None:
    editor = next((each for each in window.tabs.editors() if each.document.path == graph), None)
    if editor and editor.document.modified:
        raise EditError(f"{graph.name} has been edited since, and that would be lost.")
    replace(after, before)
    if editor:
        window.tabs.discard(editor)


def _graph_of(model: Path, material: str) -> Path | None:
    try:
        data = SettingsFile(content_of(settings_path(model)) or b"").data
        return (model.parent / data["materials"][material][KEY]).resolve()
    except (GraphError, KeyError, TypeError):
        return None


def _imported(model: Path, material: str, folder: Path) -> tuple[Path, Files]:
    """The graph's path, and the content of it and of its new textures, which are taken back."""
    from ...compiler.kinds.material.importing import import_material, material_names

    name = material
    if not material:
        name, *others = [n for n in material_names(model) if _UNNAMED.fullmatch(n)] or [""]
        if others:
            raise EditError("several materials have no name, so settings can't tell them apart.")

    stem = re.sub(r"\W+", "_", f"{model.stem} {material}").strip("_").lower() or "material"
    names = (f"{stem}{f'_{n}' * (n > 1)}.graph.toml" for n in itertools.count(1))
    graph = next(folder / name for name in names if not (folder / name).exists())
    former, files = set(folder.glob(f"{stem}_*")), Files()
    try:
        files[graph] = import_material(model, graph, name).encode()
    finally:
        for texture in set(folder.glob(f"{stem}_*")) - former:
            files[texture] = texture.read_bytes()
            texture.unlink()
    return graph, files
