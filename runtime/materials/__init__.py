"""Material graphs at run time: what they compile to, and the values that objects give them."""

from .graph import MaterialGraph, MaterialInput, Sampler, by_line

__all__ = ["MaterialGraph", "MaterialInput", "Sampler", "by_line"]
