"""Sizes past which input is refused at once, rather than handled slowly."""

MAX_TEXT_CHARACTERS = 5_000_000
MAX_LINE_BYTES = 32 * 2**20
MAX_DOCUMENT_BYTES = 512 * 2**20  # JSON and SKOS files, which are parsed whole
MAX_CATEGORIES = 2**24 - 1  # what a rank key has room for
MAX_PATH_DEPTH = 64
MAX_NAME_CHARACTERS = 1_000
