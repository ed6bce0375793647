"""The Bake dock: running bake graphs, their results, and the value of a node."""
