"""What the probes share, so that every tool is read in, timed and reported in the same way.

A probe is a script that runs one measurement and prints its figures as JSON. This module is
imported by both hierdb's Python and the peers'.
"""

import json
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from timeit import timeit

import pyarrow.parquet as pq

CORES = len(os.sched_getaffinity(0))
WARM_UP_TEXTS = 100
SINGLE_TEXTS = 300
REPEATS = 3
LONGEST_REPEATED_SECONDS = 10

Figures = dict[str, float]


def column(file: str, name: str) -> list[str]:
    return pq.read_table(file, columns=[name])[name].to_pylist()


def subjects_by_text(file: str) -> dict[str, set[str]]:
    subjects: dict[str, set[str]] = {}
    for text, path in zip(column(file, "text"), column(file, "path"), strict=True):
        subjects.setdefault(text, set()).add(path)
    return subjects


def seconds(action: Callable[[], object]) -> float:
    return timeit(action, setup="gc.enable()", number=1)


def best_seconds(action: Callable[[], object]) -> float:
    first = seconds(action)
    if first > LONGEST_REPEATED_SECONDS:
        return first
    return min(first, *(seconds(action) for _ in range(REPEATS - 1)))


def time_batch(classify: Callable[[list[str]], object], texts: list[str]) -> Figures:
    classify(texts[:WARM_UP_TEXTS])
    taken = best_seconds(partial(classify, texts))
    return {"seconds": taken, "texts_per_second": len(texts) / taken}


def time_singly(classify: Callable[[str], object], texts: Sequence[str]) -> Figures:
    classify(texts[-1])
    return {"ms": 1000 * median(seconds(partial(classify, text)) for text in texts[:SINGLE_TEXTS])}


def serve(*tasks: Callable[..., Figures]) -> None:
    """Call the task that the command line names, with the remaining arguments."""
    name, *arguments = sys.argv[1:]
    task = {task.__name__: task for task in tasks}[name]
    print(json.dumps(task(*arguments)))
