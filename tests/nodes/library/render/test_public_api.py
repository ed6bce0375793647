"""The library's passes use only what a user's own pass could."""

import ast
import importlib
import importlib.util
import re
from pathlib import Path

import pytest

from wirework.nodes import Asset
from wirework.nodes.port_types import DefinitionError

ROOT = Path(__file__).parents[4]
FOLDER, PACKAGE = ROOT / "nodes/library/render", "wirework.nodes.library.render"
MANUAL = "".join(each.read_text("utf-8") for each in ROOT.glob("docs/*.md"))
DOCUMENTED = {
    word for code in re.findall(r"`([^`\n]+)`", MANUAL) for word in re.findall(r"\w+", code)
}
# These are the API: `wirework.nodes.lighting`, and the nodes whose shader is typed into a graph.
API = {"cascades", "clusters", "environment", "hooks", "light_in_air", "lighting", "shadows"}
API |= {"prefiltering", "authored", "shader_text", "uniforms"}
API |= {"baked_light", "baked_reflections", "distant_light", "gbuffers", "horizons", "light_probes"}
# These read or write a layout that is the engine's own and may change. The patterns say which.
EXCUSED = {
    "image": r"IMAGE_SUFFIXES|as_halves|as_linear|as_numbers",
    "sky": r"WW_LEVELS|WW_PANORAMA|ww_panorama\w*|ww_environment_\w+",
}
PASSES = {each.stem for each in FOLDER.glob("*.py")} - API


def is_public(module, name):
    if module.startswith(PACKAGE):
        return (module.removeprefix(PACKAGE)[1:] or name) in PASSES
    return name in getattr(importlib.import_module(module), "__all__", ())


def private_names(source):
    """Those that some Python uses, or the GLSL that it holds or reads."""
    found, texts = set(), []
    for each in ast.walk(ast.parse(source)):
        match each:
            case ast.Import(names=names):
                found |= {one.name for one in names if one.name.startswith("wirework")}
            case ast.ImportFrom(module=module, names=names, level=level):
                module = importlib.util.resolve_name("." * level + (module or ""), PACKAGE)
                if module.startswith("wirework"):
                    found |= {one.name for one in names if not is_public(module, one.name)}
            case ast.keyword(arg="form", value=ast.Constant(value=form)):
                found |= {form} - {"model", "image"}
            case ast.keyword(arg=str(name)) if name.startswith("_"):
                found.add(name)
            case ast.Attribute(value=owner, attr=name):
                owner = ast.unparse(owner).rpartition(".")[2]
                is_hidden = name.startswith("_") and not name.endswith("__") and name != "_replace"
                is_unknown = owner in ("frame", "stage") and name not in DOCUMENTED
                if is_unknown or (is_hidden and owner != "self"):
                    found.add(name)
            case ast.Call(func=ast.Name(id="shader_files"), args=names):
                texts += [(FOLDER / f"{one.value}.glsl").read_text("utf-8") for one in names]
            case ast.Constant(value=str(text)):
                texts.append(text)
    return found | set(re.findall(r"\b(?:ww|WW)_\w*", " ".join(texts)))


def test_passes_use_only_the_public_api():
    used = {name: private_names((FOLDER / f"{name}.py").read_text("utf-8")) for name in PASSES}
    assert {"fog", "shafts", "volumes"} <= PASSES
    assert {name for name in PASSES if used[name]} >= EXCUSED.keys()
    assert not [
        f"{name}.py uses {each}"
        for name, private in used.items()
        for each in private
        if not re.fullmatch(EXCUSED.get(name, ""), each)
    ]


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("from .shadows import lamp_layout", "lamp_layout"),
        ("from . import shadows", "shadows"),
        ("from ....runtime.render.lights import MAX_LIGHTS", "MAX_LIGHTS"),
        ("from wirework.nodes import ports", "ports"),
        ("Asset('.hdr', form='sky')", "sky"),
        ("Stage(_drawing=None)", "_drawing"),
        ("frame.stage._view", "_view"),
        ("frame.stage.unheard_of", "unheard_of"),
        ("SHADER = 'ww_lift(s, up)'", "ww_lift"),
        ("shader_files('shadows')", "ww_lamp_shadow"),
    ],
)
def test_each_kind_of_borrowing_is_found(source, name):
    assert name in private_names(source)


def test_an_assets_form_is_checked():
    with pytest.raises(DefinitionError, match="'model' or 'image', not 'mesh'"):
        Asset(".glb", form="mesh")
