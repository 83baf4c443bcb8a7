"""Which columns probably hold the text and the path, by their names and their first cells."""

import re
from contextlib import suppress
from itertools import islice

import pyarrow as pa

from hierdb.errors import InputError, MissingColumns
from hierdb.read.columns import find_columns, level_columns, plain
from hierdb.read.contents import holds_codes, holds_paths, holds_words, share
from hierdb.read.labels import label_column
from hierdb.read.layout import Layout
from hierdb.read.rows import Request, Rows

SAMPLE_ROWS = 200
# The more telling names come first.
_TEXT = "^text$", "^(product|item)?(title|name)?$", "text|title|desc|body|content|summary|abstract"
_PARTY = "supplier|vendor|customer|seller|brand|manufacturer|company|author|owner|contact|address"
"""A column with such a name says who, not what."""
_PATH = (
    "path|categor|taxonom",
    "^(label|class|topic|subject|code)(s|es)?$",
    "(?<!bar)(?<!zip)(?<!post)code$",
)

Sample = dict[str, list[str]]


def located(rows: Rows, request: Request, name: str) -> list[int]:
    """As `find_columns`, but an error suggests the columns that it can be sure of."""
    try:
        return find_columns(rows.batch.schema.names, request, name)
    except MissingColumns as error:
        whole = sample_of(rows.batch)
        if request.purpose == "examples" and _lists_a_tree(whole):
            problem = f"{error.problem} It looks like a taxonomy; if so, give it with --taxonomy."
            raise MissingColumns(problem, {option: [] for option in error.guesses}) from None
        taken = {plain(column) for column in (*request.columns, request.layout.weight or "")}
        sample = {n: cells for n, cells in whole.items() if plain(n) not in taken}
        paths = _likely_paths(sample) if "--path" in error.guesses else []
        texts = likely_text({n: cells for n, cells in sample.items() if n not in paths})
        guesses = {option: texts if option == "--text" else paths for option in error.guesses}
        raise MissingColumns(error.problem, guesses) from None


def sample_of(batch: pa.RecordBatch) -> Sample:
    sample, first = {}, Rows(batch[:SAMPLE_ROWS], ())
    for position, name in enumerate(batch.schema.names):
        if name.isprintable() and 0 < len(name) <= 60:
            with suppress(InputError):
                cells = label_column(first, [position], "").to_pylist()
                sample[name] = [cell[:300].strip() for cell in cells]
    return sample


def likely_text(sample: Sample) -> list[str]:
    """One column, or none if it is in doubt."""
    worded = _worded(sample)
    varied = [n for n in worded if 2 * len(set(sample[n]) - {""}) >= len(sample[n])]
    named = (name for pattern in _TEXT for name in worded if re.search(pattern, plain(name)))
    return [*islice(named, 1)] or varied * (len(varied) == 1)


def likeliest_text(sample: Sample) -> list[str]:
    """For a person who sees the choice: if in doubt, the column with the most distinct words."""
    ranked = sorted(_worded(sample), key=lambda name: -len(set(" ".join(sample[name]).split())))
    return likely_text(sample) or ranked[:1]


def _worded(sample: Sample) -> list[str]:
    """The columns of words. Those that name a party count only if there are no others."""
    worded = [n for n, cells in sample.items() if holds_words(cells) and not holds_paths(cells)]
    of_parties = (n for n in worded if re.search(_PARTY, plain(n)))
    passed_over = {n for n in of_parties if not re.search(_TEXT[-1], plain(n))}
    return [name for name in worded if name not in passed_over] or worded


def _lists_a_tree(sample: Sample) -> bool:
    """Examples repeat their categories, and seldom have a row for each ancestor too."""
    from hierdb.read.taxonomy.listing import Listing
    from hierdb.read.taxonomy.shapes import find_tree

    try:
        _, entries = find_tree(Listing(sample, Layout(), "english"), Layout())
    except InputError:
        return False
    paths = {tuple(entry.names) for entry in entries}
    return len(paths) >= 0.95 * len(entries) and share(path[:-1] in paths for path in paths) > 0.5


def _likely_paths(sample: Sample) -> list[str]:
    if levels := level_columns(sample):
        return levels
    filled = [name for name, cells in sample.items() if share(cells) > 0.25]
    choices = [[name for name in filled if holds_paths(sample[name])]]
    for pattern in _PATH:
        named = [name for name in filled if re.search(pattern, plain(name))]
        choices.append([n for n in named if holds_words(sample[n]) or holds_codes(sample[n])])
    found = next(filter(None, choices), [])
    # As in "Category" and "Subcategory".
    is_ladder = all(plain(name).startswith("sub") for name in found[1:])
    return found if is_ladder else []
