"""Refuses a file that unpacks to far more than real data of its size does."""

import gzip
from collections.abc import Iterable, Iterator

from hierdb import limits
from hierdb.errors import InputError
from hierdb.read.files import InputFile
from hierdb.read.rows import Request, Rows, spelled_bytes

GZIP_SAMPLE_BYTES = 4 * 2**20


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(limits.UNPACKED_BYTES, limits.UNPACKED_TIMES * packed):
        raise InputError(
            f"{name} unpacks to over {limits.UNPACKED_BYTES // 2**20} MB and over "
            f"{limits.UNPACKED_TIMES} times its size. If it really holds that much, save it as "
            "CSV, not compressed."
        )


def check_gzip(file: InputFile) -> None:
    """Unpacking the start takes a moment, where parsing what comes out could take minutes."""
    if not file.is_gzipped:
        return
    unpacked = 0
    with file.path.open("rb") as packed, gzip.open(packed) as stream:
        while packed.tell() < GZIP_SAMPLE_BYTES and (block := stream.read(2**20)):
            unpacked += len(block) + limits.ROW_BYTES * block.count(b"\n")
            check_expansion(file.name, min(file.size, GZIP_SAMPLE_BYTES), unpacked)


def metered(source: Iterable[Rows], file: InputFile, request: Request) -> Iterator[Rows]:
    """The same rows. A small file is read to its end first, so that a refusal comes at once."""
    row_bytes = limits.CATEGORY_BYTES if request.purpose == "taxonomy" else limits.ROW_BYTES

    def checked() -> Iterator[Rows]:
        unpacked = 0
        for rows in source:
            unpacked += spelled_bytes(rows.batch) + row_bytes * len(rows.batch)
            check_expansion(file.name, file.size, unpacked)
            yield rows

    is_small = limits.UNPACKED_TIMES * file.size <= limits.UNPACKED_BYTES
    yield from list(checked()) if is_small else checked()
