"""Finds the widget that a test names, and says why it can't be used if it can't."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from ...spelling import nearest
from ..tree import Tree
from ..widget import Widget
from .geometry import seen_part
from .reach import answers_pointer, is_modal, reach_of, shown_in
from .router import Router

_LISTED = 20


class NoWidgetError(LookupError):
    """Nothing has the name, as against there being several."""


def find(router: Router | None, target: str, within: str = "") -> Widget:
    """By its path, else its name, else its text. One that the player can get at comes first."""
    trees = list(reversed(router.drawn)) if router else []
    if router is None or not trees:
        raise NoWidgetError(f"there is no widget {target!r}: no screen is showing")
    widgets = [each for tree in trees for each in tree.root.walk() if _is_within(each, within)]
    matches = {
        each: (not each.is_shown, bool(_barrier(router, each)), rank, not _acts(each))
        for each in widgets
        if (rank := _rank(each, target)) is not None
    }
    if not matches:
        words = [word for each in widgets for word in (each.path, each.caption()) if word]
        hint = f" Did you mean {meant!r}?" if (meant := nearest(target, words)) else ""
        where = f" within {within!r}" * bool(within)
        raise NoWidgetError(f"there is no widget {target!r}{where}.{hint}\n{listing(trees)}")
    best = [each for each, order in matches.items() if order == min(matches.values())]
    if len(best) > 1:
        several = _some(f"{spoken(each)} in {name_of(each.tree)}" for each in best)
        raise LookupError(f"{target!r} could be {several}. Give its path, or `within`")
    return best[0]


def user_of(widget: Widget) -> Widget:
    """What a click on it uses: for a label in a button, the button."""
    return next((each for each in widget.outwards() if each.FOCUSABLE), widget)


def require_usable(router: Router, widget: Widget) -> None:
    """Raises `LookupError`, with the cause."""
    why = _barrier(router, widget)
    for field, word in ("enabled", "disabled"), ("visible", "hidden"):
        if cause := next((each for each in widget.outwards() if not getattr(each, field)), None):
            why = (
                f"it is {word}" if cause is widget else f"it is in {spoken(cause)}, which is {word}"
            )
    if not (why or answers_pointer(widget)):
        why = "it takes no input"
    if why:
        raise refusal(router, widget, why)


def place_on(router: Router, widget: Widget, at: tuple[float, float] | None = None) -> list[float]:
    """A point of the picture at which the pointer gets to it: one of its own, or else any."""
    router.lay_out(widget.tree)
    if router.door.is_captured:
        raise refusal(router, widget, "the pointer is captured, and no menu frees it")
    (width, height), seen = router.size, seen_part(widget)
    points = [] if at is None else [(widget.rect.x + at[0], widget.rect.y + at[1])]
    if seen and at is None:
        shares = [(x, y) for x in (0.5, 0.1, 0.9) for y in (0.5, 0.1, 0.9)]
        points = [(seen.x + x * seen.width, seen.y + y * seen.height) for x, y in shares]
    why = (
        "it is cut off by what it is in"
        if widget.rect.width * widget.rect.height
        else "it has no size"
    )
    for x, y in points:
        if not (0 <= x < width and 0 <= y < height):
            why = "it is outside the picture"
        elif (found := router.pointing.find(x, y)[0]) is widget:
            return [x / width, y / height]
        elif found and found not in widget.outwards():
            why = f"{spoken(found)} in {name_of(found.tree)} is in the way"
    raise refusal(router, widget, why)


def refusal(router: Router, widget: Widget, why: str) -> LookupError:
    """It also lists what is there."""
    return LookupError(f"{spoken(widget)} can't be used: {why}.\n{listing(router.drawn[::-1])}")


def spoken(widget: Widget) -> str:
    """Such as `button 'play' ("Play")`."""
    text = f' ("{caption[:40]}")' if (caption := widget.caption()) else ""
    return f"{widget.TYPE.rpartition('.')[2] or 'widget'} {widget.path!r}{text}"


def name_of(tree: Tree | None) -> str:
    """That of a screen's file, up to the first dot."""
    screen = tree and tree.root.screen
    return PurePosixPath(screen.SOURCE).name.partition(".")[0] if screen else "a screen"


def listing(trees: Iterable[Tree]) -> str:
    """A line for each screen."""
    lines = []
    for tree in trees:
        notable = (each for each in shown_in(tree.root) if _acts(each) or each.caption())
        words = (spoken(each) + " disabled" * (not each.is_enabled) for each in notable)
        lines.append(f"  {name_of(tree)} shows {_some(words) or 'no text or control'}")
    return "\n".join(lines)


def _some(words: Iterable[str]) -> str:
    words = list(words)
    return ", ".join(
        words[:_LISTED] + [f"and {len(words) - _LISTED:,} more"] * (len(words) > _LISTED)
    )


def _acts(widget: Widget) -> bool:
    return answers_pointer(widget) or user_of(widget) is not widget


def _rank(widget: Widget, target: str) -> int | None:
    tests = widget.path == target, widget.path.endswith(f"/{target}"), widget.caption() == target
    return tests.index(True) if target and any(tests) else None


def _is_within(widget: Widget, within: str) -> bool:
    is_inside = any(_rank(each, within) in (0, 1) for each in widget.outwards()) if within else True
    return is_inside or name_of(widget.tree) == within


def _barrier(router: Router, widget: Widget) -> str:
    """What keeps all input from it, if anything does."""
    if widget.tree not in router.shown:
        return "the game is paused, and its screen doesn't run `while_paused`"
    for tree in reversed(router.shown):
        if (reach := reach_of(tree)).is_trapped and reach.scope not in widget.outwards():
            return f"{spoken(reach.scope)} in {name_of(tree)} is in the way"
        if tree is widget.tree:
            break
        if is_modal(tree):
            return f"the modal screen {name_of(tree)} is in the way"
    return ""
