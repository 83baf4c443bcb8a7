"""Annif's back ends and its two ensembles of them. Runs in Annif's environment.

The back ends are those of the National Library of Finland's own service: lexical matching (MLLM),
Omikuji Bonsai and fastText. An ensemble learns to mix them on a fifth of the training texts, which
they have not seen; then they are trained again on all.
"""

import json
import os
import random
import re
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import CORES, Figures, column, serve, subjects_by_text
from nltk.tokenize.punkt import PunktTrainer, save_punkt_params

BACK_ENDS = {
    "mllm": {"backend": "mllm"},
    "bonsai": {
        "backend": "omikuji",
        "cluster_balanced": "False",
        "cluster_k": "100",
        "max_depth": "3",
    },
    "fasttext": {
        "backend": "fasttext",
        "dim": "100",
        "lr": "0.75",
        "epoch": "75",
        "loss": "hs",
        "chunksize": "24",
    },
}
ENSEMBLES = ("ensemble", "nn_ensemble")
METRICS = {"p_at_1": "Precision@1", "f1_at_5": "F1@5", "ndcg_at_5": "NDCG@5"}
HYPEROPT_TRIALS = 60


def annif(*arguments: object) -> str:
    command = [Path(sys.executable).with_name("annif"), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def configure(language: str, sources: str) -> None:
    analyzer = "voikko(fi)" if language == "finnish" else f"snowball({language})"
    shared = {"language": "xx", "vocab": "subjects", "analyzer": analyzer, "limit": "100"}
    mixes = {name: {"backend": name, "sources": sources} for name in ENSEMBLES}
    projects = ConfigParser()
    projects.read_dict({name: shared | own for name, own in (BACK_ENDS | mixes).items()})
    with Path("projects.cfg").open("w") as file:
        projects.write(file)


def learn_sentences(texts: list[str]) -> None:
    """Annif would download NLTK's English sentence splitter. This one knows the texts' language."""
    os.environ["NLTK_DATA"] = str(Path("nltk").resolve())
    folder = Path(os.environ["NLTK_DATA"], "tokenizers", "punkt_tab", "english")
    folder.mkdir(mode=0o700, parents=True)
    save_punkt_params(PunktTrainer("\n\n".join(texts)).get_params(), str(folder))


def score(language: str, train_file: str, test_file: str, vocabulary_file: str) -> Figures:
    train, test = subjects_by_text(train_file), subjects_by_text(test_file)
    listed = column(vocabulary_file, "path")
    uris = {path: f"<urn:subject:{number}>" for number, path in enumerate(sorted(set(listed)))}

    def corpus(name: str, texts: list[str], subjects: dict[str, set[str]]) -> str:
        lines = (f"{' '.join(t.split())}\t{' '.join(map(uris.get, subjects[t]))}\n" for t in texts)
        Path(name).write_text("".join(lines))
        return name

    texts = random.Random(0).sample(list(train), len(train))
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        learn_sentences(texts)
        configure(language, ",".join(BACK_ENDS))
        Path("subjects.tsv").write_text("".join(f"{uri}\t{path}\n" for path, uri in uris.items()))
        annif("load-vocab", "subjects", "subjects.tsv", "--language", "xx")
        held_out = corpus("fifth.tsv", texts[: len(texts) // 5], train)
        for name in BACK_ENDS:
            annif("train", name, corpus("rest.tsv", texts[len(texts) // 5 :], train), "-j", CORES)
        tuned = annif("hyperopt", "ensemble", held_out, "-T", HYPEROPT_TRIALS, "-m", "F1@5")
        configure(language, re.findall(r"^sources=(.+)", tuned, re.MULTILINE)[0])
        annif("train", "nn_ensemble", held_out, "-j", CORES)
        for name in BACK_ENDS:
            annif("train", name, corpus("all.tsv", texts, train), "-j", CORES)

        figures = {}
        asked = [part for metric in METRICS.values() for part in ("--metric", metric)]
        for name in (*BACK_ENDS, *ENSEMBLES):
            annif("eval", name, corpus("test.tsv", list(test), test), *asked, "-M", "found.json")
            found = json.loads(Path("found.json").read_text())
            figures |= {f"{name}.{ours}": found[theirs] for ours, theirs in METRICS.items()}
        return figures


if __name__ == "__main__":
    serve(score)
