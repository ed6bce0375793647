"""The nodes of `animation` graphs."""
