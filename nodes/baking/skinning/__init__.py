"""Skin weights: automatic ones, and strokes that correct them. See docs/skin-weights.md."""
