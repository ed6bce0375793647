"""Materials as images, and images as textures. See docs/baking-textures.md."""
