"""The table of file formats. Each is a module with `read(file, request)`, which yields rows."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module

from hierdb.errors import InputError
from hierdb.read.columns import count_wanted, plain
from hierdb.read.files import InputFile
from hierdb.read.rows import Request, Rows

Test = Callable[[InputFile, Request], object]

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
_USUAL_COLUMNS = {"id", "sku", "title", "name", "description", "path", "category"}


def _starts(*signatures: bytes, at: int = 0) -> Test:
    return lambda file, _: file.head.startswith(signatures, at)


def _named(*suffixes: str) -> Test:
    return lambda file, _: file.suffix in suffixes


def _first_line(pattern: str) -> Test:
    return lambda file, _: re.match(pattern, file.first_line)


def _is_binary(file: InputFile, _: Request) -> bool:
    return "\0" in file.sample[:32] or file.sample.count("\0") > 1 + len(file.sample) // 500


def _is_json(file: InputFile, _: Request) -> object:
    start = r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*(\[\s*)?"[^"\n]*"\s*[,\]]'
    return file.suffix not in _TABLE_SUFFIXES and re.match(start, file.sample)


def _is_list(file: InputFile, request: Request) -> bool:
    """Whether a file is bare lines: nothing in its name, the options or its start says table."""
    if request.purpose == "taxonomy":
        return not any(_is_header(line, request) for line in file.sample.splitlines()[:30])
    if request.purpose == "examples" or file.suffix in _TABLE_SUFFIXES or request.layout.text:
        return False
    cells = _cells(file.first_line)
    if len(cells) == 1:
        return bool(file.suffix) or not count_wanted(cells, request)
    return not (count_wanted(cells, request) or _USUAL_COLUMNS & set(map(plain, cells)))


def _is_header(line: str, request: Request) -> bool:
    cells = _cells(line)
    return count_wanted(cells, request) > (0 if ">" not in line else 1)


def _cells(line: str) -> list[str]:
    return re.split(r"[,;\t|]", line.replace('"', ""))


# The first test that passes decides. Modules are imported only then, as some are slow to load.
FORMATS: list[tuple[Test, str]] = [
    (lambda file, _: file.path.is_dir(), "folder"),
    (_starts(b"PAR1"), "parquet"),
    (_starts(b"DUCK", at=8), "database"),
    (_starts(b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), "workbook"),
    (_is_binary, ""),
    (
        lambda file, _: re.search(r'xmlns="http://(dmoz|directory\.mozilla)\.org/rdf', file.sample),
        "odp",
    ),
    (_named(".ttl", ".rdf", ".nt", ".n3", ".owl", ".skos", ".xml"), "skos"),
    (_first_line(r"@prefix |PREFIX \w*:|<\?xml |<rdf:RDF"), "skos"),
    (_named(".json", ".jsonl", ".ndjson"), "json_records"),
    (_is_json, "json_records"),
    (_first_line(r"(.*\s)?__label__\S"), "fasttext"),
    (_first_line(r"[^\t]*\t<\w+:[^\s>]+>|<\w+:[^\s>]+>\t"), "annif"),
    (
        lambda file, _: (
            re.search(r"-[cs]\.tsv(\.gz)?$", file.name)
            and re.match(r"\w+://|\d+\t", file.first_line)
        ),
        "curlie",
    ),
    (_is_list, "lines"),
    (lambda *_: True, "delimited"),
]


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    module = next(module for applies, module in FORMATS if applies(file, request))
    if not module:
        raise InputError(
            f"{file.name} is not text, Parquet, a workbook or a DuckDB file. "
            "If it is text, name its encoding, as in --encoding utf-16-le."
        )
    return import_module(f"{__name__}.{module}").read(file, request)
