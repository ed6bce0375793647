"""Grass and fur, as shells and fins that fade to a texture. See docs/grass-and-fur.md."""
