"""Animation: poses, the casts that run `animation` graphs, and their place in a game."""
