"""What the graphs that use an audio graph need to know of it, beyond its ports."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from ....runtime.audio.mixing import LONGEST_BLOCK
from ...units import Unit

HEARD = "audio"  # the output that is heard, of several


@dataclass
class Facts:
    """Its subgraphs count too."""

    buses: set[str] = field(default_factory=set)
    longest_block: int = LONGEST_BLOCK


_FACTS: WeakKeyDictionary[Unit, Facts] = WeakKeyDictionary()


def facts_of(unit: Unit) -> Facts:
    """They are empty until it is compiled."""
    return _FACTS.setdefault(unit, Facts())
