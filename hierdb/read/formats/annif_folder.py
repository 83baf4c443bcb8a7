"""Annif's folders: NAME.txt with its subjects in NAME.tsv or NAME.key, or both in NAME.json."""

import json
from collections.abc import Iterator
from pathlib import Path

from hierdb import disk
from hierdb.errors import InputError
from hierdb.read.files import InputFile
from hierdb.read.formats.annif import is_uri
from hierdb.read.formats.folder import file_in, text_of, walk
from hierdb.read.labels import subject_label
from hierdb.read.rows import Request, Rows, text_rows
from hierdb.read.subjects import bare, label_of


def read(folder: InputFile, request: Request) -> Iterator[Rows]:
    documents = _documents(folder)
    if request.purpose == "texts":
        return text_rows(
            ((name, [name, text]) for name, text, _ in documents), ["file", "text"], "file"
        )
    records = (
        (name, [name, text, label]) for name, text, labels in documents for label in labels or [""]
    )
    return text_rows(records, ["file", "text", "path"], "file")


def _documents(folder: InputFile) -> Iterator[tuple[str, str, list[str]]]:
    for path in walk(folder.path):
        if path.suffix.lower() == ".txt":
            yield path.as_posix(), text_of(folder, path), _subjects(folder, path)
        elif path.suffix.lower() == ".json":
            yield path.as_posix(), *_record(file_in(folder, path))


def _subjects(folder: InputFile, text: Path) -> list[str]:
    """Each line has a URI, a label, or both."""
    beside = map(text.with_suffix, (".tsv", ".TSV", ".key", ".KEY"))
    for path in beside:
        if disk.is_file(folder.path / path):
            lines = (line.split("\t") for _, line in file_in(folder, path).lines() if line.strip())
            return [_subject([*filter(None, map(str.strip, cells)), ""]) for cells in lines]
    return []


def _subject(cells: list[str]) -> str:
    return (
        subject_label(bare(cells[0]), cells[1]) if is_uri(cells[0]) else subject_label("", cells[0])
    )


def _record(file: InputFile) -> tuple[str, list[str]]:
    try:
        record = json.loads(file.text() or "{}", strict=False)
        return str(record.get("text") or ""), list(map(label_of, record.get("subjects") or ()))
    except ValueError, RecursionError, AttributeError, TypeError:
        raise InputError(
            f"{file.name}: expected JSON with a text and a list of subjects."
        ) from None
