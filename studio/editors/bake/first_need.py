"""Play bakes what the game names and lacks, as `wirework run` does, but in sight of the user."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ....compiler.baking.results import KIND, Save
from ....compiler.places import source_name
from ....compiler.settings_module import compile_settings
from ....compiler.workspace import Workspace

if TYPE_CHECKING:
    from ...window import StudioWindow


def play_when_baked(window: "StudioWindow", play: Callable[[], object], scene: str = "") -> None:
    """Calls `play` at once, or after a bake that ends well. `scene` is played besides the game."""
    is_stopped = window.playing.player.state == "stopped"
    missing = _missing(window.project.workspace, scene) if is_stopped else []
    if missing and window.tabs.open(missing[0].graph) and KIND in window.tools.panels:
        panel: Any = window.tools.panels[KIND]
        window.tools.reveal()
        panel.bake_before([each.path for each in missing], play)
    else:
        play()


def _missing(workspace: Workspace, scene: str) -> list[Save]:
    """Not by the workspace's `awaited`, which leaves out the graphs that it took from another."""
    missing = [save for save, *_ in workspace.saves.values() if not save.path.is_file()]
    if not (missing and (project := workspace.project) and (project.scene or scene)):
        return []
    units = [compile_settings(workspace, project)] if project.scene else []
    units += [workspace.compile(workspace.root / scene)] if scene else []
    named = {source for unit in workspace.with_used(units) for source, _ in unit.assets}
    return [each for each in missing if source_name(each.path, workspace.root) in named]
