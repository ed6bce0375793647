"""Plays the game in a child process. The child imports this package, so nothing here needs Qt."""
