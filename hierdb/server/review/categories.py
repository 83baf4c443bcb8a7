"""The categories that a person chooses among, each with what helps to judge it."""

from typing import Any

import pyarrow as pa

from hierdb.errors import UsageError
from hierdb.measure.search import search_categories
from hierdb.paths import NOWHERE
from hierdb.score.engine import Request
from hierdb.server.review.revision import Revision
from hierdb.store import scripts

LIKELY, FOUND = 5, 9
EXAMPLES_COMPARED, EXAMPLES_SHOWN, ALIASES_SHOWN = 50, 2, 4

Option = dict[str, Any]


def likely(revision: Revision, text: str) -> list[Option]:
    """The best candidates. (nowhere) is among them only if it comes first."""
    count = FOUND if revision.is_multi_label else LIKELY
    found = revision.executor.candidates(text, count + 1)
    options = _described(revision, list(found), text)
    kept = options[:1] + [each for each in options[1:] if each["category"] != NOWHERE]
    return [each | {"confidence": found[each["category_id"]]} for each in kept[:count]]


def searched(revision: Revision, typed: str, text: str) -> list[Option]:
    """By name, alias or code, and then by what the model makes of the words."""
    with revision.model.snapshot().cursor() as cursor:
        ids = search_categories(cursor, typed)["category_id"][:FOUND].to_pylist()
    guessed = revision.executor.choices(pa.array([typed]), Request(k=LIKELY)).categories[0]
    return _described(
        revision, list(dict.fromkeys([*ids, *guessed[guessed >= 0].tolist()]))[:FOUND], text
    )


def keys_of(revision: Revision, chosen: list[str]) -> tuple[str, ...]:
    """Of the paths that a person chose for one row."""
    if len(paths := sorted(set(chosen))) > 1 and NOWHERE in paths:
        raise UsageError("A row that belongs nowhere can have no other category.")
    if len(paths) > 1 and not revision.is_multi_label:
        raise UsageError("This model gives a text one category.")
    return tuple(path if path == NOWHERE else _key_of(revision, path) for path in paths)


def _key_of(revision: Revision, path: str) -> str:
    with revision.model.snapshot().cursor() as cursor:
        query = "SELECT min(_hierdb.key(names)) FROM _hierdb.categories WHERE path = ?"
        if (key := scripts.scalar(cursor, query, path)) is None:
            raise UsageError(f"The model has no category {path!r}.")
    return key


def _described(revision: Revision, ids: list[int], text: str) -> list[Option]:
    with revision.model.snapshot().cursor() as cursor:
        found = scripts.run(cursor, "review/options", ids=ids, examples=EXAMPLES_COMPARED)
        options = sorted(scripts.records(found), key=lambda each: ids.index(each["category_id"]))
    examples = [example for each in options for example in each["examples"]]
    likeness = revision.executor.likeness(pa.array([text, *examples]))
    alike = dict(zip(examples, likeness.between(slice(1), slice(1, None))[0], strict=True))
    for each in options:
        each["examples"] = sorted(each["examples"], key=lambda e: -alike[e])[:EXAMPLES_SHOWN]
        each["aliases"] = each["aliases"][:ALIASES_SHOWN]
    return options
