import hashlib
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from labelgrove.errors import DataError
from labelgrove.stages.fetch import fetch
from labelgrove.stages.steps import Context


@pytest.fixture
def served(base, monkeypatch):
    """The address of a loopback server, and the SHA-256 of its file. A folder's name picks the fault."""
    content = (base / "a.arff").read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            folder = self.path.split("/")[1]
            self.send_response(404 if folder == "missing" else 200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write({"cut": content[:100], "wrong": content[::-1]}.get(folder, content))

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", hashlib.sha256(content).hexdigest()
        server.shutdown()


@pytest.mark.parametrize(
    ("folder", "fault"),
    [("cut", "was cut off"), ("wrong", "does not have the pinned SHA-256"), ("missing", "status 404")],
)
def test_a_bad_download_is_refused_and_leaves_no_file(served, tmp_path, folder, fault):
    with pytest.raises(DataError, match=fault):
        fetch(Context(1, tmp_path), f"{served[0]}/{folder}/a.arff", served[1], "a.arff")
    assert not list(tmp_path.iterdir())


def test_a_download_and_a_local_folder_feed_the_same_jobs(served, project, base):
    project = project.fresh()
    (project / "a.arff").unlink()
    (project / "sums.txt").write_text(f"{served[1]}  a.arff\n")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        project.config["download"] = {"url": url, "checksums": "sums.txt"}
        project.config["methods"] = [project.method("homer")]
        outcome = project.attempt()
    assert outcome.status == 1
    assert "--config data_folder=FOLDER" in outcome.console.splitlines()[-1]

    project.config["download"]["url"] = f"{served[0]}/good"
    assert "fetch" in project.run().stages()
    assert project.metrics.split()[1:] == [row for row in base.metrics.split() if b",homer," in row]
    local = project.run("--dry-run", "--config", f"data_folder={base.folder}")
    assert local.stages() == {"collect", "report", "publish"}
