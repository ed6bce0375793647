"""The brush for skin weights. See docs/skin-weights.md."""
