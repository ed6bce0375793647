"""Renames an event, and with it those whose names begin with it: `hurt` takes `hurt.fire` along."""

import codecs
import contextlib
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from ...graphs import EditError
from ...graphs.edits import Edit
from ...runtime.assets.files import AssetError
from ...runtime.assets.settings import read_settings, settings_path
from ...runtime.events import ANY_EVENT, BUILT_IN, descriptor, descriptors
from ..dataflow.events import name_fault
from ..input_map import action_in
from ..places import path_of, why_read_only
from ..workspace import Workspace
from .leftovers import plain_texts, plan_with_python_uses
from .mentions import Mention
from .plans import Draft, Plan, require
from .recording import record
from .terms import Term, can_stand_in_expressions, respelled, terms_in

DONE_STATE = "done.state"


def event_names(workspace: Workspace) -> list[str]:
    """Every event that is declared, sent or heard, and can be renamed."""
    return sorted(filter(_is_authors, _used_names(Draft(workspace))))


def _is_authors(name: str) -> bool:
    """The key of `input.press.space` is the author's choice, and a state's name is its node's."""
    is_named_after = action_in(name) or DONE_STATE in descriptors(name)
    return name not in (ANY_EVENT, *BUILT_IN) and not is_named_after


def _used_names(draft: Draft) -> set[str]:
    names = {descriptor(mention.text) for _, mention in draft.mentions_of("event")}
    for path, mention in draft.mentions_of("expression", "formula"):
        terms = terms_in(mention.text, draft.events(path))
        names.update(term.name for term in terms if term.role == "event")
    names.update(name for _, edit in _marks_in_files(draft) for name in edit.get(("marks",)))
    return names.union(*_declared_events(draft).values())


def _declared_events(draft: Draft) -> dict[Path, Collection[str]]:
    declared: dict[Path, Collection[str]] = {
        path: draft.graph(path).events for path in draft.workspace.graphs
    }
    if project := draft.workspace.project:
        events = project.file.data.get("events")
        declared[project.file.path] = events if isinstance(events, dict) else ()
    return declared


def rename_event(workspace: Workspace, old: str, new: str) -> Plan:
    """Renames an event wherever it is declared, sent, heard or read."""
    draft, new = Draft(workspace), new.strip()

    def renamed(written: str) -> str | None:
        heard_as = descriptors(descriptor(written))
        is_engines = any(family in heard_as and old in descriptors(family) for family in BUILT_IN)
        return written.replace(old, new, 1) if old in heard_as and not is_engines else None

    used = _used_names(draft)
    _check(old, new, used, {name for name in used if renamed(name) is None})
    found = respell_events(draft, renamed, grows=len(new) > len(old))
    record(draft, event=old, to=new)
    plan = plan_with_python_uses(draft, f"Rename {old} to {new}", rf"""["']{re.escape(old)}["'.]""")
    plan.leftovers += plain_texts(draft, old, {(path, each.location) for path, each in found})
    _list_former_families(draft, plan, found, descriptors(old) - descriptors(new) - {old})
    return plan


def respell_events(
    draft: Draft, renamed: Callable[[str], str | None], *, grows: bool = False
) -> list[tuple[Path, Mention]]:
    """Wherever `renamed` gives a new name. It returns every mention of any event."""
    found = list(draft.mentions_of("event"))
    for path, mention in found:
        if text := renamed(mention.text):
            draft.edit(path).set(mention.location, text)
    for path, events in _declared_events(draft).items():
        # If `a` becomes `a.b`, an `a.b` must have made way; and the reverse for `a.b` to `a`.
        for name in sorted(events, key=len, reverse=grows):
            if text := renamed(name):
                draft.edit(path).rename_key(("events", name), text)

    def renamed_read(term: Term) -> str | None:
        text = renamed(term.name) if term.role == "event" else None
        if text and not all(map(can_stand_in_expressions, text.split("."))):
            raise EditError(
                f"expressions read the fields of {term.name!r}, and couldn't read {text!r}. "
                "Choose words of letters, digits and _."
            )
        return text

    for path, mention in draft.mentions_of("expression", "formula"):
        if (text := respelled(mention.text, draft.events(path), renamed_read)) != mention.text:
            draft.edit(path).set(mention.location, text)
    for path, edit in _marks_in_files(draft):
        marks = sorted(edit.get(("marks",)), key=len, reverse=grows)
        for name in marks:
            if text := renamed(name):
                edit.rename_key(("marks", name), text)
                has_mark = path.read_bytes().startswith(codecs.BOM_UTF8)
                draft.files[path] = edit.text().encode("utf-8-sig" if has_mark else "utf-8")
    return found


def _marks_in_files(draft: Draft) -> Iterator[tuple[Path, Edit]]:
    """The import settings of the project's sounds and videos, if they have marks."""
    workspace = draft.workspace
    used = (asset for path in workspace.graphs for asset in workspace.compile(path).assets)
    for source in sorted({source for source, form in used if form == "media"}):
        file = settings_path(media := path_of(source, workspace.root))
        with contextlib.suppress(AssetError):  # `check` says why
            if read_settings(media).marks and not why_read_only(file, workspace.root):
                yield file, Edit(file.read_bytes().decode("utf-8-sig"))


def _check(old: str, new: str, used: set[str], others: set[str]) -> None:
    if DONE_STATE in descriptors(old) and old != DONE_STATE:
        raise EditError(f"{old!r} is named after its state. Rename the state.")
    if action_in(old):
        raise EditError(f"{old!r} is named after its input action. Rename the action.")
    if not _is_authors(old):
        raise EditError(f"{old!r} is the engine's own, so its name stays.")
    require(old, {each for name in used for each in descriptors(name)} - {ANY_EVENT}, "event")
    if fault := name_fault(new) if new else "a name can't be blank.":
        raise EditError(fault)
    if new == old or not _is_authors(new) or any(new in descriptors(name) for name in others):
        raise EditError(f"there is already an event {new!r}. Renaming would make the two one.")


def _list_former_families(
    draft: Draft, plan: Plan, found: list[tuple[Path, Mention]], families: Collection[str]
) -> None:
    """What listens for `hurt` no longer hears `hurt.fire` once that is called `burn`."""
    for path, mention in found:
        if descriptor(mention.text) in families:
            message = f"{mention.text!r} stood for the old name too"
            toml = draft.graph(path).toml
            plan.leftovers.append(toml.diagnostic(mention.location, message, "warning"))
