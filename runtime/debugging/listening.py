"""The socket through which a studio attaches: on this machine only, and with a token.

A client sends the token and a line feed, and is answered `attached`. Then each side sends
a JSON object a line. Threads do all the waiting, so that no client can hold up the game.
"""

import contextlib
import hmac
import json
import os
import queue
import secrets
import selectors
import socket
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

HOST = "127.0.0.1"
NOTE = Path("build", "attach.json")  # in the project
NOTE_FORMAT = 1
GREETING_SECONDS = 5.0
MAX_STRANGERS = 32  # that have yet to give the token. One more takes the oldest's place
MAX_LINE_BYTES = 4 * 2**20
MAX_UNSENT = 10_000  # messages. A client that leaves so many unread is dropped


class Address(NamedTuple):
    """Where a game waits for a debugger. The host is always `HOST`."""

    port: int
    token: str

    def greeting(self) -> bytes:
        """What a client sends first."""
        return f"{self.token}\n".encode()


def address_in(root: Path) -> Address | None:
    """That of the project's game that last began to listen, if it has left one that can be read.

    A game that was killed leaves its note behind, and then the connection is refused.
    """
    try:
        note = json.loads((root / NOTE).read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    match note:
        case {"format": 1, "port": int(port), "token": str(token)} if 0 < port < 2**16:
            return Address(port, token) if token.isascii() else None
        case _:
            return None


def remove_note(root: Path, address: Address) -> None:
    """For a game that has gone, unless another has written over its note."""
    if address_in(root) == address:
        with contextlib.suppress(OSError):
            (root / NOTE).unlink()


class Listener:
    """Serves one client at a time: a second that has the token takes the first one's place.

    `commands` gets what the client sends, with `attach` before it and `detach` after it.
    """

    def __init__(self, root: Path, **about: Any) -> None:
        self._about = about  # more fields of `attached`
        self.commands: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._server = socket.create_server((HOST, 0), backlog=4 * MAX_STRANGERS)
        self._server.setblocking(False)
        self.address = Address(self._server.getsockname()[1], secrets.token_hex(16))
        self._root, self._is_open = root, True
        self._client: _Client | None = None
        self.note, self._noting = _leave_note(root, self.address), threading.Lock()
        threading.Thread(target=self._admit, daemon=True).start()

    def tell(self, kind: str, /, **fields: Any) -> None:
        """Sends a message, if anybody is attached. It never waits."""
        if client := self._client:
            client.send({"is": kind, **fields})

    def close(self) -> None:
        """Stops listening."""
        with self._noting:
            self._is_open = False
        if self._client:
            self._client.finish()
        remove_note(self._root, self.address)

    def _admit(self) -> None:
        greeting = self.address.greeting()
        strangers: dict[socket.socket, tuple[float, bytearray]] = {}
        with self._server, selectors.DefaultSelector() as selector:

            def forget(link: socket.socket) -> socket.socket:
                selector.unregister(link)
                del strangers[link]
                return link

            selector.register(self._server, selectors.EVENT_READ)
            while self._is_open:
                ready = {key.fileobj for key, _ in selector.select(0.1)}
                for link, (deadline, heard) in list(strangers.items()):
                    is_gone = link in ready and not _read_into(heard, link, len(greeting))
                    if hmac.compare_digest(heard, greeting) and self._is_open:
                        self._welcome(forget(link))
                    elif is_gone or len(heard) == len(greeting) or time.monotonic() > deadline:
                        forget(link).close()
                if self._server in ready:
                    with contextlib.suppress(OSError):  # it has left already
                        link, _ = self._server.accept()
                        link.setblocking(False)
                        strangers[link] = time.monotonic() + GREETING_SECONDS, bytearray()
                        selector.register(link, selectors.EVENT_READ)
                if len(strangers) > MAX_STRANGERS:
                    forget(next(iter(strangers))).close()
                self._renew_note()
        for link in strangers:
            link.close()

    def _renew_note(self) -> None:
        """A later game writes over it, and takes its own away as it ends."""
        with self._noting:
            if self._is_open and self.note and not os.path.exists(self.note):
                self.note = _leave_note(self._root, self.address)

    def _welcome(self, link: socket.socket) -> None:
        if self._client:
            self._client.drop()
            self._client.reader.join()  # so that its `detach` comes before the next `attach`
        client = _Client(link, self.commands)
        client.send({"is": "attached", "root": str(self._root.resolve()), **self._about})
        self._client = client
        self._client.reader.start()


class _Client:
    def __init__(self, link: socket.socket, commands: "queue.SimpleQueue[dict[str, Any]]") -> None:
        link.setblocking(True)
        self._link, self._commands = link, commands
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._is_over = False
        self.reader = threading.Thread(target=self._read, daemon=True)
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()

    def send(self, message: dict[str, Any]) -> None:
        if self._unsent.qsize() > MAX_UNSENT:
            self.drop()
        if not self._is_over:
            self._unsent.put(json.dumps(message).encode() + b"\n")

    def finish(self) -> None:
        """Gives the last messages a moment to leave."""
        self._unsent.put(b"")
        self._writer.join(1.0)
        self.drop()

    def drop(self) -> None:
        self._is_over = True
        self._unsent.put(b"")
        with contextlib.suppress(OSError):
            self._link.shutdown(socket.SHUT_RDWR)

    def _read(self) -> None:
        self._commands.put({"do": "attach"})
        with contextlib.suppress(OSError), self._link.makefile("rb") as lines:
            while (line := lines.readline(MAX_LINE_BYTES)).endswith(b"\n"):
                try:
                    command = json.loads(line)
                except (ValueError, RecursionError):
                    command = None
                if isinstance(command, dict):
                    self._commands.put(command)
                else:
                    self.send({"is": "refused", "do": "", "text": "a line must be a JSON object"})
        self.drop()
        self._commands.put({"do": "detach"})
        self._writer.join()
        self._link.close()

    def _write(self) -> None:
        with contextlib.suppress(OSError):
            self._link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while line := self._unsent.get():
                self._link.sendall(line)


def _read_into(heard: bytearray, link: socket.socket, length: int) -> bool:
    """Reads no further than the token's end. False means that the other side has left."""
    try:
        chunk = link.recv(length - len(heard))
    except BlockingIOError:
        return True
    except OSError:
        return False
    heard += chunk
    return bool(chunk)


def _leave_note(root: Path, address: Address) -> Path | None:
    """None in a project that can't be written. On Windows the folder decides who may read it."""
    path, note = root / NOTE, {"format": NOTE_FORMAT, "host": HOST, **address._asdict()}
    try:
        path.parent.mkdir(exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent)  # which only its user can read
        with open(descriptor, "w", encoding="ascii") as file:
            json.dump(note, file)
        os.replace(draft, path)
    except OSError:
        return None
    return path
