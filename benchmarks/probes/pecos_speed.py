"""PECOS at its fastest: its own tf-idf on words, and a model loaded for prediction only.

Runs in the peers' environment. The timings go from raw text to a category's path.
"""

import json
import re
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import numpy as np
import xr_linear
from harness import CORES, Figures, column, serve, time_batch, time_singly
from pecos.utils.featurization.text.vectorizers import Vectorizer
from pecos.xmc.xlinear.model import XLinearModel

BETWEEN_WORDS = re.compile(r"[\W_]+")


def spaced(texts: list[str]) -> list[str]:
    """The vectorizer neither folds case nor knows of punctuation."""
    return [BETWEEN_WORDS.sub(" ", text.lower()) for text in texts]


def build(folder: str, train_file: str) -> Figures:
    start = perf_counter()
    texts = spaced(column(train_file, "text"))
    paths = np.array(column(train_file, "path"), dtype=object)
    categories, labels = np.unique(paths, return_inverse=True)
    tfidf = Vectorizer.train(texts, config={"type": "tfidf", "kwargs": {"threads": CORES}})
    xr_linear.train(tfidf.predict(texts), labels).save(f"{folder}/weights")
    taken = perf_counter() - start

    tfidf.save(f"{folder}/tfidf")
    Path(folder, "categories.json").write_text(json.dumps(categories.tolist()))
    return {"seconds": taken}


def classifier(folder: str, threads: int) -> Callable[[list[str]], list[str]]:
    tfidf = Vectorizer.load(f"{folder}/tfidf")
    model = XLinearModel.load(f"{folder}/weights", is_predict_only=True)
    categories = np.array(json.loads(Path(folder, "categories.json").read_text()), dtype=object)

    def classify(texts: list[str]) -> list[str]:
        features = tfidf.predict(spaced(texts), threads=threads)
        best = model.predict(features, only_topk=1, threads=threads)
        return categories[best.indices].tolist()

    return classify


def many(folder: str, test_file: str) -> Figures:
    return time_batch(classifier(folder, CORES), column(test_file, "text"))


def one(folder: str, test_file: str) -> Figures:
    classify = classifier(folder, threads=1)  # more threads only slow a single text down
    return time_singly(lambda text: classify([text]), column(test_file, "text"))


if __name__ == "__main__":
    serve(build, many, one)
