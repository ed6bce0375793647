"""What the kinds that run in time share: actions and control wires, states and transitions."""

from ..kinds import CALLED

# The kinds whose files can be a node in these.
SUBGRAPHS = (*CALLED, "statechart", "activity", "behavior", "nfa", "clip", "screen")
