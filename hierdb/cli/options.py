"""The arguments and options that several commands share."""

import shlex
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from hierdb.errors import MissingColumns, UsageError

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="The model file.", show_default=False)]
ExampleFiles = Annotated[
    list[Path] | None,
    Argument(metavar="[FILE]...", help="Labelled texts; - is stdin.", show_default=False),
]
TaxonomyFile = Annotated[
    Path | None, Option(metavar="FILE", help="The categories, with any codes and descriptions.")
]
OneMethod = Annotated[
    str | None, Option("--method", metavar="M", help="The method; `info` lists them.")
]
Under = Annotated[str | None, Option(metavar="PATH", help="Search this branch alone.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Set a parameter, such as mu=500 or lm.mu=500."),
]


class Format(StrEnum):
    table = "table"
    csv = "csv"
    tsv = "tsv"
    json = "json"
    jsonl = "jsonl"


@dataclass
class TextColumns:
    text: Annotated[
        list[str] | None, Option(metavar="COL", help="The text column. Several are joined.")
    ] = None
    table: Annotated[
        str | None, Option(metavar="NAME", help="The sheet of a workbook, or a DuckDB table.")
    ] = None
    header_row: Annotated[
        int | None, Option(metavar="N", min=0, help="The row of the header; 0 if there is none.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The encoding of a text file, such as cp1252.")
    ] = None


@dataclass
class Columns(TextColumns):
    path: Annotated[
        list[str] | None, Option(metavar="COL", help="The path column. Several are its levels.")
    ] = None
    separator: Annotated[
        str | None, Option(metavar="S", help="What stands between the levels of a path.")
    ] = None
    odp_filter: Annotated[
        bool, Option("--odp-filter", help="Prepare ODP or Curlie data as the papers do.")
    ] = False
    skip_unknown: Annotated[
        bool, Option("--skip-unknown", help="Skip and count labels that the taxonomy lacks.")
    ] = False


@dataclass
class Limits:
    threads: Annotated[int | None, Option(metavar="N", help="Use at most N threads.")] = None
    memory: Annotated[
        str | None, Option(metavar="SIZE", help="Spill to disk past this, such as 4GB.")
    ] = None


@dataclass
class Output:
    format: Annotated[
        Format | None, Option(case_sensitive=False, help="How to write the rows. [default: table]")
    ] = None
    output: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write here; the extension decides, also .parquet or .xlsx."),
    ] = None
    raw_cells: Annotated[
        bool, Option("--raw-cells", help="In CSV and TSV, put no apostrophe before a formula.")
    ] = False

    @property
    def for_people(self) -> bool:
        return self.output is None and self.format in (None, Format.table)

    def protect(self, *inputs: Path | None) -> None:
        """Refuse to write over one of the command's own inputs."""
        protect(self.output, *inputs)

    def write(self, rows: Any, classified: Path | None = None) -> None:
        """A workbook that was `classified` gets the answers in new columns."""
        from hierdb.present.rows import write_rows

        original = None
        if classified:  # only then is a reader worth its import
            from hierdb.read.files import InputFile

            original = InputFile(classified, str(classified)), None
        write_rows(rows, self.format, self.output, raw_cells=self.raw_cells, original=original)


def protect(output: Path | None, *inputs: Path | None) -> None:
    for file in inputs if output and output.exists() else ():
        if output and file and file.exists() and output.samefile(file):
            raise UsageError(f"{output} is an input of this command. Write to another file.")


def with_command(error: MissingColumns, arguments: list[str]) -> str:
    """The error, and the command as it was typed but with the options that it suggests."""
    if not error.options:
        return str(error)
    kept, words = [], iter(arguments)
    for word in words:
        name, equals, _ = word.partition("=")
        if name not in error.options[::2]:
            kept.append(word)
        elif not equals:
            next(words, None)
    command = shlex.join(["hierdb", *kept, *error.options])
    return f"{error.problem}\nSay which to read, for example: {command}"


def parameters(assignments: list[str] | None) -> dict[str, str]:
    pairs = [assignment.partition("=") for assignment in assignments or ()]
    for name, equals, _ in pairs:
        if not equals:
            raise UsageError(f"--set takes NAME=VALUE, such as mu=500, not {name!r}.")
    return {name.strip(): value for name, _, value in pairs}
