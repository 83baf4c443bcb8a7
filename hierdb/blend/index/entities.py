"""A text's new entities and their strongest links, as `_hierdb.entity_signal` has them."""

from typing import NamedTuple

import numpy as np

from hierdb.blend.index.external import Rows, Source
from hierdb.blend.index.index import Evidence
from hierdb.blend.index.retrieval import rank_key, ranked_id
from hierdb.blend.spec import COLUMN
from hierdb.blend.text.strings import Strings, hash_table, key_of, keys_of, look_up, pair_key
from hierdb.blend.text.words import Lexicon, Words, is_character_pair, is_ending, starts_character
from hierdb.jit import inlined, kernel
from hierdb.store import scripts
from hierdb.store.connection import Connection

LONGEST_PHRASE = 8  # words, as in sql/text/phrases.sql


class Phrases(NamedTuple):
    """Hash tables. The first two give 1 + an entity's id."""

    spelt: np.ndarray
    stemmed: np.ndarray
    endings: np.ndarray
    stop_words: np.ndarray
    shortest_stem: int


class Links(NamedTuple):
    """In order of entity."""

    entities: np.ndarray
    categories: np.ndarray
    relevances: np.ndarray


class Entities:
    def __init__(self, connection: Connection, lexicon: Lexicon) -> None:
        # Of the phrases with one stem, the last stays in a hash table.
        rows = connection.table("_hierdb.entity_phrases").order("length(phrase) DESC, phrase DESC")
        ids, *spellings = rows.select("phrase_id, phrase, stem").to_arrow_table().columns
        numbers = ids.to_numpy().astype(np.uint64) + 1
        spelt, stemmed = (hash_table(keys_of(Strings.of(each)), numbers) for each in spellings)
        stops = keys_of(Strings.of(connection.table("_hierdb.stop_words").to_arrow_table()["word"]))
        self._phrases = Phrases(
            spelt, stemmed, lexicon.endings, hash_table(stops, stops), lexicon.shortest_stem
        )
        links = connection.table("_hierdb.entity_links").order("entity_id").fetchnumpy()
        self._links = Links(links["entity_id"], links["category_id"], links["relevance"])
        self._count = scripts.scalar(connection, "SELECT _hierdb.links_of_a_text()")

    def source(self, whole: Words, allowed: np.ndarray) -> Source:
        return entity_source(*_linked(whole, self._phrases, self._links, allowed, self._count))


def entity_source(suggested: np.ndarray, values: np.ndarray) -> Source:
    """From each text's linked categories, or -1, and their signals."""

    def evidence(rows: Rows) -> Evidence:
        def write(candidates: np.ndarray, signals: np.ndarray) -> None:
            same = candidates[:, :, None] == suggested[rows][:, None]
            signals[:, :, COLUMN["entity"]] = (same * values[rows][:, None]).sum(axis=2)

        return Evidence("entities", suggested[rows], write)

    return evidence


@kernel
def _linked(
    words: Words, phrases: Phrases, links: Links, allowed: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    starts, (entities, categories, relevances) = words.starts, links
    best = np.full((len(starts) - 1, count), -1, np.int64)
    suggested, values = np.empty(best.shape, np.int32), np.zeros(best.shape)
    # As whole numbers, floats above 0 keep their order.
    strengths, plain = relevances.view(np.int32), np.empty(len(words.keys), np.int64)
    for text in range(len(best)):
        size, reached = 0, -1
        for word in range(starts[text], starts[text + 1]):
            plain[size] = word
            size += not is_character_pair(words.bounds, starts[text], word)
        for first in range(size):
            entity, last = _longest_new(
                words, plain, first, min(size, first + LONGEST_PHRASE), phrases
            )
            if last <= reached:
                continue
            reached, link = last, np.searchsorted(entities, entity)
            while link < len(entities) and entities[link] == entity:
                category, key = categories[link], rank_key(strengths[link], categories[link])
                if 0 <= category < len(allowed) and allowed[category]:
                    place = _place_for(best, text, category)
                    if key > best[text, place]:
                        best[text, place] = key
                        length = starts[text + 1] - starts[text]
                        values[text, place] = np.float64(relevances[link]) ** 0.25 / length
                link += 1
        for place in range(count):
            suggested[text, place] = ranked_id(best[text, place])
    return suggested, values


@inlined
def _longest_new(
    words: Words, plain: np.ndarray, first: int, end: int, phrases: Phrases
) -> tuple[int, int]:
    """The longest entity from plain[first] on with an unknown word, and its last place; or -1."""
    _, letters, bounds, keys, stems = words
    spelt, stemmed, endings, stop_words, shortest_stem = phrases
    entity, last, is_new, before = -1, -1, False, np.uint64(0)
    for place in range(first, end):
        word = plain[place]
        is_new |= stems[word] == 0 and look_up(stop_words, keys[word]) == 0
        whole = pair_key(before, keys[word]) if place > first else keys[word]
        start, stop, characters, number = bounds[word, 0], bounds[word, 1], 0, np.uint64(0)
        for cut in range(start + 1, stop + 1 if is_new else start):
            if cut == stop or starts_character(letters[cut]):
                characters += 1
                if characters >= shortest_stem and is_ending(endings, letters, cut, stop):
                    stem = key_of(letters, start, cut)
                    stem = pair_key(before, stem) if place > first else stem
                    number = look_up(stemmed, stem) or number
        if is_new and (number := look_up(spelt, whole) or number):
            entity, last = int(np.int64(number)) - 1, place
        before = whole
    return entity, last


@inlined
def _place_for(best: np.ndarray, text: int, category: int) -> int:
    """Where a text has the category already, or else its weakest."""
    weakest = 0
    for place in range(best.shape[1]):
        if ranked_id(best[text, place]) == category:
            return place
        weakest = place if best[text, place] < best[text, weakest] else weakest
    return weakest
