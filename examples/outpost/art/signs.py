"""Flat things that tell the player something. They give their own light, and face +Z."""

from shapes import Finish, Shape

BLACK = "#000000"
PLATE = Finish("plate", rough=1.0, glow=(0.012, 0.01, 0.02))
RED = Finish("red", rough=1.0, glow=(1.0, 0.01, 0.01))


def bar() -> Shape:
    """A dark strip, which runs 1 m to the right of its origin."""
    shape = Shape()
    corners = (0, -0.05), (1, -0.05), (1, 0.05), (0, 0.05)
    shape.face([(x, y, -0.002) for x, y in corners], BLACK, PLATE)
    return shape


def warning() -> Shape:
    """Chevrons on the ground, as far as a spear reaches."""
    shape = Shape()
    for step in range(5):
        z = 0.3 + 0.5 * step
        for side in (-1, 1):
            wing = [(0, z + 0.25), (0, z + 0.6), (0.55 * side, z + 0.35), (0.55 * side, z)]
            shape.face([(u - 0.08, 0.02, v) for u, v in wing[::side]], BLACK, RED)
    return shape
