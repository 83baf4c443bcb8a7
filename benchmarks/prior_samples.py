"""Small models of a set's training split, and other training texts as those models see them."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import lessons
import numpy as np
import pyarrow as pa
from data_sets import DataSet
from lessons import Rows

import hierdb
from hierdb.blend.train.held_out import HeldOut

SIZES = {3: 60, 12: 150, 100: 300, 1000: 800, 8000: 2000}
"""For each number of categories, how many texts judge a model."""
MOST_TAUGHT, MOST_IF_NARROW = 100, 3000


class Sample(NamedTuple):
    answers: int
    narrow: bool
    texts: HeldOut


def seen_by(model: hierdb.Model, rows: Rows, *, narrow: bool = False) -> Sample:
    """For a multi-label model, a text's rows are one case."""
    ids = model.sql("SELECT path, category_id FROM _hierdb.categories").to_pydict()
    id_of, multi_label = dict(zip(*ids.values(), strict=True)), model.snapshot().is_multi_label
    cases = list(by_text(rows).items()) if multi_label else [(text, [p]) for text, p in rows]
    candidates, signals, origins = model.engine().signals(pa.array(text for text, _ in cases))
    truths = [[id_of[path] for path in paths] for _, paths in cases]
    right = np.array([np.isin(*each) for each in zip(candidates, truths, strict=True)])
    firsts, offsets = np.array([ids[0] for ids in truths]), np.zeros(candidates.shape, np.float32)
    by_candidate = candidates, signals.astype(np.float32), origins, right
    texts = HeldOut(*by_candidate, firsts, firsts, offsets, multi_label)
    answers = model.sql("FROM _hierdb.blend_categories").num_rows
    return Sample(answers, narrow, texts.taken(candidates[:, 0] >= 0))


def by_text(rows: Rows) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = {}
    for text, path in rows:
        paths.setdefault(text, []).append(path)
    return paths


def samples(data: DataSet, file: Path) -> Iterator[Sample]:
    """An English set's models have every source of meaning."""
    everything, draw = lessons.shuffled_rows(data), random.Random(0)
    options = {"language": data.language, "semantic": data.language == "english", "replace": True}

    def some_categories(size: int) -> Rows:
        # Categories are drawn as their texts come, so that each has some to spare.
        start = draw.randrange(len(everything) // 2)
        paths = set(list(dict.fromkeys(path for _, path in everything[start:]))[:size])
        return [row for row in everything if row[1] in paths]

    def built(examples: Rows | None, rows: Rows) -> hierdb.Model:
        return hierdb.build(file, examples, taxonomy=lessons.taxonomy_of(rows), **options)

    for size, count in SIZES.items():
        rows = some_categories(size)
        count = min(count, len(rows) // 2)
        judges, pool = rows[:count], rows[count:20_000]
        with built(None, rows) as model:
            yield seen_by(model, judges)
        taught = [lessons.each_category(pool, each) for each in (1, 3) if size <= MOST_TAUGHT]
        for examples in taught or [pool[: lessons.ROWS]] * (size == 1000):
            with built(examples, rows) as model:
                yield seen_by(model, draw.sample(judges, count // 2))
    rows = some_categories(MOST_IF_NARROW)
    for pick in (lessons.six_categories, lessons.one_branch):
        with built(pick(rows[700:], None)[: lessons.ROWS], rows) as model:
            yield seen_by(model, rows[:700], narrow=True)


def multi_label_samples(data: DataSet, file: Path) -> Iterator[Sample]:
    """Where a set's texts have one category each, one to three of them are joined."""
    everything, draw = lessons.shuffled_rows(data), random.Random(0)
    is_joined = len(by_text(everything)) > len(everything) / 2
    options = {"language": data.language, "semantic": data.language == "english", "replace": True}
    for size, count in SIZES.items():
        paths = set(
            list(dict.fromkeys(path for _, path in everything[draw.randrange(999) :]))[:size]
        )
        rows = [row for row in everything if row[1] in paths]
        texts = list(by_text(rows).items())
        while is_joined and len(texts) > len(rows) / 2:
            parts = [texts.pop(0) for _ in range(draw.randint(1, 3))]
            texts.append((". ".join(text for text, _ in parts), [p for _, (p, *_) in parts]))
        draw.shuffle(texts)
        count = min(count // 2, len(texts) // 2)
        for taught in {0, min(size, MOST_TAUGHT), min(4 * size, 4 * MOST_TAUGHT)}:
            judges, examples = (
                [(text, path) for text, paths in part for path in paths]
                for part in (texts[:count], texts[count : count + taught])
            )
            taxonomy = lessons.taxonomy_of(rows)
            with hierdb.build(
                file, examples or None, taxonomy=taxonomy, multi_label=True, **options
            ) as model:
                yield seen_by(model, judges)
