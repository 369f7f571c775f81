import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from tippee.app.site import server


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_serve_answers_on_loopback_and_stops_quietly(own_copy):
    before = own_copy.read_bytes()
    command = [sys.executable, "-m", "tippee.app", "serve", own_copy, "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            [address] = re.findall(r"http://127\.0\.0\.1:\d+/", process.stdout.readline().decode())
            assert "Tippee" in httpx.get(address, timeout=60, trust_env=False).text
        finally:
            process.send_signal(signal.SIGINT)
        assert process.communicate() == (b"", b"")
    assert process.returncode == 0
    assert own_copy.read_bytes() == before


def test_a_taken_port_is_one_clear_line(tippee, casebook):
    with server.listen(0) as taken:
        port = taken.getsockname()[1]
        result = tippee("serve", casebook, "--port", port, "--no-open", fails=True)
    assert result.output == f"Error: Port {port} is taken: choose another with --port.\n"


def test_without_a_port_the_next_free_one_is_used(monkeypatch):
    with socket.create_server((server.HOST, 0)) as taken:
        monkeypatch.setattr(server, "DEFAULT_PORTS", [taken.getsockname()[1], 0])
        with server.listen(None) as listener:
            assert listener.getsockname() != taken.getsockname()


def test_a_file_that_is_no_base_is_refused(tippee, tmp_path):
    (tmp_path / "notes.db").write_text("notes")
    assert "not a Tippee database" in tippee("serve", tmp_path / "notes.db", fails=True).output
    assert "no database" in tippee("serve", tmp_path / "none.db", fails=True).output


@pytest.mark.parametrize(("host", "status"), [("localhost:1", 200), ("elsewhere.example", 421)])
def test_only_this_machines_names_are_answered(address, host, status):
    response = httpx.get(address, headers={"Host": host}, timeout=60, trust_env=False)
    assert response.status_code == status
