"""Keeps a kernel's machine code in a file that is named by all that it was made from."""

import contextlib
import hashlib
import os
import pickle
import sys
import uuid
import zlib
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from ..packages import LASTING

_VERSIONS = sys.version, numba.__version__, llvmlite.__version__, np.__version__


class KernelCache(NullCache):
    """In place of numba's own, which goes by one file's date, and so misses edits."""

    def __init__(self, function: FunctionType, fingerprint: str) -> None:
        source = Path(function.__code__.co_filename)
        self._stem = f"{source.stem}.{function.__name__}"
        self._fingerprint = fingerprint
        elsewhere = platformdirs.user_cache_path("wirework", appauthor=False) / "kernels"
        own = elsewhere / _short(source.parent)
        self._folders = [source.parent / "__pycache__", own] if source.is_file() else []
        if source.parent in LASTING:
            self._folders = [elsewhere / _short(LASTING[source.parent])]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        for folder in self._folders:
            with contextlib.suppress(OSError, zlib.error):  # zlib has a checksum
                path = folder / self._name(sig, target_context)
                parts = pickle.loads(zlib.decompress(path.read_bytes()))
                target_context.refresh()
                return CompileResult._rebuild(target_context, *parts)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # it holds addresses, which only this process has
            return
        name = self._name(sig, cres.target_context)
        content = zlib.compress(serialize.dumps(cres._reduce()), 1)
        for folder in self._folders:
            with contextlib.suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                partial = folder / f"{uuid.uuid4().hex}.partial"
                partial.write_bytes(content)
                os.replace(partial, folder / name)
                for old in folder.glob(f"{self._stem}.*.kernel"):
                    if self._fingerprint not in old.name:
                        old.unlink(missing_ok=True)
                return

    def _name(self, signature: Any, target: Any) -> str:
        made_for = _VERSIONS, target.codegen().magic_tuple(), str(signature)
        return f"{self._stem}.{self._fingerprint}.{_short(made_for)}.kernel"


def _short(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(errors="replace"), digest_size=6).hexdigest()
