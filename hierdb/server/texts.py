"""The JSON endpoints. Each is named after the method of `Model` that it calls."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool

from hierdb import methods
from hierdb.api.model import Model
from hierdb.server import limits, schemas
from hierdb.server.shared import Live, check_answers, in_turn, live_model, taking_turns, turns

router = APIRouter()
# Scoring in SQL takes a hundred times the size of its texts in memory.
_LARGE_ONES = turns(1, from_bytes=limits.LARGE_JSON_BYTES)
_ANSWERS: dict[str, Any] = {
    "response_model": list[schemas.Answer],
    "response_model_exclude_unset": True,
}


@router.get("/classify", **_ANSWERS, summary="Classify, by URL")
async def classify_by_url(asked: Annotated[schemas.OneText, Query()], request: Request) -> Any:
    """The same as POST /classify, for short texts."""
    return await classify(asked, request)


@router.post("/classify", **_ANSWERS)
async def classify(asked: schemas.OneText, request: Request) -> Any:
    """The best `k` categories for a text; none if it holds no evidence."""
    model = live_model(request).using(asked.method)
    answer = partial(model.classify, asked.text, **asked.options())
    if _is_quick(asked, model):
        predictions = answer()
    else:
        async with _LARGE_ONES(request):
            predictions = await run_in_threadpool(answer)
    return [prediction.as_row() for prediction in predictions]


def _is_quick(asked: schemas.OneText, model: Model) -> bool:
    """Whether answering takes less time than handing it to a thread."""
    is_plain = asked.method in (None, methods.DEFAULT) and asked.under is asked.precision is None
    return is_plain and model.engine().is_quick(asked.text or "")


@router.post(
    "/classify_many",
    response_model=list[schemas.BatchRow],
    response_model_exclude_unset=True,
    dependencies=[in_turn(_LARGE_ONES), taking_turns(4)],
)
def classify_many(asked: schemas.ManyTexts, live: Live) -> Any:
    """One row for each text, in order, or up to `k`."""
    check_answers(len(asked.texts), asked.k, limits.MAX_BATCH_ANSWERS)
    texts = {"id": list(range(len(asked.texts))), "text": asked.texts}
    answers = live.using(asked.method).classify_many(texts, **asked.options())
    return [{"code": None} | row for row in answers.drop_columns("text").to_pylist()]


@router.post("/explain", response_model=list[schemas.Explanation], dependencies=[taking_turns(4)])
def explain(asked: schemas.TextToExplain, live: Live) -> Any:
    """The best `k` candidates, each with its score split by source and by word."""
    rows = live.using(asked.method).explain(**asked.model_dump())
    for row in rows:
        row.pop("nearest_example", None)  # a client must not be able to read the training texts
    return rows


@router.post(
    "/branches",
    response_model=list[schemas.LikelyBranch],
    dependencies=[in_turn(_LARGE_ONES), taking_turns(4)],
)
def branches(asked: schemas.TextForCandidates, live: Live) -> Any:
    """The best `k` candidates and their ancestors, with the confidence of each whole branch."""
    return live.using(asked.method).branches(**asked.model_dump())


@router.get("/tree", response_model=schemas.Categories, dependencies=[taking_turns(4)])
def tree(asked: Annotated[schemas.Branch, Query()], live: Live) -> Any:
    """A page of categories, each before its children. A search puts the largest first."""
    rows = live.model.tree(asked.under, asked.depth, search=asked.search)
    if asked.search:
        rows = rows.sort_by([("documents", "descending")])
    return {"total": len(rows), "categories": rows.slice(asked.offset, asked.limit).to_pylist()}


@router.get("/health")
async def health(live: Live) -> schemas.Health:
    """Whether the server is up, and what it serves."""
    facts: dict[str, Any] = live.info | {"methods": list(live.info["methods"])}
    return schemas.Health(
        model=live.file.name,
        loaded_at=live.loaded_at,
        replacement_refused=live.replacement_refused,
        method_summaries={name: methods.find(name).plainly for name in facts["methods"]},
        **facts,
    )
