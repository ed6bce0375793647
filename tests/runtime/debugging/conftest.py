import pytest

from support.debugging import Builder, Client, write_game


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("debugged")

    def write(name, text):
        (path := folder / name).parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    builder = Builder(write_game(write))
    builder.first = builder.load()
    yield builder
    builder.shelf.close()


@pytest.fixture
def start(builder):
    """Gives another client, of a game of its own. Use one at a time: they share the trace."""
    clients = []

    def start(load=builder.first):
        clients.append(Client(load))
        return clients[-1]

    yield start
    for each in clients:
        each.close()


@pytest.fixture
def client(start):
    return start()
