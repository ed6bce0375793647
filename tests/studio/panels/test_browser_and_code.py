from pygments.token import Token
from PySide6.QtGui import QColor

from wirework.studio import theme
from wirework.studio.scripts.highlighting import COLORS


def test_a_script_in_front_leaves_nothing_of_the_graph(studio, damage, write, qtbot):
    hands = studio(damage)
    window = hands.window
    window.show_dock("Generated Code")
    hands.click("hit")
    qtbot.waitUntil(lambda: bool(window.code.extraSelections()))
    window.tabs.open_script(write("a.glsl", ""))
    assert window.code.extraSelections() == []
    assert "script" in window.inspector.form._rows[0].text


def test_rows_keep_their_height_and_a_selected_file_stays_red(studio, example, qtbot):
    root = example("starter")
    window = studio(root).window
    browser, path = window.browser, root / "graphs/bad.graph.toml"
    height = browser.visualItemRect(browser.currentItem()).height()
    path.write_text('kind = "function"\n[nodes.a]\ntype = "no.such"\n')
    qtbot.waitUntil(lambda: path in browser.files)
    window.tabs.open(path)
    row = browser.visualItemRect(browser.files[path])
    assert row.height() == height
    picture = browser.viewport().grab(row.adjusted(24, 0, 0, 0)).toImage()
    colors = [picture.pixelColor(x, y) for x in range(picture.width()) for y in range(height)]
    brightest = max(colors, key=lambda color: color.red() + color.green())
    assert abs(brightest.green() - QColor(theme.ERROR).green()) < 40


def test_code_is_coloured_as_it_comes_into_view(studio, damage, qtbot):
    window = studio(damage).window
    window.show_dock("Generated Code")
    qtbot.wait(300)
    view = window.code
    view._colors.show('if a: pass\n"""Doc.\n' + "if\n" * 999 + '"""\nif b: pass')

    def color_of(line):
        formats = view.document().findBlockByNumber(line).layout().formats()
        return formats and formats[0].format.foreground().color().name()

    assert (color_of(0), color_of(1000)) == (COLORS[Token.Keyword], [])
    view.verticalScrollBar().setValue(view.verticalScrollBar().maximum())
    assert color_of(1000) == COLORS[Token.Literal.String.Doc]
    assert color_of(1002) == COLORS[Token.Keyword]
