"""The types of variables and of events' fields. SCXML declares none, so they come from use."""

from collections.abc import Iterable

from .....nodes.library.structure import CONSTANTS
from ....dataflow.events import TAKEN_FIELDS
from ....emit.names import Names
from ....report import Problem

# A type is spelled as in a graph file, with nothing where it isn't known: `list[]`.
UNKNOWN = ""
NUMBERS = ("int", "float")

_MAX_READINGS = 12
# How freely the type of a field that the chart never sends is guessed: each only as a last resort.
_FROM_NEIGHBOURS, _FROM_TESTS = 1, 2


def item_of(list_type: str) -> str | None:
    """The type of a list's items, or None for what is no list."""
    return list_type[5:-1] if list_type.startswith("list[") else None


def joined(one: str, other: str) -> str:
    """The type that holds the values of both."""
    if one == other or UNKNOWN in (one, other):
        return one or other
    if one in NUMBERS and other in NUMBERS:
        return "float"
    if (first := item_of(one)) is not None and (second := item_of(other)) is not None:
        return f"list[{joined(first, second)}]"
    raise Problem(f"it mixes {one} and {other}, and a value has one type")


class DataModel:
    """What has been learnt, over all the readings of a file."""

    def __init__(self) -> None:
        self.variables: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._carried: dict[str, dict[str, None]] = {}  # the fields of each event
        self._field_types: dict[str, dict[str, str]] = {}
        self._field_names: dict[str, str] = {}
        self._field_namer = Names(TAKEN_FIELDS)
        self._has_learnt = self._lacks_a_field = False
        self._guessing = self._readings = 0

    def learns_more(self) -> bool:
        """Whether another reading could give another result."""
        self._readings += 1
        may_guess = self._lacks_a_field and not self._has_learnt and self._guessing < _FROM_TESTS
        self._guessing += may_guess
        goes_on = (self._has_learnt or may_guess) and self._readings < _MAX_READINGS
        self._has_learnt = self._lacks_a_field = False
        return goes_on

    def declare(self, variables: Iterable[str]) -> None:
        """Starts a reading, and names the variables so that expressions can read them."""
        self.variables = {each: self.variables.get(each, UNKNOWN) for each in variables}
        events = (event.partition(".")[0] for event in self._carried)
        self._names = Names().claim(self.variables, avoid=(*CONSTANTS, *events))

    def name_of(self, variable: str) -> str:
        """A variable's name in the graph."""
        return self._names[variable]

    def assign(self, variable: str, value_type: str) -> None:
        """Notes that a variable gets a value of some type."""
        self._widen(self.variables, variable, value_type)

    def name_of_field(self, field: str) -> str:
        """A field's name in the graph, where it is a port as well."""
        if field not in self._field_names:
            self._field_names |= self._field_namer.claim([field])
        return self._field_names[field]

    def send(self, event: str, field: str, value_type: str) -> None:
        """Notes that an event carries a value of some type."""
        self._widen(self._family(event), field, value_type)
        self._carried.setdefault(event, {})[field] = None

    def field(self, event: str, field: str, wanted: str, is_tested: bool) -> str:
        """The type of a field that is read where a type is `wanted`, or as a condition."""
        if not (found := self._family(event).get(field)):
            self._lacks_a_field = True
            if not wanted or self._guessing < (_FROM_TESTS if is_tested else _FROM_NEIGHBOURS):
                return UNKNOWN
            found = "float" if wanted in NUMBERS else wanted
        self.send(event, field, found)
        return found

    def payloads(self) -> dict[str, dict[str, str]]:
        """The types of each event's fields, by their names in the graph."""
        return {
            event: {self.name_of_field(field): self._family(event)[field] for field in fields}
            for event, fields in self._carried.items()
        }

    def _family(self, event: str) -> dict[str, str]:
        """`hurt.fire` is heard as `hurt`, so a field has one type in both."""
        return self._field_types.setdefault(event.partition(".")[0], {})

    def _widen(self, types: dict[str, str], name: str, value_type: str) -> None:
        wider = joined(types.get(name, UNKNOWN), value_type)
        self._has_learnt |= wider != types.get(name)
        types[name] = wider
