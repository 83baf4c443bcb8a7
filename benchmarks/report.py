"""Print results as Markdown, a row at a time, so that a long run shows its progress."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    row(*["---"] * len(titles))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def hardware() -> None:
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    processor = named[1] if named else platform.machine()
    memory_gb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    print(
        f"{processor}, {len(os.sched_getaffinity(0))} cores, {memory_gb:.0f} GB;",
        f"Python {platform.python_version()}, DuckDB {version('duckdb')}.\n",
    )
