"""Generate a set of short texts in a deep tree, shaped like a web directory.

Every category has a few topic words, the first of which is its name. A text mixes these with its
ancestors' topic words and with Zipfian noise, so the tree can be learned, though not perfectly.
"""

from itertools import count, islice, product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from harness import Figures, serve

TOP_LEVELS = 16
TOPIC_WORDS = 4
TEXT_WORDS = 8
NOISE_SHARE = 0.4
COMMON_WORDS = 10_000
TEST_TEXTS = 1_000
BATCH_TEXTS = 500_000
SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvwz" for vowel in "aeiou"]
SCHEMA = pa.schema({"text": pa.string(), "path": pa.string()})


def made_up_words(size: int) -> list[str]:
    """Distinct words, shortest first. They end in a letter that no stemmer strips."""
    spellings = (each for length in count(1) for each in product(SYLLABLES, repeat=length))
    return ["".join(syllables) + "k" for syllables in islice(spellings, size)]


class Directory:
    def __init__(self, categories: int, random: np.random.Generator) -> None:
        self.random = random
        words = made_up_words(COMMON_WORDS + 2 * categories)
        self.words = pa.array(words)

        # A parent's number is a half to a sixth of its child's, so depth is logarithmic in size.
        self.parents = (np.arange(categories) / random.uniform(2, 6, categories)).astype(int)
        self.parents[:TOP_LEVELS] = np.arange(categories)[:TOP_LEVELS]
        self.topics = random.integers(len(words), size=(categories, TOPIC_WORDS))
        self.topics[:, 0] = COMMON_WORDS + random.permutation(categories)

        paths: list[str] = []
        for node, (parent, name) in enumerate(zip(self.parents, self.topics[:, 0], strict=True)):
            paths.append(words[name] if parent == node else f"{paths[parent]} > {words[name]}")
        self.paths = pa.array(paths)
        sizes = random.lognormal(sigma=1.5, size=categories)
        self.shares = sizes / sizes.sum()

    def draw_categories(self, size: int) -> np.ndarray:
        return self.random.choice(len(self.shares), size, p=self.shares)

    def draw_words(self, categories: np.ndarray) -> pa.Array:
        size = len(categories)
        sources = categories
        steps_up = self.random.geometric(0.5, size) - 1
        for step in range(3):
            sources = np.where(steps_up > step, self.parents[sources], sources)
        topical = self.topics[sources, self.random.integers(TOPIC_WORDS, size=size)]
        zipfian = (len(self.words) ** self.random.random(size)).astype(int) - 1
        return self.words.take(np.where(self.random.random(size) < NOISE_SHARE, zipfian, topical))

    def write(self, categories: np.ndarray, file: Path) -> None:
        with pq.ParquetWriter(file, SCHEMA) as writer:
            for start in range(0, len(categories), BATCH_TEXTS):
                batch = categories[start : start + BATCH_TEXTS]
                words = [self.draw_words(batch) for _ in range(TEXT_WORDS)]
                texts = pc.binary_join_element_wise(*words, " ")
                writer.write_table(pa.table([texts, self.paths.take(batch)], schema=SCHEMA))


def generate(folder: str, texts: str, categories: str) -> Figures:
    random = np.random.default_rng(0)
    directory = Directory(int(categories), random)
    one_each = np.arange(int(categories))
    train = np.concatenate([one_each, directory.draw_categories(int(texts) - len(one_each))])
    directory.write(random.permutation(train), Path(folder, "train.parquet"))
    directory.write(directory.draw_categories(TEST_TEXTS), Path(folder, "test.parquet"))
    return {}


if __name__ == "__main__":
    serve(generate)
