"""Finds grass, woods and terrains that the project's pipeline would draw whole at any distance."""

from collections.abc import Iterator

from ..graphs import GraphError
from .report import Problem
from .survey import Finding, Survey

_MESHERS = "terrain.chunked", "terrain.geomipmap", "terrain.roam"
_NEEDS = {  # for each type of scene node: any one of the steps, and what comes of having none
    "scene.grass": (("fur.shells",), "every blade within its `reach`"),
    "scene.terrain": (_MESHERS, "its whole grid"),
    "scene.vegetation": (("vegetation.forms",), "every plant in full"),
}
_ADVICE = (
    'Give it a node `visibility` of type "wirework:tiers/visibility.graph.toml", '
    'and the output `objects = { from = "visibility" }`.'
)


def missing_steps(survey: Survey) -> Iterator[Finding]:
    """A step that is bypassed has been left out on purpose."""
    wanting = [
        (unit, node)
        for unit in survey.asked
        for node in survey.graphs[unit].nodes.values()
        if node.type in _NEEDS and not node.bypass and node.keys.get("forms") is not False
    ]
    if not (wanting and (project := survey.workspace.project)):
        return
    try:
        pipeline = survey.workspace.subgraph(project.pipeline, project.file.path)
    except (GraphError, Problem):  # which the project's own file reports
        return
    if not pipeline.schedule:
        return
    present = {row.type for row in pipeline.schedule.rows}
    for used in survey.workspace.with_used([pipeline]):
        for node in survey.workspace.graph(used.path).nodes.values():
            present |= {node.type} if node.bypass else set()
    for unit, node in wanting:
        steps, cost = _NEEDS[node.type]
        if present.isdisjoint(steps):
            message = f"{pipeline.source} runs no {steps[0]}, so it draws {cost}. {_ADVICE}"
            yield unit, node.location, message
