"""Load `labelgrove serve` on loopback: each client sends one GoEmotions comment after another."""

import asyncio
import json
import re
import socket
import subprocess
import sys
import time

import numpy as np
import psutil
import uvloop

import labelgrove as lg
from benchmarks.taggers import LABELGROVE, comments, fitted, parser

PARTS = 10


async def client(port, questions, numbers, latencies, wrong):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for number in numbers:
        request, labels = questions[number % len(questions)]
        start = time.perf_counter()
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        latencies.append(time.perf_counter() - start)
        if not head.startswith(b"HTTP/1.1 200") or json.loads(body)["rows"][0]["labels"] != labels:
            wrong.append(number)
    writer.close()


async def load(port, questions, numbers, clients):
    """Each request's seconds, and the requests that failed or got other labels than `tag` gives."""
    latencies, wrong, numbers = [], [], iter(numbers)
    await asyncio.gather(*(client(port, questions, numbers, latencies, wrong) for _ in range(clients)))
    return latencies, wrong


def request_for(text):
    body = json.dumps({"rows": [{"text": text}]}).encode()
    return b"POST /tag HTTP/1.1\r\nhost: localhost\r\ncontent-length: %d\r\n\r\n%s" % (len(body), body)


def start(model, workers):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*LABELGROVE, "serve", model, "--port", str(port), "--workers", str(workers)]
    server, ready = psutil.Popen(command, stderr=subprocess.PIPE, text=True), 0
    for line in server.stderr:
        if (ready := ready + ("startup complete" in line)) == workers:
            time.sleep(0.5)
            return server, port
    sys.exit(f"The server did not start: {line}")


def cpu_seconds(server):
    return sum(sum(worker.cpu_times()[:2]) for worker in [server, *server.children()])


def main():
    options = parser(__doc__)
    options.add_argument("--requests", type=int, default=100_000)
    options.add_argument("--clients", type=int, default=32)
    options.add_argument("--workers", type=int, default=2)
    options.add_argument("--model", help="a GoEmotions model to use instead of fitting one")
    arguments = options.parse_args()
    model = arguments.model or fitted("goemotions", arguments.data, arguments.work)[0]
    texts = comments(arguments.data, "test")["text"]
    questions = list(
        zip(map(request_for, texts), lg.load_model(model).tag(texts)["labels"].to_list(), strict=True)
    )

    server, port = start(model, arguments.workers)
    latencies, wrong, seconds = [], [], 0.0
    try:
        idle = cpu_seconds(server)
        print("| requests so far | a second | p99, ms | MB in all processes |")
        for numbers in np.array_split(np.arange(arguments.requests), PARTS):
            began = time.perf_counter()
            own, failed = uvloop.run(load(port, questions, numbers.tolist(), arguments.clients))
            took = time.perf_counter() - began
            latencies, wrong, seconds = latencies + own, wrong + failed, seconds + took
            megabytes = sum(one.memory_info().rss for one in [server, *server.children()]) / 1e6
            figures = len(latencies), len(own) / took, 1000 * np.quantile(own, 0.99), megabytes
            print("|", " | ".join(f"{figure:,.0f}" for figure in figures), "|", flush=True)
        busy = cpu_seconds(server) - idle
    finally:
        server.terminate()
        server.wait()
    median, p99 = 1000 * np.quantile(latencies, [0.5, 0.99])
    rate = len(latencies) / seconds
    print(f"{rate:,.0f} a second; median {median:.0f} ms, p99 {p99:.0f} ms; {len(wrong)} errors")
    print(f"The workers took {1000 * busy / len(latencies):.2f} ms of CPU time for each request.")


if __name__ == "__main__":
    main()
