"""A project's fonts, through `check`, `uses`, `rename` and a pack."""

from pathlib import Path

import font_source_sans_pro as default
import pytest

from support.packs import packed, project
from wirework.cli import main
from wirework.runtime.packs import open_pack
from wirework.runtime.ui.text.showing import fonts, text_style

SCREEN = """
format = 1
kind = "screen"
theme = "ui/game.theme.toml"

[nodes.both]
type = "ui.panel"
children = ["own", "themed"]

[nodes.own]
type = "ui.label"
style = { font = ["../assets/light.ttf", "assets/black.otf"] }

[nodes.themed]
type = "ui.label"
classes = ["loud"]
"""
THEME = 'format = 1\n[styles.loud]\nfont = ["assets/black.otf"]\n'


@pytest.fixture
def root(tmp_path):
    nodes = {
        "it": {"type": "scene.object", "children": ["hud"]},
        "hud": {"type": "ui/hud.graph.toml"},
    }
    files = {
        "ui/hud.graph.toml": SCREEN,
        "ui/game.theme.toml": THEME,
        "assets/light.ttf": Path(default.font_files_ttf["SourceSansProLight"]).read_bytes(),
        "assets/black.otf": Path(default.font_files_otf["SourceSansProBlack"]).read_bytes(),
    }
    return project(tmp_path / "game", nodes, files=files)


def test_moved_fonts_are_followed_and_packed(root, capsys):
    main(["uses", str(root / "assets/black.otf")])
    said = capsys.readouterr().out
    assert "hud.graph.toml:12" in said and "game.theme.toml:3" in said
    main(["rename", "file", str(root / "assets/black.otf"), str(root / "ui/heavy.otf")])
    assert (root / "ui/game.theme.toml").read_text() == THEME.replace("assets/black", "ui/heavy")
    pack = packed(root)
    root.rename(root.with_name("gone"))
    game = open_pack(pack).game()
    game.step()
    game.view()
    for name, weight in ("own", 300), ("themed", 900):
        [(face, *_)] = fonts().paragraph("a", text_style(game.ui.find(name))).glyphs()
        assert face.traits.weight == weight


def test_check_names_a_damaged_font(root, capsys):
    (font := root / "assets/light.ttf").write_bytes(font.read_bytes()[:50_000])
    main(["check", str(root)])
    said = "".join(capsys.readouterr())
    assert "hud.graph.toml:12" in said and "assets/light.ttf: it is damaged" in said
