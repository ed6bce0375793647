"""Chooses levels of detail by their error on screen. Nothing here touches OpenGL."""
