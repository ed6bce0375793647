"""Runs a render graph in another program's OpenGL context."""
