"""Sentence embeddings, by ONNX Runtime."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from hierdb.errors import ModelError, UsageError

FILES = "tokenizer.json", "onnx/model.onnx"
MOST_TOKENS, MOST_CHARACTERS = 128, 2000
TOKENS_AT_ONCE = 1024


class Embedder:
    def __init__(self, name: str, threads: int) -> None:
        """`name` is a folder, or a model on huggingface.co."""
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation
        except ImportError:
            raise UsageError(
                "A semantic model needs the extra `semantic`: pip install '.[semantic]'"
            ) from None
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer, network = (_located(name, file) for file in FILES)
            encode = Tokenizer.from_file(tokenizer).compile().encode
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        except Exception as error:  # each of the three libraries raises its own
            raise ModelError(
                f"Cannot load the embedding {name!r}. It must be a folder, or a model on "
                f"huggingface.co, with {' and '.join(FILES)}: {str(error).splitlines()[0]}"
            ) from error
        self._encode = partial(encode, padding=None, truncation=Truncation(MOST_TOKENS))
        self._inputs = {each.name for each in self._session.get_inputs()}
        self.width = self._pooled(np.array([self._encode("a").ids])).shape[1]

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """A row of length 1 for each text: the mean of its tokens' vectors."""
        heads = [text[:MOST_CHARACTERS] for text in texts]
        tokens = [self._encode(head).ids for head in heads]
        lengths = np.array([len(each) for each in tokens], int)
        vectors = np.empty((len(tokens), self.width), np.float32)
        # Texts of one length need no padding, so a text's vector does not depend on the others.
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for some in np.array_split(rows, -(-len(rows) * length // TOKENS_AT_ONCE)):
                vectors[some] = self._pooled(np.array([tokens[row] for row in some]))
        return unit_rows(vectors)

    def _pooled(self, ids: np.ndarray) -> np.ndarray:
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        return self._session.run(None, {name: given[name] for name in self._inputs})[0].mean(axis=1)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)


def _located(name: str, file: str) -> str:
    if Path(name).is_absolute():
        return str(Path(name, file))
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # A cached copy is the one that the model was built with, and needs no network.
    cached = try_to_load_from_cache(name, file)
    return cached if isinstance(cached, str) else hf_hub_download(name, file)
