"""Sentence embeddings, from files that are pinned by revision and checksum."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hierdb import progress
from hierdb.errors import HierDBError, ModelError
from hierdb.parallel import chunks
from hierdb.score.networks import Bert, onnx_network

FILES = "tokenizer.json", "onnx/model.onnx"
MODULES, PROMPTS = "modules.json", "config_sentence_transformers.json"
INPUT = "sentence_bert_config.json"
# All that can change a vector. A large network keeps its weights in model.onnx_data.
PINNED = [*FILES, "onnx/model.onnx?data*", MODULES, PROMPTS, INPUT, "*Pooling/config.json"]
WITHOUT_ONNX = "config.json", "model.safetensors"
MOST_TOKENS, MOST_CHARACTERS = 128, 2000
TOKENS_AT_ONCE = 1024
LONGEST_WAIT_SECONDS = 2**31 // 1000
"""24 days. Users set more to mean "for ever", and the hub's client then fails to connect."""

Files = dict[str, Path]
Pooling = Callable[[np.ndarray], np.ndarray]
"""From an array of (text, token, dimension) to one of (text, dimension)."""

POOLINGS: dict[str, Pooling] = {
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len": lambda tokens: tokens.mean(axis=1),  # the same, once scaled to length 1
    "weightedmean": lambda tokens: np.average(tokens, 1, np.arange(tokens.shape[1]) + 1),
    "max": lambda tokens: tokens.max(axis=1),
    "cls": lambda tokens: tokens[:, 0],
    "lasttoken": lambda tokens: tokens[:, -1],
}


class Embedder:
    def __init__(self, name: str, threads: int, pin: str | None = None) -> None:
        """`name` is a folder, or a model on huggingface.co.

        Given the `pin` of an earlier embedder, it loads the very same files or none.
        """
        _import_without_telemetry()
        try:
            files, self.pin = _pinned_files(name, pin)
            self._load(files, threads)
        except HierDBError:
            raise
        except Exception as error:  # each of the libraries raises its own
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise ModelError(
                f"Cannot load the sentence model {name!r}: {cause}.\n"
                f"It must be a folder, or a model on huggingface.co, with {FILES[0]} and either "
                f"{FILES[1]} or {WITHOUT_ONNX[1]}."
            ) from error

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """A row of length 1 for each text, or of zeros if it has no tokens."""
        tokens = [self._tokens(text) for text in texts]
        lengths = np.array([len(each) for each in tokens], int)
        vectors = np.zeros((len(tokens), self.width), np.float32)
        # Texts of one length need no padding, so a text's vector does not depend on the others.
        for length in np.unique(lengths[lengths > 0]):
            rows = np.flatnonzero(lengths == length)
            for some in np.array_split(rows, -(-len(rows) * length // TOKENS_AT_ONCE)):
                vectors[some] = self._pooled(np.array([tokens[row] for row in some]))
        return unit_rows(vectors)

    def with_progress(self, texts: Sequence[str], task: str) -> np.ndarray:
        vectors = np.empty((len(texts), self.width), np.float32)
        order = np.argsort([len(text) for text in texts], kind="stable")
        with progress.task(task, total=len(texts)) as advance:
            for part in chunks(len(texts), 2048):
                vectors[order[part]] = self([texts[row] for row in order[part]])
                advance(part.stop - part.start)
        return vectors

    def _load(self, files: Files, threads: int) -> None:
        from tokenizers import Tokenizer, Truncation

        is_bert = WITHOUT_ONNX[1] in files
        if lacking := [file for file in (FILES[:1] if is_bert else FILES) if file not in files]:
            raise ValueError(f"there is no {lacking[0]}")
        self._prompt = _prompt(_config(files, PROMPTS))
        self._pooling = _pooling(files, self._prompt)
        reading = _config(files, INPUT)
        self._lower_case = reading.get("do_lower_case")
        longest = min(MOST_TOKENS, reading.get("max_seq_length") or MOST_TOKENS)
        encode = Tokenizer.from_file(str(files[FILES[0]])).compile().encode
        self._encode = partial(encode, padding=None, truncation=Truncation(longest))
        self._network = (
            Bert(files[WITHOUT_ONNX[1]], _config(files, WITHOUT_ONNX[0]), threads)
            if is_bert
            else onnx_network(files[FILES[1]], threads)
        )
        self.width: int = self._pooled(np.array([self._tokens("a")])).shape[1]

    def _tokens(self, text: str) -> list[int]:
        head = self._prompt + text[:MOST_CHARACTERS]
        return self._encode(head.lower() if self._lower_case else head).ids

    def _pooled(self, ids: np.ndarray) -> np.ndarray:
        tokens = self._network(ids)
        if tokens.ndim != 3:
            raise ValueError("its network does not give a vector for each token")
        return self._pooling(tokens)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.vecdot(vectors, vectors))[:, None].clip(1e-12)


def _import_without_telemetry() -> None:
    # Only this, set before ONNX Runtime loads, keeps it from writing a device id.
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    import onnxruntime
    from huggingface_hub import constants

    # The caller may have imported them before.
    onnxruntime.disable_telemetry_events()
    constants.HF_HUB_DISABLE_TELEMETRY = True


def _pinned_files(name: str, pin: str | None) -> tuple[Files, str]:
    """The files by name, and their pin: REVISION:CHECKSUM, with no revision for a folder."""
    from huggingface_hub import constants, snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_WAIT_SECONDS)
    if Path(name).is_absolute():
        files, found = _files_in(Path(name), "")
    else:
        revision = pin.partition(":")[0] if pin else None
        download = partial(snapshot_download, name, revision=revision, allow_patterns=PINNED)
        if revision:
            with suppress(FileNotFoundError):  # a whole copy in the cache needs no network
                files, found = _files_in(Path(download(local_files_only=True)), revision)
                if found == pin:
                    return files, found
        with progress.task("Fetching the sentence model"), disable_progress_bars():
            folder = Path(download())
            if not (folder / FILES[1]).exists():
                download(revision=folder.name, allow_patterns=list(WITHOUT_ONNX))
        files, found = _files_in(folder, folder.name)
    if pin and found != pin:
        raise ModelError(
            f"The files of the sentence model {name!r} are missing, or are not those that the "
            "model was built with.\n"
            "Put those back, or run `hierdb refit` to learn from the present ones."
        )
    return files, found


