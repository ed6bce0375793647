"""Bakes models into other models: their UVs, levels of detail, bounds and packing."""
