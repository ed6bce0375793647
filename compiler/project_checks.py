"""The checks that take all of a project's graphs. The command and the studio call this."""

import contextlib
from collections.abc import Iterable

from ..graphs import Diagnostic, GraphError
from .animation_checks import unknown_motions
from .clip_checks import wrong_targets
from .event_checks import unanswered_events
from .font_checks import damaged_fonts
from .input_map import unknown_actions
from .layer_checks import unknown_layers
from .mixer_checks import unknown_buses
from .object_checks import unknown_objects
from .own_settings import unknown_settings
from .pause_checks import stuck_holds
from .places import node_files, why_read_only
from .receiver_checks import unheard_probes
from .refactoring.mentions import mentions
from .sharing_checks import clashing_events, clashing_variables
from .sound_checks import sound_slips
from .spoken_lines import speech_slips
from .step_checks import missing_steps
from .survey import Survey
from .units import Unit
from .workspace import Workspace

_CHECKS = (
    unanswered_events,
    unheard_probes,
    clashing_events,
    clashing_variables,
    unknown_objects,
    unknown_layers,
    unknown_actions,
    unknown_settings,
    stuck_holds,
    unknown_motions,
    wrong_targets,
    missing_steps,
    unknown_buses,
    sound_slips,
    speech_slips,
    damaged_fonts,
)


def project_warnings(workspace: Workspace, units: Iterable[Unit]) -> list[Diagnostic]:
    """What is wrong between some graphs, or those that they use, and all the others."""
    asked = set(filter(_is_placed, workspace.with_used(units)))
    if not asked:
        return []
    survey = _survey(workspace, asked)
    found = (
        survey.graphs[unit].toml.diagnostic(location, message, "warning")
        for check in _CHECKS
        for unit, location, message in check(survey)
        # A node pack's graph may send and hear more events than one project has a use for.
        if not (check is unanswered_events and why_read_only(unit.path, workspace.root))
    )
    return sorted(found, key=lambda warning: (warning.path, warning.line))


def _is_placed(unit: Unit) -> bool:
    """Whether it is a scene, or can use the world that one makes."""
    return bool(unit.interface.exits) or unit.interface.uses_context or unit.kind == "scene"


def _survey(workspace: Workspace, asked: set[Unit]) -> Survey:
    others = map(workspace.compile, workspace.graphs) if workspace.project else ()
    units = sorted(workspace.with_used([*asked, *others]), key=lambda unit: unit.path)
    graphs = {}
    for unit in filter(_is_placed, units):
        with contextlib.suppress(GraphError):
            graphs[unit] = workspace.graph(unit.path)
    python = "".join(file.read_text("utf-8", "replace") for file in node_files(workspace.root))
    return Survey(
        workspace,
        graphs,
        {unit: list(mentions(graph, unit)) for unit, graph in graphs.items()},
        [unit for unit in graphs if unit in asked],
        python.replace("'", '"'),
        is_complete=workspace.project is not None and all(unit.code for unit in units),
    )
