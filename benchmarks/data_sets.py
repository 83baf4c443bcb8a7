"""Find the data sets that a command line asks for.

A set is a folder with `train.parquet` and `test.parquet` (columns `path` and `text`) and, unless
it is English, a file `language` that holds a Snowball language name.
"""

import hashlib
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path

PUBLIC_SET_LANGUAGES = {"odp_listings": "german", "uhtt_products": "russian"}


@dataclass(frozen=True)
class DataSet:
    folder: Path
    language: str

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def train(self) -> Path:
        return self.folder / "train.parquet"

    @property
    def test(self) -> Path:
        return self.folder / "test.parquet"

    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.language.encode())
        for file in (self.train, self.test):
            digest.update(file.read_bytes())
        return digest.hexdigest()[:16]


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("data_dir", type=Path, help="a folder with one folder for each set")
    parser.add_argument("--sets", nargs="+", metavar="SET", help="run only these, in this order")
    parser.add_argument(
        "--language",
        action="append",
        default=[],
        type=name_and_language,
        metavar="SET=LANG",
        help="overrides the set's `language` file",
    )


def name_and_language(option: str) -> tuple[str, str]:
    name, language = option.split("=")
    return name, language


def chosen(options: Namespace) -> list[DataSet]:
    """The sets named by `--sets`, or else all of them, the smallest file first."""
    files = sorted(options.data_dir.glob("*/train.parquet"), key=lambda file: file.stat().st_size)
    folders = {file.parent.name: file.parent for file in files}
    if not folders:
        raise SystemExit(f"No folder in {options.data_dir} holds a train.parquet.")
    names, overrides = options.sets or list(folders), dict(options.language)
    if unknown := {*names, *overrides} - folders.keys():
        raise SystemExit(f"No set {min(unknown)}; choose from {', '.join(folders)}.")
    return [
        DataSet(folders[name], overrides.get(name) or language_of(folders[name])) for name in names
    ]


def language_of(folder: Path) -> str:
    stated = folder / "language"
    if stated.exists():
        return stated.read_text().strip()
    return PUBLIC_SET_LANGUAGES.get(folder.name, "english")
