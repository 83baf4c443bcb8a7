"""Build a generated set and a tenth of it under a memory cap, and print how the costs grow."""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import report
from processes import HIERDB, probe, run


def measure(texts: int, categories: int, memory: str) -> dict[str, float]:
    with TemporaryDirectory() as scratch:
        model, train, test = (
            Path(scratch, name) for name in ("model.duckdb", "train.parquet", "test.parquet")
        )
        probe("synthetic", "generate", scratch, texts, categories)
        build = run(HIERDB, "build", model, train, "--memory", memory)
        return {
            "texts": texts,
            "categories": categories,
            "build, s": build.seconds,
            "peak MB": build.peak_mb,
            "file MB": model.stat().st_size / 2**20,
            "one text in Python, ms": probe("hierdb_python", "one", model, test)["ms"],
            "one text in SQL, ms": probe("hierdb_sql", "one", model, test)["ms"],
            "exact": probe("hierdb_python", "accuracy", model, test)["exact"],
        }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=10_000_000, metavar="N")
    parser.add_argument("--categories", type=int, default=800_000, metavar="N")
    parser.add_argument("--memory", default="8GB", help="passed to `hierdb build`")
    options = parser.parse_args()
    if not 10 <= options.categories <= options.texts:
        parser.error("--categories must be at least 10, and no more than --texts")

    report.hardware()
    tenth = measure(options.texts // 10, options.categories // 10, options.memory)
    report.header("size", *tenth)
    report.row("a tenth", *map(report.figure, tenth.values()))
    whole = measure(options.texts, options.categories, options.memory)
    report.row("whole", *map(report.figure, whole.values()))
    report.row("ratio", *(f"{whole[key] / tenth[key]:.2f}" for key in whole))


if __name__ == "__main__":
    main()
