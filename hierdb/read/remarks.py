"""What users are told about their labels as a whole: unknown ones, and near twins."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from hierdb.paths import KEY_SEPARATOR
from hierdb.read.contents import is_code
from hierdb.read.known import KnownCategories
from hierdb.read.labels import URI, shown

UNKNOWN_LABELS_SHOWN = 5


@dataclass(slots=True)
class Label:
    """One spelling of a path in one source, and the first row that has it."""

    number: int
    source: str
    place: str
    sample: str
    rows: int = 0
    key: str = ""  # stays empty if the label's rows are skipped


def describe_unknown(unknown: Sequence[Label], known: KnownCategories) -> str:
    counts: Counter[str] = Counter()
    first: dict[str, Label] = {}
    for label in unknown:
        counts[label.key] += label.rows
        first.setdefault(label.key, label)
    lines = [f"The taxonomy lacks the category of {_rows(counts.total())}:"]
    for key, count in counts.most_common(UNKNOWN_LABELS_SHOWN):
        label, nearest = first[key], known.nearest(key)
        hint = f"; the nearest is {nearest!r}" if nearest else ""
        lines.append(
            f"  {shown(key)}: {_rows(count)}, such as {label.source}, {label.place} "
            f"({label.sample!r}){hint}"
        )
    if len(counts) > UNKNOWN_LABELS_SHOWN:
        lines.append(f"  and {len(counts) - UNKNOWN_LABELS_SHOWN:,} more")
    advice = "Correct the labels, add them to the taxonomy, or pass them over with --skip-unknown."
    return "\n".join([*lines, advice])


def describe_skipped(unknown: Sequence[Label]) -> list[str]:
    counts: Counter[str] = Counter()
    for label in unknown:
        counts[label.key] += label.rows
    commonest = ", ".join(shown(key) for key, _ in counts.most_common(UNKNOWN_LABELS_SHOWN))
    return [f"Labels that were skipped: {len(counts):,}, such as {commonest}."] if counts else []


def describe_twins(labels: Iterable[Label], known: KnownCategories) -> list[str]:
    """`FOOD` beside `Food` may be a slip, but `Polish` beside `polish` is none."""
    first: dict[str, str] = {}
    twins = [
        label
        for label in labels
        if first.setdefault(label.key.casefold(), label.key) != label.key
        if label.key not in known.keys
    ]
    return [
        f"{twin.source}, {twin.place}: {shown(twin.key)} and {shown(first[twin.key.casefold()])} "
        "differ only in letter case, and are kept as two categories."
        + (f" So are {len(twins) - 1:,} more." if len(twins) > 1 else "")
        for twin in twins[:1]
    ]


def describe_odd_names(keys: Collection[str], source: str) -> list[str]:
    """A misread tends to leave bare ids, or pieces of JSON, in place of names."""
    names = [key.rpartition(KEY_SEPARATOR)[2] for key in keys]
    if raw := [name for name in names if re.search(r"""^[\[{]\s*["'{\[]|["'}]\]$""", name)]:
        return [f"{source}: names such as {shown(min(raw))} look like JSON that is cut or damaged."]
    if names and all(
        (re.search(r"\d", name) and is_code(name)) or URI.fullmatch(name) for name in names
    ):
        return [
            f"{source}: the categories have only codes, such as {shown(min(names))}, and no names. "
            "The model learns far more from a --taxonomy of codes and titles."
        ]
    return []


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
