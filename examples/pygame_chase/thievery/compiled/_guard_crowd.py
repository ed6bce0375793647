"""The crowd form of Guard.

Generated from graphs/guard.graph.toml.
Edit the graph, not this file.
"""

from typing import ClassVar

from wirework.runtime.crowds.chart import SingleCharts


class GuardCrowd(SingleCharts):
    SOURCES: ClassVar = {".courage": "3ceeef91", ".guard": "322d4de0"}
    WARNINGS: ClassVar = [
        "graphs/guard.graph.toml: the whole crowd runs agent by agent, as the variable 'hunters' is shared by a squad.",
    ]
