"""Bare lines: texts to classify, or a taxonomy's paths as Google and Shopify list them."""

import csv
import re
from collections.abc import Iterator

import pyarrow as pa

from hierdb.errors import InputError
from hierdb.paths import SEPARATOR
from hierdb.read.files import InputFile, split_lines
from hierdb.read.rows import Request, Rows, numbered, text_rows

# Google's "1 - Animals", or Shopify's "gid://shopify/... : Animals".
_CODED_LINES = (r"(\w{0,4}\d[\d.]*)\s+[-\u2013]\s+(.+)", r"(\S+)\s+:\s+(.+)")


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    if request.purpose == "taxonomy":
        return _paths(file)
    schema = pa.schema({"text": pa.string()})
    batches = (pa.record_batch([split_lines(block)], schema) for _, block in file.blocks())
    return numbered(batches, schema, "line")


def _paths(file: InputFile) -> Iterator[Rows]:
    lines = {n: line for n, line in file.lines() if line.strip() and not re.match(r"\s*#\s", line)}
    indented = [line for line in lines.values() if line[0].isspace()]
    whole_paths = [line for line in lines.values() if re.search(r"[>/|]|::", line)]
    is_spaced = any(SEPARATOR in line for line in whole_paths)
    if indented and not is_spaced and 2 * len(whole_paths) < len(lines):
        raise InputError(f"{file.name}: indentation is not read. Write whole paths: Food > Fruit.")
    lines = {number: line.strip() for number, line in lines.items()}
    for pattern in _CODED_LINES:
        matches = {number: re.fullmatch(pattern, line) for number, line in lines.items()}
        coded = [match.groups() for match in matches.values() if match]
        if len(coded) == len(lines):
            return text_rows(zip(lines, coded, strict=True), ["code", "category"])
        if len(coded) > len(lines) / 2:
            odd = next(number for number, match in matches.items() if not match)
            raise InputError(f"{file.name}, line {odd}: no code, though the other lines have one.")
    return text_rows(((n, _only_cell(line, file, n)) for n, line in lines.items()), ["category"])


def _only_cell(line: str, file: InputFile, number: int) -> list[str]:
    is_csv = file.suffix == ".csv"
    cells = next(csv.reader([line])) if is_csv else line.split("\t")
    if any(cell.strip() for cell in cells[1:]) or (is_csv and re.search(r";\S", line)):
        raise InputError(
            f"{file.name}, line {number}: several columns, but the other lines have one. "
            f"In CSV, a name with a comma or a semicolon needs quotes: {line[:100]!r}"
        )
    return cells[:1]
