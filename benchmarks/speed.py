"""Time hierdb beside PECOS, and print each ratio in a Markdown table."""

from argparse import ArgumentParser
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory

import data_sets
import peers
import report
from speed_parts import ON_EVERY_SET, ON_FIRST_SET, Comparison, Contest

DEFAULT_SETS = ["naics", "20news", "odp_pages", "wordnet_glosses", "uhtt_products", "odp_urls"]
PARTS = ON_EVERY_SET | ON_FIRST_SET
COLUMNS = ("set", "measure", "hierdb", "against", "its figure", "ratio")


def show(set_name: str, found: Comparison) -> None:
    cells = [set_name, found.what, report.figure(found.ours)]
    if found.theirs is not None:
        ratio = found.ours / found.theirs
        cells += [found.against, report.figure(found.theirs), f"{ratio:.2f}"]
    show_cells(*cells)


def show_cells(*cells: str) -> None:
    report.row(*cells, *[""] * (len(COLUMNS) - len(cells)))


def measure(contest: Contest, part: str) -> bool:
    """Whether the part ran to its end. One that fails does not cost the rest of a long run."""
    try:
        for comparison in PARTS[part](contest):
            show(contest.data.name, comparison)
    except CalledProcessError as failure:
        show_cells(contest.data.name, part, f"**failed** with status {failure.returncode}")
        return False
    return True


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    data_sets.add_options(parser)
    peers.add_options(parser, cache=False)
    parser.add_argument(
        "--parts",
        nargs="+",
        choices=PARTS,
        default=list(PARTS),
        help=f"run only these; {', '.join(ON_FIRST_SET)} run on the first set alone",
    )
    options = parser.parse_args()
    options.sets = options.sets or [
        name for name in DEFAULT_SETS if (options.data_dir / name).exists()
    ]
    sets = data_sets.chosen(options)
    peers_python = peers.python_in(options.peers_env)

    report.hardware()
    report.header(*COLUMNS)
    finished = []
    for data in sets:
        parts = [part for part in options.parts if part in ON_EVERY_SET or data is sets[0]]
        with TemporaryDirectory() as scratch:
            contest = Contest(data, Path(scratch), peers_python)
            finished += [measure(contest, part) for part in parts]
    if not all(finished):
        raise SystemExit("Some measurements failed; their errors are above.")


if __name__ == "__main__":
    main()
