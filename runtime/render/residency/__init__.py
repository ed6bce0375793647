"""Keeps the files that a scene draws within a budget of the GPU's memory. See docs/residency.md."""
