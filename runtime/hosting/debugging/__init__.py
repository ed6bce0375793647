"""Hot reload and the studio's debugger, for a `Runner`. Only `Runner.debug` imports this.

The host's game is outside the recording. What the host asks of the runner is a deed, and what its
world tells a node is an answer. A replay is cut off from the host: it has those answers, ghosts
for objects, and no callbacks. The host's own code never runs while the graphs are in the past,
except the function that draws.
"""

from .session import Session

__all__ = ["Session"]
