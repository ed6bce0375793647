"""Writing graph files from Python data, and judging generated code."""

import json
import subprocess
import sys

import tomlrt
from ruff import find_ruff_bin

from wirework.compiler.workspace import Workspace


def toml(kind="function", **sections):
    document = tomlrt.Document({"kind": kind, **sections})
    return tomlrt.dumps(document)


def wire(reference):
    return {"from": reference}


def faults(path):
    """Each diagnostic as it is printed, less the folder."""
    workspace = Workspace(path)
    found = workspace.diagnostics([workspace.compile(path)])
    return [str(each).replace(str(each.path), each.path.name, 1) for each in found]


def code_of(path, debug=False):
    workspace = Workspace(path, debug=debug)
    unit = workspace.compile(path)
    workspace.require([unit])
    return unit.code


def ruff(command, *arguments):
    """What ruff, with no settings, has against some files."""
    call = [find_ruff_bin(), command, "--isolated", "--no-cache", *map(str, arguments)]
    result = subprocess.run(call, capture_output=True, encoding="utf-8", check=False)
    return result.stdout + result.stderr if result.returncode else ""


def through_json(data):
    return json.loads(json.dumps(data))


def in_new_process(program, *arguments, **options):
    call = [sys.executable, "-X", "utf8", "-c", program, *map(str, arguments)]
    result = subprocess.run(call, capture_output=True, encoding="utf-8", check=False, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()
