"""The nodes of `bake` graphs."""
