"""A text's candidates in their branches, each with the confidence that a broader answer has."""

from typing import Any

from hierdb.measure.evaluation import rank_candidates
from hierdb.score.engine import Engine, Request
from hierdb.store import scripts
from hierdb.store.reading import Snapshot


def likely_branches(
    snapshot: Snapshot, engine: Engine, text: str, request: Request, *, are_rivals: bool
) -> list[dict[str, Any]]:
    """Confidences that are no rivals cannot be summed, so then no branch has one."""
    with snapshot.cursor() as cursor:
        cursor.execute("CREATE TEMP TABLE work_texts AS SELECT 0 AS text_id, ? AS text", [text])
        rank_candidates(cursor, engine, "Classifying", request.under)
        values = {"k": request.k, "under": request.under, "are_rivals": are_rivals}
        return scripts.records(scripts.run(cursor, "measure/branches", **values))
