import json

import pytest

from tippee.app import demo


@pytest.fixture(scope="session")
def demo_run(tippee, tmp_path_factory):
    """The demo's database, and its scorecard by measure."""
    path = tmp_path_factory.mktemp("demo") / "demo.db"
    printed = json.loads(tippee("demo", path, "--no-serve", "--json").stdout)
    assert printed["simulated"]
    return path, {line["measure"]: line for line in printed["scorecard"]}


@pytest.fixture(scope="session")
def small_market(tmp_path_factory):
    """A small simulated market, laid out as `build --from` reads it."""
    folder = tmp_path_factory.mktemp("market")
    demo.write_files(*demo.invent(seed=1, firms=50), folder)
    return folder
