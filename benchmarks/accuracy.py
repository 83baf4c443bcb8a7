"""Compare hierdb's default method with the best of PECOS and napkinXC, as a Markdown table."""

from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import data_sets
import peers
import report
from data_sets import DataSet
from peers import PeerScore

import hierdb

MIN_CONFIDENCE = 0.9
COLUMNS = (
    "set",
    "test rows",
    "best peer",
    "its exact / micro-F1",
    "hierdb",
    "gain, points",
    "calibration error",
    f"answered at {MIN_CONFIDENCE}",
    f"precision at {MIN_CONFIDENCE}",
)


def compare(data: DataSet, peer_scores: list[PeerScore]) -> tuple[float, float]:
    """Print the set's row, and return the gains in exact accuracy and in micro-F1."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "model.duckdb"
        hierdb.build(path, data.train, language=data.language, replace=True).close()
        with hierdb.open(path) as model:
            (ours,) = model.evaluate(data.test, methods=["blend"])

    # Each measure is held against the peer that is best at it, which may be two different ones.
    best = max(peer_scores, key=lambda score: score.exact)
    best_micro_f1 = max(score.micro_f1 for score in peer_scores)
    gains = ours.exact - best.exact, ours.micro_f1 - best_micro_f1
    when_sure = {each.min_confidence: each for each in ours.thresholds}[MIN_CONFIDENCE]
    report.row(
        data.name,
        f"{ours.texts:,}",
        f"{best.peer}, {best.features}",
        f"{best.exact:.3f} / {best_micro_f1:.3f}",
        f"{ours.exact:.3f} / {ours.micro_f1:.3f}",
        in_points(*gains),
        f"{ours.calibration_error:.3f}",
        f"{when_sure.answered:.1%}",
        f"{when_sure.precision:.1%}" if when_sure.answered else "",
    )
    return gains


def in_points(*gains: float) -> str:
    return " / ".join(f"{100 * gain:+.1f}" for gain in gains)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    peers.add_options(parser, cache=True)
    options = parser.parse_args()
    sets = data_sets.chosen(options)

    report.header(*COLUMNS)
    gains = [
        compare(data, list(peers.scores(data, options.peers_env, options.cache))) for data in sets
    ]
    means = {"set": "mean", "gain, points": in_points(*map(fmean, zip(*gains, strict=True)))}
    report.row(*(means.get(title, "") for title in COLUMNS))


if __name__ == "__main__":
    main()
