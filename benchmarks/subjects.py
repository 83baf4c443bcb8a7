"""Compare the default method with PECOS, napkinXC and Annif on texts with several categories.

A set's `taxonomy.parquet` is its whole vocabulary.
"""

import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import data_sets
import peers
import report
from accuracy_tables import measured
from data_sets import DataSet

ANNIF = "annif[fasttext,nn,omikuji,voikko]==1.5.0"
MEASURES = "p_at_1", "f1_at_5", "ndcg_at_5"
ANNIF_PROJECTS = "mllm", "bonsai", "fasttext", "ensemble", "nn_ensemble"
SEEN, WHOLE = "those with examples", "the whole vocabulary"

Result = tuple[str, str, list[float]]


def annif_in(environment: Path) -> Path:
    python = environment / "bin" / "python"
    if not python.with_name("annif").exists():
        print(f"Installing Annif in {environment}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", ANNIF, "pyarrow"], check=True)
    return python


def of_peers(data: DataSet, options: Namespace) -> Iterator[Result]:
    files = data.language, data.train.resolve(), data.test.resolve()
    for peer, features in product(("PECOS", "napkinXC"), peers.FEATURES):
        found = peers.recalled(
            options.cache / f"{data.name}.subjects.{peer}.{features}.{data.fingerprint()}.json",
            lambda: peers.python_in(options.peers_env),
            *("peer_subjects", "score", peer, features, *files),
        )
        yield f"{peer}, {features}", SEEN, [found[name] for name in MEASURES]
    found = peers.recalled(
        options.cache / f"{data.name}.subjects.Annif.{data.fingerprint()}.json",
        lambda: annif_in(options.annif_env),
        *("annif_subjects", "score", *files, (data.folder / "taxonomy.parquet").resolve()),
    )
    for project in ANNIF_PROJECTS:
        yield f"Annif, {project}", WHOLE, [found[f"{project}.{name}"] for name in MEASURES]


def show(data: DataSet, options: Namespace) -> None:
    columns = "precision of the first", "F1 at 5", "nDCG at 5", "mean confidence of the first"
    report.header(data.name, "categories", *columns)
    for tool, categories, figures in of_peers(data, options):
        report.row(tool, categories, *(f"{figure:.3f}" for figure in figures), "")
    for categories, taxonomy in ((SEEN, None), (WHOLE, data.folder / "taxonomy.parquet")):
        ours = measured(data, data.train, data.test, taxonomy=taxonomy, separator=" > ")
        (first, _, five), bins = ours.at_k, ours.calibration
        confidence = sum(each.texts * each.confidence for each in bins) / ours.texts
        figures = first.precision, five.f1, five.ndcg, confidence
        report.row("hierdb", categories, *(f"{figure:.3f}" for figure in figures))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    peers.add_options(parser, cache=True)
    parser.add_argument(
        "--annif-env",
        type=Path,
        default=peers.BUILD_DIR / "annif",
        metavar="DIR",
        help="Annif's virtual environment; made if missing. For Finnish it needs Voikko",
    )
    parser.set_defaults(sets=["librarian_fi"])
    options = parser.parse_args()
    for data in data_sets.chosen(options):
        show(data, options)


if __name__ == "__main__":
    main()
