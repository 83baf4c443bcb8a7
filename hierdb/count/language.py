"""Stemming and stop words. They are applied while building, so that scoring needs neither."""

import tomllib
from collections.abc import Mapping
from importlib.metadata import version
from importlib.resources import files

import pyarrow as pa
import Stemmer

from hierdb.errors import UsageError
from hierdb.read.languages import language_named
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import read_settings, write_settings

NO_LANGUAGE = "none"
WITHOUT_ACCENTS = ("english", "porter")
"""These stemmers know no accents, and would part résumé from resumes."""
# These come with every web address, whatever its language or topic.
WEB_STOP_WORDS = "http https www com"


def checked_language(language: str) -> str:
    known = [*Stemmer.algorithms(), NO_LANGUAGE]
    if (name := language_named(language)) not in known:
        choices = f"Give a tag such as fi, or one of: {', '.join(known)}."
        raise UsageError(f"Unknown language {language!r}. {choices}")
    return name


def store_language(connection: Connection, language: str) -> None:
    lists = tomllib.loads(files(__package__).joinpath("languages.toml").read_text("utf-8"))
    words = {"stop_words": "", "endings": ""} | lists.get(language, {})
    if language != NO_LANGUAGE:
        words["stop_words"] += f" {WEB_STOP_WORDS}"
    scripts.run(connection, "count/language", **words)
    write_settings(connection, language=language, stemmer=version("PyStemmer"))


def register_stems(connection: Connection, query: str) -> None:
    """Make work_stems(word, stem) from a query's rows of (word, spelling). Stems keep accents."""
    rows, language = (
        connection.sql(query).to_arrow_table(50_000),
        read_settings(connection)["language"],
    )
    stems = rows["word" if language in WITHOUT_ACCENTS else "spelling"]
    if language != NO_LANGUAGE:
        stemmer = Stemmer.Stemmer(language, maxCacheSize=0)  # the words are distinct
        chunks = (stemmer.stemWords(chunk.to_pylist()) for chunk in stems.chunks)
        stems = pa.chunked_array(chunks, pa.string())
    connection.register("work_stems", pa.table({"word": rows["word"], "stem": stems}))


def has_other_stemmer(settings: Mapping[str, str]) -> bool:
    """Whether new words could get other stems than the model's old ones did."""
    return settings["language"] != NO_LANGUAGE and settings["stemmer"] != version("PyStemmer")
