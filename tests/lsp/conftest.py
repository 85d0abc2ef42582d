import pytest

from tests.support.editor import editor
from tests.support.processes import stop_daemons


@pytest.fixture(scope="package")
def shared_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    yield home
    stop_daemons(home)


@pytest.fixture(autouse=True)
def one_daemon(private_home, shared_home, monkeypatch):
    """These tests share a daemon, as editors do, since starting one costs more than any of them."""
    monkeypatch.setenv("YANXI_HOME", str(shared_home))


@pytest.fixture
def client(shop):
    with editor(shop.root) as made:
        yield made
