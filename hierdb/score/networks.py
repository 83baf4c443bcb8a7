"""Run a sentence model's network: token ids of (text, token) to an array of one vector each."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

Network = Callable[[np.ndarray], np.ndarray]


def onnx_network(file: Path, threads: int) -> Network:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"])
    inputs = {each.name for each in session.get_inputs()}

    def network(ids: np.ndarray) -> np.ndarray:
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        return session.run(None, {name: known[name] for name in known.keys() & inputs})[0]

    return network


class Bert:
    """For a model that has no ONNX file, as when sentence-transformers saved it."""

    def __init__(self, file: Path, config: dict[str, Any], threads: int) -> None:
        from safetensors.numpy import load_file

        kind = [config.get(name) for name in ("model_type", "hidden_act")]
        if (
            kind != ["bert", "gelu"]
            or config.get("position_embedding_type", "absolute") != "absolute"
        ):
            raise ValueError("it has no ONNX file, and is no plain BERT")
        self._weights = {
            name.removeprefix("bert."): values.astype(np.float32, copy=False)
            for name, values in load_file(file).items()
        }
        self._config, self._threads, self._pools = config, threads, ThreadpoolController()

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        words, places, types = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        tokens = self._normalised(words[ids] + places[: ids.shape[1]] + types[0], "embeddings")
        with self._pools.limit(limits=self._threads):
            for layer in range(self._config["num_hidden_layers"]):
                at = f"encoder.layer.{layer}"
                attended = self._attention(tokens, f"{at}.attention.self")
                tokens = self._added(tokens, attended, f"{at}.attention.output")
                inner = _gelu(self._linear(tokens, f"{at}.intermediate.dense"))
                tokens = self._added(tokens, inner, f"{at}.output")
        return tokens

    def _attention(self, tokens: np.ndarray, at: str) -> np.ndarray:
        by_head = *tokens.shape[:2], self._config["num_attention_heads"], -1
        query, key, value = (
            self._linear(tokens, f"{at}.{name}").reshape(by_head).swapaxes(1, 2)
            for name in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) * query.shape[3] ** -0.5
        odds = np.exp(scores - scores.max(axis=3, keepdims=True))
        return (odds / odds.sum(axis=3, keepdims=True) @ value).swapaxes(1, 2).reshape(tokens.shape)

    def _added(self, tokens: np.ndarray, inner: np.ndarray, at: str) -> np.ndarray:
        return self._normalised(tokens + self._linear(inner, f"{at}.dense"), at)

    def _linear(self, tokens: np.ndarray, at: str) -> np.ndarray:
        flat = tokens.reshape(-1, tokens.shape[2]) @ self._weights[f"{at}.weight"].T
        return (flat + self._weights[f"{at}.bias"]).reshape(*tokens.shape[:2], -1)

    def _normalised(self, tokens: np.ndarray, at: str) -> np.ndarray:
        centred = tokens - tokens.mean(axis=2, keepdims=True)
        variance = np.square(centred).mean(axis=2, keepdims=True) + self._config["layer_norm_eps"]
        scale, shift = (self._weights[f"{at}.LayerNorm.{name}"] for name in ("weight", "bias"))
        return centred / np.sqrt(variance) * scale + shift


def _gelu(values: np.ndarray) -> np.ndarray:
    """By Hendrycks and Gimpel's approximation, as erf would take longer than all else."""
    return 0.5 * values * (1 + np.tanh(values * (0.7978846 + 0.0356774 * values * values)))
