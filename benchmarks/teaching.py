"""Teach a model of names alone 300 training rows, picked in several ways, as a Markdown table."""

import shutil
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import data_sets
import lessons
import report
from data_sets import DataSet

import hierdb


def measured(model: hierdb.Model, data: DataSet) -> str:
    with model:
        (found,) = model.evaluate(data.test)
    return f"{found.exact:.3f} / {found.calibration_error:.3f}"


def taught(data: DataSet, scratch: str) -> list[str]:
    rows = lessons.shuffled_rows(data)
    file, taxonomy = Path(scratch, "names.duckdb"), lessons.taxonomy_of(rows)
    names = hierdb.build(file, taxonomy=taxonomy, language=data.language)
    cells = [measured(names, data)]
    for pick in lessons.LESSONS.values():
        copy = shutil.copy(file, Path(scratch, "taught.duckdb"))
        cells.append(measured(hierdb.add(copy, pick(rows, names)[: lessons.ROWS]), data))
    return cells


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    sets = data_sets.chosen(parser.parse_args())
    report.header("set", "names alone", *lessons.LESSONS)
    for data in sets:
        with TemporaryDirectory() as scratch:
            report.row(data.name, *taught(data, scratch))


if __name__ == "__main__":
    main()
