"""Checks and completes an expression while it is typed, with the compiler's own parser."""

import keyword
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from ...compiler.expressions.conversions import convert
from ...compiler.expressions.form import Expr, Read
from ...compiler.expressions.functions import FUNCTIONS
from ...compiler.expressions.parser import CONSTANTS, Parser
from ...compiler.report import Problem
from ...graphs.diagnostics import suggestion
from ...nodes.port_types import ANY, COLOR, FLOAT, QUAT, VEC2, VEC3, Generic, Plain, PortType, core
from ...nodes.ports import fields_of

_COMPONENTS: dict[PortType, str] = {VEC2: "xy", VEC3: "xyz", QUAT: "xyzw", COLOR: "rgba"}
_LAST_WORD = re.compile(r"(?<![\w.])((?:[^\W\d]\w*(?:\[\w+\])?\.)*)([^\W\d]\w*)?$")


@dataclass(frozen=True)
class Scope:
    """What an expression can read, and what it must give."""

    names: Mapping[str, PortType]
    wanted: PortType = ANY
    makes_ports: bool = False  # of the names that it doesn't know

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
        if (match := _LAST_WORD.search(before[-200:])) is None:
            return "", []
        owner, word = match[1], match[2] or ""
        if owner:
            words = self._fields(owner[:-1])
        else:
            words = [*sorted(self.names), *(f"{name}(" for name in sorted(FUNCTIONS)), *CONSTANTS]
        if keyword.iskeyword(word) or word in words:  # so that Enter enters what is complete
            return word, []
        return word, [each for each in words if each.casefold().startswith(word.casefold())]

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

        return Parser(lookup).parse(text)
