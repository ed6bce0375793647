"""The game. `level` gives the graphs their world, and `play` runs them."""
