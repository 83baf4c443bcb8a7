"""A sentence model's vectors of a language's commonest words. They are made once on a machine."""

import hashlib
import os
import unicodedata
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from hierdb.blend.index.vectors import DIMENSIONS, UNIT
from hierdb.score.embedding import Embedder, unit_rows

WORDS = 60_000
"""From names alone, half as many cost 0.6 points, and 10,000 more gain nothing."""
HALF_WEIGHT_FREQUENCY = 1e-4
"""As in Arora, Liang and Ma's smooth inverse frequency."""
STORED_LENGTH, LARGEST_ENTRY = 76, 15
"""Five bits for each entry, which is what keeps the table small."""
CODES = {
    "arabic": "ar", "catalan": "ca", "czech": "cs", "danish": "da", "dutch": "nl", "finnish": "fi",
    "french": "fr", "german": "de", "greek": "el", "hindi": "hi", "hungarian": "hu",
    "indonesian": "id", "italian": "it", "lithuanian": "lt", "norwegian": "nb", "persian": "fa",
    "polish": "pl", "portuguese": "pt", "romanian": "ro", "russian": "ru", "serbian": "sh",
    "spanish": "es", "swedish": "sv", "tamil": "ta", "turkish": "tr",
}  # fmt: skip
"""The languages that wordfreq knows. Any other gets the English words."""


class GeneralTable(NamedTuple):
    words: np.ndarray
    weights: np.ndarray
    vectors: np.ndarray
    mean: np.ndarray
    whitening: np.ndarray
    pin: np.ndarray


def general_table(model: str, language: str, threads: int) -> GeneralTable:
    code = CODES.get(language, "en")
    # A folder's files can change under its name. A model on the hub stays as first fetched.
    embedder = Embedder(model, threads) if Path(model).is_absolute() else None
    recipe = embedder.pin if embedder else model, code, WORDS, DIMENSIONS, STORED_LENGTH
    name = hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]
    file = user_cache_path("hierdb") / f"words-{name}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(file) as cached:
        return GeneralTable(**cached)
    table = _made(embedder or Embedder(model, threads), code)
    with suppress(OSError):  # as in a read-only container
        file.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=file.parent, delete=False) as partial:
            np.savez(partial, **table._asdict())
        os.replace(partial.name, file)  # noqa: PTH105
    return table


def packed(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights and the small whole vectors that a model stores for these."""
    weights = np.linalg.norm(vectors, axis=1) * (UNIT / STORED_LENGTH)
    entries = (STORED_LENGTH * unit_rows(vectors)).round().clip(-LARGEST_ENTRY, LARGEST_ENTRY)
    return weights.round().clip(0, 2**15 - 1).astype(np.int16), entries.astype(np.int8)


def _made(embedder: Embedder, code: str) -> GeneralTable:
    from wordfreq import get_frequency_dict

    listed = (each for each in get_frequency_dict(code).items() if _is_word(each[0]))
    words, shares = zip(*islice(listed, WORDS), strict=True)
    frequencies = np.array(shares, np.float32)
    embeddings = embedder.with_progress(words, "Making word vectors, once on this machine")
    mean, whitening = _whitening(embeddings, np.sqrt(frequencies))
    weights = np.sqrt(HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + frequencies))
    vectors = packed(unit_rows((embeddings - mean) @ whitening) * weights[:, None])
    return GeneralTable(np.array(words), *vectors, mean, whitening, np.array(embedder.pin))


def _is_word(word: str) -> bool:
    return len(word) <= 32 and all(unicodedata.category(each)[0] in "LM" for each in word)


def _whitening(embeddings: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Evens out the main directions, which a sum of many words would otherwise be drawn to."""
    weights = weights / weights.sum()
    mean = weights @ embeddings
    variances, directions = np.linalg.eigh(((embeddings - mean).T * weights) @ (embeddings - mean))
    scaled = directions / np.sqrt(variances.clip(1e-4 * variances[-1]))
    main = scaled[:, ::-1][:, :DIMENSIONS]
    return mean, np.pad(main, ((0, 0), (0, DIMENSIONS - main.shape[1])))
