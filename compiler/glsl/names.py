"""Makes GLSL identifiers and comments of the text that authors choose."""

import re
import textwrap
import unicodedata
from collections.abc import Collection

_WORDS = """
active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const
continue default defined discard do double else enum extern external false filter fixed flat float
for goto half highp if in inline inout input int interface invariant layout long lowp main mediump
namespace noinline noperspective out output packed partition patch precise precision public readonly
resource restrict return row_major sample shared short sizeof smooth static struct subroutine superp
switch template this true typedef uint uniform union unsigned using varying void volatile while
writeonly

abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross dFdx dFdy degrees determinant
distance dot equal exp exp2 faceforward floatBitsToInt floatBitsToUint floor fma fract fwidth
greaterThan greaterThanEqual intBitsToFloat inverse inversesqrt isinf isnan length lessThan
lessThanEqual log log2 matrixCompMult max min mix mod modf normalize not notEqual outerProduct pow
radians reflect refract round roundEven sign sin sinh smoothstep sqrt step tan tanh texelFetch
texture textureGrad textureLod textureOffset textureProj textureSize transpose trunc uintBitsToFloat
"""
_RESERVED = frozenset(_WORDS.split())
_TYPES = re.compile(
    r"[bdfhiu]?vec[234]|d?mat[234](x[234])?|[iu]?(sampler|image|texture)([123]D|Cube|Buffer)\w*"
    r"|samplerExternalOES"
)
_OTHERS_PREFIXES = ("gl_", "GL_", "ww_", "WW_")
_MAX_LENGTH = 60


def ascii_word(name: str) -> str:
    """`Höhe 2` gives `Hohe_2`, and a name with no Latin letter gives nothing."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    word = "_".join(re.findall("[A-Za-z0-9]+", plain))[:_MAX_LENGTH].rstrip("_")
    return word if re.search("[A-Za-z]", word) else ""


def identifier(name: str) -> str:
    """A local name. GLSL takes ASCII, and keeps double underscores and some words to itself."""
    word = ascii_word(name) or "value"
    if word[0].isdigit() or f"{word}_".startswith(_OTHERS_PREFIXES):
        word = f"n{word}"
    return f"{word}_" if word in _RESERVED or _TYPES.fullmatch(word) else word


def respelled(names: Collection[str], body: str) -> tuple[dict[str, str], str]:
    """An identifier for each parameter, and a function's body with those in place of the names.

    A field, a call or a type stays as it is, so `distance` may be a port and GLSL's own at once.
    """
    spelled = {name: name for name in names if identifier(name) == name}
    for name in (each for each in names if each not in spelled):
        word = identifier(name)
        options = (word, *(f"{word.rstrip('_')}_{number}" for number in range(2, len(names) + 2)))
        spelled[name] = next(each for each in options if each not in spelled.values())
    variable = r"(?<![\w.])\w+\b(?![ \t]*[(\w])"
    return spelled, re.sub(variable, lambda found: spelled.get(found[0], found[0]), body)


def comment(text: str) -> list[str]:
    """Lines that stay comments: a backslash at the end of one would swallow the next."""
    shown = ["".join(c if c.isprintable() else " " for c in line) for line in text.splitlines()]
    lines = (part for line in shown for part in textwrap.wrap(line, 76, break_long_words=False))
    return ["// " + re.sub(r"(\\|\?\?/)$", r"\1.", line) for line in lines]
