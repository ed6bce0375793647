import sys

import pytest

from support.gl_hosts import Host
from wirework.runtime.render.hosts import default_context_kept, host_context_set_aside


def opened():
    if not sys.platform.startswith("linux"):
        pytest.skip("these hosts use EGL")
    with host_context_set_aside(), default_context_kept():
        host = Host()
        yield host
        host.ctx.release()


host = pytest.fixture(opened, scope="module", name="host")
fresh_host = pytest.fixture(opened, name="fresh_host")
