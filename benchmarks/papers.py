"""Repeat the three papers' experiments, and print a Markdown table for each.

A cell is exact / micro-F1 / macro-F1 on a set's test split. Nothing is tuned: each setting is one
that a paper tried, and every other parameter has its default.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import data_sets
import report
from data_sets import DataSet
from experiments import JUN, OH_MYAENG, XUE, Setting

import hierdb
from hierdb.measure.evaluation import Evaluation
from hierdb.methods import find

SETS = ["odp_pages", "naics"]

# The top-level classifier alone, which is no method's answer: its micro-F1 on the table `test`.
TOP_LEVEL = """
    WITH tops AS (
        SELECT DISTINCT top_id, name, top_length, updated.length
        FROM _hierdb.category_sizes
        JOIN _hierdb.updated_top_lengths AS updated USING (top_id)
        JOIN _hierdb.categories ON categories.category_id = top_id
    ),
    scores AS (
        SELECT text_id, name, sum(p_text * ln(_hierdb.dirichlet(
            _hierdb.updated_count(coalesce(counted.n, 0), if($updates, change, 0)),
            if($updates, length, top_length), p_collection, 1000, 0
        ))) AS score
        FROM _hierdb.text_terms('test')
        CROSS JOIN tops
        LEFT JOIN _hierdb.top_counts AS counted USING (term, top_id)
        LEFT JOIN _hierdb.top_updates USING (term, top_id)
        GROUP BY ALL
    ),
    best AS (SELECT text_id, arg_max(name, score) AS name FROM scores GROUP BY ALL)
    SELECT 2 * count_if(name = split_part(path, ' > ', 1)) / (count(*) + count(name))
    FROM test
    LEFT JOIN best USING (text_id)
"""


class Subject:
    """One set's model. It remembers results, since several tables share a setting."""

    def __init__(self, data: DataSet, folder: str, graph: Path, methods: list[str]) -> None:
        self.data, self._graph, self._weighting = data, graph, ""
        file = Path(folder, f"{data.name}.duckdb")
        self.model = hierdb.build(file, data.train, language=data.language, methods=methods)
        self._results: dict[str, Evaluation] = {}

    def evaluate(self, method: str, given: dict) -> Evaluation:
        values = find(method).values(given)
        key = f"{method} {values}"
        if key not in self._results:
            if method == "probase":
                self._enrich(values["weighting"])
            arguments = find(method).arguments(values)
            (self._results[key],) = self.model.evaluate(
                self.data.test, method, parameters=arguments
            )
        return self._results[key]

    def top_level(self, updates: bool) -> float:
        with self.model.snapshot().cursor() as cursor:
            test = cursor.read_parquet(str(self.data.test))
            cursor.register(
                "test", test.select("row_number() OVER () AS text_id, *").to_arrow_table()
            )
            return cursor.execute(TOP_LEVEL, {"updates": updates}).fetchall()[0][0]

    def _enrich(self, weighting: object) -> None:
        if weighting != self._weighting:
            hierdb.enrich(self.model, self._graph, parameters={"weighting": weighting})
            self._weighting = weighting


def start(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    report.header(*columns)


def compare(
    experiments: dict[str, list[Setting]], subjects: Sequence[Subject], level: int | None = None
) -> None:
    """With a `level`, its micro-F1 follows in brackets."""

    def cell(result: Evaluation) -> str:
        at_level = [f" ({each.micro_f1:.3f})" for each in result.levels if each.level == level]
        return f"{result.exact:.3f} / {result.micro_f1:.3f} / {result.macro_f1:.3f}" + "".join(
            at_level
        )

    for title, settings in experiments.items():
        start(title, "setting", *(subject.data.name for subject in subjects))
        for name, method, given in settings:
            report.row(name, *(cell(subject.evaluate(method, given)) for subject in subjects))


def top_levels(subjects: Sequence[Subject]) -> None:
    start("The top level alone, micro-F1", "classifier", *(each.data.name for each in subjects))
    searched = (subject.evaluate("bm25", {}).levels[0].micro_f1 for subject in subjects)
    report.row("BSR", *(f"{value:.3f}" for value in searched))
    for name, updates in (("TCLM", False), ("TCLM_U", True)):
        report.row(name, *(f"{subject.top_level(updates):.3f}" for subject in subjects))


def label_terms(subject: Subject) -> None:
    rows = subject.model.labels()
    levels = sorted({row["level"] for row in rows})
    start(f"Label terms against other terms, {subject.data.name}", "level", *map(str, levels))
    for label_set in ("FLTS", "CLTS"):
        for measure in ("probability", "tf_icf"):
            ratios = {
                r["level"]: r[f"{measure}_ratio"] for r in rows if r["label_set"] == label_set
            }
            cells = ("" if ratios.get(n) is None else f"{ratios[n]:.2f}" for n in levels)
            report.row(f"{label_set}, {measure.replace('_', '-')}", *cells)


def main() -> None:
    papers = ["oh-myaeng", "xue", "jun"]
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    parser.add_argument("--papers", nargs="+", choices=papers, default=papers)
    parser.add_argument("--graph", type=Path, help="default: DATA_DIR/concepts/hearst.tsv.gz")
    parser.set_defaults(sets=SETS)
    options = parser.parse_args()
    graph = options.graph or options.data_dir / "concepts" / "hearst.tsv.gz"
    if "jun" in options.papers and not graph.is_file():
        parser.error(f"{graph} is missing. Name a concept graph with --graph.")
    needed = {"oh-myaeng": ["deep"], "xue": ["cosine", "deep", "top-down"], "jun": ["centroid"]}
    methods = [method for paper in options.papers for method in needed[paper]]

    with TemporaryDirectory() as scratch:
        subjects = [Subject(data, scratch, graph, methods) for data in data_sets.chosen(options)]
        if "oh-myaeng" in options.papers:
            compare(OH_MYAENG, subjects)
            top_levels(subjects)
            for subject in subjects:
                label_terms(subject)
        if "xue" in options.papers:
            compare(XUE, subjects, level=5)
        if "jun" in options.papers:
            compare(JUN, subjects)


if __name__ == "__main__":
    main()
