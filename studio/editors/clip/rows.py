"""A clip's tracks as the rows of a tree: objects, their joints, and what is keyed of each."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ....compiler.kinds.clip.channels import TRACK_TYPES
from ....compiler.kinds.clip.reading import ClipReading
from .addresses import Address, address_of

Place = tuple[str, ...]
_OF_THE_CLIP = ("track.marks", "track.cuts")


class Row(NamedTuple):
    """A track, or a group of them."""

    title: str
    depth: int
    tracks: tuple[str, ...]
    address: Address | None = None  # a group's has no type
    place: Place | None = None  # of a group: (), an object, or an object and a joint

    @property
    def is_group(self) -> bool:
        """Whether it stands for the rows under it."""
        return self.place is not None


def rows_of(clip: ClipReading, folded: Collection[Place], query: str = "") -> list[Row]:
    """The first is for the whole clip. Only tracks that have the query's words are listed."""
    groups: dict[Place, list[Row]] = {}
    for name, track in clip.tracks.items():
        address = address_of(track)
        place = _place_of(address)
        row = Row(address.title() if address else name, len(place), (name,), address)
        text = " ".join((*place, row.title, name)).casefold()
        if all(word in text for word in query.casefold().split()):
            groups.setdefault(place, []).append(row)
            groups.setdefault(place[:1], [])
    under: dict[Place, list[str]] = {}
    for place, members in groups.items():
        for outer in {(), place[:1], place}:
            under.setdefault(outer, []).extend(row.tracks[0] for row in members)
    rows = [Row("All keys", 0, tuple(under.get((), ())), place=())] if groups else []
    for place in sorted(groups, key=lambda place: [_natural(each) for each in place]):
        if place and (len(place) == 1 or place[:1] not in folded):
            title, address = _title_of(place, clip), Address("", *place)
            rows.append(Row(title, len(place) - 1, tuple(under[place]), address, place))
        if not place or not (place in folded or place[:1] in folded):
            rows += sorted(groups[place], key=_rank)
    return rows


def _place_of(address: Address | None) -> Place:
    if address is None or address.type in _OF_THE_CLIP:
        return ()
    return (address.object, address.joint) if address.joint else (address.object,)


def _title_of(place: Place, clip: ClipReading) -> str:
    if place == (".",):
        return f"{clip.object} (itself)" if clip.object else "Its own object"
    return place[-1]


def _rank(row: Row) -> tuple[int, list[str]]:
    return TRACK_TYPES.index(row.address.type) if row.address else -1, _natural(row.title)


def _natural(text: str) -> list[str]:
    """So that `spine2` comes before `spine10`."""
    return [each.zfill(12) if each.isdigit() else each for each in re.split(r"(\d+)", text.lower())]
