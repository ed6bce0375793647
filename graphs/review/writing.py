"""Changes a file's text until it holds some data. What already fits keeps its bytes."""

import uuid
from collections.abc import Mapping
from typing import Any

import tomlrt

from ..conflicts import CONFLICTS
from ..edits import move_key, multiline_string, plain
from .lists import origins
from .references import NAMED, Part, layout_key
from .values import Data, frozen, same, table_at

_ADVICE = "Unresolved: make the graph above as it should be, then delete this table."


class Rewriter:
    """A `donor` is the same place in another text. What is new is copied from there, as spelled."""

    def __init__(self, text: str) -> None:
        self.root = tomlrt.loads(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._texts: dict[str, str] = {}  # tomlrt can't make a multi-line string
        self._token = uuid.uuid4().hex

    def text(self) -> str:
        """The text as it is now."""
        first, *rest = tomlrt.dumps(self.root).split(f'"{self._token}')
        for number, _, after in (piece.partition('"') for piece in rest):
            first += multiline_string(self._texts[number]).replace("\n", self._newline) + after
        return first

    def rename(self, names: Mapping[Part, str]) -> None:
        """Renames the keys of parts, which keep their places and comments. Mentions are left."""
        for section in (*NAMED, "layout") if names else ():
            table: Any = table_at(self.root, section)
            new = {
                key: layout_key(key, names)
                if section == "layout"
                else names.get(Part(section, key))
                for key in table
            }
            new = {key: name for key, name in new.items() if name not in (None, key)}
            if new:
                ranks = {new.get(key, key): rank for rank, key in enumerate(table)}
                # Out of the way first, since one may take the name that another gives up.
                for key in new:
                    move_key(table, key, self._token + key)
                for key, name in new.items():
                    move_key(table, self._token + key, name)
                table.sort(key=ranks.__getitem__)

    def write(self, data: Data, donor: Any = None) -> None:
        """Makes the text hold the data."""
        conflicts = data.get(CONFLICTS)
        is_first = isinstance(conflicts, list) and CONFLICTS not in self.root
        self._table(
            self.root, {k: v for k, v in data.items() if k != CONFLICTS or not is_first}, donor
        )
        if is_first:
            self.root[CONFLICTS] = tomlrt.AoT([self._spelled(each) for each in data[CONFLICTS]])
            for table in self.root[CONFLICTS]:
                table.header_comment = _ADVICE

    def _table(self, table: Any, wanted: Data, donor: Any) -> None:
        for key in [key for key in table if key not in wanted]:
            del table[key]
        is_growing = len(table) < len(wanted)
        for key, value in wanted.items():
            model = donor.get(key) if isinstance(donor, dict) else None
            if key not in table:
                is_section = table is self.root and isinstance(value, dict) and model is None
                table[key] = (
                    tomlrt.Table.section() if is_section else self._new(table, value, model)
                )
            self._update(table, key, value, model)
        if is_growing and list(table) != list(wanted):
            table.sort(key={key: rank for rank, key in enumerate(wanted)}.__getitem__)

    def _update(self, holder: Any, key: str | int, wanted: Any, donor: Any) -> None:
        present = holder[key]
        if isinstance(present, dict) and isinstance(wanted, dict):
            self._table(present, wanted, donor)
        elif isinstance(present, list) and isinstance(wanted, list) and _fits(present, wanted):
            if not same(plain(present), wanted):
                self._list(present, wanted, donor if isinstance(donor, list) else [])
        elif not same(self._meant(present), wanted):
            holder[key] = self._new(holder, wanted, donor)
            if isinstance(wanted, dict | list):
                self._update(holder, key, wanted, donor)

    def _list(self, items: Any, wanted: list[Any], donor: list[Any]) -> None:
        sources, models = origins(plain(items), wanted), origins(plain(donor), wanted)
        ranks = {source: rank for rank, source in enumerate(sources) if source is not None}
        for index in reversed(range(len(items))):
            if index not in ranks:
                del items[index]
        order = [ranks[index] for index in sorted(ranks)]
        if order != sorted(order):
            in_turn = iter(order)
            items.sort(key=lambda _: next(in_turn))
        for index, (source, model, value) in enumerate(zip(sources, models, wanted, strict=True)):
            model = None if model is None else donor[model]
            if source is None:
                items.insert(index, self._new(items, value, model))
            self._update(items, index, value, model)

    def _new(self, holder: Any, value: Any, donor: Any) -> Any:
        has_headers = isinstance(donor, tomlrt.AoT) or getattr(donor, "is_inline", None) is False
        takes_headers = isinstance(holder, tomlrt.Document | tomlrt.AoT) or (
            isinstance(holder, tomlrt.Table) and not holder.is_inline
        )
        is_table = isinstance(donor, dict) and isinstance(value, dict)
        is_list = isinstance(donor, list) and isinstance(value, list) and _fits(donor, value)
        if (is_table or is_list) and (takes_headers or not has_headers):
            return donor
        return self._spelled(value)

    def _spelled(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._spelled(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self._spelled(item) for item in value]
        if isinstance(value, str) and "\n" in value:
            self._texts[number := str(len(self._texts))] = str(frozen(value))
            return self._token + number
        return value

    def _meant(self, value: Any) -> Any:
        if isinstance(value, str) and value.startswith(self._token):
            return self._texts[value.removeprefix(self._token)]
        return plain(value)


def _fits(items: list[Any], wanted: list[Any]) -> bool:
    """`[[tables]]` can be neither empty nor anything else."""
    return not isinstance(items, tomlrt.AoT) or (
        bool(wanted) and all(type(w) is dict for w in wanted)
    )
