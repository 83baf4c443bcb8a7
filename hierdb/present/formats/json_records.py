"""JSON Lines, and a JSON array with one object to a line."""

from collections.abc import Iterable

from hierdb.present.formats.cells import Page, Spelling, Target, as_json, distinct
from hierdb.present.formats.lines import spell_lines

_SPELLING = Spelling(as_json, r'["\\\x00-\x1f]', quote='"')


def write_lines(pages: Iterable[Page], target: Target) -> None:
    for page in pages:
        target.stream.write(_objects(page, before="", after="\n"))


def write_array(pages: Iterable[Page], target: Target) -> None:
    is_open = False
    for page in pages:
        if objects := _objects(page, before=",\n  ", after=""):
            target.stream.write(objects if is_open else b"[" + objects[1:])
            is_open = True
    target.write("\n]\n" if is_open else "[]\n")


def _objects(page: Page, before: str, after: str) -> bytes:
    joints = [
        (", " if index else before + "{") + as_json(name) + ": "
        for index, name in enumerate(distinct(page.names))
    ]
    return spell_lines(page, _SPELLING, [*joints, "}" + after])
