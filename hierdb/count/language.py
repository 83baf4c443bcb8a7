"""Stemming and stop words. They are applied while building, so that scoring needs neither."""

import tomllib
from importlib.resources import files

import pyarrow as pa
import Stemmer

from hierdb.errors import UsageError
from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.settings import write_settings

NO_LANGUAGE = "none"
# These come with every web address, whatever its language or topic.
WEB_STOP_WORDS = "http https www com"


def checked_language(language: str) -> str:
    known = [*Stemmer.algorithms(), NO_LANGUAGE]
    if language.lower() not in known:
        raise UsageError(f"Unknown language {language!r}. Choose from: {', '.join(known)}.")
    return language.lower()


def store_language(connection: Connection, language: str) -> None:
    lists = tomllib.loads(files(__package__).joinpath("languages.toml").read_text("utf-8"))
    words = {"stop_words": "", "endings": ""} | lists.get(language, {})
    if language != NO_LANGUAGE:
        words["stop_words"] += f" {WEB_STOP_WORDS}"
    scripts.run(connection, "count/language", **words)
    write_settings(connection, language=language)


def stems(words: pa.ChunkedArray, language: str) -> pa.Table:
    """The table (word, term)."""
    if language == NO_LANGUAGE:
        return pa.table({"word": words, "term": words})
    stemmer = Stemmer.Stemmer(language, maxCacheSize=0)  # the words are distinct
    terms = [pa.array(stemmer.stemWords(chunk.to_pylist()), pa.string()) for chunk in words.chunks]
    return pa.table({"word": words, "term": pa.chunked_array(terms, pa.string())})
