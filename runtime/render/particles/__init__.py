"""Draws particles' sprites."""
