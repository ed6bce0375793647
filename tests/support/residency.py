"""A street of textured signs, and a witness that asks the driver how much memory they take."""

import ctypes
from ctypes import c_bool, c_int, c_uint

import numpy as np
import pytest

from support.drivers import FUNCTION
from support.model_files import Gltf

_SRGB8_ALPHA8, _STATIC_DRAW = 0x8C43, 0x88E4
_WIDTH, _HEIGHT, _FORMAT, _SIZE, _USAGE = 0x1000, 0x1001, 0x1003, 0x8764, 0x8765


def paint(seed, side=64):
    """Blocks of colour, with a fine grain that a smaller texture loses."""
    random = np.random.default_rng(seed)
    blocks = random.integers(0, 200, (2, 2, 3)).repeat(side // 2, 0).repeat(side // 2, 1)
    return blocks + random.integers(0, 56, (side, side, 3))


def sign(path, seed, side=64):
    file = Gltf()
    file.pbr["baseColorTexture"] = file.texture(paint(seed, side))
    return file.save(path)


class Witness:
    """Counts every level of every sRGB texture, and every static buffer. Its context is current."""

    def __init__(self, gl):
        if gl.version_code < 450:
            pytest.skip("asking about an object without binding it needs OpenGL 4.5")
        load, out = gl.mglo._context.load_opengl_function, ctypes.POINTER(c_int)
        self._gl, self._known = gl, vars(gl).setdefault("witnessed", {})
        self._is_texture = FUNCTION(c_bool, c_uint)(load("glIsTexture"))
        self._is_buffer = FUNCTION(c_bool, c_uint)(load("glIsBuffer"))
        of_level = FUNCTION(None, c_uint, c_int, c_uint, out)
        self._level = of_level(load("glGetTextureLevelParameteriv"))
        self._buffer = FUNCTION(None, c_uint, c_uint, out)(load("glGetNamedBufferParameteriv"))

    def textures(self):
        """The bytes of each."""
        found = []
        for name in self._names(self._is_texture, self._gl.texture((1, 1), 1)):
            if _ask(self._level, name, 0, _FORMAT) == _SRGB8_ALPHA8:
                found.append(0)
                for level in range(14):
                    if not (width := _ask(self._level, name, level, _WIDTH)):
                        break
                    found[-1] += 4 * width * _ask(self._level, name, level, _HEIGHT)
        return found

    def bytes(self):
        names = self._names(self._is_buffer, self._gl.buffer(reserve=4))
        static = (each for each in names if _ask(self._buffer, each, _USAGE) == _STATIC_DRAW)
        return sum(self.textures()) + sum(_ask(self._buffer, each, _SIZE) for each in static)

    def _names(self, exists, newest):
        """A driver either uses low names again, or counts on for ever."""
        alive, highest = self._known.get(kind := type(newest), ((), 1))
        top = newest.glo
        newest.release()
        alive = [each for each in {*alive, *range(1, 150), *range(highest, top)} if exists(each)]
        self._known[kind] = alive, top
        return alive


def _ask(function, *about):
    function(*about, found := (c_int * 1)())
    return found[0]
