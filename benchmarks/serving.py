"""Put `hierdb serve` under load on loopback, and print its rates and waits as a Markdown table."""

import asyncio
import json
import re
import shutil
import subprocess
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import data_sets
import numpy as np
import pyarrow.parquet as pq
import report
from processes import HIERDB, run

HOST = "127.0.0.1"
BATCH_TEXTS = 1_000
WARMING_SECONDS = 1
REPLACING_SECONDS = 2


def post(endpoint: str, body: dict) -> bytes:
    content = json.dumps(body).encode()
    head = f"POST {endpoint} HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content


async def client(port: int, requests: Iterator[bytes], until: float) -> list[float]:
    """Each request's seconds. A client library would use more processor than the server."""
    reader, writer = await asyncio.open_connection(HOST, port)
    waits = []
    while (start := perf_counter()) < until:
        writer.write(next(requests))
        head = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", head)
        if not length or not head.startswith(b"HTTP/1.1 200"):
            raise SystemExit(f"A request failed: {head!r}")
        await reader.readexactly(int(length[1]))
        waits.append(perf_counter() - start)
    writer.close()
    return waits


async def keep_replacing(model: Path, until: float) -> None:
    while perf_counter() + REPLACING_SECONDS < until:
        draft = await asyncio.to_thread(shutil.copyfile, model, model.with_suffix(".draft"))
        draft.replace(model)
        await asyncio.sleep(REPLACING_SECONDS)


async def load(
    port: int, requests: list[bytes], clients: int, seconds: float, replaced: Path | None = None
) -> list[float]:
    """Requests a second, and the median and 99th percentile in milliseconds."""
    start, queue = perf_counter(), cycle(requests)
    replacing = replaced and asyncio.create_task(keep_replacing(replaced, start + seconds))
    each = await asyncio.gather(*(client(port, queue, start + seconds) for _ in range(clients)))
    waits = np.concatenate(each)
    figures = [len(waits) / (perf_counter() - start), *1000 * np.percentile(waits, [50, 99])]
    if replacing:
        await replacing
    return figures


def measure(data: data_sets.DataSet, model: Path, port: int, seconds: float) -> None:
    texts = pq.read_table(data.test)["text"].to_pylist()
    endless = cycle(texts)
    single = [post("/classify", {"text": text}) for text in texts]
    batches = [post("/classify_many", {"texts": [*islice(endless, BATCH_TEXTS)]}) for _ in range(9)]
    for name, requests, clients, replaced in (
        ("`/classify`", single, 1, None),
        ("`/classify`", single, 16, None),
        (f"`/classify_many`, {BATCH_TEXTS:,} texts", batches, 2, None),
        ("`/explain`", [post("/explain", {"text": text}) for text in texts], 1, None),
        (f"`/classify`, the file replaced every {REPLACING_SECONDS} s", single, 16, model),
    ):
        asyncio.run(load(port, requests, clients, WARMING_SECONDS))
        figures = asyncio.run(load(port, requests, clients, seconds, replaced))
        report.row(data.name, name, clients, *map(report.figure, figures))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    parser.add_argument("--seconds", type=float, default=10, help="for each row")
    parser.set_defaults(sets=["naics"])
    options = parser.parse_args()

    report.hardware()
    report.header("set", "request", "clients", "requests a second", "median, ms", "99th, ms")
    for data in data_sets.chosen(options):
        with TemporaryDirectory() as scratch:
            model = Path(scratch, "model.duckdb")
            run(HIERDB, "build", model, data.train, "--language", data.language)
            command = [HIERDB, "serve", model, "--port", "0"]
            with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
                try:
                    greeting = server.stderr.readline() if server.stderr else ""
                    if not (address := re.search(rf"{HOST}:(\d+)", greeting)):
                        raise SystemExit(greeting)
                    measure(data, model, int(address[1]), options.seconds)
                finally:
                    server.terminate()


if __name__ == "__main__":
    main()
