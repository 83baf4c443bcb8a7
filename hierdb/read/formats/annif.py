"""Annif's TSV: corpora of `text <uri> <uri>`, and vocabularies of `<uri> label notation`."""

from collections.abc import Iterator

from hierdb.errors import InputError
from hierdb.read.files import InputFile
from hierdb.read.labels import URI
from hierdb.read.rows import Request, Rows, labelled_rows, text_rows
from hierdb.read.subjects import bare


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    if request.purpose == "taxonomy":
        return text_rows(_subjects(file), ["uri", "parent", "name", "code"])
    return labelled_rows(_documents(file), request)


def is_uri(cell: str) -> bool:
    return (cell.startswith("<") and cell.endswith(">")) or bool(URI.fullmatch(cell))


def _documents(file: InputFile) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in file.lines():
        if line.strip():
            text, tab, cell = line.partition("\t")
            uris = cell.replace("><", "> <").split()
            if not tab or not all(map(is_uri, uris)):
                raise InputError(f"{file.name}, line {number}: expected a text, a tab and <URIs>.")
            yield number, text, list(map(bare, uris))


def _subjects(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    """One without a label is deprecated."""
    for number, line in file.lines():
        first, label, notation, *_ = (cell.strip() for cell in [*line.split("\t"), "", ""])
        if line.strip() and not is_uri(first):
            raise InputError(f"{file.name}, line {number}: expected a <URI>, a tab and a label.")
        if label:
            yield number, [bare(first), "", label, notation or bare(first)]
