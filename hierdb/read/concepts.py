"""Concept graphs in Probase's layout: two names and a number on each line, between tabs.

Graphs are mined from text, so some of their rows are always broken. Those are skipped and named.
"""

import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb.errors import InputError
from hierdb.limits import MAX_NAME_CHARACTERS
from hierdb.read import memory
from hierdb.read.expansion import check_gzip
from hierdb.read.files import open_file, split_lines
from hierdb.read.layout import Layout, Source
from hierdb.read.rows import Request
from hierdb.read.sources import source_name

LINES_NAMED = 5
SHOWN_CHARACTERS = 80


@dataclass(frozen=True)
class Kind:
    columns: str
    number_pattern: str
    number_fault: str


# 1,234 and 1.234 mean different things in different places, so neither passes for a count.
GRAPH = Kind(
    "concept, entity and count",
    r"0*[1-9]\d{0,14}(\.00?)?",
    "the count is not a whole number above 0",
)
SIMILARITIES = Kind(
    "concept, concept and similarity",
    r"0|1(\.0*)?|0?\.\d+|[1-9](\.\d+)?[eE]-0*[1-9]\d?",
    "the similarity is not a number from 0 to 1",
)


@dataclass
class Skipped:
    """The rows with one fault: how many, where the first few are, and the very first."""

    example: str
    count: int = 0
    lines: list[int] = field(default_factory=list)


class Pairs:
    """Iterates over tables of (first, second, value). Afterwards `skipped` is complete."""

    def __init__(self, source: Source, kind: Kind, encoding: str | None = None) -> None:
        self.name = source_name(source)
        self.skipped: dict[str, Skipped] = {}
        self._source, self._kind, self._encoding = source, kind, encoding
        self._is_file = isinstance(source, str | os.PathLike)

    def __iter__(self) -> Iterator[pa.Table]:
        rows = 0
        try:
            for first, lines in self._file_lines() if self._is_file else self._table_lines():
                table = self._parse(lines, first)
                rows += len(table)
                yield table
        except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"{self.name} cannot be read: {reason}") from None
        if not rows:
            problem = f"{self.name} has no row of {self._kind.columns}, separated by tabs."
            raise InputError(" ".join([problem, *self.notes()[:1]]))

    def notes(self) -> list[str]:
        return [self._note(fault, rows) for fault, rows in self.skipped.items()]

    def _note(self, fault: str, rows: Skipped) -> str:
        plural = "s" if rows.count > 1 else ""
        places = ", ".join(map(str, rows.lines)) + (", ..." if rows.count > LINES_NAMED else "")
        return (
            f"Skipped {rows.count:,} malformed row{plural} of {self.name}: {fault} "
            f"({'line' if self._is_file else 'row'}{plural} {places}), as in {rows.example!r}."
        )

    def _file_lines(self) -> Iterator[tuple[int, pa.Array]]:
        with open_file(os.fspath(self._source), self._encoding) as file:
            if file.is_binary:
                raise InputError(f"{self.name} is not text. Give {self._kind.columns} as TSV.")
            check_gzip(file)
            for first, block in file.blocks():
                yield first, pa.array(split_lines(block), pa.string())

    def _table_lines(self) -> Iterator[tuple[int, pa.Array]]:
        if not hasattr(self._source, "columns"):
            lines = ("\t".join("" if x is None else str(x) for x in row) for row in self._source)
            yield 1, pa.array(lines, pa.string())
            return
        for rows in memory.read(self._source, Request("examples", Layout(), ())):
            if len(rows.batch):
                cells = (column.cast(pa.string()).fill_null("") for column in rows.batch.columns)
                yield int(rows.positions[0]), pc.binary_join_element_wise(*cells, "\t")

    def _parse(self, lines: pa.Array, first: int) -> pa.Table:
        trimmed = pc.utf8_rtrim_whitespace(lines)
        # The padding gives every line at least three cells.
        cells = pc.split_pattern(pc.binary_join_element_wise(trimmed, "", "", "\t"), "\t")
        one, other, number = (pc.utf8_trim(pc.list_element(cells, i), ' "') for i in range(3))
        checks = {
            "not three cells": pc.equal(pc.list_value_length(cells), 5),
            self._kind.number_fault: _matches(number, f"^({self._kind.number_pattern})$"),
            "a name has no letter or digit": pc.and_(_has_word(one), _has_word(other)),
            f"a name has over {MAX_NAME_CHARACTERS:,} characters": pc.less_equal(
                pc.max_element_wise(pc.utf8_length(one), pc.utf8_length(other)), MAX_NAME_CHARACTERS
            ),
        }
        good = np.asarray(pc.not_equal(trimmed, ""))
        for fault, passes in checks.items():
            failed = np.flatnonzero(good & ~np.asarray(passes))
            good = good & np.asarray(passes)
            if len(failed):
                example = lines[failed[0]].as_py()[:SHOWN_CHARACTERS]
                rows = self.skipped.setdefault(fault, Skipped(example))
                rows.count += len(failed)
                rows.lines += (first + failed[: LINES_NAMED - len(rows.lines)]).tolist()
        table = pa.table({"first": one, "second": other, "value": number}).filter(good)
        return table.set_column(2, "value", table["value"].cast(pa.float64()))


def _matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, pattern)


def _has_word(names: pa.Array) -> pa.Array:
    return _matches(names, r"[\pL\pN]")
