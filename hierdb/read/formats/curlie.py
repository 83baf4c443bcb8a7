"""Curlie's dump: `NAME-c.tsv` lists the pages and `NAME-s.tsv`, beside it, their categories."""

from collections.abc import Iterator
from dataclasses import replace

from hierdb.errors import InputError
from hierdb.read.files import InputFile
from hierdb.read.formats import odp
from hierdb.read.rows import Request, Rows, text_rows


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    has_pages = "-c.tsv" in file.path.name
    if request.purpose == "taxonomy":
        structure = _structure(file) if has_pages else file
        return text_rows(odp.topic_records(_categories(structure)), odp.TOPIC_COLUMNS)
    # The categories' file has no pages, so that `*.tsv` can name a whole dump.
    return odp.page_rows(_pages(file) if has_pages else iter(()), request)


def _structure(content: InputFile) -> InputFile:
    name = "-s.tsv".join(content.path.name.rsplit("-c.tsv", 1))
    path = content.path.with_name(name)
    if not path.is_file():
        raise InputError(f"{content.name} needs {name} beside it, which holds the categories.")
    return replace(content, path=path, name=str(path))


def _categories(file: InputFile) -> Iterator[tuple[int, str, str, str]]:
    for number, line in file.lines():
        if line.strip():
            code, topic, _, description, *_ = [*line.split("\t"), "", "", ""]
            if not code.strip().isdigit():
                raise InputError(f"{file.name}, line {number}: expected a category's id and path.")
            yield number, code.strip(), topic, description


def _pages(file: InputFile) -> Iterator[tuple[int, str, str, str, str]]:
    structure = _structure(file)
    topics = {code: topic for _, code, topic, _ in _categories(structure)}
    for number, line in file.lines():
        if line.strip():
            cells = line.rstrip().split("\t")
            if len(cells) < 4:
                raise InputError(
                    f"{file.name}, line {number}: expected a URL, title, description and category."
                )
            if (code := cells[-1].strip()) not in topics:
                raise InputError(f"{file.name}, line {number}: {structure.name} lacks {code!r}.")
            yield number, cells[0], cells[1], " ".join(cells[2:-1]), topics[code]
