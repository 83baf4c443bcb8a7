"""fastText's lines: `__label__Food/Fruit red apple`, with any number of labels anywhere."""

import re
from collections.abc import Iterator

from hierdb.read.files import InputFile
from hierdb.read.rows import Request, Rows, labelled_rows

_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s?")


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    lines = (
        (number, _LABEL.sub("", line), _LABEL.findall(line))
        for number, line in file.lines()
        if line.strip()
    )
    return labelled_rows(lines, request)
