import pytest

from support.pictures import plain_pipeline
from wirework.runtime.render import Renderer


@pytest.fixture(scope="module")
def shared_renderer():
    with Renderer(plain_pipeline, ".", (100, 100)) as renderer:
        yield renderer


@pytest.fixture
def picture(shared_renderer):
    """Draws a view at 100x100, by default with no tone map."""

    def picture(view, pipeline=plain_pipeline):
        shared_renderer.pipeline = pipeline
        shared_renderer.draw(view)
        return shared_renderer.read()

    return picture


@pytest.fixture
def saved(tmp_path):
    """Saves a `Gltf` under a name of its own."""
    return lambda file: file.save(tmp_path / f"{len(list(tmp_path.iterdir()))}.gltf")
