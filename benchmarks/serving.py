"""Put `hierdb serve` under load on loopback, and print its rates and waits as a Markdown table."""

import asyncio
import re
import shutil
import subprocess
from argparse import ArgumentParser
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import data_sets
import numpy as np
import pyarrow.parquet as pq
import report
from probes.load import HOST, post, waits_of
from processes import HIERDB, run

BATCH_TEXTS = 1_000
WARMING_SECONDS = 1
REPLACING_SECONDS = 2


async def keep_replacing(model: Path, until: float) -> None:
    while perf_counter() + REPLACING_SECONDS < until:
        draft = await asyncio.to_thread(shutil.copyfile, model, model.with_suffix(".draft"))
        draft.replace(model)
        await asyncio.sleep(REPLACING_SECONDS)


async def load(
    port: int, requests: list[bytes], clients: int, seconds: float, replaced: Path | None = None
) -> list[float]:
    """Requests a second, and the median and 99th percentile in milliseconds."""
    start = perf_counter()
    replacing = replaced and asyncio.create_task(keep_replacing(replaced, start + seconds))
    waits = await waits_of(port, requests, clients, start + seconds)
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
