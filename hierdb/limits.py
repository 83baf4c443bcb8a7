"""Sizes past which input is refused at once, rather than handled slowly."""

MAX_TEXT_CHARACTERS = 5_000_000
MAX_TEXT_BYTES = 6_000_000  # in scripts without spaces, three bytes give two words
TEXT_LIMITS = f"{MAX_TEXT_CHARACTERS:,} characters and {MAX_TEXT_BYTES:,} bytes of UTF-8"
MAX_LINE_BYTES = 32 * 2**20
MAX_DOCUMENT_BYTES = 512 * 2**20  # JSON and SKOS files, which are parsed whole
MAX_CATEGORIES = 2**24 - 1  # what a rank key has room for
MAX_COLUMNS = 16_384  # as in a spreadsheet
MAX_PATH_DEPTH = 64
MAX_SAMPLE_TEXTS = 100_000  # every write scores them again
MAX_SUGGESTIONS = 5_000  # each is compared with every other
MAX_REVIEW_ROWS = 2_000_000  # a review holds its feed in memory
MAX_NAME_CHARACTERS = 1_000

# What a file may unpack to: the first figure, or so many times its size if that is more.
UNPACKED_BYTES, UNPACKED_TIMES = 256 * 2**20, 100
ROW_BYTES = 32  # what a row counts for besides its cells, as even an empty one takes time
CATEGORY_BYTES = 256  # the same for a taxonomy, whose rows are all held in memory
# What the process that unpacks it may use, likewise.
READING_BYTES, READING_TIMES = 2**30, 400
READING_SECONDS, READING_SECONDS_PER_MB = 10, 60
