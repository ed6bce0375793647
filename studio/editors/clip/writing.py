"""Writes changes to keys into a clip's text. What hasn't changed keeps its bytes."""

import re
from collections.abc import Callable, Collection
from typing import Any

import toml_rs
import tomlrt

from ....compiler.kinds.clip.keys import read_key
from ....compiler.kinds.clip.reading import MAX_KEYS, TrackReading
from ....compiler.report import Problem
from ....graphs import Document, EditError
from ....graphs.edits import Edit, plain
from ....runtime.clips.curves import Key
from .revisions import Changed, outcome

_HEADER = re.compile(r"^\[.*", re.MULTILINE)


def written_key(key: Key) -> dict[str, Any]:
    """A key's table."""
    return {name: _written(each) for name, each in key._asdict().items() if each is not None}


def _written(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def write_keys(edit: Edit, track: TrackReading, changed: Changed) -> None:
    """Keys that can't be read stay as they are. Raises `EditError`."""
    location, count = (*track.node.location, "keys"), len(track.keys)
    if edit.get(location) is None:
        edit.set(location, [])
    items, after = edit.get(location), outcome(track, changed)
    if not isinstance(items, list) or track.channel is None:
        raise EditError(f"track {track.node.name!r} has a fault. Mend it in the text first.")
    if len(after) > MAX_KEYS:
        raise EditError(f"a track has {MAX_KEYS:,} keys at most.")
    was_empty, is_reordered = not items, False
    for place, (key, index) in enumerate(after):
        is_reordered |= place > 0 and index < after[place - 1][1]
        if index >= count:
            items.append(_checked(track, key))
        elif key is not track.keys[index]:
            _rewrite(items[track.places[index]], track, track.keys[index], key)
    gone = set(range(count)).difference(index for _, index in after)
    for place in sorted((track.places[index] for index in gone), reverse=True):
        del items[place]
    if is_reordered and track.places == sorted(track.places):  # an order of the author's own stays
        _sort(items)
    if was_empty and items and isinstance(items, tomlrt.Array):
        items.set_multiline(multiline=True)


def _checked(track: TrackReading, key: Key) -> dict[str, Any]:
    assert track.channel
    try:
        read_key(table := written_key(key), track.channel)
    except Problem as problem:
        raise EditError(f"track {track.node.name!r}: {problem}") from None
    return table


def _rewrite(item: dict[str, Any], track: TrackReading, old: Key, new: Key) -> None:
    if old[1:] != new[1:]:
        _checked(track, new)
    for name, before, after in zip(Key._fields, old, new, strict=True):
        if after == before:
            continue
        parts = item.get(name)
        if after is None:
            del item[name]
        elif isinstance(parts, list) and isinstance(after, tuple) and len(parts) == len(after):
            for part, number in enumerate(after):
                if parts[part] != number:
                    parts[part] = number
        else:
            item[name] = _written(after)


def _sort(items: list[Any]) -> None:
    """An item with no time stays behind the one that it follows."""
    times, time = [], 0.0
    for item in items:
        if isinstance(item, dict) and type(item.get("at")) in (int, float):
            time = item["at"]
        times.append(time)
    ranks = iter(times)
    items.sort(key=lambda _: next(ranks))


def edit_tracks(
    document: Document, label: str, names: Collection[str], change: Callable[[Edit], object]
) -> None:
    """One step that changes only what is inside some tracks.

    Parsing a long clip for editing takes far longer than the change, so where those tracks are
    plain sections, they alone are parsed.
    """
    text = document.graph.toml.text
    spans = None if document.lock else _spans(document, names)
    if not spans:
        with document.edit(label) as edit:
            change(edit)
        return
    edit = Edit("".join(text[start:end] for start, end in spans))
    change(edit)
    after, pieces, reached = edit.text(), [], 0
    starts = [found.start() for found in _HEADER.finditer(after)]
    for (start, end), first, last in zip(spans, starts, [*starts[1:], None], strict=True):
        pieces += text[reached:start], after[first:last]
        reached = end
    if (whole := "".join(pieces) + text[reached:]) != text:
        document.replace_text(whole, label)


def _spans(document: Document, names: Collection[str]) -> list[tuple[int, int]] | None:
    """Where each track is written, if each is all in one section, and most tracks are left out."""
    text, tables = document.graph.toml.text, document.graph.toml.data["nodes"]
    if len(names) * 2 > len(tables) or '"""' in text or "'''" in text:
        return None
    headers = list(_HEADER.finditer(text))
    spans = []
    for header, end in zip(headers, [*(h.start() for h in headers[1:]), len(text)], strict=True):
        name = header[0].removeprefix("[nodes.").partition("]")[0].strip('"')
        if name in names:
            try:
                alone = toml_rs.loads(text[header.start() : end], toml_version="1.1.0")
            except ValueError:
                return None
            if alone != {"nodes": {name: plain(tables[name])}}:
                return None
            spans.append((header.start(), end))
    return spans if len(spans) == len(names) else None
