"""What other graphs, and the studio, can learn of a compiled animation graph."""

import weakref
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...dataflow.declarations import Declared
from ...units import Unit


class Need(NamedTuple):
    """A node that a model must suit."""

    path: str  # through any subgraphs
    definition: Any
    settings: dict[str, Any]
    names: dict[str, str]  # which settings name a `joint` or a `morph`


@dataclass
class Facts:
    """All but the model take in those of its subgraphs."""

    model: str = ""
    motions: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    variables: dict[str, Declared] = field(default_factory=dict)
    has_root_motion: bool = False
    needs: list[Need] = field(default_factory=list)


_FACTS: weakref.WeakKeyDictionary[Unit, Facts] = weakref.WeakKeyDictionary()


def facts_of(unit: Unit) -> Facts:
    """Compiling fills them in, as far as the graph's faults allow."""
    return _FACTS.setdefault(unit, Facts())
