"""A street of textured signs, and a witness that asks the driver how much memory they take."""

import functools
from ctypes import POINTER, c_bool, c_int, c_uint
from types import SimpleNamespace

import numpy as np

from support.drivers import FUNCTION
from support.model_files import Gltf

_SRGB8_ALPHA8, _STATIC_DRAW = 0x8C43, 0x88E4
_WIDTH, _HEIGHT, _FORMAT, _SIZE, _USAGE = 0x1000, 0x1001, 0x1003, 0x8764, 0x8765
_TEXTURE, _TEXTURE_BINDING, _COPY_READ = 0x0DE1, 0x8069, 0x8F36
_OUT = POINTER(c_int)
_CALLS = {  # all of OpenGL 3.3
    **dict.fromkeys(("IsTexture", "IsBuffer"), (c_bool, c_uint)),
    **dict.fromkeys(("BindTexture", "BindBuffer"), (None, c_uint, c_uint)),
    **dict.fromkeys(("GenTextures", "GenBuffers", "GetIntegerv"), (None, c_uint, _OUT)),
    **dict.fromkeys(("DeleteTextures", "DeleteBuffers"), (None, c_uint, _OUT)),
    "GetTexLevelParameteriv": (None, c_uint, c_int, c_uint, _OUT),
    "GetBufferParameteriv": (None, c_uint, c_uint, _OUT),
    "GetError": (c_uint,),
}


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
        self._gl, self._known = gl, vars(gl).setdefault("witnessed", {})
        if "witness" not in vars(gl):
            load = gl.mglo._context.load_opengl_function
            calls = {name: FUNCTION(*types)(load(f"gl{name}")) for name, types in _CALLS.items()}
            gl.witness = SimpleNamespace(**calls)
        self._call = gl.witness

    def textures(self):
        """The bytes of each."""
        call, found = self._call, []
        level = functools.partial(_ask, call.GetTexLevelParameteriv, _TEXTURE)
        names = self._names(call.IsTexture, call.GenTextures, call.DeleteTextures)
        for _ in self._bound(names, call.BindTexture, _TEXTURE, _TEXTURE_BINDING):
            if level(0, _FORMAT) == _SRGB8_ALPHA8:
                found.append(0)
                for number in range(14):
                    if not (width := level(number, _WIDTH)):
                        break
                    found[-1] += 4 * width * level(number, _HEIGHT)
        return found

    def bytes(self):
        call = self._call
        buffer = functools.partial(_ask, call.GetBufferParameteriv, _COPY_READ)
        names = self._names(call.IsBuffer, call.GenBuffers, call.DeleteBuffers)
        bound = self._bound(names, call.BindBuffer, _COPY_READ, _COPY_READ)
        static = sum(buffer(_SIZE) for _ in bound if buffer(_USAGE) == _STATIC_DRAW)
        return sum(self.textures()) + static

    def _bound(self, names, bind, target, binding):
        """Each in turn, but for textures of other kinds. What was bound comes back."""
        before = _ask(self._call.GetIntegerv, binding)
        for name in names:
            bind(target, name)
            if not self._call.GetError():
                yield
        bind(target, before)

    def _names(self, exists, make, delete):
        """A driver either uses low names again, or counts on for ever."""
        alive, highest = self._known.get(id(exists), ((), 1))
        delete(1, (c_int * 1)(top := _ask(make, 1)))
        alive = [each for each in {*alive, *range(1, 150), *range(highest, top)} if exists(each)]
        self._known[id(exists)] = alive, top
        return alive


def _ask(function, *about):
    function(*about, found := (c_int * 1)())
    return found[0]
