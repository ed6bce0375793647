import base64
import io

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from support.audio_graphs import save_wav, tone
from support.studio_hands import LEFT, PLAIN
from wirework.runtime.audio.lengths import facts_of
from wirework.studio.assets.bands import narrowed
from wirework.studio.assets.child import Reader


def test_a_click_of_one_frame_shows_in_its_place_however_narrow_the_waveform(tmp_path):
    samples = np.zeros(8000 * 40)
    samples[8000 * 35 + 3] = -0.5
    save_wav(path := tmp_path / "long.wav", samples, 8000)
    facts = Reader(tmp_path).answer({"do": "describe", "path": str(path)})
    assert facts["about"] == {"Format": "8 kHz, mono", "Peak": "-6.0 dB", "Plays": "streamed"}
    band = np.asarray(Image.open(io.BytesIO(base64.b64decode(facts["band"]))))
    is_lit = narrowed(band, 40)[..., 2] > 128
    assert np.flatnonzero(is_lit[int(0.74 * len(band))]).tolist() == [35]
    assert not is_lit[: int(0.48 * len(band))].any() and not is_lit[int(0.77 * len(band)) :].any()


def test_marks_and_the_loop_are_edited_on_the_waveform(root, asked, browsing):
    save_wav(path := root / "assets" / "theme.wav", tone(100, 2))
    (root / "assets" / "bad.ogg").write_bytes(b"OggS")
    settings = path.with_name("theme.wav.import.toml")
    settings.write_text(before := "loop_start = 0.25\nmarks = { beat = [0.5, 1.0] }  # by ear\n")
    hands = browsing()
    hands.window.assets.reveal(path)
    hands.until(lambda: hands.number("Length") == "2.00 s")
    assert (hands.number("Format"), hands.number("Plays")) == ("48 kHz, mono", "from memory")
    sound = hands.details.sound
    strip = sound.strip
    hands.until(strip.isVisible)

    def at(seconds):
        return QPoint(round(strip.x_of(seconds)), 60)

    for start, end in ((1.0, 1.5), (0.25, 0.75)):
        QTest.mousePress(strip, LEFT, PLAIN, at(start))
        QTest.mouseMove(strip, at(end))
        QTest.mouseRelease(strip, LEFT, PLAIN, at(end))
    QTest.mouseDClick(strip, LEFT, PLAIN, at(1.8))
    hands.set("boom", "marks", "mark")
    facts = facts_of(path)
    assert [each.name for each in facts.markers] == ["beat", "beat", "boom"]
    times = [*(each.seconds for each in facts.markers), facts.loop_start]
    assert times == pytest.approx([0.5, 1.5, 1.8, 0.75], abs=0.01)
    assert "# by ear" in settings.read_text()
    hands.grid.setFocus()
    hands.press(*["Ctrl+Z"] * 4)
    assert settings.read_text() == before

    QTest.mouseClick(strip, LEFT, PLAIN, at(1.25))
    hands.grid.setFocus()
    hands.press("Space")
    assert sound.player.position == pytest.approx(1.25, abs=0.2)
    hands.pick("bad.ogg")
    assert sound.player.position is None
    hands.until(lambda: "damaged" in hands.details.fault.text())
    assert not strip.isVisible() and not hands.details.form.fields
