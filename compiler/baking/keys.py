"""Digests of files and of code, which are the same in every clone and on every system."""

import ast
import importlib.util
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

import xxhash

from ...nodes.node_types import declaration_of
from ...runtime.assets.versions import sources_of

_SNIFFED = 8000  # bytes in which git looks for a NUL, before it takes a file for text
_PIECE = 1 << 20
_OWN = __name__.partition(".")[0]


def key_of(*parts: object) -> str:
    """Of text, whole numbers, and lists of them."""
    return xxhash.xxh3_128_hexdigest(ascii(parts).encode())


def file_digest(path: Path) -> str | None:
    """Line ends don't count in text, since git may change them. None if there is no such file."""
    if not path.is_file():
        return None
    total = xxhash.xxh3_128()
    with path.open("rb") as file:
        is_text = b"\0" not in file.read(_SNIFFED)
        file.seek(0)
        while piece := file.read(_PIECE) + (file.readline(_PIECE) if is_text else b""):
            total.update(piece.replace(b"\r\n", b"\n") if is_text else piece)
    return total.hexdigest()


def asset_key(path: Path) -> str:
    """Of a file, its import settings and all that they name, but not of where they are."""
    return key_of([(each.suffix.lower(), file_digest(each)) for each in sources_of(path)])


def code_key(function: Any) -> str:
    """A built-in node goes by its revision, so that an upgrade leaves results fresh."""
    if getattr(function, "__name__", "") == "<lambda>":
        return _formula_key(function)
    declaration = declaration_of(function)
    named = (declaration.name, declaration.revision) if declaration else ()
    if function.__module__.partition(".")[0] == _OWN:
        return key_of(named or function.__name__)
    files = _files_behind(function.__module__, set())
    return key_of(named, sorted(file_digest(each) or "" for each in files))


def _formula_key(formula: FunctionType) -> str:
    """By its text, since bytecode differs between versions of Python."""
    code, scope = formula.__code__, formula.__globals__
    parts = ast.walk(ast.parse(Path(scope["__file__"]).read_bytes()))
    found = (each for each in parts if isinstance(each, ast.Lambda))
    texts = [ast.unparse(each) for each in found if each.lineno == code.co_firstlineno]
    used = (scope[name] for name in code.co_names if name in scope)
    values = (each for each in used if not inspect.ismodule(each))
    return key_of(texts, [code_key(each) if callable(each) else repr(each) for each in values])


def _files_behind(name: str, seen: set[str]) -> Iterator[Path]:
    """A module's file, and those of the modules of its own package that it imports."""
    if name in seen:
        return
    seen.add(name)
    try:
        spec = getattr(sys.modules.get(name), "__spec__", None) or importlib.util.find_spec(name)
    except (ImportError, ValueError):  # it was the name of something in a module
        return
    if not (spec and spec.origin and spec.origin.endswith(".py")):
        return
    yield Path(spec.origin)
    for statement in ast.walk(ast.parse(Path(spec.origin).read_bytes())):
        if isinstance(statement, ast.ImportFrom):
            relative = "." * statement.level + (statement.module or "")
            base = importlib.util.resolve_name(relative, spec.parent)
            names = [base, *(f"{base}.{each.name}" for each in statement.names)]
        else:
            names = [each.name for each in statement.names] if type(statement) is ast.Import else []
        for each in names:
            if each.partition(".")[0] == name.partition(".")[0]:
                yield from _files_behind(each, seen)
