"""Clients that keep a server on loopback busy."""

import asyncio
import json
import re
from collections.abc import Iterator
from itertools import chain, cycle
from time import perf_counter

HOST = "127.0.0.1"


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


async def waits_of(port: int, requests: list[bytes], clients: int, until: float) -> list[float]:
    queue = cycle(requests)
    return [*chain(*await asyncio.gather(*(client(port, queue, until) for _ in range(clients))))]
