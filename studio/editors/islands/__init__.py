"""The UV view, in which the islands of `bake.move_islands` are moved."""
