"""The categories that a person chooses among, each with what helps to judge it."""

from typing import Any

import pyarrow as pa

from hierdb.paths import NOWHERE
from hierdb.score.engine import Request
from hierdb.server.review.revision import Revision
from hierdb.store import scripts

LIKELY, FOUND = 5, 9
EXAMPLES_COMPARED, EXAMPLES_SHOWN, ALIASES_SHOWN = 50, 2, 4

Option = dict[str, Any]


def likely(revision: Revision, text: str) -> list[Option]:
    """The best candidates. (nowhere) is among them only if it comes first."""
    found = revision.executor.candidates(text, LIKELY + 1)
    options = _described(revision, list(found), text)
    kept = options[:1] + [each for each in options[1:] if each["category"] != NOWHERE]
    return [each | {"confidence": found[each["category_id"]]} for each in kept[:LIKELY]]


def searched(revision: Revision, typed: str, text: str) -> list[Option]:
    """By name, alias or code, and then by what the model makes of the words."""
    with revision.model.snapshot().cursor() as cursor:
        ids = [
            id for (id,) in scripts.run(cursor, "review/search", typed=typed, rows=FOUND).fetchall()
        ]
    guessed = revision.executor.choices(pa.array([typed]), Request(k=LIKELY)).categories[0]
    return _described(
        revision, list(dict.fromkeys([*ids, *guessed[guessed >= 0].tolist()]))[:FOUND], text
    )


def key_of(revision: Revision, category: str) -> str | None:
    if category == NOWHERE:
        return NOWHERE
    with revision.model.snapshot().cursor() as cursor:
        query = "SELECT min(_hierdb.key(names)) FROM _hierdb.categories WHERE path = ?"
        return scripts.scalar(cursor, query, category)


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
