import importlib.util
import os
import subprocess
import sys
import xml.etree.ElementTree as xml

import pytest
from PIL import Image, ImageChops, ImageColor, ImageStat
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from wirework.studio import drawing, theme


def texts_of(svg):
    return {"".join(each.itertext()).strip() for each in xml.parse(svg).findall(".//{*}text")}


def colours_of(png):
    with Image.open(png) as image:
        return {colour for _, colour in image.convert("RGB").getcolors(1 << 24)}


@pytest.mark.parametrize(
    "variables", [{}, {"DISPLAY": "nonsense", "QT_QPA_PLATFORM": "xcb", "QT_SCALE_FACTOR": "2"}]
)
def test_it_needs_no_display(damage, tmp_path, variables):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {k: v for k, v in os.environ.items() if k not in hidden} | variables
    picture = tmp_path / "new/out.png"
    command = [sys.executable, "-P", "-m", "wirework.cli", "draw", damage, "-o", picture]
    result = subprocess.run(command, env=environment, capture_output=True, timeout=120, check=False)
    assert (result.returncode, result.stderr) == (0, b"")
    wanted = theme.CANVAS, theme.CATEGORIES["value"], theme.CATEGORIES["boundary"], theme.TEXT
    assert set(map(ImageColor.getrgb, wanted)) <= colours_of(picture)
    with Image.open(picture) as image:
        assert image.crop((0, 0, 20, 200)).getcolors() == [(4000, ImageColor.getrgb(theme.CANVAS))]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["damage.graph.toml", "new"]


def test_an_svg_has_the_graphs_words_as_text(qapp, cli, damage, tmp_path):
    damage.write_text(damage.read_text().replace("nodes.hit", 'nodes."<a>&b"'))
    assert cli("draw", damage, "-o", tmp_path / "out.SVG").code == 0
    assert {"falloff", "math.multiply", "<a>&b", "strength"} <= texts_of(tmp_path / "out.SVG")
    svg = xml.parse(tmp_path / "out.SVG")
    assert not svg.findall(".//{*}image")
    assert all(t.get("font-family").endswith("sans-serif") for t in svg.findall(".//{*}text"))


def test_an_svg_looks_like_the_png(qapp, cli, damage, tmp_path):
    for name in ("out.png", "out.svg"):
        cli("draw", damage, "-o", tmp_path / name)
    with Image.open(tmp_path / "out.png") as png:
        reader = QImageReader(str(tmp_path / "out.svg"))
        reader.setScaledSize(QSize(*png.size))
        reader.read().save(str(tmp_path / "svg.png"))
        with Image.open(tmp_path / "svg.png") as svg:
            difference = ImageChops.difference(png.convert("RGB"), svg.convert("RGB"))
    assert max(ImageStat.Stat(difference).mean) < 3


def test_a_faulty_graph_is_drawn_with_its_marks(qapp, cli, damage, tmp_path):
    picture, red = tmp_path / "out.png", ImageColor.getrgb(theme.ERROR)
    cli("draw", damage, "-o", picture)
    assert red not in colours_of(picture)
    damage.write_text(damage.read_text().replace("math.multiply", "no.such"))
    result = cli("draw", damage, "-o", picture)
    assert result.code == 0
    assert "no.such" in result.err
    assert red in colours_of(picture)


@pytest.mark.parametrize("far", ["[900000, 0]", "[90000, 90000]", "[1e300, nan]"])
def test_a_huge_graph_gives_a_bounded_picture(qapp, cli, damage, tmp_path, far):
    damage.write_text(f"{damage.read_text()}\n[layout]\nfalloff = [0, 0]\nhit = {far}\n")
    assert cli("draw", damage, "-o", tmp_path / "out.png").code == 0
    with Image.open(tmp_path / "out.png") as image:
        assert max(image.size) <= 16_384
        assert image.width * image.height <= 32_000_000


def test_too_many_nodes_are_refused(qapp, cli, write, tmp_path):
    nodes = "".join(f'[nodes.n{n}]\ntype = "math.add"\n' for n in range(drawing.MAX_NODES + 1))
    result = cli("draw", write("a.graph.toml", nodes), "-o", tmp_path / "out.png")
    assert result.code == 1
    assert "the limit is 5,000" in result.err


@pytest.mark.parametrize(
    ("graph", "output", "code", "message"),
    [
        ("damage.graph.toml", "out.jpg", 2, ".png or .svg"),
        ("gone.graph.toml", "out.png", 1, "no such graph"),
        ("bad.graph.toml", "out.png", 1, "bad.graph.toml:1"),
        (".", "out.png", 1, ".graph.toml"),
        ("damage.graph.toml", "folder.png", 1, "folder.png: can't write"),
    ],
)
def test_a_mistake_gets_a_message(qapp, cli, damage, write, tmp_path, graph, output, code, message):
    write("bad.graph.toml", "kind = ")
    (tmp_path / "folder.png").mkdir()
    result = cli("draw", tmp_path / graph, "-o", tmp_path / output)
    assert result.code == code
    assert message in result.err


def test_a_missing_extra_is_named_in_one_line(cli, damage, tmp_path, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n: None if n == "PySide6" else find(n))
    result = cli("draw", damage, "-o", tmp_path / "out.png")
    assert (result.code, len(result.err.splitlines())) == (1, 1)
    assert "wirework[studio]" in result.err


@pytest.mark.parametrize(
    ("page", "name"), [("README.md", "damage"), ("docs/statecharts.md", "guard")]
)
def test_the_manuals_pictures_are_of_the_graphs_beside_them(request, page, name):
    root = request.config.rootpath
    source = (root / f"docs/images/{name}.graph.toml").read_text(encoding="utf-8")
    assert source.partition("\n[layout]")[0] in (root / page).read_text(encoding="utf-8")
