"""A real server with two workers, on a free port of this machine."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import polars as pl
import psutil
import pytest
from taggers import fit_on_orders, notes

import labelgrove as lg

pytestmark = pytest.mark.slow
LIMIT = 20_000
ROW = {"note": "dark beans", "price": 2}


def priced(rows):
    return rows.with_columns(price=pl.col("tags").str.len_chars() / 2)


class Server:
    def __init__(self, folder):
        self.tagger = fit_on_orders(lg.BinaryRelevance(calibrate=True), priced(notes(600, seed=0)))
        self.model = folder / "model.lgm"
        lg.save_model(self.tagger, self.model)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.command = [
            Path(sys.executable).with_name("labelgrove"),
            "serve",
            self.model,
            "--port",
            str(self.port),
        ]
        self.process = psutil.Popen(
            [*self.command, "--max-bytes", str(LIMIT)], stderr=subprocess.PIPE, text=True
        )
        for _ in range(2):
            assert any("startup complete" in line for line in self.process.stderr)

    def ask(self, body, path="/tag", **options):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            sent = json.dumps(body) if isinstance(body, dict | list) else body
            connection.request("POST" if path.startswith("/tag") else "GET", path, sent, **options)
            answer = connection.getresponse()
            return answer.status, json.loads(answer.read())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("serve"))
    yield server
    workers = server.process.children()
    server.process.terminate()
    assert "Traceback" not in server.process.communicate(timeout=60)[1]
    assert server.process.returncode == 0
    assert not [one for one in psutil.wait_procs(workers, 10)[1] if one.status() != psutil.STATUS_ZOMBIE]


def test_it_listens_on_loopback_and_describes_itself(server):
    listening = [one.laddr for one in server.process.net_connections() if one.status == "LISTEN"]
    assert listening == [("127.0.0.1", server.port)]
    assert server.ask(None, "/health") == (200, {"status": "ok", "method": "br", "labels": 4})
    described = server.ask(None, "/openapi.json")[1]["paths"]["/tag"]["post"]
    body = described["requestBody"]["content"]["application/json"]["schema"]
    assert body["properties"]["rows"]["items"]["required"] == ["price", "note"]
    assert set(described["responses"]) == {"200", "400", "413", "422"}


def test_concurrent_requests_get_what_tag_gives_each_alone(server):
    rows = priced(notes(240, seed=1)).drop("tags").to_dicts()
    choices = [{}, {"top_k": 2}, {"min_precision": 0.9, "explain": True}]
    requests = [{"rows": rows[n : n + 1 + n % 3], **choices[n % 7 % 3]} for n in range(len(rows))]
    for request in requests[::10]:
        request["rows"] = [ROW, ROW | {"price": "cheap"}]
    with ThreadPoolExecutor(32) as clients:
        answers = list(clients.map(server.ask, requests))
    for number, (request, (status, answer)) in enumerate(zip(requests, answers, strict=True)):
        if number % 10:
            assert (status, answer) == (200, {"rows": server.tagger.tag(**request).to_dicts()})
        else:
            assert status == 422 and "row 2, column 'price': 'cheap' is not a number" in answer["detail"]


def test_rows_are_read_as_files_are(server):
    expected = server.tagger.tag([ROW], top_k=1).drop("row").to_dicts()
    rows = [{"Note": ["dark", "beans"], "PRICE": "2", "more": {"a": [1]}}, ROW | {"price": 2.0}]
    assert server.ask({"rows": rows}, "/tag?top_k=1") == (200, {"rows": expected * 2})
    assert server.ask({"rows": [ROW | {"key": 7}], "id": "key", "top_k": 1})[1] == {
        "rows": [expected[0] | {"key": 7}]
    }
    assert server.ask({"rows": []}) == (200, {"rows": []})


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"rows": [', 400, "not valid JSON"),
        (b'{"rows": [{"note": "caf\xe9"}]}', 400, "UTF-8"),
        ([ROW], 422, "must be an object"),
        ({}, 422, "`rows`: Field required"),
        ({"rows": [ROW, "beans"]}, 422, "Row 2"),
        ({"rows": [ROW, {"note": "x"}]}, 422, "Row 2 has no column 'price'"),
        ({"rows": [ROW | {"note": {"a": 1}}]}, 422, "Row 1, column 'note'"),
        ({"rows": [ROW | {"price": True}]}, 422, "Row 1, column 'price': give a number, not true or false"),
        ({"rows": [ROW | {"price": [1]}]}, 422, "Row 1, column 'price': give a number, not a list"),
        ({"rows": [ROW | {"price": 1e300}]}, 422, "too large"),
        ({"rows": [ROW], "topk": 1}, 422, "Did you mean 'top_k'"),
        ({"rows": [ROW], "top_k": 0}, 422, "`top_k`"),
        ({"rows": [ROW], "id": "key"}, 422, "no column 'key'"),
        ({"rows": [ROW], "min_precision": 0.9999}, 422, "out of reach"),
    ],
)
def test_a_bad_request_is_told_why(server, body, status, cause):
    found, answer = server.ask(body)
    assert found == status and cause in answer["detail"]


def test_a_large_body_is_refused_before_it_has_arrived(server):
    stated = server.ask(b"", headers={"content-length": str(10**9)})
    piece = b"%x\r\n%s\r\n" % (LIMIT + 1, b" " * (LIMIT + 1))
    unstated = server.ask(piece, headers={"transfer-encoding": "chunked"})
    assert (
        stated
        == unstated
        == (413, {"detail": "The request is larger than 20,000 bytes. Send fewer rows at once."})
    )


def test_a_server_that_cannot_start_says_why(server):
    without_extra = (
        "import sys; sys.modules['fastapi'] = None; from labelgrove.cli.main import main; sys.exit(main())"
    )
    for command, cause in [
        (server.command, "another --port"),
        ([*server.command, "--min-precision", "0.9999"], "out of reach"),
        ([sys.executable, "-c", without_extra, *server.command[1:]], "pip install '.[serve]'"),
    ]:
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert done.returncode == 1 and cause in done.stderr and "Traceback" not in done.stderr
