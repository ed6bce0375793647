"""Terrain's brushes, in the scene editor's 3D view. docs/sculpting.md says how they are built."""
