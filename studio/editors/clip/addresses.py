"""What a track acts on, by which it is found, named and made."""

import re
from typing import NamedTuple

from ....compiler.kinds.clip.channels import CHANNELS, Channel
from ....compiler.kinds.clip.reading import TrackReading

_TITLES = {"track.cuts": "camera cuts", "track.material_input": ""}


class Address(NamedTuple):
    """A track's type, and those of its ports that say what it changes. The rest stay empty."""

    type: str
    object: str = "."
    joint: str = ""
    property: str = ""
    morph: str = ""
    input: str = ""
    material: str = ""
    receiver: str = "."

    def ports(self) -> dict[str, str]:
        """As a new track's table has them."""
        given = zip(self._fields[1:], self[1:], strict=True)
        return {name: each for name, each in given if each != self._field_defaults[name]}

    def channel(self) -> Channel:
        """What its values are like."""
        return CHANNELS[self.type, self.property]

    def title(self) -> str:
        """What it changes about its object or joint."""
        sort = _TITLES.get(self.type, self.type.removeprefix("track."))
        words = [self.material or sort, self.property, self.morph, self.input]
        words += [f"to {self.receiver}"] * (self.receiver != ".")
        return " ".join(filter(None, words))

    def node_name(self) -> str:
        """One that suits a new track, and is also a variable's."""
        owner = self.joint or self.object.rpartition("/")[2]
        detail = self.property or self.morph or self.input or self.type.removeprefix("track.")
        return "_".join(re.findall(r"[^\W_]+", f"{owner} {detail}"))


def address_of(track: TrackReading) -> Address | None:
    """None for a track that can't be made out."""
    if track.channel is None:
        return None
    ports = {name: track.settings[name] for name in Address._fields[1:] if name in track.settings}
    return Address(track.node.type, **ports)
