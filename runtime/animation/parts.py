"""What a scene says of each animated object. It imports no more of animation."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from .graph import AnimationGraph


@dataclass(frozen=True)
class Animator:
    """Animates the model of its parent, with a graph or else with the model's own clips."""

    SYSTEM: ClassVar[str] = "animation"

    model: str
    graph: "type[AnimationGraph] | None" = None
    inputs: Mapping[str, Any] = field(default_factory=dict)  # by the author's names
    driver: int = 0  # how far above its parent the nearest object with graphs is
    is_for_crowd: bool = False  # its parent is a crowd, whose agents have the model
