import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.metered import write_metered
from wirework.compiler.testing import Harness, expect
from wirework.runtime import WireworkError
from wirework.runtime.render.meter import measuring
from wirework.runtime.testing.metering import faults_of


def test_a_test_holds_nodes_to_bounds_and_says_what_to_do(write, monkeypatch):
    monkeypatch.setattr(measuring, "MOST_ROUNDS", 2)
    root = write_metered(write)
    with Harness(root / "tests/test_it.py") as wirework:
        game = wirework.game()
        (cut,) = game.measure("cut", frames=3)
        assert (game.tick, cut.plain.shape[:2], cut.unsteady) == (2, (18, 32), 0)
        assert "stock/frustum" in cut.others
        expect(game).to_simplify("cut", loss=cut.loss * 1.1, efficiency=0)
        with pytest.raises(AssertionError, match=r"cut loses .* may lose 1%") as failure:
            expect(game).to_simplify(loss=0.01, efficiency=0)
        path = Path(re.search(r"difference: +(.*)", str(failure.value))[1])
        assert np.array_equal(np.asarray(Image.open(path)) > 0, cut.difference > 0)
        assert "stock/frustum: loss 0.00%" in str(failure.value)
        with pytest.raises(AssertionError, match=r"needs 5\. It leaves nothing out here"):
            expect(game).to_simplify("stock/levels", efficiency=5)
        with pytest.raises(WireworkError, match=r"no node 'cat' .* cut"):
            expect(game).to_simplify("cat")
        with pytest.raises(ValueError, match=r"3% is 0\.03"):
            expect(game).to_simplify(loss=3)
        with pytest.raises(ValueError, match="from 1 to 600"):
            game.measure(frames=0)
        with pytest.raises(TypeError, match="Run the game first"):
            expect(game, within=1).to_simplify()
    times = {"plain_seconds": 0.02, "simplified_seconds": 0.01, "noise": 0.02}
    slow, quick = (replace(cut, own_seconds=own, **times) for own in (0.02, 0.001))
    assert "0.67, and needs 1. It takes 7 triangles down to 5" in next(
        faults_of(slow, None, 1, root)
    )
    assert "`bypass`" in next(faults_of(slow, None, 1, root))
    assert "leave out more" in next(faults_of(quick, None, 2, root))
    assert not list(faults_of(quick, None, 1, root))
