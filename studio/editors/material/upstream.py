"""Tells which nodes an edit has changed the value of, without compiling any."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import networkx as nx

from ....compiler.stamps import digest
from ....graphs import GraphFile
from ....graphs.model import SUFFIXES, wires_in

_WORD = re.compile(r"\w+")


def digests_of(graph: GraphFile, subgraphs: str) -> dict[str, str]:
    """One for each node, which changes with it and with whatever feeds it.

    `subgraphs` stands for the content of all the graphs that this one uses.
    """
    flow, own = nx.DiGraph(), {}
    flow.add_nodes_from(graph.nodes)
    for name, node in graph.nodes.items():
        wires = list(wires_in(node.keys, ()))
        flow.add_edges_from((wire.node, name) for wire in wires if wire.node in graph.nodes)
        read = {word for text in _texts(node.keys) for word in _WORD.findall(text)}
        read |= {wire.port for wire in wires if wire.node == "inputs"}
        inputs = [item for item in graph.inputs.items() if item[0] in read or None in read]
        inner = subgraphs * node.type.lower().endswith(SUFFIXES)
        own[name] = repr([name, node.type, node.version, node.bypass, node.keys, inputs, inner])
    groups, found = nx.condensation(flow), dict[int, str]()  # a cycle is one group
    for group in nx.topological_sort(groups):
        parts = [own[name] for name in groups.nodes[group]["members"]]
        parts += [found[each] for each in groups.predecessors(group)]
        found[group] = digest(repr(sorted(parts)).encode())
    return {name: found[groups.graph["mapping"][name]] for name in graph.nodes}


def _texts(value: Any) -> Iterator[str]:
    """Any of them may be an expression, which reads inputs by name."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _texts([each for key, each in value.items() if key != "from"])
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)
