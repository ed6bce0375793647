"""Draws the paintings of screens, on a layer that is kept, and lays that over the picture."""
