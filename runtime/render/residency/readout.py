"""What a renderer tells of its budget."""

from typing import Literal, NamedTuple

State = Literal["resident", "loading", "evicted", "refused", "failed", "unloaded"]


class Holding(NamedTuple):
    """One model or image file."""

    path: str
    state: State
    bytes: int  # on the GPU, with the textures that it shares
    priority: float  # from 0 to 1
    is_used: bool  # in the last frame
    halvings: int  # of its most shrunk texture's sides
    error: str  # why it has failed


class Residency(NamedTuple):
    """How a budget stands after a frame.

    Attributes:
        budget: In bytes.
        bytes: What all files take, with each shared texture counted once.
        files: The highest priority first.
        loads: How many times a file has gone to the GPU so far.
        evictions: How many times one has left it.
    """

    budget: float
    bytes: int
    files: tuple[Holding, ...]
    loads: int
    evictions: int

    def paths(self, state: State) -> list[str]:
        """Those of the files in one state."""
        return [each.path for each in self.files if each.state == state]
