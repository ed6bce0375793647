"""What a device can do, in the words that a graph's quality tiers use."""

from dataclasses import dataclass
from typing import Literal

Quality = Literal["low", "medium", "high"]
Need = Literal["compute", "msaa", "large_textures", "hardware"]

QUALITIES: tuple[Quality, ...] = ("low", "medium", "high")


@dataclass(frozen=True)
class Capabilities:
    """A device, as it was probed. The defaults are those of a desktop graphics card."""

    name: str = "the planned device"
    max_side: int = 16384
    max_samples: int = 8
    compute: bool = True
    hardware: bool = True  # False for a software renderer
    block_formats: tuple[str, ...] = ("bc1", "bc2", "bc3", "bc4", "bc5", "bc7")  # that it reads

    @property
    def max_bytes(self) -> int:
        """The most that a pipeline's images may take. Drivers swap long before they refuse."""
        return (8 if self.hardware else 2) << 30

    def has(self, need: Need) -> bool:
        """Whether it meets a need."""
        return {
            "compute": self.compute,
            "msaa": self.max_samples >= 4,
            "large_textures": self.max_side >= 8192,
            "hardware": self.hardware,
        }[need]
