"""Measure `enrich`: what it adds to the default method, or what it costs at Probase's size."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import data_sets
import report
from data_sets import DataSet
from processes import HIERDB, probe, run

# Each test text that names an entity with a word which training never saw. Its telling words are
# all unseen if each of its known terms occurs in over 1% of the categories.
NEW_ENTITIES = """
    WITH nothing AS (SELECT '' AS term WHERE false),
    telling AS (
        FROM _hierdb.text_terms('test')
        WHERE categories <= 0.01 * (SELECT count(*) FROM _hierdb.category_sizes)
    )
    SELECT text, path, text_id NOT IN (SELECT text_id FROM telling) AS all_unseen
    FROM test SEMI JOIN _hierdb.new_entities('test', 'nothing') USING (text_id)
"""


def gains(options: Namespace) -> None:
    slices = "all texts", "name a new entity", "and have no rare known word"
    report.header("set", "graph", *slices)
    for data in data_sets.chosen(options):
        with TemporaryDirectory() as scratch:
            plain = Path(scratch, "plain.duckdb")
            run(HIERDB, "build", plain, data.train, "--language", data.language)
            for graph in options.graphs:
                enriched = shutil.copy(plain, Path(scratch, "enriched.duckdb"))
                run(HIERDB, "enrich", enriched, graph)
                report.row(data.name, graph.name.split(".")[0], *compared(data, plain, enriched))


def compared(data: DataSet, plain: Path, enriched: Path) -> list[str]:
    """For each slice: its rows, and exact / micro-F1 before and after."""
    import pyarrow.parquet as pq

    import hierdb

    test, cells = pq.read_table(data.test), []
    with hierdb.open(plain) as before, hierdb.open(enriched) as after:
        with after.snapshot().cursor() as cursor:
            cursor.register("test", test.append_column("text_id", [range(len(test))]))
            named = cursor.sql(NEW_ENTITIES).to_arrow_table()
        for rows in (test, named, named.filter(named["all_unseen"])):
            results = [model.evaluate(rows)[0] for model in (before, after) if len(rows)]
            figures = " → ".join(f"{each.exact:.3f} / {each.micro_f1:.3f}" for each in results)
            cells.append(f"{len(rows):,}: {figures}" if results else "none")
    return cells


def scale(options: Namespace) -> None:
    report.hardware()
    with TemporaryDirectory() as scratch:
        model, train, test, graph = (
            Path(scratch, name)
            for name in ("model.duckdb", "train.parquet", "test.parquet", "graph.tsv")
        )
        figures = probe("synthetic_graph", "generate", scratch, options.share)
        del figures["peak_mb"]
        run(HIERDB, "build", model, train)
        enriching = run(HIERDB, "enrich", model, graph, "--memory", options.memory)
        figures |= {
            "enrich, s": enriching.seconds,
            "peak MB": enriching.peak_mb,
            "file MB": model.stat().st_size / 2**20,
            "1,000 texts by command, s": run(HIERDB, "classify", model, "--input", test).seconds,
            "one text by command, s": run(HIERDB, "classify", model, "bak bek bik").seconds,
        }
    report.header(*figures)
    report.row(*map(report.figure, figures.values()))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    on_real = commands.add_parser("gains", help="the default method before and after")
    data_sets.add_options(on_real)
    on_real.add_argument("--graphs", nargs="+", type=Path, required=True, metavar="FILE")
    on_real.set_defaults(command=gains)
    on_generated = commands.add_parser("scale", help="time and memory on a generated graph")
    on_generated.add_argument("--share", type=float, default=1, help="of Probase's size")
    on_generated.add_argument("--memory", default="4GB", help="passed to `hierdb enrich`")
    on_generated.set_defaults(command=scale)
    options = parser.parse_args()
    options.command(options)


if __name__ == "__main__":
    main()
