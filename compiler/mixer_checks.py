"""Finds sounds that go to a bus which the mixer lacks, and logic that sets an input it lacks."""

from collections.abc import Iterator

from ..graphs import GraphError
from ..graphs.diagnostics import listing, suggestion
from ..runtime.audio.mixing import MASTER, STOCK_BUSES
from .kinds.audio.facts import facts_of
from .mixers import default_buses, mixer_of
from .report import Problem
from .survey import Finding, Survey


def unknown_buses(survey: Survey) -> Iterator[Finding]:
    """Outside a project, any mixer may come."""
    try:
        mixer = mixer_of(survey.workspace)
    except (GraphError, Problem):  # which the project's own file reports
        return
    if not survey.workspace.project or (mixer and not (mixer.code and mixer.kind == "audio")):
        return
    buses = sorted(facts_of(mixer).buses) if mixer else STOCK_BUSES
    inputs = list(mixer.interface.inputs) if mixer else []
    whose = f"the mixer {mixer.source}" if mixer else "the stock mixer"
    own = "" if mixer else ", in an audio graph that `mixer` in wirework.toml names"
    for unit in survey.asked:
        graph, mentions = survey.graphs[unit], survey.mentions[unit]
        named = [(each.location, each.text) for each in mentions if each.role == "bus"]
        for at, bus in (*named, *default_buses(graph, unit)):
            node = graph.nodes.get(str(at[1])) if at[0] == "nodes" else None
            # A subgraph may well pass it on to a setting.
            plays = node and not (node.type.startswith("settings.") or node.type.endswith(".toml"))
            is_volume = bus == MASTER and not plays
            if bus not in buses and not is_volume and not (node and node.bypass):
                cure = f"It has {listing(buses) or 'none'}. Add an audio.bus node{own}."
                yield unit, at, f"{whose} has no bus {bus!r}.{suggestion(bus, buses, cure)}"
        for at, role, name in mentions:
            if role == "mixer_input" and name not in inputs:
                advice = suggestion(name, inputs, f"Declare it under [inputs]{own}.")
                yield unit, at, f"{whose} has no input {name!r}.{advice}"
