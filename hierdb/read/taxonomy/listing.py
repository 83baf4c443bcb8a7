"""A taxonomy's table as text, and what each column is for, by its name and its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from hierdb.errors import InputError
from hierdb.paths import KEY_SEPARATOR
from hierdb.read import memory
from hierdb.read.columns import plain
from hierdb.read.contents import holds_codes, holds_words, share
from hierdb.read.labels import clean_name, label_column
from hierdb.read.layout import Layout, Source
from hierdb.read.rows import Request, Rows
from hierdb.read.sources import read_rows, source_name
from hierdb.read.subjects import with_chosen_labels

# The usual names of each column, the likeliest first.
NAMES = {
    "path": ("path", "full path", "category path", "full name", "breadcrumb"),
    "name": ("name", "label", "title", "category name", "category", "pref label"),
    "parent": ("parent id", "parent code", "parent", "parent category", "parent name", "broader"),
    "id": ("id", "unique id", "category id", "node id"),
    "code": ("code", "category code", "notation"),
    "description": ("description", "definition", "scope note"),
    "aliases": ("aliases", "alias", "synonyms", "alt labels", "keywords"),
    "uri": ("uri",),
}
# Failing those, a word of a longer name, as in "2022 NAICS Title" or "conceptUri".
WORDS = {
    "parent": {"parent"},
    "uri": {"uri"},
    "code": {"code"},
    "id": {"id"},
    "name": {"name", "title", "label"},
    "description": {"description", "definition"},
}
_HEADER = (
    *(name for names in NAMES.values() for name in names),
    *(f"{word} {depth}" for word in ("level", "tier") for depth in (1, 2)),
)
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z][a-z)])[A-Z]$")
DEPTH = re.compile(r"(?:[A-Za-z]+ ?)?(\d\d?)")
SAMPLE_ROWS, PLACES_SHOWN = 2000, 8


class Listing:
    def __init__(self, source: Source, layout: Layout, language: str) -> None:
        self.source, self.notes = source_name(source), list[str]()
        self.is_file = self.source != memory.NAME
        batches = list(
            read_rows(source, Request("taxonomy", layout, _HEADER + layout.path, language))
        )
        batches = with_chosen_labels(batches, language, self.source)
        self.names: list[str] = max((rows.batch.schema.names for rows in batches), key=len)
        records = [record for rows in batches for record in _records(rows, len(self.names))]
        if not records:
            raise InputError(f"No categories in {self.source}.")
        self.places, *self.columns = map(list, zip(*records, strict=True))
        self.roles = self._roles()

    def __len__(self) -> int:
        return len(self.places)

    def cell(self, role: str, row: int) -> str:
        return self.columns[self.roles[role]][row] if role in self.roles else ""

    def codes(self) -> list[str]:
        return [self.cell("code", row) or self.cell("id", row) for row in range(len(self))]

    def aliases(self, row: int) -> list[str]:
        cell = self.cell("aliases", row)
        names = cell.split(KEY_SEPARATOR) if KEY_SEPARATOR in cell else re.split("[|;\n]", cell)
        return list(filter(None, map(clean_name, names)))

    def sample(self, column: int) -> list[str]:
        return self.columns[column][:: 1 + len(self) // SAMPLE_ROWS]

    @cached_property
    def code_columns(self) -> list[int]:
        return [i for i in range(len(self.columns)) if holds_codes(self._filled(i))]

    @cached_property
    def depth_column(self) -> int | None:
        """One that says on which level each row is, as 2 or as "Tier 2"."""
        named = (
            i for i, name in enumerate(self.names) if re.search("level|tier|depth", plain(name))
        )
        return next((i for i in named if all(map(DEPTH.fullmatch, self.columns[i]))), None)

    @cached_property
    def word_columns(self) -> list[int]:
        """But for those that are known to hold something other than names."""
        taken = {self.roles.get(role) for role in ("parent", "aliases", "uri", "id", "code")}
        taken.add(self.depth_column)
        return [
            i for i in range(len(self.columns)) if i not in taken and holds_words(self._filled(i))
        ]

    def name_column(self) -> int | None:
        """Without a header for it, the first column of words that names most rows differently."""
        if "name" not in self.roles:
            full = [i for i in self.word_columns if share(self.sample(i)) > 0.9]
            varied = [i for i in full if 3 * len(set(self.sample(i))) > len(self.sample(i))]
            for column in varied[:1]:
                self.roles = {r: i for r, i in self.roles.items() if i != column} | {"name": column}
        return self.roles.get("name")

    def titles(self, column: int) -> list[str]:
        """A column's names, less a footnote's letter that sticks to many, as in "FarmingT"."""
        names = list(map(clean_name, self.columns[column]))
        marks = Counter(name[-1] for name in names if _FOOTNOTE_MARK.search(name))
        for mark, count in marks.most_common(1):
            if count >= max(3, len(names) / 10):
                self.note(f"took the footnote mark {mark!r} off the end of {count:,} names")
                return [
                    n[:-1] if n.endswith(mark) and _FOOTNOTE_MARK.search(n) else n for n in names
                ]
        return names

    def called(self, *columns: int) -> str:
        names = [self.names[column].strip()[:60] for column in columns]
        return ", ".join(f"column {name}" if name.isdigit() else repr(name) for name in names)

    def place(self, row: int) -> str:
        return f"{self.source}, {self.places[row]}"

    def note(self, what: str, places: Sequence[str] = ()) -> None:
        more = f", and {len(places) - PLACES_SHOWN:,} more" * (len(places) > PLACES_SHOWN)
        where = f": {', '.join(places[:PLACES_SHOWN])}{more}" * bool(places)
        self.notes.append(f"{self.source}: {what}{where}.")

    def _filled(self, column: int) -> list[str]:
        cells = list(filter(None, self.columns[column]))
        return cells[:: 1 + len(cells) // SAMPLE_ROWS]

    def _roles(self) -> dict[str, int]:
        found = [plain(name) for name in self.names]
        roles = {
            role: positions[0]
            for role, names in NAMES.items()
            if (positions := [found.index(name) for name in map(plain, names) if name in found])
        }
        for column, name in enumerate(self.names):
            words = {
                word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name[:200])
            }
            role = next((role for role, own in WORDS.items() if own & words), "")
            fits = holds_words if role in ("name", "description") else holds_codes
            if (
                role
                and column not in roles.values()
                and (role in ("parent", "uri") or fits(self._filled(column)))
            ):
                roles.setdefault(role, column)
        return roles


def _records(rows: Rows, width: int) -> list[tuple[str, ...]]:
    """Each row that is not blank: its place, and then its cells. A list's are marked as levels."""
    columns = [[""] * len(rows.batch)] * width
    for position in range(rows.batch.num_columns):
        with suppress(InputError):  # a column of records or of bytes
            cells = label_column(rows, [position], "").to_pylist()
            columns[position] = [c.rstrip() if c[:1] == KEY_SEPARATOR else c.strip() for c in cells]
    by_row = enumerate(zip(*columns, strict=True))
    return [(rows.place(index), *cells) for index, cells in by_row if any(cells)]
