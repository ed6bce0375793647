"""Checks and completes an expression while it is typed, with the compiler's own parser."""

import keyword
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...compiler.dataflow.events import Events
from ...compiler.dataflow.graph_parser import GraphParser
from ...compiler.emit.code import quoted
from ...compiler.expressions.conversions import convert
from ...compiler.expressions.form import Expr, Read
from ...compiler.expressions.functions import FUNCTIONS
from ...compiler.expressions.parser import CONSTANTS
from ...compiler.report import Problem
from ...graphs.diagnostics import suggestion
from ...nodes.port_types import ANY, COLOR, FLOAT, QUAT, VEC2, VEC3, Generic, Plain, PortType, core
from ...nodes.ports import fields_of

_COMPONENTS: dict[PortType, str] = {VEC2: "xy", VEC3: "xyz", QUAT: "xyzw", COLOR: "rgba"}
_LAST_WORD = re.compile(r"(?<![\w.])((?:[^\W\d]\w*(?:\[\w+\])?\.)*)([^\W\d]\w*)?$")
_STATE = re.compile(r"""\bIn\(\s*["']?([^"'()]*)$""")


@dataclass(frozen=True)
class Scope:
    """What an expression can read, and what it must give."""

    names: Mapping[str, PortType]
    wanted: PortType = ANY
    makes_ports: bool = False  # of the names that it doesn't know
    events: Events | None = None  # in a graph that runs in time
    states: Mapping[str, str] = field(default_factory=dict)  # by name or id

    def fault(self, text: str) -> str:
        """What is wrong with an expression, if anything."""
        faults = []
        for assumed in (FLOAT, VEC3):  # for a port that has no value yet, and so no type
            try:
                value = self._parse(text, assumed)
                if not isinstance(core(self.wanted), Generic):
                    convert(value, self.wanted)
            except Problem as problem:
                faults.append(str(problem))
            else:
                return ""
        return faults[0][:1].upper() + faults[0][1:]

    def completions(self, before: str) -> tuple[str, list[str]]:
        """The word that some text ends in, and what it could become."""
        if self.states and (match := _STATE.search(before[-200:])):
            start = match[1].casefold()
            names = (name for name in sorted(self.states) if name.casefold().startswith(start))
            return match[0].removeprefix("In("), [f"{quoted(name)})" for name in names]
        if (match := _LAST_WORD.search(before[-200:])) is None:
            return "", []
        owner, word = match[1], match[2] or ""
        if owner:
            words = [*self._fields(owner[:-1]), *self._event_parts(owner)]
        else:
            functions = [*["In"] * bool(self.states), *sorted(FUNCTIONS)]
            words = [*sorted(self.names), *self._event_parts("")]
            words += [*(f"{name}(" for name in functions), *CONSTANTS]
        if keyword.iskeyword(word) or word in words:  # so that Enter enters what is complete
            return word, []
        return word, [each for each in words if each.casefold().startswith(word.casefold())]

    def _event_parts(self, owner: str) -> list[str]:
        """The fields of the event so far, and the next word of each longer one that has any."""
        events = self.events or Events()
        longer = (name for name in events if name.startswith(owner) and events.fields_of(name))
        words = {f"{name.removeprefix(owner).partition('.')[0]}." for name in longer}
        return [*(events.fields_of(owner[:-1]) if owner else ()), *sorted(words)]

    def _fields(self, owner: str) -> list[str]:
        try:
            found = self._parse(owner, FLOAT).type
        except Problem:
            return []
        is_record = isinstance(found, Plain) and found.is_record
        return list(fields_of(found.python) if is_record else _COMPONENTS.get(found, ""))  # pyright: ignore[reportAttributeAccessIssue]

    def _parse(self, text: str, assumed: PortType) -> Expr:
        names = {unicodedata.normalize("NFKC", name): each for name, each in self.names.items()}

        def lookup(name: str) -> Expr:
            if name not in names and not self.makes_ports:
                advice = suggestion(name, names, "Declare it, or check the spelling.")
                raise Problem(f"there is no input or variable {name!r}.{advice}")
            found = names.get(name, ANY)
            return Read(assumed if isinstance(found, Generic) else found, "input", name)

        return GraphParser(lookup, self.events, self.states).parse(text)
