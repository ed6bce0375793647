import mmap
from types import SimpleNamespace

from wirework.runtime import Graph, trace
from wirework.runtime.render import Renderer
from wirework.runtime.world import View
from wirework.studio.play import pixels, probe
from wirework.studio.play.sights import Drawn, Wish


class Grey(Graph):
    SOURCE = "grey.graph.toml"

    def __call__(self, frame):
        grey = frame.at("grey").fullscreen("void main() { pixel = vec4(0.5); }")
        trace.value(self, "grey", grey)
        return SimpleNamespace(screen=grey)


def test_a_playing_game_is_looked_at_now_and_then_and_less_often_if_that_is_slow(monkeypatch):
    clock, looker = SimpleNamespace(now=0.0, cost=0.0), probe.Probe()
    monkeypatch.setattr(probe, "time", SimpleNamespace(monotonic=lambda: clock.now))
    shot_of = probe.shot_of

    def slow_shot_of(*arguments):
        clock.now += clock.cost
        return shot_of(*arguments)

    def is_seen(now, is_playing=True):
        clock.now = now
        looker.draw(renderer, View(None, [], {}), is_playing=is_playing)
        return bool(Drawn.read(looker.report(renderer, memory), memory).thumbnails)

    monkeypatch.setattr(probe, "shot_of", slow_shot_of)
    with Renderer(Grey(), ".", (4, 4)) as renderer, mmap.mmap(-1, 2 * pixels.FRAME_BYTES) as memory:
        looker.ask(Wish(Grey.SOURCE, {"grey": ""}))
        assert [is_seen(now) for now in (0, 0.1, 0.2)] == [True, False, False]
        clock.cost = 1
        assert [is_seen(now) for now in (100, 110)] == [True, False]
        assert is_seen(110, is_playing=False)
        assert is_seen(200)
        looker.ask(Wish("another.graph.toml", {"grey": ""}))
        assert not is_seen(300)
        assert looker.report(renderer, memory)["memory"] == 4 * 4 * (4 + 8)  # picture and grey


def test_the_viewport_draws_at_the_lower_of_the_authors_quality_and_the_players():
    looker = probe.Probe()
    with Renderer(Grey(), ".", (4, 4)) as renderer:
        for wished, preferred in ("high", "medium"), ("medium", "high"):
            looker.ask(Wish(quality=wished))
            looker.draw(renderer, View(None, [], {}), is_playing=True, preferred=preferred)
            assert renderer.quality_in_use == "medium"
