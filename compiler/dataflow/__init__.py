"""What every kind shares: finding each node's type, sorting by data wires, and checking types."""

from .flow import Dataflow, Step

__all__ = ["Dataflow", "Step"]
