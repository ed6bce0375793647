from pathlib import Path

from wirework.compiler.assets import unused_assets, uses_of
from wirework.compiler.workspace import Workspace


def test_the_command_gives_the_file_line_node_and_port_of_each_use(root, cli):
    (root / "main.py").write_text('import os\nload(folder / "boat.obj")\nload("rowboat.obj")\n')
    result = cli("uses", "assets\\models\\BOAT.obj")
    assert result.out.replace("\\", "/").replace("//", "/").splitlines() == [
        "scenes/main.scene.toml:15: node 'one': body.model = 'assets/models/boat.obj'",
        "tables/props.csv:4: body.model = 'ASSETS/models/boat.obj'",
        'main.py:2: perhaps: load(folder / "boat.obj")',
    ]
    assert "The nearest is 'assets/ship.gltf'" in cli("uses", "assets/ships.gltf").err


def test_an_image_is_used_by_models_libraries_and_settings(root):
    found = uses_of(Workspace(root), root / "assets/maps")
    assert {(use.file.name, use.port) for use in found} == {
        ("ship.gltf", "uri"),
        ("buoy.glb", "uri"),
        ("boat.mtl", "map_Kd"),
        ("trim.mtl", "map_Kd"),
        ("scan.ply", "TextureFile"),
        ("boat.obj.import.toml", "emissive_texture"),
        ("prop.scene.toml", "texture"),
    }


def test_what_only_an_unused_model_names_is_unused_too(root, cli):
    assert unused_assets(Workspace(root)) == []
    scene, table = root / "scenes/main.scene.toml", root / "tables/props.csv"
    scene.write_text(scene.read_text().replace("body.model", "# body.model"))
    table.write_text("name,body.model\na,assets/models/scan.ply\n")
    names = [Path(line).name for line in cli("uses", "--unused").out.splitlines()]
    assert sorted(names) == ["blue.png", "boat.mtl", "boat.obj", "trim.mtl"]


def test_a_projects_own_node_uses_its_list_and_its_default(root, write, cli):
    write(
        "harbour/nodes/own.py",
        '''
        from typing import Annotated
        from wirework.nodes import Asset, node

        @node("own.count")
        def count(
            files: Annotated[list[str], Asset(".png")],
            label: str,
            mask: Annotated[str, Asset(".png")] = "assets/maps/blue.png",
        ) -> int:
            """How many."""
            return len(files)
        ''',
    )
    text = """format = 1\nkind = "function"\n[nodes.n]\ntype = "own.count"
files = ["assets/maps/green.png", "assets/maps/blue.png"]\nlabel = "assets/maps/blue.png"\n"""
    graph = write("harbour/graphs/count.graph.toml", text)
    found = uses_of(Workspace(root), root / "assets/maps/blue.png")
    ports = {use.port: use.is_certain for use in found if use.file == graph.resolve()}
    assert ports == {"files": True, "label": False, "mask": False}
    result = cli("rename", "file", "assets/maps/blue.png", "navy")
    assert graph.read_text() == text.replace("blue.png", "navy.png", 1)
    assert "own.py:8: mask" in result.err and "count.graph.toml:6: label" in result.err
