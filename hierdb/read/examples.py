"""Reads labelled examples from any number of sources into one stream of (text, key, weight).

Only all of a source's labels together show its separator. So a first pass sets the texts aside,
each with the number of its label; then every distinct label is resolved once; and the stream puts
the two together. Any fault in the input therefore surfaces before the first row does.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hierdb.errors import InputError
from hierdb.paths import KEY_SEPARATOR, NOWHERE
from hierdb.read import odp_filter
from hierdb.read.columns import joined_text, level_columns, plain
from hierdb.read.guessing import located
from hierdb.read.known import KnownCategories
from hierdb.read.labels import SUBJECT_MARK, URI, BadLabel, clean_name, label_column, shown, to_key
from hierdb.read.layout import Layout, Source
from hierdb.read.remarks import (
    Label,
    describe_odd_names,
    describe_skipped,
    describe_twins,
    describe_unknown,
)
from hierdb.read.rows import Request, Rows
from hierdb.read.sources import read_rows, source_name
from hierdb.read.spellings import Spellings
from hierdb.read.subjects import by_subject
from hierdb.read.weights import row_weights

SPOOL_MEMORY_BYTES = 64 * 2**20
_SPOOL_SCHEMA = pa.schema({"text": pa.string(), "label": pa.int32(), "weight": pa.float64()})


class Examples:
    """Batches of (text, key, weight) to iterate once, and an account of what was left out."""

    schema = pa.schema({"text": pa.string(), "key": pa.string(), "weight": pa.float64()})

    def __init__(
        self, sources: Sequence[Source], layout: Layout, known: KnownCategories, closed: bool
    ) -> None:
        self.notes: list[str] = []
        self._layout = layout
        self._known = known
        self._names = ", ".join(map(source_name, sources))
        self._columns: tuple[Sequence[str], ...] = layout.text, layout.path
        """Those of the texts and of the paths, in the source that was read last."""
        self._labels: list[Label] = []
        self._skipped: Counter[str] = Counter()
        self._spool = tempfile.SpooledTemporaryFile(SPOOL_MEMORY_BYTES)  # noqa: SIM115
        try:
            with pa.ipc.new_stream(self._spool, _SPOOL_SCHEMA) as spool:
                for source in sources:
                    self._resolve(self._set_aside(source, spool), source_name(source))
            if layout.odp_filter:
                self._filter()
            self._check(closed)
            self.notes += describe_twins(self._labels, known)
        except BaseException as error:
            self._spool.close()
            if isinstance(error, OSError):
                folder = tempfile.gettempdir()
                raise InputError(f"Cannot set the examples aside in {folder}: {error}") from None
            raise

    @property
    def rows(self) -> int:
        return sum(label.rows for label in self._labels if label.key)

    @property
    def skipped(self) -> dict[str, int]:
        return dict(+self._skipped)

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        keys = pa.array(self.keys_by_number(), pa.list_(pa.string()))
        with self._spool:
            self._spool.seek(0)
            for spooled in pa.ipc.open_stream(self._spool):
                own = keys.take(spooled["label"])
                rows = spooled.take(pc.list_parent_indices(own))
                yield pa.record_batch([rows["text"], own.flatten(), rows["weight"]], self.schema)

    def keys_by_number(self) -> list[list[str]]:
        keys: list[list[str]] = [[] for _ in self._labels]
        for label in filter(lambda label: label.key, self._labels):
            keys[label.number].append(label.key)
        return keys

    def describe(self) -> tuple[str, list[str]]:
        """What came out, and any doubts about it."""
        keys = {label.key: label for label in self._labels if label.key}
        deepest = keys[max(keys, key=lambda key: key.count(KEY_SEPARATOR))]
        texts, paths = (", ".join(map(repr, names)) for names in self._columns)
        found = (
            f"{self._names}: texts from {texts} and categories from {paths}. "
            f"The deepest is {shown(deepest.key)}, as for {deepest.sample!r}."
        )
        return found, describe_odd_names(keys.keys() - self._known.keys, self._names)

    def __del__(self) -> None:
        self._spool.close()

    def _set_aside(self, source: Source, spool: pa.RecordBatchStreamWriter) -> dict[str, Label]:
        name = source_name(source)
        layout, labels = self._layout, dict[str, Label]()
        text_names, weight = (
            layout.text or ("text",),
            () if layout.weight is None else (layout.weight,),
        )
        wanted = Request("examples", layout, text_names + (layout.path or ("path",)) + weight)
        for given in read_rows(source, wanted):
            if not len(given.batch):
                continue
            rows = by_subject(given, layout, name)
            path_names = layout.path or _usual_path_columns(rows.batch.schema.names)
            request = replace(wanted, columns=text_names + path_names)
            positions = located(rows, request, name)
            found = [given.batch.schema.names[position] for position in positions]
            self._columns = found[: len(text_names)], found[len(text_names) :]
            texts = pc.utf8_trim_whitespace(joined_text(rows, positions[: len(text_names)], name))
            spellings = label_column(rows, positions[len(text_names) :], name)
            weights = row_weights(rows, request, name)
            filled = pc.binary_length(texts).fill_null(0).to_numpy() > 0
            kept = np.flatnonzero(filled & (weights > 0))
            self._skipped["empty text"] += len(texts) - int(filled.sum())
            self._skipped["a weight of 0"] += int(filled.sum()) - len(kept)
            if len(kept) < len(texts):
                texts, spellings, weights = texts.take(kept), spellings.take(kept), weights[kept]
                rows = rows.take(kept.tolist())
            numbers = self._number(spellings, texts, rows, name, labels)
            spool.write_batch(pa.record_batch([texts, numbers, weights], _SPOOL_SCHEMA))
        return labels

    def _number(
        self, spellings: pa.Array, texts: pa.Array, rows: Rows, name: str, labels: dict[str, Label]
    ) -> pa.Array:
        """The number of each row's label. Python sees a batch's distinct labels only."""
        encoded = spellings.dictionary_encode()
        _, firsts, counts = np.unique(encoded.indices, return_index=True, return_counts=True)
        numbers = []
        distinct = zip(
            encoded.dictionary.to_pylist(), firsts.tolist(), counts.tolist(), strict=True
        )
        for spelling, first, count in distinct:
            if (label := labels.get(spelling)) is None:
                sample = texts[first].as_py()[:60]
                labels[spelling] = label = Label(len(self._labels), name, rows.place(first), sample)
                self._labels.append(label)
            label.rows += count
            numbers.append(label.number)
        return pa.array(numbers, pa.int32()).take(encoded.indices)

    def _resolve(self, labels: dict[str, Label], name: str) -> None:
        """Give each of one source's labels its key."""
        known = self._known
        paths = {}
        for spelling, label in labels.items():
            label.key = known.by_code.get(spelling.strip(), "")
            if spelling.startswith(SUBJECT_MARK):
                uri, _, subject = spelling[1:].partition(SUBJECT_MARK)
                label.key = known.subject(clean_name(uri), clean_name(subject))
                self._settle(label, label.key.split(KEY_SEPARATOR), name)
            elif not label.key:
                paths[spelling] = label
        spellings = Spellings(name, self._layout.separator, known)
        found = spellings.paths(paths, one_each=len(self._columns[1]) > 1)
        self.notes += spellings.notes
        for spelling, (first, *others) in found.items():
            self._settle(paths[spelling], first, name)
            for names in others:
                self._labels.append(replace(paths[spelling]))
                self._settle(self._labels[-1], names, name)

    def _settle(self, label: Label, names: list[str], source: str) -> None:
        try:
            label.key = self._known.resolve(to_key(names if any(names) else []))
        except BadLabel as error:
            raise InputError(f"{source}, {label.place}: {error}.") from None
        if not label.key:
            self._skipped["no path"] += label.rows

    def _filter(self) -> None:
        labels = [label for label in self._labels if label.key]
        keys = odp_filter.filter_keys([(label.key, label.rows) for label in labels])
        for label, key in zip(labels, keys, strict=True):
            label.key = key
            if not key:
                self._skipped["ODP filter"] += label.rows

    def _check(self, closed: bool) -> None:
        unknown = [
            label
            for label in self._labels
            if label.key not in ("", NOWHERE) and label.key not in self._known.keys
            # An address can only refer to a category; it is no name for a new one.
            if closed or (self._known.keys and URI.fullmatch(label.key))
        ]
        if unknown and not self._layout.skip_unknown:
            raise InputError(describe_unknown(unknown, self._known))
        self.notes += describe_skipped(unknown)
        for label in unknown:
            self._skipped["a category that the taxonomy lacks"] += label.rows
            label.key = ""
        if not self.rows:
            reasons = ", ".join(f"{reason}: {count:,}" for reason, count in self.skipped.items())
            detail = f" (rows skipped for {reasons})" if reasons else ""
            raise InputError(f"No examples in {self._names or 'the input'}{detail}.")


def _usual_path_columns(names: Sequence[str]) -> tuple[str, ...]:
    has_path = "path" in map(plain, names)
    return ("path",) if has_path or len(levels := level_columns(names)) < 2 else tuple(levels)


def read_examples(
    sources: Sequence[Source], layout: Layout, known: pa.Table | None = None, closed: bool = False
) -> Examples:
    """The examples of all the sources, matched with the `known` categories (key, code).

    If the taxonomy is `closed`, a label outside it is an error; otherwise it is a new category.
    """
    return Examples(sources, layout, KnownCategories(known), closed)
