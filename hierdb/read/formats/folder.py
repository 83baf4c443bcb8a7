"""A tree of text files, in which a file's folders are its path."""

import os
from collections.abc import Iterator
from pathlib import Path

from hierdb import disk
from hierdb.errors import InputError
from hierdb.limits import MAX_TEXT_CHARACTERS
from hierdb.read.files import InputFile
from hierdb.read.labels import levels_label
from hierdb.read.rows import Request, Rows, text_rows

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


def read(folder: InputFile, request: Request) -> Iterator[Rows]:
    if request.purpose == "taxonomy":
        raise InputError(f"{folder.name} is a folder; a taxonomy is one file.")
    names = ["file", "text", "path"] if request.purpose == "examples" else ["file", "text"]
    records = (
        (name := path.as_posix(), [name, text_of(folder, path), levels_label(path.parts[:-1])])
        for path in walk(folder.path)
    )
    return text_rows(records, names, "file")


def walk(root: Path) -> Iterator[Path]:
    """The visible files below a folder, in the order of their names, through links too."""

    def fail(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}")

    for parent, folders, files in os.walk(root, onerror=fail, followlinks=True):
        here = Path(parent)
        above = {folder.resolve() for folder in (here, *here.parents)} if folders else set()
        folders[:] = [name for name in _visible(folders) if (here / name).resolve() not in above]
        paths = filter(disk.is_file, (here / name for name in _visible(files)))
        yield from (path.relative_to(root) for path in paths)


def _visible(names: list[str]) -> list[str]:
    return sorted(n for n in names if not n.startswith(".") and n.lower() not in _SYSTEM_FILES)


def file_in(folder: InputFile, path: Path) -> InputFile:
    return InputFile(folder.path / path, str(Path(folder.name, path)), folder.given_encoding)


def text_of(folder: InputFile, path: Path) -> str:
    """Pictures and other binary files have no text. An overlong one is cut just past the limit."""
    file = file_in(folder, path)
    if file.is_binary:
        return ""
    text = ""
    for _, block in file.blocks():
        text += block
        if len(text) > MAX_TEXT_CHARACTERS:
            break
    return text
