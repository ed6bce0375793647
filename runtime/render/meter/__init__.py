"""The simplification meter: what a node's step costs the picture, and what time it saves."""

from .measuring import Measuring, measure
from .readings import Reading, loss_between

__all__ = ["Measuring", "Reading", "loss_between", "measure"]
