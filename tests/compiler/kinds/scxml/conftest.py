import pytest

from wirework.compiler import GraphError, load
from wirework.compiler.kinds.statechart.scxml import import_scxml
from wirework.graphs import GraphFile


class Importer:
    """Each method takes what stands inside <scxml>, which starts on line 2."""

    def __init__(self, folder):
        self.folder, self.count = folder, 0

    def file(self, body, attributes=""):
        self.count += 1
        path = self.folder / f"chart_{self.count}.scxml"
        start = f'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" {attributes}>'
        path.write_text(f"{start}\n{body.strip()}\n</scxml>", "utf-8")
        return path

    def graph(self, body, attributes=""):
        source = self.file(body, attributes)
        path = source.with_suffix(".graph.toml")
        path.write_text(import_scxml(source), "utf-8")
        return GraphFile.read(path)

    def chart(self, body, attributes=""):
        return load(self.graph(body, attributes).path)()

    def faults(self, body, attributes=""):
        with pytest.raises(GraphError) as caught:
            import_scxml(self.file(body, attributes))
        return [f"{each.line}: {each.message}" for each in caught.value.diagnostics]


@pytest.fixture
def imported(tmp_path):
    return Importer(tmp_path)
