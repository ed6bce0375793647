"""Finds what a camera or a light can see, on arrays and with no OpenGL."""
