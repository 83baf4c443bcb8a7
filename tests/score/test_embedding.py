"""The embedder, on the default network with other files around it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hierdb
from hierdb.methods.blend import DEFAULT_EMBEDDING
from hierdb.score.embedding import FILES, MODULES, PROMPTS, WITHOUT_ONNX, Embedder

POOLING = "1_Pooling/config.json"
PUPPY = [101, 1037, 17022, 102]  # [CLS] a puppy [SEP]


def modules(*kinds):
    return [
        {"type": f"sentence_transformers.models.{kind}", "path": f"{number}_{kind}"}
        for number, kind in enumerate(("Transformer", *kinds))
    ]


@pytest.fixture(scope="module")
def originals(embedder):
    from huggingface_hub import try_to_load_from_cache

    return {file: Path(try_to_load_from_cache(DEFAULT_EMBEDDING, file)) for file in FILES}


@pytest.fixture
def folder(originals, tmp_path):
    """Fill a folder with the default's two files, and some of JSON."""

    def folder(configs, place=tmp_path / "mine"):
        for name in {*FILES, *configs}:
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            (place / name).unlink(missing_ok=True)
            if name in configs:
                (place / name).write_text(json.dumps(configs[name]))
            else:
                (place / name).symlink_to(originals[name])
        return str(place)

    return folder


@pytest.fixture(scope="module")
def token_vectors(originals):
    import onnxruntime

    ids = np.array([PUPPY])
    given = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
    return onnxruntime.InferenceSession(originals[FILES[1]]).run(None, given)[0][0]


def test_the_default_keeps_its_vectors(embedder):
    expected = [-0.07167832, 0.03055862, 0.01584337, 0.04582054]
    assert embedder.width == 384
    assert embedder(["a puppy"])[0, :4] == pytest.approx(expected, abs=1e-5)


def test_nothing_is_reported_and_no_device_id_is_written(folder, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    program = (
        "import sys; from hierdb.score.embedding import Embedder; Embedder(sys.argv[1], 1)(['a']); "
        "from huggingface_hub import constants; print(constants.HF_HUB_DISABLE_TELEMETRY)"
    )
    env = {"HOME": home, "TMPDIR": home, "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", program, folder({})], env=env)
    assert printed.split() == [b"True"]
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("config", "pooled"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda v: v[0]),
        ({"pooling_mode_max_tokens": True}, lambda v: v.max(0)),
        ({"pooling_mode_weightedmean_tokens": True}, lambda v: [1, 2, 3, 4] @ v),
        ({"pooling_mode": "lasttoken"}, lambda v: v[3]),
        ({"pooling_mode": ["mean_sqrt_len_tokens"]}, lambda v: v.sum(0)),
    ],
)
def test_pooling_is_as_the_files_ask(folder, token_vectors, config, pooled):
    embedder = Embedder(folder({MODULES: modules("Pooling", "Normalize"), POOLING: config}), 1)
    expected = pooled(token_vectors)
    assert embedder(["a puppy"])[0] == pytest.approx(expected / np.linalg.norm(expected), abs=1e-5)


@pytest.mark.parametrize(("chosen", "text"), [(None, "query: dog"), ("passage", "passage: dog")])
def test_the_prompt_is_as_the_files_ask(folder, embedder, chosen, text):
    config = {
        "prompts": {"passage": "passage: ", "query": "query: "},
        "default_prompt_name": chosen,
    }
    assert Embedder(folder({PROMPTS: config}), 1)(["dog"]) == pytest.approx(embedder([text]))


@pytest.mark.parametrize(
    ("configs", "cause"),
    [
        ({MODULES: modules("Pooling", "Dense"), POOLING: {}}, "Dense"),
        ({MODULES: modules("Pooling")}, f"{POOLING}, which was not found"),
        ({POOLING: {"pooling_mode": ["cls", "max"]}}, "cls and max"),
        ({PROMPTS: {"prompts": {"code": "code: "}}}, "no default, classification or query"),
        (
            {PROMPTS: {"prompts": {"query": "q: "}}, POOLING: {"include_prompt": False}},
            "without the prompt",
        ),
    ],
)
def test_what_the_files_ask_in_vain_is_refused(folder, configs, cause):
    with pytest.raises(hierdb.ModelError, match=cause):
        Embedder(folder(configs), 1)


@pytest.mark.parametrize("changed", [*FILES, "onnx/model.onnx_data", POOLING, PROMPTS])
def test_a_folder_that_changed_is_refused(folder, changed):
    pin = Embedder(folder({}), 1).pin
    with pytest.raises(hierdb.ModelError, match="not those that the model was built with"):
        Embedder(folder({changed: {}}), 1, pin)


def test_a_pin_outlasts_a_new_revision(folder, embedder, tmp_path, monkeypatch):
    from huggingface_hub import constants

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    cached = tmp_path / "models--some--model"
    (cached / "refs").mkdir(parents=True)

    def release(revision, configs):
        folder(configs, cached / "snapshots" / revision)
        (cached / "refs" / "main").write_text(revision)

    release("a" * 40, {})
    pin = Embedder("some/model", 1).pin
    release("b" * 40, {POOLING: {"pooling_mode": "cls"}})
    assert Embedder("some/model", 1).pin.startswith("b" * 40)
    assert Embedder("some/model", 1, pin)(["dog"]) == pytest.approx(embedder(["dog"]))
    release("a" * 40, {FILES[0]: {}})
    with pytest.raises(hierdb.ModelError, match="not those"):
        Embedder("some/model", 1, pin)


def test_a_bert_without_onnx_gives_the_same_vectors(folder, embedder, tmp_path):
    from huggingface_hub import hf_hub_download

    place = Path(folder({}))
    (place / FILES[1]).unlink()
    for name in WITHOUT_ONNX:
        (place / name).symlink_to(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", name))
    texts = ["a puppy", "a kitten", "we repair and sell used bicycles"]
    assert Embedder(str(place), 1)(texts) == pytest.approx(embedder(texts), abs=1e-3)
    (place / WITHOUT_ONNX[0]).unlink()
    with pytest.raises(hierdb.ModelError, match="no plain BERT"):
        Embedder(str(place), 1)
