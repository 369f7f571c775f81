import pytest

from tippee.app import demo


@pytest.fixture(scope="session")
def small_market(tmp_path_factory):
    """A small simulated market, laid out as `build --from` reads it."""
    folder = tmp_path_factory.mktemp("market")
    demo.write_files(*demo.invent(seed=1, firms=50), folder)
    return folder
