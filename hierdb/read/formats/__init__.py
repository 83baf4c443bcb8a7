"""The table of file formats. Each is a module with `read(file, request)`, which yields rows."""

import csv
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import islice, pairwise

from hierdb.errors import InputError
from hierdb.read.columns import count_wanted, plain
from hierdb.read.confinement import confined
from hierdb.read.contents import share
from hierdb.read.expansion import check_gzip, metered
from hierdb.read.files import InputFile, split_lines
from hierdb.read.formats.folder import file_in, walk
from hierdb.read.header import SEARCHED_ROWS, is_gap_or_note
from hierdb.read.rows import Request, Rows

Test = Callable[[InputFile, Request], object]

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
_USUAL_COLUMNS = {"text", "id", "sku", "title", "name", "description", "path", "category"}


def _starts(*signatures: bytes, at: int = 0) -> Test:
    return lambda file, _: file.head.startswith(signatures, at)


def _first_line(pattern: str) -> Test:
    return lambda file, _: re.match(pattern, file.first_line)


def _is_parquet_folder(file: InputFile, _: Request) -> bool:
    if not file.path.is_dir():
        return False
    files = (path for path in file.path.rglob("[!._]*") if path.is_file())
    return next(files, file.path).suffix == ".parquet"


def _is_annif_folder(file: InputFile, request: Request) -> bool:
    """Whether its files of subjects mostly stand beside a text, or it is JSON with subjects."""
    if not file.path.is_dir() or request.purpose == "taxonomy":
        return False
    paths = list(islice(walk(file.path), 200))
    suffixes = {path.suffix.lower() for path in paths}
    if suffixes == {".json"}:
        samples = [file_in(file, path).sample for path in paths[:10]]
        return any(re.search(r'"subjects"\s*:\s*\[', sample) for sample in samples)
    texts, subjects = (
        {path.with_suffix("") for path in paths if path.suffix.lower() in wanted}
        for wanted in ((".txt",), (".tsv", ".key"))
    )
    return 2 * len(texts & subjects) > len(subjects)


def _is_annif(file: InputFile, request: Request) -> object:
    """A corpus's first texts may have no subjects, and URIs may lack their <>."""
    bare = {
        "taxonomy": r"|https?://\S+\t",
        "examples": r"|[^\t\n]*\thttps?://\S+( https?://\S+)*\s*$",
    }
    marked = r"([^\t\n]*\t[ \r]*\n){0,30}[^\t\n]*\t *<\w+:[^\s>]+>|<\w+:[^\s>]+> *\t"
    return re.match(marked + bare.get(request.purpose, ""), file.sample.lstrip(), re.MULTILINE)


def _refuse_binary(file: InputFile, _: Request) -> None:
    if file.suffix in (".parquet", ".xlsx", ".duckdb"):
        raise InputError(f"{file.name} is damaged, or not the {file.suffix} file it is named as.")
    if file.is_binary:
        raise InputError(
            f"{file.name} is not text, Parquet, a workbook or a DuckDB file. "
            "If it is text, name its encoding, as in --encoding utf-16-le."
        )


def _is_rdf(file: InputFile, request: Request) -> object:
    if (
        file.suffix in (".ttl", ".rdf", ".nt", ".n3", ".owl", ".xml")
        or file.first_line[:5] == "<?xml"
    ):
        return True
    namespace = "http://www.w3.org/2004/02/skos/core#"
    start = re.match(r"[@#<]|PREFIX |BASE ", file.first_line)
    return request.purpose == "taxonomy" and start and namespace in file.sample


def _is_odp(file: InputFile, _: Request) -> object:
    namespace = r"""xmlns\s*=\s*["']https?://(dmoz|directory\.mozilla)\.org/rdf"""
    return file.first_line.startswith("<") and re.search(namespace, file.sample)


def _is_curlie(file: InputFile, _: Request) -> object:
    has_the_name = re.search(r"-[cs]\.tsv(\.gz)?$", file.name)
    return has_the_name and re.match(r"\w+://|\d+[\t,;]|$", file.first_line)


def _is_json(file: InputFile, _: Request) -> object:
    if file.suffix in (".json", ".jsonl", ".ndjson"):
        return True
    start = r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*(\[\s*)?"[^"\n]*"\s*[,\]]'
    return file.suffix not in _TABLE_SUFFIXES and re.match(start, file.sample)


