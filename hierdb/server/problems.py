"""Every failure is answered as `{"detail": "One plain message."}`."""

import json
import logging
import re
import tempfile
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from hierdb.errors import HierDBError, InputError, UsageError

PROBLEMS_NAMED = 3

logger = logging.getLogger(__name__)

# The served copy of the model lies in a folder of this form.
_OWN_FOLDER = re.compile(re.escape(tempfile.gettempdir()) + r"[/\\]hierdb-\w+[/\\]")
_OPTION = re.compile(r"--(text|table|encoding|header-row) ")


def problem(status: int, message: str) -> Response:
    # ASCII, as the message may quote text that UTF-8 cannot hold.
    return Response(json.dumps({"detail": message}), status, media_type="application/json")


def explain_problems(app: FastAPI) -> None:
    @app.exception_handler(HierDBError)
    async def refused(_: Request, error: HierDBError) -> Response:
        if error.__cause__ and not isinstance(error, InputError | UsageError):
            logger.error("%s", error)  # the database failed: the disk or the memory, say
            return problem(503, "The server cannot answer this now. Its log says why.")
        message = _OWN_FOLDER.sub("", str(error))
        return problem(400, _OPTION.sub(lambda found: found[1].replace("-", "_") + "=", message))

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return problem(422, " ".join(map(_sentence, error.errors()[:PROBLEMS_NAMED])))

    @app.exception_handler(Exception)
    async def failed(*_: object) -> Response:
        return problem(500, "The server failed. Its log says why.")


def _sentence(error: dict[str, Any]) -> str:
    if error["type"] == "json_invalid":
        return f"The body is not valid JSON: {error['ctx']['error']}."
    if error["type"] == "model_attributes_type":
        return "Send a JSON object, with Content-Type: application/json."
    if error["type"] == "missing" and tuple(error["loc"]) == ("body",):
        return "The body is empty."
    field = ".".join(map(str, error["loc"][1:] or error["loc"]))
    return f"{field[:100]}: {error['msg']}."
