import shutil
from types import SimpleNamespace

from PIL import Image
from PySide6.QtCore import QFile
from PySide6.QtTest import QTest

from support.asset_hands import box_obj, drop
from support.studio_hands import LEFT
from wirework.compiler import import_settings
from wirework.compiler.refactoring.plans import Plan, verified
from wirework.compiler.testing.builds import Recipe
from wirework.studio.assets import filing
from wirework.studio.assets.child import Reader
from wirework.studio.assets.drops import carrying
from wirework.studio.assets.portraits import Photographer
from wirework.studio.play.recorded import Recorded

BY = " \N{MULTIPLICATION SIGN} "


def test_listing_filters_and_faults(browsing, root, asked, write):
    write("game/assets/props/Rock10.obj", box_obj(1))
    write("game/assets/props/rock2.glb", "<b>damaged")
    write("game/assets/props/hero.fbx", "")
    write("game/assets/props/rock2.glb.import.toml", "format = 1")
    for number in range(300):
        write(f"game/assets/many/{number}.png", "")
    hands = browsing()
    assert hands.listed() == ["many", "props", "crate.obj", "sky.png", "wood.mtl"]
    hands.pick("sky.png")
    hands.until(lambda: hands.number("Pixels") == f"6{BY}4, 8 bits")

    hands.press("Home", "Return")
    hands.until(lambda: root / "assets/many/0.png" in hands.panels.library.facts)
    hands.grid.scrollToBottom()
    hands.until(lambda: root / "assets/many/299.png" in hands.panels.library.facts)
    assert not any(each.get("path", "").endswith("150.png") for each in asked)
    hands.press("Backspace", "Right", "Return")
    assert hands.listed() == ["hero.fbx", "rock2.glb", "Rock10.obj"]
    hands.pick("hero.fbx")
    hands.until(lambda: "Export it as glTF" in hands.details.fault.text())
    hands.pick("Rock10.obj")
    hands.until(lambda: "wood.mtl" in hands.details.warning.text())
    hands.pick("rock2.glb")
    hands.until(
        lambda: "glTF" in hands.details.fault.text() or "JSON" in hands.details.fault.text()
    )

    hands.press("Backspace", "Ctrl+F")
    hands.type("ROCK props")
    assert hands.listed() == ["rock2.glb", "Rock10.obj"]
    hands.press("Escape")
    hands.browser.kind.setCurrentText("Models")
    assert hands.listed() == ["crate.obj", "hero.fbx", "rock2.glb", "Rock10.obj"]
    QTest.mouseClick(hands.browser.unused, LEFT)
    hands.until(lambda: hands.listed() == ["hero.fbx", "rock2.glb", "Rock10.obj"])

    tree = hands.window.browser
    many = tree.files[root / "assets/many/0.png"].parent()
    assert (many.childCount(), many.child(100).text(0)) == (101, "Show all…")
    tree.itemActivated.emit(many.child(100), 0)
    assert hands.browser.folder == root / "assets/many"


def test_settings_uses_and_undo(browsing, root, asked):
    hands, file = browsing(), root / "assets/crate.obj.import.toml"
    hands.pick("crate.obj")
    hands.until(lambda: hands.number("Size") == f"1{BY}1{BY}1 m" and bool(hands.details.uses.uses))
    assert (hands.number("Triangles"), hands.number("Needs")) == ("12", "wood.mtl")
    hands.set("2,5", "scale")
    assert file.read_text() == "format = 1\nscale = 2.5\n"
    hands.until(lambda: hands.number("Size") == f"2.5{BY}2.5{BY}2.5 m")
    hands.set("0", "scale")
    assert "out of range" in hands.details.form.refusal.text()

    texture = hands.details.form.fields["materials", "wood", "texture"]
    assert not drop(texture, carrying(["assets/crate.obj"]))
    assert drop(texture, carrying(["assets/sky.png"]))
    assert '[materials.wood]\ntexture = "sky.png"' in file.read_text()
    hands.grid.setFocus()
    hands.press("Ctrl+Z", "Ctrl+Z")
    assert not file.exists()
    hands.press("Ctrl+Shift+Z")
    file.write_text(typed := file.read_text() + "# mine\n")
    hands.press("Ctrl+Z")
    assert file.read_text() == typed
    assert "has changed since" in hands.window.refactoring.notice.text.text()

    uses = hands.details.uses
    hands.window.tabs.open(root / "flat.graph.toml")
    QTest.mouseClick(uses.viewport(), LEFT, pos=uses.visualItemRect(uses.item(0)).center())
    assert (hands.document.path.name, hands.editor.selected_nodes()) == (
        "main.scene.toml",
        ["crate"],
    )
    assert drop(hands.field("model"), carrying(["assets/other.glb"]))
    assert hands.keys_of("crate")["model"] == "assets/other.glb"
    hands.panels.show_details()
    hands.until(lambda: hands.details.used.text() == "Not used")


