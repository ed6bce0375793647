"""The nodes that only a material can use. Each is one GLSL function."""
