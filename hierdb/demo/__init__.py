"""A small shop to try hierdb on. Its examples were written and labelled by a language model."""

from pathlib import Path

import hierdb

EXAMPLES = Path(__file__).with_name("shop.csv")
CONCEPTS = Path(__file__).with_name("concepts.tsv")
TEXTS = [
    "wireless earbuds with charging case",
    "non-stick frying pan 28 cm",
    "waterproof hiking boots",
    "telescope for beginners",
]


def demo_model(file: Path) -> hierdb.Model:
    """The demo's model. One that is already there is used as it is, since it may hold work."""
    return hierdb.open(file) if file.exists() else hierdb.build(file, EXAMPLES)
