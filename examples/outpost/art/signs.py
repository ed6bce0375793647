"""Flat things that tell the player something. They give their own light, and face +Z."""

from shapes import Finish, Shape

BLACK = "#000000"
PLATE = Finish("plate", rough=1.0, glow=(0.012, 0.01, 0.02))
PALE = Finish("pale", rough=1.0, glow=(0.9, 0.82, 0.68))
GOLDEN = Finish("golden", rough=1.0, glow=(1.5, 0.85, 0.1))
RED = Finish("red", rough=1.0, glow=(1.0, 0.01, 0.01))

# Five rows of five dots, from the top. A digit of base 32 is a row, with its high bit leftmost.
LETTERS = {
    "A": "ehvhh", "C": "fgggf", "D": "uhhhu", "E": "vgugv", "F": "vgugg", "G": "fgjhf",
    "I": "e444e", "K": "hisih", "L": "ggggv", "M": "hrlhh", "N": "hpljh", "O": "ehhhe",
    "P": "uhugg", "Q": "ehlid", "R": "uhuih", "S": "fge1u", "T": "v4444", "U": "hhhhe",
    "V": "hhha4", "W": "hhlrh", "Y": "ha444", " ": "00000",
}  # fmt: skip


def _patch(shape: Shape, x: float, y: float, width: float, height: float, finish: Finish) -> None:
    z = -0.002 if finish is PLATE else 0.0
    corners = (x, y), (x + width, y), (x + width, y + height), (x, y + height)
    shape.face([(u, v, z) for u, v in corners], BLACK, finish)


def _write(shape: Shape, words: list[tuple[str, Finish]], y: float, dot: float) -> None:
    """One centred line on a dark plate, with its foot at a height."""
    letters = [(letter, finish) for text, finish in words for letter in text]
    width = (6 * len(letters) - 1) * dot
    _patch(shape, -width / 2 - 3 * dot, y - 2 * dot, width + 6 * dot, 9 * dot, PLATE)
    for place, (letter, finish) in enumerate(letters):
        for row, digit in enumerate(reversed(LETTERS[letter])):
            for column, bit in enumerate(f"{int(digit, 32):05b}"):
                if bit == "1":
                    x = (6 * place + column) * dot - width / 2
                    _patch(shape, x, y + row * dot, dot, dot, finish)


def _ending(word: str, finish: Finish) -> Shape:
    shape = Shape()
    _write(shape, [(word, finish)], 0, 0.016)
    _write(shape, [("R", GOLDEN), (" TO PLAY AGAIN", PALE)], -0.07, 0.004)
    return shape


def victory() -> Shape:
    """To be seen from a metre away, as are the next two."""
    return _ending("VICTORY", GOLDEN)


def defeat() -> Shape:
    """The other ending."""
    return _ending("DEFEAT", RED)


def keys() -> Shape:
    """The controls, in a line."""
    shape, words = Shape(), []
    for key, use in (("WASD", "MOVE"), ("CLICK", "STRIKE"), ("SPACE", "DODGE"), ("Q E", "TURN")):
        words += [(f" {key}", GOLDEN), (f" {use} ", PALE)]
    _write(shape, words, 0, 0.0024)
    return shape


def bar() -> Shape:
    """A dark strip, which runs 1 m to the right of its origin."""
    shape = Shape()
    _patch(shape, 0, -0.05, 1, 0.1, PLATE)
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
