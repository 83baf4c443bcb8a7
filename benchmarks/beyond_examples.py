"""Measure the default method on names alone and with the semantic extra, as a Markdown table.

A set's `taxonomy.parquet`, if it has one, is its whole tree. Otherwise the training paths are.
"""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import data_sets
import duckdb
import report
from data_sets import DataSet

import hierdb

SETTINGS = {
    "names": (False, True),
    "examples": (True, False),
    "both": (True, True),
}


def measured(data: DataSet, setting: str, semantic: bool) -> str:
    has_examples, has_names = SETTINGS[setting]
    whole = data.folder / "taxonomy.parquet"
    tree = duckdb.read_parquet(str(whole if whole.exists() else data.train)).select("path")
    with (
        TemporaryDirectory() as scratch,
        hierdb.build(
            Path(scratch, "model.duckdb"),
            data.train if has_examples else None,
            taxonomy=tree.distinct().to_arrow_table() if has_names else None,
            language=data.language,
            semantic=semantic,
        ) as model,
    ):
        (found,) = model.evaluate(data.test)
    return f"{found.exact:.3f} / {found.micro_f1:.3f} / {found.calibration_error:.3f}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    parser.add_argument("--built-from", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    options = parser.parse_args()
    report.header("set", "built from", "exact / micro-F1 / calibration error", "with `--semantic`")
    for data in data_sets.chosen(options):
        for setting in options.built_from:
            report.row(data.name, setting, *(measured(data, setting, on) for on in (False, True)))


if __name__ == "__main__":
    main()
