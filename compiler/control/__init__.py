"""What the kinds that run in time share: actions and control wires, states and transitions."""

# The kinds whose files can be a node in these.
SUBGRAPHS = ("function", "rules", "statechart", "activity", "behavior", "nfa")