def _files_in(folder: Path, revision: str) -> tuple[Files, str]:
    patterns = PINNED if (folder / FILES[1]).exists() else [*PINNED, *WITHOUT_ONNX]
    paths = [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
    files = {path.relative_to(folder).as_posix(): path for path in paths}
    checksum = hashlib.sha256()
    for name in sorted(files):
        with files[name].open("rb") as content:
            checksum.update(name.encode() + hashlib.file_digest(content, "sha256").digest())
    return files, f"{revision}:{checksum.hexdigest()}"


def _config(files: Files, name: str) -> Any:
    try:
        return json.loads(files[name].read_bytes()) if name in files else {}
    except ValueError:
        raise ValueError(f"its {name} is not valid JSON") from None


def _prompt(config: dict[str, Any]) -> str:
    """Texts are compared with texts of their own kind, so all get the same prompt."""
    prompts = {name.lower(): prompt for name, prompt in (config.get("prompts") or {}).items()}
    for name in (config.get("default_prompt_name") or "").lower(), "classification", "query":
        if name in prompts:
            return prompts[name] or ""
    if any(prompts.values()):
        raise ValueError(f"its {PROMPTS} has no default, classification or query prompt")
    return ""


def _pooling(files: Files, prompt: str) -> Pooling:
    """The one that the files ask for, or the mean if they ask for none."""
    file = "1_Pooling/config.json"
    for module in _config(files, MODULES):
        kind = module["type"].rpartition(".")[2]
        is_standard = module["type"].startswith("sentence_transformers.")
        if not is_standard or kind not in ("Transformer", "Pooling", "Normalize"):
            raise ValueError(f"its {MODULES} asks for {module['type']}, which hierdb cannot run")
        if kind == "Pooling" and (file := f"{module['path']}/config.json") not in files:
            raise ValueError(f"its {MODULES} asks for {file}, which was not found")
    config = _config(files, file)
    # Older files have a flag for each mode, and newer ones a name or a list of names.
    flags = [key for key, on in config.items() if key.startswith("pooling_mode_") and on]
    modes = np.ravel(config.get("pooling_mode") or flags or "mean")
    mode = " and ".join(re.sub("pooling_mode_|_tokens?$", "", each) for each in modes)
    if mode not in POOLINGS:
        raise ValueError(f"its {file} asks for pooling by {mode}, which hierdb cannot do")
    if prompt and not config.get("include_prompt", True):
        raise ValueError(f"its {file} asks for pooling without the prompt, which hierdb cannot do")
    return POOLINGS[mode]
