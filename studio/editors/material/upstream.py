"""Tells which nodes an edit has changed the value of, without compiling any."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ....compiler.stamps import digest
from ....graphs import GraphFile
from ....graphs.model import SUFFIXES, wires_in

_WORD = re.compile(r"\w+")


class Upstream:
    """`subgraphs` stands for the content of all the graphs that this one uses."""

    def __init__(self, graph: GraphFile, subgraphs: str) -> None:
        self._graph, self._subgraphs = graph, subgraphs
        self._digests: dict[str, str] = {}

    def digest(self, name: str) -> str:
        """It changes with a node, and with whatever feeds it."""
        if name not in self._digests:
            nodes, inputs, seen, read = self._graph.nodes, self._graph.inputs, [name], set[str]()
            for each in seen:
                keys = nodes[each].keys
                wires = list(wires_in(keys, ()))
                words = {word for text in _texts(keys) for word in _WORD.findall(text)}
                read |= words | {wire.port or "" for wire in wires if wire.node == "inputs"}
                read |= {
                    n for wire in wires if wire.node == "inputs" and not wire.port for n in inputs
                }
                seen += sorted({wire.node for wire in wires if wire.node in nodes} - set(seen))
            tables = [
                (n, nodes[n].type, nodes[n].version, nodes[n].bypass, nodes[n].keys) for n in seen
            ]
            uses_graph = any(nodes[each].type.lower().endswith(SUFFIXES) for each in seen)
            declared = [item for item in inputs.items() if item[0] in read]
            described = repr([tables, declared, self._subgraphs * uses_graph])
            self._digests[name] = digest(described.encode())
        return self._digests[name]


def _texts(value: Any) -> Iterator[str]:
    """Any of them may be an expression, which reads inputs by name."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _texts([each for key, each in value.items() if key != "from"])
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)
