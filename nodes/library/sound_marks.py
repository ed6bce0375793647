"""The marks that are typed on a sound's node. Generated code imports this."""

from dataclasses import dataclass
from typing import Annotated

from .. import Refers
from ..ports import Seconds


@dataclass(frozen=True)
class SoundMark:
    """An event that a sound sends as it passes a time in its file."""

    event: Annotated[str, Refers("event")] = ""
    at: Seconds = 0.0
