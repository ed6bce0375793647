"""`screen`: an activity with a tree of widgets, whose exits are triggers."""

from collections.abc import Iterator

from ....graphs import GraphFile
from ....graphs.diagnostics import Location
from ...control import SUBGRAPHS
from ...control.chart import Chart
from ...control.checks import warn
from ...control.transitions import mentions
from ...dataflow import Dataflow
from ...units import Job
from .. import Kind
from ..activity import check_halts
from .emitter import write_screen
from .ports import STYLE, adapt, complete
from .reading import FLAGS, read_screen
from .styles import paths_in


def _compile(job: Job, kind: Kind) -> None:
    chart = Chart(Dataflow(job, kind), has_runs=True)
    check_halts(chart)
    screen = read_screen(chart)
    parts = screen.root.walk() if screen else ()
    styled = [(part.bound.at(STYLE), each) for part in parts for each in part.wired_style.values()]
    warn(chart, loose=styled)
    if screen and not job.report.failed:
        write_screen(chart, screen)


def _mentions(graph: GraphFile) -> Iterator[tuple[Location, str]]:
    yield from mentions(graph)
    yield from ((location, "path") for location in paths_in(graph))


KIND = Kind(
    "screen",
    _compile,
    subgraphs=SUBGRAPHS,
    supplies=("Context",),
    sections=("inputs", "variables", "events"),
    settings=("layer", *FLAGS, "theme", "colors", "styles", "while_paused"),
    has_actions=True,
    has_children=True,
    has_widgets=True,
    mentions=_mentions,
    own_types=("screen.exit", "screen.on_back"),
    adapts=adapt,
    completes=complete,
)