def test_filing(browsing, root, asked, monkeypatch, tmp_path):
    class Binned(QFile):
        def moveToTrash(self):
            return self.rename(str(tmp_path / self.fileName().rpartition("/")[2]))

    monkeypatch.setattr(filing, "QFile", Binned)  # the user's own trash stays as it is
    hands, assets = browsing(), root / "assets"
    (assets / "crate.obj.import.toml").write_text("scale = 2")
    hands.press("Ctrl+Shift+N")
    hands.name_it("my props")
    hands.until(lambda: "my props" in hands.listed())
    assert drop(hands.grid.viewport(), carrying(["assets/crate.obj"]), hands.tile("my props"))
    hands.until(lambda: "crate.obj" not in hands.listed())
    hands.pick("my props")
    hands.press("Return")
    hands.pick("crate.obj")
    hands.press("F2")
    hands.name_it("箱")
    hands.until(lambda: [each.path.name for each in hands.grid.selected()] == ["箱.obj"])
    assert hands.keys_of("crate")["model"] == "assets/my props/箱.obj"

    hands.grid.setFocus()
    questions = hands.answer("Delete")
    hands.press("Del")
    hands.until(lambda: not hands.listed())
    assert "main  ▸  crate.model" in questions[0]
    assert not list((assets / "my props").iterdir())
    hands.reactivate()
    hands.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (assets / "crate.obj").read_text() == box_obj(1)
    assert (assets / "crate.obj.import.toml").read_text() == "scale = 2"
    assert hands.keys_of("crate")["model"] == "assets/crate.obj"


def test_a_dropped_folder_overwrites_nothing(root, write, tmp_path):
    write("desk/kit/crate.obj", box_obj(2))
    write("desk/kit/wood.mtl", "newmtl wood\nmap_Kd gone.png\n")
    write("desk/kit/hero.blend", "")
    write("desk/kit/setup.py", "")
    kit, before = tmp_path / "desk/kit", (root / "assets/crate.obj").read_text()
    brought = filing.bring_in(root, [kit, kit / "nothing.glb"], root / "assets")
    assert sorted(each.name for each in (root / "assets/kit").iterdir()) == [
        "crate.obj",
        "wood.mtl",
    ]
    notes = "\n".join(brought.notes)
    assert all(each in notes for each in ("gone.png", "in Blender", "nothing.glb: there is no"))
    assert filing.bring_in(root, [kit], root / "assets").created == 0
    [copy] = filing.bring_in(root, [kit / "crate.obj"], root / "assets").files
    assert (copy.name, (root / "assets/crate.obj").read_text()) == ("crate_2.obj", before)


def test_thumbnails_are_kept_by_content(root, monkeypatch):
    drawn = []
    picture = Image.new("RGB", (4, 4))
    monkeypatch.setattr(Photographer, "picture_of", lambda *_: drawn.append(1) or picture)

    def describe(name):
        return Reader(root).answer({"do": "describe", "path": str(root / "assets" / name)})

    first = describe("crate.obj")
    shutil.copy(root / "assets/crate.obj", root / "assets/twin.obj")
    assert (describe("twin.obj"), len(drawn)) == (first, 1)
    (root / "assets/wood.mtl").write_text("newmtl wood\nKd 0 1 0\n")
    assert describe("twin.obj")["materials"]["wood"]["color"] == "#00ff00"
    assert len(drawn) == 2


def test_a_materials_name_is_checked_aside(studio, root, asked, qtbot, monkeypatch):
    with (root / "main.scene.toml").open("a") as scene:
        scene.write(
            'children = ["paint"]\n[nodes.paint]\ntype = "scene.material"\nmaterial = "wod"'
        )
    project = studio(root).window.project
    assert not project.problems()
    project.materials.is_on = True
    project.recompile()
    qtbot.waitUntil(lambda: any("'wood'" in each.message for each in project.problems()))
    assert [each["do"] for each in asked] == ["materials"]

    monkeypatch.delattr(import_settings, "_names_in")  # nothing else may read the model here
    scene = root / "main.scene.toml"
    verified(project.workspace, Plan("", {scene: scene.read_text()}), scene)
    recipe = Recipe("main.scene.toml")
    Recorded.build(SimpleNamespace(root=root, recipe=recipe), {}, "", None)
