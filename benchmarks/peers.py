"""Install the peers, and work out their accuracy or recall it from the cache.

Run on its own, this fills the cache ahead of accuracy.py.
"""

import json
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import data_sets
from data_sets import DataSet
from processes import probe

BUILD_DIR = Path(__file__).resolve().parents[1] / "build" / "benchmarks"
FEATURES = ("words", "words+chars")
NAPKINXC_MOST_ROWS = 500_000
INSTALLS = (
    ("numpy<2", "scipy<1.14", "pyarrow<18", "scikit-learn", "napkinxc==0.7.2", "PyStemmer"),
    ("--no-deps", "libpecos==1.2.8"),  # it declares PyTorch, which XR-Linear does not need
)


@dataclass(frozen=True)
class PeerScore:
    peer: str
    features: str
    exact: float
    micro_f1: float


def add_options(parser: ArgumentParser, *, cache: bool) -> None:
    parser.add_argument(
        "--peers-env",
        type=Path,
        default=BUILD_DIR / "peers",
        metavar="DIR",
        help="the peers' virtual environment; made if missing, which needs python3.11 on PATH",
    )
    if cache:
        parser.add_argument(
            "--cache",
            type=Path,
            default=BUILD_DIR / "cache",
            metavar="DIR",
            help="where the peers' results are kept",
        )


def python_in(environment: Path) -> Path:
    """The peers need an older Python and NumPy, hence an environment of their own."""
    python = environment / "bin" / "python"
    # PECOS goes in last, so an interrupted install is taken up again.
    if not any(environment.glob("lib/*/site-packages/pecos")):
        print(f"Installing the peers in {environment}", file=sys.stderr)
        subprocess.run(["python3.11", "-m", "venv", environment], check=True)
        for arguments in INSTALLS:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *arguments], check=True)
    return python


def recalled(
    kept: Path, python: Callable[[], Path], module: str, task: str, *arguments: object
) -> dict[str, float]:
    """A probe's figures from the file `kept`, which a run of it writes if it is missing."""
    if not kept.exists():
        print(f"Running {kept.stem}", file=sys.stderr)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(probe(module, task, *arguments, python=python())))
    return json.loads(kept.read_text())


def scores(data: DataSet, environment: Path, cache: Path) -> Iterator[PeerScore]:
    import pyarrow.parquet as pq

    is_large = pq.read_metadata(data.train).num_rows > NAPKINXC_MOST_ROWS
    fingerprint = data.fingerprint()
    for peer, features in product(["PECOS"] if is_large else ["PECOS", "napkinXC"], FEATURES):
        figures = recalled(
            cache / f"{data.name}.{peer}.{features}.{fingerprint}.json",
            lambda: python_in(environment),
            *("peer_accuracy", "score", peer, features, data.language, data.train, data.test),
        )
        yield PeerScore(peer, features, figures["exact"], figures["micro_f1"])


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    add_options(parser, cache=True)
    options = parser.parse_args()
    for data in data_sets.chosen(options):
        for score in scores(data, options.peers_env, options.cache):
            print(data.name, score, flush=True)


if __name__ == "__main__":
    main()
