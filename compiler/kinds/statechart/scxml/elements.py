"""XML as a tree of elements, each with its line and the comments that stand by it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from .....graphs.diagnostics import Diagnostic, GraphError, suggestion
from .....graphs.files import read_bytes
from ....report import Problem

NAMESPACE = "http://www.w3.org/2005/07/scxml"
MAX_NESTING = 128
MAX_ELEMENTS = 100_000
MAX_FAULTS = 100
_MAX_SEARCHED = 500

_ADVICE = {
    expat.errors.XML_ERROR_INVALID_TOKEN: (
        "Write & as &amp; and < as &lt;, put values in straight quotes, and save the file as "
        "UTF-8 or in the encoding that its first line names."
    ),
    expat.errors.XML_ERROR_MISPLACED_XML_PI: "Remove all that is before <?xml, blank lines too.",
    expat.errors.XML_ERROR_INCORRECT_ENCODING: "Mend `encoding` in the first line.",
    expat.errors.XML_ERROR_NO_ELEMENTS: "The file is empty, or is cut short.",
}


@dataclass(eq=False)
class Element:
    """One element. Attributes of other namespaces, such as an editor's, are left out."""

    tag: str
    namespace: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """What it holds beside elements."""
        return "".join(self.texts).strip()

    def get(self, attribute: str) -> str:
        """An attribute's value, or no text."""
        return self.attributes.get(attribute, "").strip()

    def named(self, *tags: str) -> list["Element"]:
        """Its children of some sorts, in order."""
        return [child for child in self.children if child.tag in tags]

    def walk(self) -> Iterator["Element"]:
        """Itself and all that it holds, in document order."""
        pending: list[Element] = [self]
        while pending:
            yield (element := pending.pop())
            pending += reversed(element.children)


class Faults:
    """All that is wrong with one file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.found: list[Diagnostic] = []

    @property
    def is_full(self) -> bool:
        """Whether more faults would go unshown."""
        return len(self.found) > MAX_FAULTS

    def add(self, element: Element, message: str) -> None:
        """Notes a fault of an element."""
        if not self.is_full:
            self.found.append(Diagnostic(self.path, element.line, f"<{element.tag}>: {message}"))

    @contextmanager
    def catching(self, element: Element) -> Iterator[None]:
        """Notes a `Problem`, and goes on after the block."""
        try:
            yield
        except Problem as problem:
            self.add(element, str(problem))

    def raise_any(self) -> None:
        """Raises `GraphError`, with the faults in the order of their lines, if there are any."""
        found = sorted(dict.fromkeys(self.found), key=lambda fault: fault.line)
        if self.is_full:
            message = f"reading stopped after {MAX_FAULTS} faults."
            found[MAX_FAULTS:] = [Diagnostic(self.path, found[-1].line, message)]
        if found:
            raise GraphError(found)


def nearest(word: str, known: Collection[str]) -> str:
    """A suggestion, unless searching all the names for every fault would be slow."""
    return suggestion(word, known) if len(known) <= _MAX_SEARCHED else ""


def read_elements(path: Path) -> Element:
    """A file's outermost element. Raises `GraphError` for bad XML, or past a limit."""
    content, builder = read_bytes(path), _Builder(path)
    try:
        try:
            return builder.parse(content)
        except ValueError:  # expat leaves encodings of several bytes, such as Shift_JIS, to us
            return _Builder(path).parse(content.decode(builder.encoding))
    except (LookupError, ValueError):
        message = f"the file can't be read as {builder.encoding[:40]!r}. Save it as UTF-8."
        raise GraphError.at(path, message) from None
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        message = f"bad XML at column {error.offset + 1}: {cause}. {_ADVICE.get(cause, '')}"
        raise GraphError.at(path, message.strip(), error.lineno) from None


class _Builder:
    def __init__(self, path: Path) -> None:
        self.encoding = "utf-8"
        self._path = path
        self._open = [Element("", "", {}, 0)]
        self._count = 0
        self._comments: list[str] = []  # these wait for the next element
        self._last = self._open[0], 0  # the element of the last tag, and that tag's line
        parser = self._parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.XmlDeclHandler = self._declaration
        parser.StartDoctypeDeclHandler = self._doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CommentHandler = self._comment
        parser.CharacterDataHandler = lambda text: self._open[-1].texts.append(text)

    def parse(self, content: bytes | str) -> Element:
        self._parser.Parse(content, True)
        root = self._open[0].children[0]
        root.comments += self._comments
        return root

    def _refusal(self, message: str) -> GraphError:
        return GraphError.at(self._path, message, self._parser.CurrentLineNumber)

    def _declaration(self, _version: str, encoding: str | None, _standalone: int) -> None:
        self.encoding = encoding or self.encoding

    def _doctype(self, _name: str, system: str | None, _public: str | None, subset: bool) -> None:
        if system or subset:
            raise self._refusal("a <!DOCTYPE> with entities or a DTD is not read. Remove it.")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._count += 1
        if len(self._open) > MAX_NESTING:
            raise self._refusal(f"elements nest deeper than the limit of {MAX_NESTING}.")
        if self._count > MAX_ELEMENTS:
            raise self._refusal(f"there are over {MAX_ELEMENTS:,} elements. Split the chart up.")
        namespace, _, tag = name.rpartition(" ")
        own = {key.removeprefix(f"{NAMESPACE} "): value for key, value in attributes.items()}
        own = {key: value for key, value in own.items() if " " not in key}
        element = Element(tag, namespace, own, self._parser.CurrentLineNumber)
        element.comments, self._comments = self._comments, []
        self._open[-1].children.append(element)
        self._open.append(element)
        self._last = element, element.line

    def _end(self, _name: str) -> None:
        element = self._open.pop()
        element.comments += self._comments
        self._comments, self._last = [], (element, self._parser.CurrentLineNumber)

    def _comment(self, text: str) -> None:
        element, line = self._last
        is_beside = line == self._parser.CurrentLineNumber
        (element.comments if is_beside else self._comments).append(text)
