"""Generate a concept graph with the skew of Probase, and examples that name its concepts.

Concepts and entities both follow Zipf's law, and most pairs were seen once. At Probase's size the
largest concept has about 200,000 entities, and the commonest entity about 10,000 concepts.
"""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import synthetic
from harness import Figures, serve
from pyarrow import csv

ROWS, ENTITIES, CONCEPTS = 33_000_000, 6_000_000, 2_000_000
TEXTS, CATEGORIES = 100_000, 5_000
BATCH_ROWS = 1_000_000


def zipfian(random: np.random.Generator, size: int, flat_head: int, draws: int) -> np.ndarray:
    """Numbers below `size`, with P(n) in proportion to 1 / (n + flat_head)."""
    return (flat_head * (1 + size / flat_head) ** random.random(draws)).astype(int) - flat_head


def names(size: int, vocabulary: int) -> pa.Array:
    """Distinct names: each word alone, then phrases of two words and of three."""
    words, numbers = pa.array(synthetic.made_up_words(vocabulary)), np.arange(size)
    rounds, last = np.divmod(numbers, vocabulary)
    modifier = words.take(pa.array((last * 7 + rounds) % vocabulary, mask=rounds == 0))
    first = words.take(pa.array(last * 13 % vocabulary, mask=rounds % 3 < 2))
    return pc.binary_join_element_wise(first, modifier, words.take(last), " ", null_handling="skip")


def generate(folder: str, share: str) -> Figures:
    synthetic.generate(folder, str(TEXTS), str(CATEGORIES))
    rows, entities, concepts = (int(float(share) * size) for size in (ROWS, ENTITIES, CONCEPTS))
    random = np.random.default_rng(0)
    # Every entity and concept gets a row, and Zipf's law adds the rest.
    everyone = np.arange(entities)
    pairs = everyone % concepts * entities + random.permutation(everyone)
    while missing := rows - len(pairs):
        drawn = zipfian(random, concepts, 10, missing) * entities
        pairs = np.sort(np.append(pairs, drawn + zipfian(random, entities, 200, missing)))
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    random.shuffle(pairs)

    in_examples = synthetic.COMMON_WORDS + 2 * CATEGORIES
    concept_names, entity_names = names(concepts, in_examples), names(entities, 25 * in_examples)
    layout = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    with Path(folder, "graph.tsv").open("wb") as file:
        for start in range(0, rows, BATCH_ROWS):
            concept, entity = np.divmod(pairs[start : start + BATCH_ROWS], entities)
            counts = np.minimum(random.zipf(2.3, len(entity)), 50_000)
            columns = [concept_names.take(concept), entity_names.take(entity), counts]
            csv.write_csv(pa.table(columns, ["concept", "entity", "count"]), file, layout)
    return {"rows": rows, "entities": entities, "concepts": concepts, "categories": CATEGORIES}


if __name__ == "__main__":
    serve(generate)
