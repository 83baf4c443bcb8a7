"""Opens a file, gzipped or not, or a pipe, and turns its bytes into blocks of whole lines."""

import codecs
import gzip
import io
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, cast

from hierdb.errors import InputError, UsageError
from hierdb.limits import MAX_DOCUMENT_BYTES, MAX_LINE_BYTES

BLOCK_CHARACTERS = 4 * 2**20
HEAD_BYTES = 2**18
STDIN = "-"
_USUAL_ENCODINGS = {
    "cp1252": "Excel on Western Windows needs --encoding windows-1252",
    "mac-roman": 'a "Macintosh" CSV needs --encoding mac-roman',
}


@dataclass(frozen=True)
class InputFile:
    """A file or folder that can be read any number of times."""

    path: Path
    name: str
    given_encoding: str | None = None

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def size(self) -> int:
        """Its bytes on disk."""
        paths = self.path.rglob("*") if self.path.is_dir() else [self.path]
        return sum(path.stat().st_size for path in paths if path.is_file())

    @cached_property
    def is_gzipped(self) -> bool:
        if self.path.is_dir():
            return False
        with self.path.open("rb") as raw:
            return raw.read(2) == b"\x1f\x8b"

    @property
    def is_workbook(self) -> bool:
        return self.path.is_file() and self.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    def open(self) -> IO[bytes]:
        return cast(IO[bytes], gzip.open(self.path)) if self.is_gzipped else self.path.open("rb")

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def encoding(self) -> str:
        """What a byte order mark says, else UTF-8 unless the user named another encoding."""
        marked = json.detect_encoding(self.head)
        return self.given_encoding if self.given_encoding and marked == "utf-8" else marked

    @cached_property
    def sample(self) -> str:
        """The start of the text, for recognising its format."""
        try:
            return self.head.decode(self.encoding, "replace")
        except LookupError, UnicodeError:
            raise UsageError(
                f"{self.encoding!r} is not an encoding; try windows-1252 or utf-16."
            ) from None

    @property
    def is_binary(self) -> bool:
        """A stray NUL turns up in text too, but neither at the start nor often."""
        has_nuls = "\0" in self.sample[:16] or self.sample.count("\0") > 2 + len(self.sample) // 500
        return has_nuls or self.head.startswith(b"%PDF-")

    @cached_property
    def first_line(self) -> str:
        return self.sample.lstrip().partition("\n")[0].partition("\r")[0]

    def blocks(self, longest_line: int = MAX_LINE_BYTES) -> Iterator[tuple[int, str]]:
        """The text in pieces of whole lines, each with the number of its first line."""
        number = 1
        with io.TextIOWrapper(self.open(), self.encoding, "surrogateescape", newline="") as stream:
            try:
                while block := stream.read(BLOCK_CHARACTERS):
                    block += stream.readline(longest_line + 1)
                    self._check(block, number, longest_line)
                    yield number, block
                    number += count_lines(block)
            except UnicodeError:
                raise self._wrong_encoding(self.name) from None

    def lines(self) -> Iterator[tuple[int, str]]:
        for first, block in self.blocks():
            yield from enumerate(split_lines(block), first)

    def text(self) -> str:
        """The whole of a document, which programs often write as a single line."""
        blocks, size = [], 0
        for _, block in self.blocks(MAX_DOCUMENT_BYTES):
            blocks.append(block)
            if (size := size + len(block)) > MAX_DOCUMENT_BYTES:
                raise InputError(
                    f"{self.name} is over the limit of {MAX_DOCUMENT_BYTES // 2**20} MB for a file "
                    "that is read whole. Save it as JSON Lines, CSV or Parquet."
                )
        return "".join(blocks)

    def _check(self, block: str, first: int, longest_line: int) -> None:
        try:
            encoded = block.encode()
        except UnicodeEncodeError as error:  # bytes that could not be decoded were kept as escapes
            line = first + count_lines(block[: error.start])
            raise self._wrong_encoding(f"{self.name}, line {line}") from None
        if len(encoded) > longest_line:
            for line, content in enumerate(encoded.splitlines(), first):
                if len(content) > longest_line:
                    limit = longest_line // 2**20
                    raise InputError(f"{self.name}, line {line}: longer than {limit} MB.")

    def _wrong_encoding(self, place: str) -> InputError:
        failed = codecs.lookup(self.encoding).name
        usual = [hint for name, hint in _USUAL_ENCODINGS.items() if name != failed]
        return InputError(
            f"{place}: the text is not {self.encoding.removesuffix('-sig').upper()}. Save it as "
            f"UTF-8, or name the encoding that it was saved in: {', or '.join(usual)}."
        )


@contextmanager
def open_file(path: str, encoding: str | None) -> Iterator[InputFile]:
    """A pipe is first copied aside, since formats look ahead and some need to seek."""
    if path != STDIN and (Path(path).is_file() or Path(path).is_dir()):
        yield InputFile(Path(path), path, encoding)
        return
    with tempfile.TemporaryDirectory(prefix="hierdb-") as folder:
        copy = Path(folder, "input")
        with copy.open("wb") as target:
            if path == STDIN:
                shutil.copyfileobj(sys.stdin.buffer, target)
            else:
                with Path(path).open("rb") as pipe:
                    shutil.copyfileobj(pipe, target)
        yield InputFile(copy, "stdin" if path == STDIN else path, encoding)


def split_lines(block: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and the like inside their line."""
    if "\r" in block:
        block = block.replace("\r\n", "\n").replace("\r", "\n")
    return block.removesuffix("\n").split("\n") if block else []


def count_lines(text: str) -> int:
    lone_returns = text.count("\r") - text.count("\r\n") if "\r" in text else 0
    return text.count("\n") + lone_returns
