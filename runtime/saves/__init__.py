"""Saved games: their files and slots. `reloading` fits one to a game that has been edited."""
