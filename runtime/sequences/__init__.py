"""Runs of pictures or of models that play on objects."""
