"""Small packs, and forgeries of them that carry a true seal."""

import hashlib
import json
import textwrap
import warnings
import zipfile
import zlib

from support.graphs import toml
from wirework.compiler.packing import pack_project

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        (root / name).write_bytes(textwrap.dedent(content).encode() if is_text else content)
    return root


def project(root, nodes=None, settings="", files=None):
    """By default, of one triangle."""
    nodes = nodes or {"it": {"type": "scene.object", "model": "assets/a.obj"}}
    own = {
        "wirework.toml": f'name = "shipped"\nscene = "main.scene.toml"\n{settings}',
        "main.scene.toml": toml("scene", nodes=nodes),
        "assets/a.obj": TRIANGLE,
    }
    return put(root, own | (files or {}))


def packed(root):
    pack_project(root, file := root.with_name(f"{root.name}.wwpack"))
    return file


def damaged(path):
    """The file with each byte altered in turn, then one byte too long, then cut at each length."""
    whole = path.read_bytes()
    with path.open("r+b", buffering=0) as file:
        for place, byte in enumerate(whole):
            file.write(bytes([byte ^ 1 << place % 8]))
            yield path
            file.seek(place)
            file.write(bytes([byte]))
        file.write(b"\n")
        yield path
        for length in reversed(range(len(whole))):
            file.truncate(length)
            yield path


def members_of(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def head_of(file):
    return json.loads(next(iter(members_of(file).values())))


def sealed(file, members, kind="pack"):
    """As docs/shipping.md describes the format. A member's name may be a `ZipInfo`."""
    with zipfile.ZipFile(file, "w") as archive, warnings.catch_warnings(action="ignore"):
        archive.comment = f"wirework {kind} sha256:".encode() + bytes(64)
        for name, content in members:
            archive.writestr(name, content)
    body = file.read_bytes()[:-64]
    file.write_bytes(body + hashlib.sha256(body).hexdigest().encode())
    return file


def forged(file, change, *contents):
    """A copy whose head has been edited, and which has more objects."""
    head, members = head_of(file), members_of(file)
    for content in contents:
        name = hashlib.sha256(content).hexdigest()
        members[f"objects/{name}"], head["objects"][name] = zlib.compress(content), len(content)
    change(head)
    members[first := next(iter(members))] = json.dumps(head)
    return sealed(file.with_name(f"forged{file.suffix}"), members.items(), first.partition(".")[0])
