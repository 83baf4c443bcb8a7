"""Annif's TSV: corpora of `text <uri> <uri>`, and vocabularies of `<uri> label notation`."""

import re
from collections.abc import Iterator

from hierdb.errors import InputError
from hierdb.read.files import InputFile
from hierdb.read.rows import Request, Rows, labelled_rows, text_rows

_URI = re.compile(r"<([^\s<>]+)>")


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    if request.purpose == "taxonomy":
        return text_rows(_subjects(file), ["uri", "parent", "name", "code"])
    return labelled_rows(_documents(file), request)


def _documents(file: InputFile) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in file.lines():
        if line.strip():
            text, tab, uris = line.partition("\t")
            if not tab or _URI.sub("", uris).strip():
                raise InputError(f"{file.name}, line {number}: expected a text, a tab and <URIs>.")
            yield number, text, _URI.findall(uris)


def _subjects(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    for number, line in file.lines():
        if line.strip():
            first, label, notation, *_ = [*line.split("\t"), "", ""]
            if not (uri := _URI.fullmatch(first.strip())):
                raise InputError(
                    f"{file.name}, line {number}: expected a <URI>, a tab and a label."
                )
            yield number, [uri[1], "", label, notation.strip() or uri[1]]
