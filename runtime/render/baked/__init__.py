"""Draws with what bake graphs have made."""
