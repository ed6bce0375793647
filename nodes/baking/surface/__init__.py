"""Maps that give a coarse mesh the look of a detailed one. See docs/surface-maps.md."""
