"""The parts of the speed benchmark. Each yields its comparisons."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from data_sets import DataSet
from processes import HIERDB, probe, run

MILLION = 1_000_000
TEXT_WORDS = 5, 30, 100, 1_000


@dataclass(frozen=True)
class Comparison:
    what: str
    ours: float
    against: str = ""
    theirs: float | None = None


@dataclass
class Contest:
    """One set and both tools' models of it, each built when a part first needs it."""

    data: DataSet
    scratch: Path
    peers_python: Path

    @cached_property
    def our_build(self) -> dict[str, float]:
        path = self.scratch / "model.duckdb"
        return probe("hierdb_python", "build", path, self.data.train, self.data.language)

    @cached_property
    def pecos_build(self) -> dict[str, float]:
        return probe(
            "pecos_speed", "build", self.scratch, self.data.train, python=self.peers_python
        )

    @property
    def model(self) -> Path:
        _ = self.our_build
        return self.scratch / "model.duckdb"

    def pecos(self, task: str, texts: Path | None = None) -> dict[str, float]:
        """On the test split, unless other `texts` are given; likewise for the next two."""
        _ = self.pecos_build
        texts = texts or self.data.test
        return probe("pecos_speed", task, self.scratch, texts, python=self.peers_python)

    def python(self, task: str, texts: Path | None = None) -> dict[str, float]:
        return probe("hierdb_python", task, self.model, texts or self.data.test)

    def sql(self, task: str, texts: Path | None = None) -> dict[str, float]:
        return probe("hierdb_sql", task, self.model, texts or self.data.test)

    def lengthened(self, rows: int) -> Path:
        file = self.scratch / f"{rows}.parquet"
        probe("inputs", "lengthen", self.data.test, rows, file)
        return file


def build(contest: Contest) -> Iterator[Comparison]:
    ours, theirs = contest.our_build, contest.pecos_build
    for what, key in (("build, s", "seconds"), ("build, peak MB", "peak_mb")):
        yield Comparison(what, ours[key], "PECOS", theirs[key])


def batches(contest: Contest, texts: Path | None = None) -> Iterator[Comparison]:
    ours, theirs = contest.python("many", texts), contest.pecos("many", texts)["texts_per_second"]
    yield Comparison("`classify_many`, texts/s", ours["texts_per_second"], "PECOS", theirs)
    rate = contest.sql("many", texts)["texts_per_second"]
    yield Comparison("SQL `classify_table`, texts/s", rate, "PECOS", theirs)


def single_texts(contest: Contest, texts: Path | None = None) -> Iterator[Comparison]:
    ours, theirs = contest.python("one", texts)["ms"], contest.pecos("one", texts)["ms"]
    yield Comparison("`classify`, texts/s", 1000 / ours, "PECOS", 1000 / theirs)
    yield Comparison("`explain`, ms", contest.python("explain", texts)["ms"], "PECOS", theirs)
    yield Comparison("SQL `classify`, ms", contest.sql("one", texts)["ms"], "PECOS", theirs)


def lengths(contest: Contest) -> Iterator[Comparison]:
    for words in TEXT_WORDS:
        file = contest.scratch / f"{words}-words.parquet"
        probe("inputs", "of_length", contest.data.test, words, file)
        for found in chain(batches(contest, file), single_texts(contest, file)):
            yield replace(found, what=f"{words:,} words: {found.what}")


def http(contest: Contest) -> Iterator[Comparison]:
    rates = probe("hierdb_http", "rates", contest.model, contest.data.test)
    yield Comparison(
        "HTTP `/classify`, requests/s", rates["classify"], "an empty route", rates["empty"]
    )


def export(contest: Contest) -> Iterator[Comparison]:
    ours = probe("hierdb_python", "export", contest.model, contest.scratch / "export.duckdb")
    yield Comparison("an export, MB", ours["mb"], "the model", contest.model.stat().st_size / 1e6)


def against_imports(what: str, arguments: list[object], modules: str) -> Comparison:
    """The best of four runs, taken in turns; the first also warms the caches."""
    turns = [
        (run(HIERDB, *arguments).seconds, run(sys.executable, "-c", f"import {modules}").seconds)
        for _ in range(4)
    ]
    ours, theirs = (1000 * min(times) for times in zip(*turns, strict=True))
    return Comparison(f"{what}, ms", ours, f"`import {modules}`", theirs)


def help_page(_: Contest) -> Iterator[Comparison]:
    yield against_imports("`hierdb --help`", ["--help"], "typer, rich")


def one_text_command(contest: Contest) -> Iterator[Comparison]:
    file = contest.scratch / "text.txt"
    probe("inputs", "typical_text", contest.data.test, file)
    arguments: list[object] = ["classify", contest.model, "--", file.read_text()]
    yield against_imports("`hierdb classify`, one text", arguments, "duckdb, typer, rich")


def update(contest: Contest) -> Iterator[Comparison]:
    taken = probe("hierdb_python", "add", contest.model, contest.data.test)["seconds"]
    yield Comparison("add 100 rows, s", taken, "the build", contest.our_build["seconds"])


def million_command(contest: Contest) -> Iterator[Comparison]:
    quarter_file, million_file = contest.lengthened(MILLION // 4), contest.lengthened(MILLION)
    command = HIERDB, "classify", contest.model, "--output"
    library = probe("hierdb_python", "many", contest.model, million_file)["seconds"]
    quarter = run(*command, contest.scratch / "quarter.csv", "--input", quarter_file)
    million = run(*command, contest.scratch / "million.csv", "--input", million_file)
    what = "`hierdb classify`, a million rows"
    yield Comparison(f"{what}, s", million.seconds, "`classify_many`", library)
    yield Comparison(f"{what}, peak MB", million.peak_mb, "a quarter of them", quarter.peak_mb)


def million_sql(contest: Contest) -> Iterator[Comparison]:
    figures = probe("hierdb_sql", "many", contest.model, contest.lengthened(MILLION), "2GB")
    yield Comparison("SQL `classify_table`, a million rows in 2 GB, s", figures["seconds"])


ON_EVERY_SET = {
    "build": build,
    "batches": batches,
    "single": single_texts,
    "http": http,
    "command": one_text_command,
    "update": update,
    "export": export,
}
ON_FIRST_SET = {
    "lengths": lengths,
    "help": help_page,
    "million-command": million_command,
    "million-sql": million_sql,
}
