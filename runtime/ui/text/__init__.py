"""Text in any script: from a string to lines of glyphs, and from those to quads.

    string ─► cleaning ─► shaping (bidi, fonts) ─► paragraphs ─► glyph cache ─► quads
                          in ems, once             in units      in pixels

Nothing here touches OpenGL, and HarfBuzz loads only with `fonts`.
"""

from .styles import FontFile, Ink, TextStyle

__all__ = ["FontFile", "Ink", "TextStyle"]
