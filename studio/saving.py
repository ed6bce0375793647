"""Saving documents, with the questions that it can raise."""

import contextlib
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from PySide6.QtWidgets import QWidget

from ..compiler.stamps import digest_of
from ..graphs import Document, GraphError
from .plain_text import ask, tell
from .scripts.script import Script

# The state of the disk at which the user has cancelled a file's save, and so knows of the clash.
_put_off: WeakKeyDictionary[Document | Script, str | None] = WeakKeyDictionary()


def is_put_off(file: Document | Script) -> bool:
    """Whether the user has left a clash for later, which is when they next save."""
    return file in _put_off and _put_off[file] == digest_of(file.path)


def save(parent: QWidget, document: Document | Script) -> bool:
    """Whether the document was saved. If not, the user knows why."""
    name = document.path.name
    try:
        if document.changed_on_disk():
            question = (
                f"{name} has changed on disk since it was opened.\n\n"
                "Overwrite loses that change. Reload takes it in place of your edits, "
                "which Undo brings back."
            )
            answer = ask(parent, question, "Reload", "Overwrite", "Cancel")
            if answer == "Cancel":
                _put_off[document] = digest_of(document.path)
            if answer == "Reload":
                document.reload()
            if answer != "Overwrite":
                return False
        elif not document.modified and document.path.exists():
            return True
        with contextlib.suppress(OSError):  # saving will say so
            document.path.parent.mkdir(parents=True, exist_ok=True)
        document.save(overwrite=True)
    except GraphError as error:
        tell(parent, f"{error}\n\nYour edits are still open.")
        return False
    return True


def may_close(parent: QWidget, documents: Iterable[Document | Script]) -> bool:
    """Asks about unsaved work, and says whether it has been saved or given up."""
    if not (unsaved := [document for document in documents if document.modified]):
        return True
    names = ", ".join(document.path.name for document in unsaved)
    answer = ask(parent, f"Save the changes to {names}?", "Save", "Discard", "Cancel")
    if answer == "Save":
        return all(save(parent, document) for document in unsaved)
    return answer == "Discard"