def _is_list(file: InputFile, request: Request) -> bool:
    """Whether a file is bare lines: nothing in its name, the options or its start says table."""
    lines = split_lines(file.sample)[:SEARCHED_ROWS]
    # A header is the first line, or follows a title. Each comes with the line above it.
    tops = [line for above, line in pairwise(["", *lines]) if is_gap_or_note([above])]
    if request.layout.header_row is not None:
        return False
    if request.purpose == "taxonomy":
        lines = [line[:10_000] for line in lines if not is_gap_or_note([line])] or [""]
        return not (
            any(count_wanted(_cells(line), request) > 1 for line in lines)
            or (">" not in lines[0] and count_wanted(_cells(lines[0]), request))
            or "path" in map(plain, tops)
            or _has_columns(lines, file.suffix in _TABLE_SUFFIXES)
        )
    is_named = [plain(name) for name in request.layout.text] not in ([], ["text"])
    if request.purpose == "examples" or file.suffix in _TABLE_SUFFIXES or is_named:
        return False
    if plain(file.first_line) == "text":
        return bool(file.suffix)
    return not any(map(_is_header_of_texts, tops[:3]))


def _has_columns(lines: list[str], is_named_a_table: bool) -> bool:
    """Unless its name says so, a file needs more than the commas of `Tea, Coffee`."""
    if is_named_a_table:
        return any(share(row[1:] for row in csv.reader(lines, delimiter=d)) > 0.5 for d in ",;\t")
    return share("\t" in line for line in lines) > 0.5 or all(
        re.search(r"[,;](?! )", line) for line in lines
    )


def _refuse_markdown(file: InputFile, _: Request) -> None:
    if re.search(r"^\|.*\|\s*\n\|(\s*:?-{3,}:?\s*\|)+\s*$", file.sample[:5000], re.MULTILINE):
        raise InputError(
            f"{file.name} is a Markdown table, which hierdb does not read. Save the table as CSV, "
            "or give one path a line, as in Food > Fruit."
        )


def _is_header_of_texts(line: str) -> bool:
    """`id,text` is, but `Text, call or write to us` is a sentence."""
    cells = _cells(line)
    is_prose = re.search(r"[,;] ", line) and any(" " in cell.strip() for cell in cells)
    return len(cells) > 1 and not is_prose and not _USUAL_COLUMNS.isdisjoint(map(plain, cells))


def _cells(line: str) -> list[str]:
    return re.split(r"[,;\t|]", line.replace('"', ""))


# The first test that passes decides. Modules are imported only then, as some are slow to load.
FORMATS: list[tuple[Test, str]] = [
    (_is_parquet_folder, "parquet"),
    (_is_annif_folder, "annif_folder"),
    (lambda file, _: file.path.is_dir(), "folder"),
    (_starts(b"PAR1"), "parquet"),
    (_starts(b"DUCK", at=8), "database"),
    (lambda file, _: file.is_workbook, "workbook"),
    (_refuse_binary, ""),
    (_is_odp, "odp"),
    (_is_rdf, "skos"),
    (_is_json, "json_records"),
    (_is_curlie, "curlie"),
    (_first_line(r"(.*\s)?__label__\S"), "fasttext"),
    (_is_annif, "annif"),
    (_refuse_markdown, ""),
    (_is_list, "lines"),
]
# Their parsers expand what is compressed, repeated or abbreviated before it can be measured.
PACKED = ("parquet", "workbook", "skos")
# Their rows may lie in other files, so their size says nothing.
INDIRECT = ("folder", "annif_folder", "database")


def format_of(file: InputFile, request: Request) -> str:
    module = next((module for applies, module in FORMATS if applies(file, request)), "delimited")
    check_gzip(file)
    return module


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    module = format_of(file, request)
    if module in PACKED or file.is_gzipped:
        return confined(read_as, file, request, module)
    return read_as(file, request, module)


def read_as(file: InputFile, request: Request, module: str) -> Iterator[Rows]:
    rows = import_module(f"{__name__}.{module}").read(file, request)
    return rows if module in INDIRECT else metered(rows, file, request)
