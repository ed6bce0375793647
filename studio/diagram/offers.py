"""What can be added to a graph, and the search among it."""

import inspect
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ...compiler import pack_files
from ...compiler.dataflow.binding import type_of_graph
from ...compiler.finding import stem_of
from ...compiler.kinds import kinds
from ...compiler.units import with_subgraphs
from ...compiler.workspace import Workspace
from ...graphs import Node
from ...nodes.node_types import NodeType
from .boxes import node_box
from .fitting import is_exact, is_far_fetched, partners
from .fuzzy_marks import FUZZY
from .model import Box, Socket
from .other_names import OTHER_NAMES

# Types, and families of them, whose last word alone says too little.
_NAMED_IN_FULL = ("event", "fuzzy.and", "fuzzy.or", "move.to", "on", "tween", "variable")


class Offer(NamedTuple):
    """A type of node, and the name that a new one starts with."""

    type: str
    name: str
    doc: str
    version: int = 1
    node_type: NodeType | None = None
    is_far_fetched: bool = False  # it is found only by typing
    keys: tuple[tuple[str, Any], ...] = ()  # that a new one starts with
    is_preferred: bool = False  # to others of the same name

    @property
    def title(self) -> str:
        """What a list calls it."""
        return "  ".join([self.type, *(str(value) for _, value in self.keys)])

    def box(self, name: str, kind: str) -> Box:
        """What a new one looks like in a kind of graph."""
        return node_box(Node(name, self.type, dict(self.keys), self.version), self.node_type, kind)


_offered: dict[str, tuple[NodeType, Offer]] = {}  # the palette asks for all after each edit


def offers_for(workspace: Workspace, path: Path) -> list[Offer]:
    """The types that a graph's kind admits, and the graph files that it can use, packs' too."""
    user = workspace.compile(path)
    if (kind := kinds().get(user.kind)) is None:
        return []
    types = [each for each in workspace.catalog.types.values() if kind.admits(each)]
    if kind.name == FUZZY and kind.adapts:  # a wire from a rule must find a term's `rules`
        types = list(map(kind.adapts, types))
    # What only this kind can use comes before arithmetic.
    types.sort(key=lambda each: (kinds()["function"].admits(each), each.name))
    files = [
        Offer(
            unit.source,
            stem_of(unit.path).replace(".", "_"),
            unit.doc,
            1,
            type_of_graph(unit, unit.source, kind.has_actions),
        )
        for unit in map(workspace.compile, dict.fromkeys([*workspace.graphs, *pack_files.graphs()]))
        if unit.kind in kind.subgraphs and user not in with_subgraphs([unit])
    ]
    return [*files, *map(offer_of, types)]


def offer_of(node_type: NodeType) -> Offer:
    """Of one of the catalogue's types."""
    name = node_type.name
    if name not in _offered or _offered[name][0] is not node_type:
        new = _when_new(node_type)
        _offered[name] = node_type, Offer(name, _first_name(name), new.doc, new.version, new)
    return _offered[name][1]


def _when_new(node_type: NodeType) -> NodeType:
    """A new node has the ports that its settings' defaults give, such as a shader's uniforms."""
    if (compute := node_type.declaration.ports) is None:
        return node_type
    settings = [node_type.inputs[name] for name in inspect.signature(compute).parameters]
    if any(port.required for port in settings):
        return node_type
    try:
        return node_type.specialised({port.name: port.default for port in settings})
    except Exception:  # noqa: BLE001 - the compiler reports it, once there is such a node
        return node_type


def _first_name(type_name: str) -> str:
    family, _, word = type_name.rpartition(".")
    is_vague = family in _NAMED_IN_FULL or type_name in _NAMED_IN_FULL
    return f"{family}_{word}" if is_vague else word


def fitting(
    offers: Iterable[Offer], anchor: Socket, kind: str, *, is_at_state: bool = False
) -> list[Offer]:
    """The offers that a wire from a socket can reach, those made for its very type first."""
    found = []
    for offer in offers:
        box = offer.box("", kind)
        if (sockets := partners(box, anchor)) and not (box.state and is_at_state):
            is_remote = all(is_far_fetched(box, socket, anchor) for socket in sockets)
            found.append((offer._replace(is_far_fetched=is_remote), is_exact(sockets[0], anchor)))
    return [offer for offer, _ in sorted(found, key=lambda each: not each[1])]


def matching(offers: Iterable[Offer], query: str) -> list[Offer]:
    """The offers that have every word of a query, those with it in their name first."""
    words = query.casefold().split()
    whole = "_".join(words)

    def rank(offer: Offer) -> tuple[int, ...]:
        name, type_name = offer.name.casefold(), offer.type.casefold()
        name = (
            name.removeprefix(f"{type_name.partition('.')[0]}_")
            if offer.name == _first_name(offer.type)
            else name
        )
        is_exact = whole in (name, offer.name, type_name) or ".".join(words) == type_name
        others = OTHER_NAMES.get(offer.type, ())
        is_in_name = all(word in type_name for word in words)
        is_other = any(other.startswith(" ".join(words)) for other in others)
        starts_words = all(f" {word}" in f" {offer.doc}".casefold() for word in words)
        closeness = " ".join(words) in others, name.startswith(whole), is_in_name
        closeness += is_in_name or is_other, is_in_name or starts_words
        among_exact = is_exact and not offer.is_preferred, is_exact * len(type_name)
        return not is_exact, *among_exact, *(not each for each in closeness)

    def has(offer: Offer, word: str) -> bool:
        text = " ".join([offer.doc.casefold(), *OTHER_NAMES.get(offer.type, ())])
        starts_a_word = re.search(rf"(?<![a-z]){re.escape(word)}", text)
        return bool(starts_a_word) or word in f"{offer.title} {offer.name}".casefold()

    found = [offer for offer in offers if all(has(offer, word) for word in words)]
    if not words:
        found = [offer for offer in found if not offer.is_far_fetched] or found
    return sorted(found, key=rank)
