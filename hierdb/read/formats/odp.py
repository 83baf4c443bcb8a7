"""The Open Directory's RDF dumps: `content` lists the pages and `structure` the categories."""

import html
import re
from collections.abc import Iterator

from lxml import etree

from hierdb.errors import InputError
from hierdb.read.files import InputFile
from hierdb.read.labels import levels_label
from hierdb.read.rows import Request, Rows, text_rows

PAGE_COLUMNS = ("url", "title", "description", "text", "path")
TOPIC_COLUMNS = ("code", "path", "description")

# The real dumps hold control characters that XML forbids.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    if request.purpose == "taxonomy":
        return text_rows(_topics(file), TOPIC_COLUMNS)
    return page_rows(_pages(file), request)


def page_rows(pages: Iterator[tuple[int, str, str, str, str]], request: Request) -> Iterator[Rows]:
    """Rows from (line, URL, title, description, topic). The text is title and description."""
    spell = topic_label if request.purpose == "examples" else str
    records = (
        (line, [url, title, description, f"{title} {description}", spell(topic)])
        for line, url, title, description, topic in pages
    )
    return text_rows(records, PAGE_COLUMNS)


def topic_label(topic: str) -> str:
    """`Top/Arts/Art_History` is Arts > Art History."""
    names = topic.strip().replace("_", " ").split("/")
    return levels_label([name for name in names[names[0] == "Top" :] if name])


def topic_records(topics: Iterator[tuple[int, str, str, str]]) -> Iterator[tuple[int, list[str]]]:
    """Records from (line, id, topic, description in HTML). The root is no category."""
    for line, code, topic, description in topics:
        if label := topic_label(topic):
            words = html.unescape(re.sub(r"<[^<>]*>", " ", description)).split()
            yield line, [code, label, " ".join(words)]


def _topics(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    return topic_records(
        (line, fields.get("catid", ""), fields.get("id", ""), fields.get("Description", ""))
        for kind, line, fields in _elements(file)
        if kind == "Topic"
    )


def _pages(file: InputFile) -> Iterator[tuple[int, str, str, str, str]]:
    topic = ""  # in older dumps a page does not name its topic, but follows it
    for kind, line, fields in _elements(file):
        if kind == "Topic":
            topic = fields.get("id", "")
        else:
            url, title, description = (fields.get(n, "") for n in ("about", "Title", "Description"))
            yield line, url, title, description, fields.get("topic", topic)


def _elements(file: InputFile) -> Iterator[tuple[str, int, dict[str, str]]]:
    """Each topic and page, with its line and its attributes and children by their local names."""
    parser = etree.XMLPullParser(
        tag=("{*}Topic", "{*}ExternalPage"),
        encoding="utf-8",
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for first, block in file.blocks():
            parser.feed(_FORBIDDEN.sub(" ", block.lstrip() if first == 1 else block).encode())
            for _, element in parser.read_events():
                children = [(str(child.tag), child.text or "") for child in element]
                fields = {_local(name): text for name, text in (*element.items(), *children)}
                yield _local(element.tag), element.sourceline, fields
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file.name}: not valid XML ({error.msg}).") from None


def _local(name: str) -> str:
    return name.rpartition("}")[2]
