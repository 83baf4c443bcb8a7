"""hierdb through its Python API, with default settings."""

import random
import shutil
from pathlib import Path

from harness import Figures, column, seconds, serve, time_batch, time_singly

import hierdb


def build(path: str, train_file: str, language: str) -> Figures:
    taken = seconds(lambda: hierdb.build(path, train_file, language=language, replace=True).close())
    return {"seconds": taken}


def add(path: str, test_file: str) -> Figures:
    """Add to a copy 100 rows from all over the test split."""
    rows = list(zip(column(test_file, "text"), column(test_file, "path"), strict=True))
    copy = Path(shutil.copy(path, f"{path}.copy"))
    taken = seconds(lambda: hierdb.add(copy, random.Random(0).sample(rows, 100)).close())
    copy.unlink()
    return {"seconds": taken}


def many(path: str, test_file: str) -> Figures:
    with hierdb.open(path) as model:
        return time_batch(model.classify_many, column(test_file, "text"))


def one(path: str, test_file: str) -> Figures:
    with hierdb.open(path) as model:
        return time_singly(model.classify, column(test_file, "text"))


def explain(path: str, test_file: str) -> Figures:
    with hierdb.open(path) as model:
        return time_singly(model.explain, column(test_file, "text"))


def export(path: str, out: str) -> Figures:
    hierdb.export(path, out).close()
    return {"mb": Path(out).stat().st_size / 1e6}


def accuracy(path: str, test_file: str) -> Figures:
    with hierdb.open(path) as model:
        (result,) = model.evaluate(test_file, methods=["blend"])
    return {"exact": result.exact}


if __name__ == "__main__":
    serve(build, add, many, one, explain, export, accuracy)
