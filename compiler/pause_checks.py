"""Finds attached graphs that would stop with the world while they hold its pause."""

from collections.abc import Iterator

from .kinds.scene.contents import is_attached
from .survey import Finding, Survey
from .units import with_subgraphs


def stuck_holds(survey: Survey) -> Iterator[Finding]:
    """Only the attached graph's mark counts, so the fault is told where a scene attaches it."""
    holders = {
        unit
        for unit, graph in survey.graphs.items()
        if any(node.type == "game.hold_pause" and not node.bypass for node in graph.nodes.values())
    }
    for scene in (unit for unit in survey.asked if holders and unit.kind == "scene"):
        for name, node_type in scene.nodes.items():
            node, unit = survey.graphs[scene].nodes[name], node_type.definition
            if node.bypass or not is_attached(node_type) or unit not in survey.graphs:
                continue
            holder = next((each for each in with_subgraphs([unit]) if each in holders), None)
            if holder and not survey.graphs[unit].settings.get("while_paused"):
                message = (
                    f"it would stop with the world, so the game.hold_pause in {holder.source} "
                    f"could never let go. Put `while_paused = true` at the top of {unit.source}."
                )
                yield scene, node.location, message
