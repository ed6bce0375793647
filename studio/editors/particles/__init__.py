"""The live preview of a particle graph."""
