import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bogus"], "No such command"),
        (["mine"], "Missing argument 'DB'"),
        (["mine", "typo.db"], "no database at typo.db"),
        (["import", "bars", "cases.db", "typo.csv"], "does not exist"),
        (["build", "cases.db", "--from", "."], "no folder named releases"),
        (["build", "cases.db", "--from", ".", "--limit", "5"], "for live sources"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_no_file(tippee, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    [line] = tippee(*arguments, fails=True).stderr.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_help_loads_no_heavy_library():
    code = "import sys, tippee.app.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "click" in loaded.split()
    assert not {"numpy", "pandas", "spacy", "httpx", "datasette"} & set(loaded.split())
