"""What the page shows of a session."""

from typing import Any

from hierdb.paths import printed
from hierdb.present.formats.cells import as_text, values
from hierdb.server.review import categories
from hierdb.server.review.session import Session

CHARACTERS_SHOWN = 3_000


def card(session: Session) -> dict[str, Any] | None:
    """The row to decide; none once all are."""
    if not session.turn:
        return None
    feed, (row, is_random) = session.feed, session.turn
    cells = [
        as_text(values(column)[0]) for column in feed.rows[row : row + 1].combine_chunks().columns
    ]
    text = feed.text(row)
    return {
        "row": row,
        "is_random": is_random,
        "takes_several": session.revision.is_multi_label,
        "identical": int(feed.sizes[feed.groups[row]]),
        "text": text[:CHARACTERS_SHOWN],
        "columns": [
            (name, cell[:CHARACTERS_SHOWN])
            for name, cell in zip(feed.rows.column_names, cells, strict=True)
            if cell and cell != text
        ],
        "options": categories.likely(session.revision, text),
    }


def last_decision(session: Session) -> dict[str, Any] | None:
    for last in session.journal.standing[-1:]:
        return {"text": last.text[:100], "categories": list(map(printed, last.keys))}
    return None


def progress(session: Session, precision: float) -> dict[str, Any]:
    feed, revision = session.feed, session.revision
    decided, promise = feed.groups_among(session.labels()), revision.promise
    return {
        "rows": len(feed.texts),
        "by_person": int(feed.sizes @ decided),
        "by_model": revision.rows_filed(precision, decided),
        "sample_rows": promise.rows,
        "shortfall": None if promise.step(precision) else promise.shortfall(precision),
        "unlearned": len(session.journal.pending),
        "revision": revision.name,
    }
